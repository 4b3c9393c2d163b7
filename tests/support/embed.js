// The widget in someone else's page, whose styles do their worst.
import { open } from "./browser.js";
import { workspace } from "./cli.js";
import { site } from "./site.js";

const CLASHING_CSS = `
  * { color: red !important; font: 40px serif !important; letter-spacing: 9px }
  button, table { display: none !important }`;

/** Opens a host page on one origin, with the widget from another. */
export async function embed(t, browser, body) {
  const space = await workspace(t);
  const widgetSite = await site(t, space.github.url);
  const moduleUrl = `${widgetSite}benchmatrix.js`;

  // The widget has a class named "card" too, whose rules must not reach the host's heading.
  const html = `<!doctype html>
    <link rel="stylesheet" href="host.css">
    <script type="module" src="${moduleUrl}"></script>
    <h2 class="card">Host</h2>
    ${body}`;
  const hostUrl = await site(t, space.github.url, { "index.html": html, "host.css": CLASHING_CSS });
  const page = await open(t, browser, hostUrl);

  /** Calls one of the module's exports in the page. */
  function call(name, ...args) {
    return page.evaluate(
      async ({ moduleUrl, name, args }) => {
        const module = await import(moduleUrl);
        return module[name](...args);
      },
      { moduleUrl, name, args },
    );
  }

  return { ...space, hostUrl, page, call };
}
