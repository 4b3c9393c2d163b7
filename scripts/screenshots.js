// Rewrites the README's pictures. Given a folder, it saves every view there instead: wide and
// narrow, light and dark.
import { launch } from "../tests/support/browser.js";
import { Cleanup } from "../tests/support/server.js";
import { site } from "../tests/support/site.js";

const QUERIES = {
  request:
    "?models=mv3,resnet50,Qwen/Qwen3-0.6B&devices=samsung_galaxy_s22+private,google_pixel_8_pro",
  results: "?view=results&src=sample",
  series: "?view=results&src=sample",
  compare: "?view=results&src=sample&tab=compare",
  empty: "",
  run: "?view=run",
};

const WIDE = 1280;
const NARROW = 390;
const HEIGHT = 680;

function readmePictures() {
  return ["request", "results"].map((view) => ({
    view,
    width: WIDE,
    colorScheme: "light",
    path: `docs/${view}.png`,
    fullPage: false,
  }));
}

function allPictures(folder) {
  const pictures = [];
  for (const view of Object.keys(QUERIES)) {
    for (const width of [WIDE, NARROW]) {
      for (const colorScheme of ["light", "dark"]) {
        const path = `${folder}/${view}-${width}-${colorScheme}.png`;
        pictures.push({ view, width, colorScheme, path, fullPage: true });
      }
    }
  }
  return pictures;
}

async function takePicture(browser, url, { view, width, colorScheme, path, fullPage }) {
  const page = await browser.newPage({ viewport: { width, height: HEIGHT }, colorScheme });
  await page.goto(url + QUERIES[view], { waitUntil: "networkidle" });
  if (view === "series") await page.locator(".square .open").first().click();

  await page.screenshot({ path, fullPage });
  await page.close();
}

const folder = process.argv[2];
const pictures = folder ? allPictures(folder) : readmePictures();

const cleanup = new Cleanup();
const url = await site(cleanup, "");
const browser = await launch();

for (const picture of pictures) await takePicture(browser, url, picture);

await browser.close();
cleanup.run();
