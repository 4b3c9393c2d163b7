// Rewrites the README's pictures. Given a folder, it saves every view there instead: wide and
// narrow, light and dark.
import { launch } from "../tests/support/browser.js";
import { Cleanup } from "../tests/support/server.js";
import { openEachView } from "../tests/support/views.js";

const IN_README = ["request", "results"];
const WIDE = 1280;
const NARROW = 390;
const HEIGHT = 800;

function readmePictures(view) {
  const picture = { width: WIDE, colorScheme: "light", path: `docs/${view}.png`, fullPage: false };
  return IN_README.includes(view) ? [picture] : [];
}

function allPictures(view, folder) {
  const pictures = [];
  for (const width of [WIDE, NARROW]) {
    for (const colorScheme of ["light", "dark"]) {
      const path = `${folder}/${view}-${width}-${colorScheme}.png`;
      pictures.push({ width, colorScheme, path, fullPage: true });
    }
  }
  return pictures;
}

const folder = process.argv[2];
const cleanup = new Cleanup();
const browser = await launch();

for await (const { name, page } of openEachView(cleanup, browser)) {
  const pictures = folder ? allPictures(name, folder) : readmePictures(name);

  for (const { width, colorScheme, path, fullPage } of pictures) {
    await page.setViewportSize({ width, height: HEIGHT });
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path, fullPage });
  }
}

await browser.close();
cleanup.run();
