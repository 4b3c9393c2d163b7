// Defines <bench-matrix>, and exports plan, compare and history. The logic is all in the wasm module.
import init, * as wasm from "./benchmatrix-web.js";

/** @import * as Api from "./types.d.ts" */

const wasmUrl = new URL("./benchmatrix-web_bg.wasm", import.meta.url);
// Node can't fetch a file: URL. It is reached this way so that a bundler finds no import of it.
const node = /** @type {any} */ (globalThis).process;
await init({
  module_or_path: wasmUrl.protocol === "file:" && node ? node.getBuiltinModule("node:fs").readFileSync(wasmUrl) : wasmUrl,
});

/** @type {typeof Api.plan} */
export function plan(request, catalog = "") {
  const pairs = Object.entries(request).flatMap(([key, value]) => {
    if (value === undefined || value === null) return [];
    const isTable = typeof value === "object" && !Array.isArray(value);
    const values = isTable ? Object.entries(value).map((pair) => pair.join("=")) : [value].flat();
    return values.map((item) => [key, String(item)]);
  });
  return wasm.plan(pairs, catalog);
}

/** @type {typeof Api.compare} */
export function compare({ base, head, history = [] }, catalog = "") {
  return wasm.compare(base === undefined ? undefined : asFiles("base", base), asFiles("head", head), asFiles("history", history), catalog);
}

/** @type {typeof Api.history} */
export function history(results, catalog = "") {
  return wasm.history(asFiles("results", results), catalog);
}

/**
 * Each text is a file of its own, and all the records together are one more.
 * @param {string} name
 * @param {Api.Results} results
 * @returns {[string, string][]}
 */
function asFiles(name, results) {
  const items = [results].flat();
  const records = items.filter((item) => typeof item !== "string");
  const texts = items.filter((item) => typeof item === "string");
  return [...texts, ...(records.length > 0 ? [JSON.stringify(records)] : [])].map((text, index) => [`${name} ${index + 1}`, text]);
}

/** What a view asks of the browser. A widget's host changes no URL and stores nothing; the page's does both. */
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
    queueMicrotask(() => this.element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })));
  }

  /** @param {string} text */
  async copy(text) {
    await navigator.clipboard.writeText(text);
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  save(name, text) {
    // The byte order mark tells a spreadsheet that the text is UTF-8.
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  /** @param {string} url */
  resolve(url) {
    return URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI).href : "";
  }

  /**
   * The paths and bytes of the files that were dropped or chosen. One over the limit has no bytes.
   * @param {Event} event
   * @param {number} limit
   */
  async files(event, limit) {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const found = event instanceof DragEvent ? [...(event.dataTransfer?.items ?? [])].map(droppedFiles) : [...(input.files ?? [])].map(chosenFile);
    if (!(event instanceof DragEvent)) input.value = "";
    const read = async (/** @type {[string, File]} */ [path, file]) => [
      path,
      file.size > limit ? null : await file.arrayBuffer().then((bytes) => new Uint8Array(bytes), () => null),
    ];
    return Promise.all((await Promise.all(found)).flat().map(read));
  }

  /**
   * Never resolves once the signal has fired.
   * @param {number} seconds
   * @param {AbortSignal} signal
   */
  sleep(seconds, signal) {
    return new Promise((resolve) => {
      const stop = () => clearTimeout(timer);
      const timer = setTimeout(() => resolve(signal.removeEventListener("abort", stop)), seconds * 1000);
      signal.addEventListener("abort", stop);
    });
  }

  /**
   * @param {number} seconds
   * @param {AbortSignal} signal
   */
  deadline(seconds, signal) {
    return AbortSignal.any([signal, AbortSignal.timeout(seconds * 1000)]);
  }
}

/**
 * @param {File} file
 * @returns {Promise<[string, File][]>}
 */
async function chosenFile(file) {
  return [[file.webkitRelativePath || file.name, file]];
}

/** @param {DataTransferItem} item */
async function droppedFiles(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesUnder(entry);
  return file ? chosenFile(file) : [];
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<[string, File][]>}
 */
async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A folder is read in batches, of which the last is empty.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return (await Promise.all(found)).flat();
    found.push(...batch.map(filesUnder));
  }
}

class PageHost extends Host {
  isPage = true;

  /**
   * Another view or series is a step in the browser's history; every other change rewrites the present one.
   * @param {string} query
   */
  navigate(query) {
    const place = (/** @type {string} */ search) => ["view", "tab", "series"].map((key) => new URLSearchParams(search).get(key)).join();
    const method = place(query) === place(this.last ?? query) || `?${query}` === location.search ? "replaceState" : "pushState";
    this.last = query;
    window.history[method](null, "", query ? `?${query}` : location.pathname);
  }

  /**
   * @param {string} apiUrl
   * @param {string} token
   */
  keep(apiUrl, token) {
    if (token) sessionStorage.setItem(`benchmatrix token ${apiUrl}`, token);
    else sessionStorage.removeItem(`benchmatrix token ${apiUrl}`);
  }

  /** @param {string} apiUrl */
  kept(apiUrl) {
    try {
      return sessionStorage.getItem(`benchmatrix token ${apiUrl}`) ?? "";
    } catch {
      // A browser that blocks storage throws on its very name.
      return "";
    }
  }

  /** @type {string | undefined} */
  last;
}

/** @type {CSSStyleSheet | undefined} */
let sheet;

/** A constructed sheet is shared by all widgets, and passes a policy that forbids inline styles. */
function styleSheet() {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(wasm.styles());
  }
  return sheet;
}

const SWITCHES = ["skip-unsupported", "include-disabled", "strict"];
const ATTRIBUTES = [
  ...["view", "catalog", "repo", "workflow", "branch", "src", "run"],
  ...["suite", "models", "os", "devices", "configs", "delegates", "exclude", "set", "against", "repeat", ...SWITCHES],
  ...["tab", "series", "model", "config", "device", "metric", "on", "from", "to", "base", "tip"],
];

/**
 * @param {Element} element
 * @param {string} name
 */
function attribute(element, name) {
  const value = element.getAttribute(name);
  return value === "" && SWITCHES.includes(name) ? "true" : (value ?? "");
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function queryOf(element, names) {
  return names.map((name) => `${name}=${encodeURIComponent(attribute(element, name).toWellFormed())}`).join("&");
}

/**
 * The whole page, whose state is its query string. The element's attributes are the deployer's defaults.
 * @param {HTMLElement} element
 */
function mountPage(element) {
  const given = new URLSearchParams(location.search);
  const defaults = queryOf(element, ATTRIBUTES.filter((name) => !given.has(name)));
  const [host, apiUrl] = [new PageHost(element), attribute(element, "api-url")];
  document.adoptedStyleSheets.push(styleSheet());
  element.replaceChildren();
  const mounted = new wasm.Mounted(element, host, `${location.search}&${defaults}`, apiUrl, host.kept(apiUrl));
  addEventListener("popstate", () => mounted.open(location.search));
}

function defineElement() {
  class BenchMatrix extends HTMLElement {
    static observedAttributes = [...ATTRIBUTES, "api-url"];
    #root = document.createElement("div");
    /** @type {wasm.Mounted | undefined} */
    #mounted;
    #token = "";

    constructor() {
      super();
      const shadow = this.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [styleSheet()];
      shadow.append(this.#root);
      // A token that was set before this module had loaded is a plain property, which hides the setter.
      const early = Object.getOwnPropertyDescriptor(this, "token");
      if (early && Reflect.deleteProperty(this, "token")) this.token = early.value;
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
      this.#mounted ??= new wasm.Mounted(this.#root, new Host(this), queryOf(this, ATTRIBUTES), attribute(this, "api-url"), this.#token);
    }

    disconnectedCallback() {
      this.#mounted?.free();
      this.#mounted = undefined;
    }

    /** @param {string} name */
    attributeChangedCallback(name) {
      if (name === "api-url") this.#mounted?.connect(attribute(this, name), undefined);
      else this.#mounted?.set(name, attribute(this, name));
    }
  }
  customElements.define("bench-matrix", BenchMatrix);
}

if (globalThis.customElements && !customElements.get("bench-matrix")) {
  defineElement();
  const page = document.querySelector("[data-benchmatrix-page]");
  if (page instanceof HTMLElement) mountPage(page);
}
