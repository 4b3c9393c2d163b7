// Times the page in Chromium: the first view of a large history, and the redraw of a full matrix.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch, site } from "../tests/support/browser.js";
import { BINARY, ROOT } from "../tests/support/cli.js";
import { runs } from "../tests/support/records.js";

const series = (index) => [...runs(1, 200, 10, { model: `m${index}` }), ...runs(201, 165, index % 5 ? 10 : 12, { model: `m${index}` })];
const records = JSON.stringify(Array.from({ length: 500 }, (_, index) => series(index)).flat());
const folder = mkdtempSync(join(tmpdir(), "benchmatrix-"));
writeFileSync(join(folder, "records.json"), records);
const bundle = execFileSync(BINARY.replace("debug", "release"), ["pack", folder], { maxBuffer: 1e9, stdio: "pipe" });
rmSync(folder, { recursive: true });

const ends = [];
const files = { "records.json": records, "bundle.json": bundle, "index.html": '<!doctype html><script type="module" src="benchmatrix.js"></script><body>' };
const [browser, url] = [await launch(), await site({ after: (end) => ends.push(end) }, "", files)];
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The bytes of all wasm and JavaScript in dist/, gzipped. */
export function shippedSize() {
  const names = readdirSync(join(ROOT, "dist"), { recursive: true }).filter((name) => /\.(js|wasm)$/.test(name));
  return names.reduce((sum, name) => sum + gzipSync(readFileSync(join(ROOT, "dist", name)), { level: 9 }).length, 0);
}

/** The median over fresh pages. */
async function measure(work, argument, times = 5) {
  const all = [];
  while (all.length < times) {
    const page = await browser.newPage();
    await page.goto(url);
    await page.evaluate(() => customElements.whenDefined("bench-matrix").then(() => {}));
    all.push(await page.evaluate(work, argument));
    await page.close();
  }
  return median(all);
}

const parse = await measure(async () => {
  const text = await (await fetch("records.json")).text();
  const start = performance.now();
  JSON.parse(text);
  return performance.now() - start;
});

/** From adding the widget to its overview being laid out, the download included. */
async function firstView(source) {
  const [widget, start] = [document.createElement("bench-matrix"), performance.now()];
  Object.entries({ view: "results", src: source }).forEach((pair) => widget.setAttribute(...pair));
  document.body.append(widget);
  while (!widget.shadowRoot.querySelector(".spark")?.getBoundingClientRect()) await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Plans, draws and lays out 256 cells, after a change that gives every cell another model and pool. */
async function redraw() {
  const widget = document.body.appendChild(document.createElement("bench-matrix"));
  widget.setAttribute("devices", "apple_iphone_15+pro_private,samsung_galaxy_s22+private,samsung_galaxy_s24,google_pixel_8_pro");
  const times = [];
  for (let turn = 0; turn < 21; turn++) {
    const start = performance.now();
    widget.setAttribute("models", Array.from({ length: 64 }, (_, index) => `org/model${turn + index}`).join());
    const isDrawn = () => widget.shadowRoot.querySelector(".model")?.textContent === `org/model${turn}`;
    do await new Promise((resolve) => scheduler.postTask(resolve, { priority: "user-blocking" }));
    while (!isDrawn());
    widget.getBoundingClientRect();
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  if (widget.shadowRoot.querySelectorAll(".square.good").length !== 256) throw new Error("the matrix is not of 256 cells");
  return times.toSorted((a, b) => a - b)[10];
}

console.log("\n| In the browser | Time | Beside |\n|---|---|---|");
for (const [name, source] of [["a bundle", "bundle.json"], ["the records themselves", "records.json"]]) {
  const time = await measure(firstView, source, 3);
  console.log(`| First view of 500 series × 365 runs, from ${name} | ${time.toFixed(0)} ms | ${(time / parse).toFixed(1)}× \`JSON.parse\` of the records (${parse.toFixed(0)} ms) |`);
}
const time = await measure(redraw, undefined, 1);
console.log(`| Redraw of a 256-cell matrix | ${time.toFixed(1)} ms | ${(time / (1000 / 60)).toFixed(1)} frames at 60 Hz |`);
console.log(`\nAll wasm and JavaScript: ${(shippedSize() / 1000).toFixed(0)} KB gzipped.`);
await browser.close();
ends.forEach((end) => end());
