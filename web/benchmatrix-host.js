// What the wasm module asks of the browser. web/host.rs declares the same methods.
import { readFiles } from "./benchmatrix-files.js";

/** A widget's host, which changes no URL and stores nothing. */
export class Host {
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
  files(event, limit) {
    return readFiles(event, limit);
  }

  get isOffline() {
    return !navigator.onLine;
  }

  /**
   * Resolves once the browser has a network again, unless the signal fires first.
   * @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  online(signal) {
    return new Promise((resolve) => {
      if (navigator.onLine) resolve();
      else addEventListener("online", () => resolve(), { once: true, signal });
    });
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
export class PageHost extends Host {
  isPage = true;

  /** The first call only tidies the address that the page was opened at. */
  #hasNavigated = false;

  /**
   * Another view, tab or series is a step in the browser's history. Every other change rewrites
   * the present step.
   * @param {string} query
   */
  navigate(query) {
    const isStep = this.#hasNavigated && placeOf(query) !== placeOf(location.search);
    this.#hasNavigated = true;

    const url = query ? `?${query}` : location.pathname;
    if (isStep) history.pushState(null, "", url);
    else history.replaceState(null, "", url);
  }

  address() {
    return location.href;
  }

  /**
   * Keeps a token for the session. An empty one forgets what was kept.
   * @param {string} apiUrl
   * @param {string} token
   */
  keep(apiUrl, token) {
    store(tokenKey(apiUrl), token);
  }

  /** @param {string} apiUrl */
  kept(apiUrl) {
    return stored(tokenKey(apiUrl));
  }

  /** @param {string} apiUrl */
  keepApiUrl(apiUrl) {
    store(apiUrlKey(), apiUrl);
  }

  keptApiUrl() {
    return stored(apiUrlKey());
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

/** One origin can hold several sites, and what was typed into one is not meant for the others. */
function apiUrlKey() {
  return `benchmatrix api-url ${location.pathname}`;
}

/**
 * @param {string} key
 * @param {string} value
 */
function store(key, value) {
  if (value) storage()?.setItem(key, value);
  else storage()?.removeItem(key);
}

/** @param {string} key */
function stored(key) {
  return storage()?.getItem(key) ?? "";
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    // A browser that blocks storage throws as soon as it is named.
    return undefined;
  }
}
