// Defines <bench-matrix>, and exports plan, compare and history. The logic is all in the wasm
// module. This is one file because embedders link to it, and it is shipped without a bundler.
import init, * as wasm from "./benchmatrix-web.js";

/** @import * as Api from "./types.d.ts" */
/** @typedef {{ path: string, file: File }} FoundFile */

await init({ module_or_path: wasmSource() });

/** The module's address, or its bytes under Node, which can't fetch a file: URL. */
function wasmSource() {
  const url = new URL("./benchmatrix-web_bg.wasm", import.meta.url);
  const node = /** @type {any} */ (globalThis).process;
  if (url.protocol !== "file:" || !node) return url;

  // The file system is reached this way so that a bundler finds no import of it.
  return node.getBuiltinModule("node:fs").readFileSync(url);
}

// The exported functions

/** @type {typeof Api.plan} */
export function plan(request, catalog = "") {
  const pairs = [];
  for (const [key, value] of Object.entries(request)) {
    for (const text of flagValues(value)) pairs.push([key, text]);
  }
  return wasm.plan(pairs, catalog);
}

/** @type {typeof Api.compare} */
export function compare({ base, head, history = [] }, catalog = "") {
  const baseFiles = base === undefined ? undefined : asFiles("base", base);
  return wasm.compare(baseFiles, asFiles("head", head), asFiles("history", history), catalog);
}

/** @type {typeof Api.history} */
export function history(results, catalog = "") {
  return wasm.history(asFiles("results", results), catalog);
}

/**
 * A member of a request as the values of a repeated flag: `{ runs: 7 }` gives `["runs=7"]`.
 * @param {unknown} value
 * @returns {string[]}
 */
function flagValues(value) {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) return value.map(String);
  if (typeof value === "object") return Object.entries(value).map((pair) => pair.join("="));
  return [String(value)];
}

/**
 * Results as names and texts. Each text is a file of its own, and all the records are one more.
 * @param {string} name
 * @param {Api.Results} results
 * @returns {[string, string][]}
 */
function asFiles(name, results) {
  const items = [results].flat();
  const texts = items.filter((item) => typeof item === "string");
  const records = items.filter((item) => typeof item !== "string");
  if (records.length > 0) texts.push(JSON.stringify(records));

  return texts.map((text, index) => [`${name} ${index + 1}`, text]);
}

// The hosts, whose methods the wasm module calls

/** What a view asks of the browser. A widget's host changes no URL and stores nothing. */
class Host {
  isPage = false;

  /** @param {Element} element */
  constructor(element) {
    this.element = element;
  }

  /**
   * Listeners run after the view has finished its own update, so they may change or remove it.
   * @param {string} name
   * @param {unknown} detail
   */
  emit(name, detail) {
    queueMicrotask(() => {
      const event = new CustomEvent(name, { detail, bubbles: true, composed: true });
      this.element.dispatchEvent(event);
    });
  }

  /** @param {string} text */
  async copy(text) {
    await navigator.clipboard.writeText(text);
  }

  /**
   * Offers CSV as a download.
   * @param {string} name
   * @param {string} text
   */
  save(name, text) {
    // The byte order mark tells a spreadsheet that the text is UTF-8.
    const blob = new Blob(["\ufeff", text], { type: "text/csv" });
    const url = URL.createObjectURL(blob);

    const link = document.createElement("a");
    link.href = url;
    link.download = name;
    link.click();

    URL.revokeObjectURL(url);
  }

  /**
   * The absolute form of a URL, or "" if it isn't one.
   * @param {string} url
   */
  resolve(url) {
    if (!URL.canParse(url, document.baseURI)) return "";
    return new URL(url, document.baseURI).href;
  }

  /**
   * The paths and bytes of the files that were dropped or chosen.
   * @param {Event} event
   * @param {number} limit
   */
  async files(event, limit) {
    const found = event instanceof DragEvent ? await droppedFiles(event) : chosenFiles(event);
    const reads = found.map(async ({ path, file }) => [path, await bytesOf(file, limit)]);
    return Promise.all(reads);
  }

  /**
   * Never resolves once the signal has fired.
   * @param {number} seconds
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  sleep(seconds, signal) {
    return new Promise((resolve) => {
      const timer = setTimeout(wake, seconds * 1000);
      signal.addEventListener("abort", cancel);

      function wake() {
        signal.removeEventListener("abort", cancel);
        resolve();
      }

      function cancel() {
        clearTimeout(timer);
      }
    });
  }

  /**
   * A signal that fires with the given one, or when the time is up.
   * @param {number} seconds
   * @param {AbortSignal} signal
   */
  deadline(seconds, signal) {
    return AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  }
}

/** The whole page's host, which keeps its state in the URL and may keep a token for the session. */
class PageHost extends Host {
  isPage = true;

  /** @type {string | undefined} */
  #lastQuery;

  /**
   * Another view, tab or series is a step in the browser's history. Every other change rewrites
   * the present step.
   * @param {string} query
   */
  navigate(query) {
    const hasMoved = placeOf(query) !== placeOf(this.#lastQuery ?? query);
    // After Back or Forward the browser is there already.
    const isShown = `?${query}` === location.search;
    this.#lastQuery = query;

    const url = query ? `?${query}` : location.pathname;
    if (hasMoved && !isShown) window.history.pushState(null, "", url);
    else window.history.replaceState(null, "", url);
  }

  /**
   * Keeps a token for the session. An empty one forgets what was kept.
   * @param {string} apiUrl
   * @param {string} token
   */
  keep(apiUrl, token) {
    if (token) sessionStorage.setItem(tokenKey(apiUrl), token);
    else sessionStorage.removeItem(tokenKey(apiUrl));
  }

  /** @param {string} apiUrl */
  kept(apiUrl) {
    try {
      return sessionStorage.getItem(tokenKey(apiUrl)) ?? "";
    } catch {
      // A browser that blocks storage throws as soon as `sessionStorage` is read.
      return "";
    }
  }
}

/**
 * The part of a query that says where the user is.
 * @param {string} query
 */
function placeOf(query) {
  const parameters = new URLSearchParams(query);
  return ["view", "tab", "series"].map((key) => parameters.get(key)).join();
}

/**
 * A token is kept under its API's URL, so that it is never sent to another.
 * @param {string} apiUrl
 */
function tokenKey(apiUrl) {
  return `benchmatrix token ${apiUrl}`;
}

// Files that the user chooses or drops

/**
 * @param {Event} event
 * @returns {FoundFile[]}
 */
function chosenFiles(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const files = [...(input.files ?? [])];

  // Otherwise choosing the same file again would fire no event.
  input.value = "";
  return files.map(withPath);
}

/**
 * @param {DragEvent} event
 * @returns {Promise<FoundFile[]>}
 */
async function droppedFiles(event) {
  // The browser empties the items when the event ends, so all are opened before the first await.
  const items = [...(event.dataTransfer?.items ?? [])];
  const found = await Promise.all(items.map(filesOfItem));
  return found.flat();
}

/**
 * @param {DataTransferItem} item
 * @returns {Promise<FoundFile[]>}
 */
async function filesOfItem(item) {
  const entry = item.webkitGetAsEntry();
  if (entry?.isDirectory) return filesUnder(entry);

  const file = item.getAsFile();
  return file ? [withPath(file)] : [];
}

/**
 * Walks a dropped folder, and leaves out what is hidden, such as `.git`.
 * @param {FileSystemEntry} entry
 * @returns {Promise<FoundFile[]>}
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];

  if (entry.isFile) {
    const fileEntry = /** @type {FileSystemFileEntry} */ (entry);
    const file = await new Promise((resolve, reject) => fileEntry.file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }

  const children = await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry));
  const found = await Promise.all(children.map(filesUnder));
  return found.flat();
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];

  // A folder is read in batches, of which the last is empty.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/**
 * @param {File} file
 * @returns {FoundFile}
 */
function withPath(file) {
  return { path: file.webkitRelativePath || file.name, file };
}

/**
 * A file's bytes, or null if it is over the limit or can't be read.
 * @param {File} file
 * @param {number} limit
 */
async function bytesOf(file, limit) {
  if (file.size > limit) return null;

  const buffer = await file.arrayBuffer().catch(() => null);
  return buffer ? new Uint8Array(buffer) : null;
}

// Attributes

/** These are on when they are present without a value, like HTML's own `disabled`. */
const SWITCHES = ["skip-unsupported", "include-disabled", "strict"];

/** A view's state. The widget has it in attributes, and the page in its query string. */
const ATTRIBUTES = [
  // These say which view is shown, and where its data comes from.
  "view",
  "catalog",
  "repo",
  "workflow",
  "branch",
  "src",
  "run",

  // These are the request.
  "suite",
  "models",
  "os",
  "devices",
  "configs",
  "delegates",
  "exclude",
  "set",
  "against",
  "repeat",
  ...SWITCHES,

  // These say which results are shown.
  "tab",
  "series",
  "model",
  "config",
  "device",
  "metric",
  "on",
  "from",
  "to",
  "base",
  "tip",
];

/**
 * @param {Element} element
 * @param {string} name
 */
function attribute(element, name) {
  const value = element.getAttribute(name);
  if (value === "" && SWITCHES.includes(name)) return "true";
  return value ?? "";
}

/**
 * The named attributes as a query string, which is how the wasm module takes a view's state.
 * @param {Element} element
 * @param {string[]} names
 */
function queryOf(element, names) {
  const parameters = names.map((name) => {
    // encodeURIComponent throws on half of a surrogate pair.
    const value = attribute(element, name).toWellFormed();
    return `${name}=${encodeURIComponent(value)}`;
  });
  return parameters.join("&");
}

// The page and the widget

/** @type {CSSStyleSheet | undefined} */
let sharedSheet;

/** A constructed sheet is shared by all widgets, and passes a policy that forbids inline styles. */
function styleSheet() {
  if (!sharedSheet) {
    sharedSheet = new CSSStyleSheet();
    sharedSheet.replaceSync(wasm.styles());
  }
  return sharedSheet;
}

/**
 * Shows the whole page, whose state is its query string. The element's attributes are the
 * deployer's defaults.
 * @param {HTMLElement} element
 */
function mountPage(element) {
  const given = new URLSearchParams(location.search);
  const notGiven = ATTRIBUTES.filter((name) => !given.has(name));
  const query = `${location.search}&${queryOf(element, notGiven)}`;

  document.adoptedStyleSheets.push(styleSheet());
  element.replaceChildren();

  const host = new PageHost(element);
  const apiUrl = attribute(element, "api-url");
  const mounted = new wasm.Mounted(element, host, query, apiUrl, host.kept(apiUrl));
  addEventListener("popstate", () => mounted.open(location.search));
}

/** The class is made in a function because Node, which also loads this file, has no HTMLElement. */
function defineElement() {
  class BenchMatrix extends HTMLElement {
    static observedAttributes = [...ATTRIBUTES, "api-url"];

    #root = document.createElement("div");
    #token = "";

    /** @type {wasm.Mounted | undefined} */
    #mounted;

    constructor() {
      super();

      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [styleSheet()];
      shadow.append(this.#root);

      this.#takeEarlyToken();
    }

    /** A token that was set before this module loaded is a plain property that hides the setter. */
    #takeEarlyToken() {
      const early = Object.getOwnPropertyDescriptor(this, "token");
      if (!early) return;

      const isRemoved = Reflect.deleteProperty(this, "token");
      if (isRemoved) this.token = early.value;
    }

    /**
     * It can be set but not read, and is no attribute, so that it shows nowhere in the page.
     * @param {string} token
     */
    set token(token) {
      this.#token = token ?? "";
      this.#mounted?.connect(undefined, this.#token);
    }

    connectedCallback() {
      if (this.#mounted) return;

      const query = queryOf(this, ATTRIBUTES);
      const apiUrl = attribute(this, "api-url");
      this.#mounted = new wasm.Mounted(this.#root, new Host(this), query, apiUrl, this.#token);
    }

    disconnectedCallback() {
      this.#mounted?.free();
      this.#mounted = undefined;
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      const value = attribute(this, name);
      if (name === "api-url") this.#mounted?.connect(value, undefined);
      else this.#mounted?.set(name, value);
    }
  }

  customElements.define("bench-matrix", BenchMatrix);
}

// Node has no custom elements, and a page may load a second copy of this file.
if (globalThis.customElements && !customElements.get("bench-matrix")) {
  defineElement();

  const page = document.querySelector("[data-benchmatrix-page]");
  if (page instanceof HTMLElement) mountPage(page);
}
