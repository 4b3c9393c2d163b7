// What the command writes for a browser: a site, and reports as HTML.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, launch, open, see } from "../support/browser.js";
import { workspace } from "../support/cli.js";
import { nightly, steadyRuns } from "../support/records.js";
import { hostFolder } from "../support/site.js";

const MARKUP = `<img src=x onerror="alert(1)">${"long".repeat(30)}`;
const PHONE = { width: 360, height: 700 };

const browser = await launch();
after(() => browser.close());

test("a site opens on its results under a sub-path, and judges them by its catalog", async (t) => {
  const { folder, write, ok } = await workspace(t);
  write("store/nightly.json", nightly());
  const { stderr } = await ok("site store --output public");
  assert.doesNotMatch(stderr, /without the page/, "run scripts/build, and then cargo build");

  const page = await open(t, browser, await hostFolder(t, join(folder, "public")));
  await see(page, "2 series: 1 regressed, 1 steady");

  write("benchmatrix.toml", 'version = 1\n[metrics."*latency*"]\nbetter = "higher"\n');
  await ok("site store --output public");
  await page.reload();
  await see(page, /2 series: .*1 improved/);
});

for (const command of [
  "alerts store --all",
  "compare --base store/old.json --head store/new.json",
]) {
  test(`${command} gives one file that fits a phone, and shows a name as it is`, async (t) => {
    const { folder, write, ok } = await workspace(t);
    write("store/old.json", steadyRuns({ first: 1, last: 30, level: 10, model: MARKUP }));
    write("store/new.json", steadyRuns({ first: 31, last: 40, level: 13, model: MARKUP }));
    write("report.html", (await ok(`${command} --format html`)).stdout);

    const page = await open(t, browser, pathToFileURL(join(folder, "report.html")).href);
    await see(page.locator("figure"), MARKUP);
    assert.equal(await page.locator("script, img, link, [src]").count(), 0);
    assert.ok(await page.locator("svg circle").first().isVisible());
    await assertAccessible(page);

    await page.setViewportSize(PHONE);
    const tooWide = await page.locator("html, .scroll").evaluateAll((all) => {
      return all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.tagName);
    });
    assert.deepEqual(tooWide, []);
  });
}
