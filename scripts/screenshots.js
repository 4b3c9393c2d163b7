// Rewrites the README's pictures. With a folder, it saves every view there: wide and narrow, light and dark.
import { launch, site } from "../tests/support/browser.js";

const VIEWS = {
  request: "?models=mv3,resnet50,Qwen/Qwen3-0.6B&devices=samsung_galaxy_s22+private,google_pixel_8_pro",
  results: "?view=results&src=sample",
  series: "?view=results&src=sample",
  compare: "?view=results&src=sample&tab=compare",
  empty: "",
  run: "?view=run",
};
const [folder, ends] = [process.argv[2], []];
const [browser, url] = [await launch(), await site({ after: (end) => ends.push(end) }, "")];
const looks = folder ? [[1280, "light"], [1280, "dark"], [390, "light"], [390, "dark"]] : [[1280, "light"]];
for (const [name, query] of Object.entries(VIEWS).slice(0, folder ? undefined : 2)) {
  for (const [width, colorScheme] of looks) {
    const page = await browser.newPage({ viewport: { width, height: 680 }, colorScheme });
    await page.goto(url + query, { waitUntil: "networkidle" });
    if (name === "series") await page.locator(".square .open").first().click();
    await page.screenshot({ path: folder ? `${folder}/${name}-${width}-${colorScheme}.png` : `docs/${name}.png`, fullPage: Boolean(folder) });
    await page.close();
  }
}
await browser.close();
ends.forEach((end) => end());
