// The attributes of a widget, which are also the keys of the page's query string.

/** These are on when they are present without a value, like HTML's own `disabled`. */
const SWITCHES = ["skip-unsupported", "include-disabled", "strict", "over-budget", "bisect"];

export const REQUEST_ATTRIBUTES = [
  "suite",
  "models",
  "os",
  "devices",
  "configs",
  "delegates",
  "exclude",
  "set",
  "against",
  "head",
  "repeat",
  "options",
  ...SWITCHES,
];

export const ATTRIBUTES = [
  // These say which view is shown, and where its data comes from.
  "view",
  "catalog",
  "repo",
  "workflow",
  "branch",
  "src",
  "run",

  ...REQUEST_ATTRIBUTES,

  // These say which results are shown.
  "tab",
  "series",
  "model",
  "config",
  "device",
  "metric",
  "verdict",
  "on",
  "from",
  "to",
  "base",
  "tip",
  "ab",
];

/**
 * @param {Element} element
 * @param {string} name
 */
export function attribute(element, name) {
  const value = element.getAttribute(name);
  if (value === "" && SWITCHES.includes(name)) return "true";
  return value ?? "";
}

/**
 * The attributes as a query string, which is how the wasm module takes a view's state.
 * @param {Element} element
 */
export function queryOf(element) {
  const parameters = ATTRIBUTES.map((name) => {
    // encodeURIComponent throws on half of a surrogate pair.
    const value = attribute(element, name).toWellFormed();
    return `${name}=${encodeURIComponent(value)}`;
  });
  return parameters.join("&");
}
