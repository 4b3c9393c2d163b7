import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible, launch, open, press, see, site } from "../support/browser.js";
import { until, workspace } from "../support/cli.js";
import { REPO, TOKEN, jobName, sha, zip } from "../support/github.js";
import { nightly, record } from "../support/records.js";

const browser = await launch();
after(() => browser.close());

async function visit(t, query, files, options) {
  const space = await workspace(t);
  const url = await site(t, space.github.url, files);
  return { ...space, url, page: await open(t, browser, url + query, options) };
}
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const benchmark = (row) => jobName("benchmark-on-device", Object.values(row), "mobile-job (android)");

test("a link opens its matrix, which copies without a token", async (t) => {
  const { page, json, github } = await visit(t, "?models=mv3,resnet50&devices=samsung_galaxy_s22+private,google_pixel_8_pro");
  await page.getByRole("heading", { name: "5 jobs" }).waitFor();
  for (const text of ["pool …/ea6b049d", "delegate=qnn quant=8-bit", "needs qualcomm_htp", "a repository of your own"]) await see(page, text);
  assert.match(await page.getByRole("link", { name: "issue" }).first().getAttribute("href"), /issues\/7892$/);
  await press(page, "Copy as command");
  await see(page, "Copied");
  const matrix = await json(`${(await clipboard(page)).replace("benchmatrix ", "")} --format matrix`);
  await press(page, "Copy matrix JSON");
  await until(async () => (await clipboard(page)) === JSON.stringify(matrix));
  assert.equal(github.requests.length, 0);
  await page.getByRole("combobox", { name: "Devices" }).press("ArrowDown");
  await assertAccessible(page);
  await page.setViewportSize({ width: 360, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a request built by clicks is sent once, followed to a failure, and retried", async (t) => {
  const { page, github, json } = await visit(t, "?api-url=http://127.0.0.1:1");
  await see(page, "Pick a model");
  await assertAccessible(page);
  const models = page.getByRole("combobox", { name: "Models" });
  await models.fill("mv3");
  await page.getByRole("heading", { name: "5 jobs" }).waitFor();
  await models.press("Enter");
  await models.fill("dl");
  await page.getByRole("option", { name: "dl3" }).click();
  await page.getByRole("combobox", { name: "Devices" }).click();
  await page.getByRole("option", { name: "samsung_galaxy_s22+private" }).click();
  await page.getByRole("combobox", { name: "Configs" }).fill("qnn");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "2 jobs" }).waitFor();
  await page.getByLabel("Repository", { exact: true }).fill(REPO);
  await page.getByLabel("Branch", { exact: true }).fill("feature");
  await page.getByLabel("Token", { exact: true }).fill(TOKEN);
  await page.getByRole("button", { name: "Start run" }).evaluate((button) => [button.click(), button.click()]);
  assert.equal(await page.getByRole("link", { name: "Open run 100" }).getAttribute("href"), github.runs[0].html_url);
  const inputs = { models: "mv3,dl3", devices: "samsung_galaxy_s22+private", benchmark_configs: "qnn_q8" };
  assert.deepEqual(github.posts.map((post) => post.body), [{ ref: "feature", inputs, return_run_details: true }]);
  assert.match(page.url(), /models=mv3,dl3&devices=samsung_galaxy_s22\+private&configs=qnn_q8.*run=100/);

  await see(page, "queued. 2 cells: 2 waiting");
  const [a, b] = (await json("plan --models mv3,dl3 --devices samsung_galaxy_s22+private --configs qnn_q8 --format matrix")).include.map(benchmark);
  github.setJobs(github.runs[0], [[a, "in_progress"], [b, "queued"]]);
  await see(page, "benchmark running");
  github.setJobs(github.runs[0], [[a, "success"], [b, "failure"]], "failure");
  await see(page, "1 passed, 1 failed");
  assert.match(await page.locator(".square.bad a").getAttribute("href"), /job\/2$/);
  await assertAccessible(page);
  await press(page, "Retry failed jobs");
  await see(page, "attempt 2: running");
  github.setJobs(github.runs[0], [[a, "success"], [b, "success"]], "success");
  await see(page, "2 cells: 2 passed");

  const traces = await page.evaluate(() => JSON.stringify([window.events, location.href, document.body.innerHTML, { ...sessionStorage }, { ...localStorage }]));
  assert.ok(traces.includes("bench-dispatch") && !traces.includes(TOKEN));
  await page.reload();
  await see(page, "2 cells: 2 passed");
  assert.equal(await page.getByLabel("Token", { exact: true }).inputValue(), "");
});

test("it asks before cancelling a run, by a new one or by the button", async (t) => {
  const { page, github } = await visit(t, `?models=mv3&os=android&repo=${REPO}&branch=main`);
  const theirs = github.setJobs(github.addRun({ by: "colleague" }), [[benchmark({ model: "vit", config: "qnn_q8" }), "in_progress"]]);
  await page.getByLabel("Token", { exact: true }).fill(TOKEN);
  await page.getByLabel("Keep the token").check();
  await page.reload();
  await press(page, "Start run");
  await see(page, "would cancel colleague's run");
  await press(page, "Don't start");
  await page.getByRole("navigation").getByRole("button", { name: "Run" }).click();
  await press(page, "android-perf.yml");
  await see(page, "vit");
  await press(page, "Cancel run");
  await assertAccessible(page);
  assert.equal(github.posts.length, 0);
  await press(page, "Yes, cancel it");
  await see(page, "1 cancelled");
  assert.equal(theirs.conclusion, "cancelled");
});

test("a typed API URL gets the token only once it is entered", async (t) => {
  const { page, github } = await visit(t, `?view=run&repo=${REPO}`);
  const { github: other } = await workspace(t);
  other.setJobs(other.addRun(), [], "success");
  github.addRun();
  await page.getByLabel("Token", { exact: true }).fill(TOKEN);
  await page.getByLabel("Run", { exact: true }).fill("100");
  await page.keyboard.press("Enter");
  await see(page, "Run 100: queued");
  await page.getByText("GitHub Enterprise").click();
  await page.getByLabel("API URL").fill(other.url);
  const asked = github.requests.length;
  await until(() => github.requests.length > asked + 1);
  assert.equal(other.requests.length, 0);
  await press(page, "Use");
  await see(page, "Run 100: passed");
});

test("a catalog comes from a URL, a repository or a file", async (t) => {
  const toml = (model) => `version = 1\ndevices.d = {}\nconfigs.c = {}\nfamilies = [{ models = ["${model}"] }]\nsuites.all.models = ["${model}"]`;
  const { page, github, write, folder } = await visit(t, "?catalog=own.toml", { "own.toml": toml("from_url") });
  await press(page, "Start from the all suite");
  await see(page.getByRole("table"), "from_url");
  github.files["benchmatrix.toml"] = toml("from_repo");
  await page.getByText("Load another catalog").click();
  await page.getByLabel("From a repository").fill(REPO);
  await page.keyboard.press("Enter");
  await see(page.getByRole("table"), "from_repo");
  await page.getByLabel("Choose a catalog file").setInputFiles(join(folder, write("bad.toml", "version = 1\nmodles = 1")));
  await see(page.getByRole("alert"), "line 2: Unknown key 'modles'");
  await page.getByLabel("Choose a catalog file").setInputFiles(join(folder, write("good.toml", toml("from_file"))));
  await see(page.getByRole("table"), "from_file");
});

test("results come from files, a folder, a dropped zip, a URL, a run and the sample", async (t) => {
  const files = {};
  const { page, github, write, ok, folder, url } = await visit(t, "?view=results", files);
  const all = JSON.stringify(nightly());
  const fresh = async () => (await page.goto(`${url}?view=results`), see(page, "Drop result files"));
  const regressed = () => see(page, "2 series: 1 regressed, 1 steady");
  await fresh();
  await assertAccessible(page);
  await page.getByLabel("Choose files").setInputFiles([write("store/a.json", all), write("cut.json", all.slice(0, 900))].map((path) => join(folder, path)));
  await regressed();
  await see(page.getByRole("alert"), "cut.json: line 1: the JSON ends in the middle");

  await fresh();
  await page.getByLabel("Choose a folder").setInputFiles(join(folder, "store"));
  await regressed();

  await fresh();
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "artifact.zip"));
    return transfer;
  }, [...zip({ "v3/a.json": all })]);
  await page.getByText("Drop result files").dispatchEvent("drop", { dataTransfer });
  await regressed();

  files["bundle.json"] = (await ok("pack store")).stdout;
  const run = github.setJobs(github.addRun(), [], "success");
  github.addArtifact(run, "benchmark-results-1", { "a.json": all });
  for (const source of ["bundle.json", run.html_url]) {
    await fresh();
    await page.getByText("Repository and token").click();
    await page.getByLabel("Token", { exact: true }).fill(TOKEN);
    await page.getByLabel("From a URL or a run").fill(source);
    await page.keyboard.press("Enter");
    await regressed();
  }
  assert.deepEqual(github.blobRequests.map((request) => request.headers.authorization), [undefined]);

  await fresh();
  await press(page, "Load sample data");
  await see(page, "Sample data: these numbers are invented");
  await see(page, /1 regressed, 1 failed, 1 silent, 1 improved/);
  await assertAccessible(page);
});

test("a regression leads to its commit, its args, a comparison and a new request", async (t) => {
  const formula = [1, 2, 3].map((run) => record(37 + run, 1, { model: "=cmd()" }));
  const { page } = await visit(t, "?view=results&src=r.json", { "r.json": JSON.stringify([...formula, ...nightly()]) });
  await see(page.getByRole("row").nth(1), /regressed: \+(29|30|31)\.\d% since 2026-02-01/);
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Export CSV")]);
  assert.match(readFileSync(await download.path(), "utf8"), /\n'=cmd\(\),/);

  await page.locator(".square.bad .open").click();
  await page.reload();
  await see(page, "quant 8-bit → none");
  await page.getByRole("img", { name: /Chart of/ }).press("Home");
  await page.keyboard.press("ArrowRight");
  await page.locator(`a[href$="/acme/models/commit/${sha("commit 2")}"]`).waitFor();
  await page.getByRole("cell", { name: "8-bit", exact: true }).waitFor();
  await assertAccessible(page);

  await press(page, "Compare commits");
  await page.getByLabel("Base").selectOption(sha("commit 30"));
  await see(page, "3 series: 1 regressed, 1 new, 1 unchanged");
  await assertAccessible(page);
  for (const [tab, text] of [["Fastest", "against the best"], ["Noise", "quietest first"]]) {
    await press(page, tab);
    await see(page, text);
    await assertAccessible(page);
  }
  await press(page, "Overview");
  await page.getByLabel("To", { exact: true }).fill("2026-01-25");
  await see(page, "2 series: 2 steady");
  await page.getByLabel(/Select mv2/).check();
  await press(page, "Run the 1 selected again");
  await page.getByRole("heading", { name: "1 job", exact: true }).waitFor();
  assert.match(page.url(), /models=mv2&devices=samsung_galaxy_s22\+public&configs=xnnpack_q8/);
  await page.goBack();
  await see(page, "2 series: 2 steady");
});

test("markup and javascript: links stay text in every view", async (t) => {
  const [html, script] = ["<img src=x onerror=alert(1)>", "javascript:alert(1)"];
  const toml = `version = 1\nabout = "${html}"\nnotice = "${html}"\ndevices.d.pools = ["${html}"]\nconfigs.c.args.a = "${html}"\nconfigs.off = {}
    families = [{ models = ["m"] }]\ndisabled = [{ config = "off", issue = "${script}" }]\nworkflows.w.file = "android-perf.yml"`;
  const results = [1, 2, 3].map((run) => record(run, 1, { model: html, device: html, metric: html, repo: script, head_sha: script + run, info: { config_args: JSON.stringify({ [html]: html }) } }));
  const { page, github, url } = await visit(t, "", { "c.toml": toml, "r.json": JSON.stringify(results) });
  const run = github.setJobs(github.addRun({ html_url: script, display_title: html }), [[`benchmark (a, b, ${html})`, "failure"], [html, "failure"]], "failure");
  const shown = "view=results&src=r.json";
  for (const query of [`models=m,${html}`, `view=run&run=${run.id}`, shown, `${shown}&tab=compare`, `${shown}&tab=fastest`, `${shown}&tab=noise`]) {
    await page.goto(`${url}?catalog=c.toml&repo=${REPO}&${query}`);
    await see(page.getByRole("table"), html);
    if (query === shown) await page.locator(".open").click().then(() => see(page, "How it was exported"));
    assert.equal(await page.locator('img, a:not([href^="http"])').count(), 0, query);
  }
});
