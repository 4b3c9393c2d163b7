// Times the page in Chromium: the first view of a large history, and the redraw of a full matrix.
// It also prints the size of what the page ships.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch } from "../tests/support/browser.js";
import { temporaryFolder } from "../tests/support/cli.js";
import { DIST, RELEASE_BINARY } from "../tests/support/paths.js";
import { record, wobble } from "../tests/support/records.js";
import { Cleanup } from "../tests/support/server.js";
import { site } from "../tests/support/site.js";

const SERIES = 500;
const RUNS = 365;
const RUNS_BEFORE_STEP = 200;
const FRAME_MILLISECONDS = 1000 / 60;

const EMPTY_PAGE = '<!doctype html><script type="module" src="benchmatrix.js"></script><body>';

/** A year of nightly runs with this many percent of noise. Every fifth series slows by 20%. */
function yearOfRecords(noise) {
  const records = [];
  for (let index = 0; index < SERIES; index++) {
    const model = `m${index}`;

    for (let run = 1; run <= RUNS; run++) {
      const level = index % 5 === 0 && run > RUNS_BEFORE_STEP ? 12 : 10;
      records.push(record(run, level * wobble(`${run} ${model}`) ** noise, { model }));
    }
  }
  return JSON.stringify(records);
}

function pack(records) {
  const cleanup = new Cleanup();
  const folder = temporaryFolder(cleanup);
  writeFileSync(join(folder, "records.json"), records);

  const bundle = execFileSync(RELEASE_BINARY, ["pack", folder], { maxBuffer: 1e9, stdio: "pipe" });
  cleanup.run();
  return bundle;
}

/** The bytes of all wasm and JavaScript in dist/, gzipped. */
function shippedSize() {
  const names = readdirSync(DIST, { recursive: true });
  const shipped = names.filter((name) => /\.(js|wasm)$/.test(name));

  let size = 0;
  for (const name of shipped) {
    const bytes = readFileSync(join(DIST, name));
    size += gzipSync(bytes, { level: 9 }).length;
  }
  return size;
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)];
}

// The next three functions run in the page, so they can use nothing else from this file.

async function timeJsonParse() {
  const response = await fetch("records.json");
  const text = await response.text();

  const start = performance.now();
  JSON.parse(text);
  return performance.now() - start;
}

/** From adding the widget to its overview being laid out, the download included. */
async function timeFirstView(source) {
  const widget = document.createElement("bench-matrix");

  const start = performance.now();
  widget.setAttribute("view", "results");
  widget.setAttribute("src", source);
  document.body.append(widget);

  // Asking for an element's box makes the browser lay it out.
  const isLaidOut = () => widget.shadowRoot.querySelector(".spark")?.getBoundingClientRect();
  while (!isLaidOut()) await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** Plans, draws and lays out 256 cells, after changes that each give every cell another model. */
async function timeRedraws() {
  const devices = [
    "apple_iphone_15+pro_private",
    "samsung_galaxy_s22+private",
    "samsung_galaxy_s24",
    "google_pixel_8_pro",
  ];
  const widget = document.createElement("bench-matrix");
  document.body.append(widget);
  widget.setAttribute("devices", devices.join());

  const firstModelShown = () => widget.shadowRoot.querySelector(".model")?.textContent;
  const nextTask = () => scheduler.postTask(() => {}, { priority: "user-blocking" });

  const times = [];
  for (let turn = 0; turn < 21; turn++) {
    const models = Array.from({ length: 64 }, (_, index) => `org/model${turn + index}`);

    const start = performance.now();
    widget.setAttribute("models", models.join());
    do {
      await nextTask();
    } while (firstModelShown() !== models[0]);
    widget.getBoundingClientRect();
    times.push(performance.now() - start);

    // The pause keeps the work that follows a redraw out of the next one's time.
    await new Promise((resolve) => setTimeout(resolve, 50));
  }

  const cells = widget.shadowRoot.querySelectorAll(".square.good");
  if (cells.length !== 256) throw new Error("the matrix is not of 256 cells");
  return times;
}

/** Runs `work` in a page of its own, once the module has loaded there. */
async function inFreshPage({ browser, url }, work, argument) {
  const page = await browser.newPage();
  await page.goto(url);
  await page.evaluate(async () => {
    await customElements.whenDefined("bench-matrix");
  });

  const result = await page.evaluate(work, argument);
  await page.close();
  return result;
}

async function medianOf(count, measure) {
  const times = [];
  while (times.length < count) times.push(await measure());
  return median(times);
}

function printRow(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

async function printFirstViews(host) {
  const parseTime = await medianOf(5, () => inFreshPage(host, timeJsonParse));
  const peer = `\`JSON.parse\` of the records (${parseTime.toFixed(0)} ms)`;
  const sources = {
    "a bundle": "bundle.json",
    "a bundle with 8% noise": "noisy.json",
    "the records themselves": "records.json",
  };

  for (const [name, source] of Object.entries(sources)) {
    const time = await medianOf(3, () => inFreshPage(host, timeFirstView, source));
    printRow(
      `First view of ${SERIES} series × ${RUNS} runs, from ${name}`,
      `${time.toFixed(0)} ms`,
      `${(time / parseTime).toFixed(1)}× ${peer}`,
    );
  }
}

async function printRedraw(host) {
  const time = median(await inFreshPage(host, timeRedraws));
  const frames = time / FRAME_MILLISECONDS;
  printRow(
    "Redraw of a 256-cell matrix",
    `${time.toFixed(1)} ms`,
    `${frames.toFixed(1)} frames at 60 Hz`,
  );
}

const records = yearOfRecords(1);
const files = {
  "index.html": EMPTY_PAGE,
  "records.json": records,
  "bundle.json": pack(records),
  "noisy.json": pack(yearOfRecords(8)),
};

const cleanup = new Cleanup();
const url = await site(cleanup, "", files);
const browser = await launch();

console.log("\n| In the browser | Time | Beside |\n|---|---|---|");
await printFirstViews({ browser, url });
await printRedraw({ browser, url });
console.log(`\nAll wasm and JavaScript: ${(shippedSize() / 1000).toFixed(0)} KB gzipped.`);

await browser.close();
cleanup.run();
