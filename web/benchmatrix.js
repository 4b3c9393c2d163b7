// Defines <bench-matrix>, and exports plan, compare and history. The logic is all in the wasm
// module. The files beside this one are shipped as they are, without a bundler.
import { ATTRIBUTES, REQUEST_ATTRIBUTES, attribute, queryOf } from "./benchmatrix-attributes.js";
import { Host, PageHost } from "./benchmatrix-host.js";
import { ignoreDoubleClicks, keepFocus } from "./benchmatrix-input.js";
import init, * as wasm from "./benchmatrix-web.js";

/** @import * as Api from "./types.d.ts" */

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
  document.adoptedStyleSheets.push(styleSheet());
  element.replaceChildren();
  keepFocus(element);
  ignoreDoubleClicks(element);

  const host = new PageHost(element);
  const apiUrl = attribute(element, "api-url");
  const mounted = new wasm.Mounted(element, host, queryOf(element), location.search, apiUrl, "");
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
      keepFocus(this.#root);
      ignoreDoubleClicks(this.#root);

      this.#takeEarly("token");
    }

    /**
     * What was set before this module loaded is a plain property, which hides the setter.
     * @param {"token" | "request"} name
     */
    #takeEarly(name) {
      const early = Object.getOwnPropertyDescriptor(this, name);
      if (early && Reflect.deleteProperty(this, name)) this[name] = early.value;
    }

    /**
     * It can be set but not read, and is no attribute, so that it shows nowhere in the page.
     * @param {string} token
     */
    set token(token) {
      this.#token = token ?? "";
      this.#connect();
    }

    /**
     * Replaces the whole request, also the parts of it that the user has edited in the view.
     * @param {Record<string, string>} attributes
     */
    set request(attributes) {
      // These two are not the request's own, so they stay unless it names others.
      for (const name of ["repo", "catalog"].filter((it) => it in attributes)) {
        this.setAttribute(name, attributes[name]);
      }

      for (const name of REQUEST_ATTRIBUTES) {
        if (name in attributes) this.setAttribute(name, attributes[name]);
        else this.removeAttribute(name);

        this.#mounted?.set(name, attribute(this, name));
      }
    }

    #connect() {
      this.#mounted?.connect(attribute(this, "api-url"), this.#token);
    }

    connectedCallback() {
      // A constructor may not set attributes, so this waits until now.
      this.#takeEarly("request");
      if (this.#mounted || !this.isConnected) return;

      const host = new Host(this);
      const apiUrl = attribute(this, "api-url");
      this.#mounted = new wasm.Mounted(this.#root, host, queryOf(this), "", apiUrl, this.#token);
    }

    /** The view has updates under way that must end first, and one that is only moved stays. */
    disconnectedCallback() {
      setTimeout(() => {
        if (this.isConnected) return;

        this.#mounted?.free();
        this.#mounted = undefined;
      });
    }

    /**
     * @param {string} name
     * @param {string | null} before
     * @param {string | null} after
     */
    attributeChangedCallback(name, before, after) {
      if (name === "api-url") this.#connect();
      else this.#mounted?.set(name, attribute(this, name));

      if (before === after) this.#mounted?.reload(name);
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
