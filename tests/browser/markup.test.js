// Catalogs, results and runs are written by others, so the page must show them only as text.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, see, visit } from "../support/browser.js";
import { REPO } from "../support/github.js";
import { record } from "../support/records.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SCRIPT_URL = "javascript:alert(1)";

const CATALOG = `version = 1
about = "${MARKUP}"
notice = "${MARKUP}"
devices.d.pools = ["${MARKUP}"]
configs.c.args.a = "${MARKUP}"
configs.off = {}
families = [{ models = ["m"] }]
disabled = [{ config = "off", issue = "${SCRIPT_URL}" }]
workflows.w.file = "android-perf.yml"`;

function recordWithMarkup(run) {
  return record(run, 1, {
    model: MARKUP,
    device: MARKUP,
    metric: MARKUP,
    repo: SCRIPT_URL,
    head_sha: SCRIPT_URL + run,
    info: { config_args: JSON.stringify({ [MARKUP]: MARKUP }) },
  });
}

function addRunWithMarkup(github) {
  const run = github.addRun({ html_url: SCRIPT_URL, display_title: MARKUP });
  const jobs = [
    [`benchmark (a, b, ${MARKUP})`, "failure"],
    [MARKUP, "failure"],
  ];
  github.setJobs(run, jobs, "failure");
  return run;
}

const browser = await launch();
after(() => browser.close());

test("markup and javascript: links stay text in every view", async (t) => {
  const results = [1, 2, 3].map(recordWithMarkup);
  const files = { "c.toml": CATALOG, "r.json": JSON.stringify(results) };
  const { page, github, url } = await visit(t, browser, "", files);
  const run = addRunWithMarkup(github);

  const overview = "view=results&src=r.json";
  const views = [
    `models=m,${MARKUP}`,
    `view=run&run=${run.id}`,
    overview,
    `${overview}&tab=compare`,
    `${overview}&tab=fastest`,
    `${overview}&tab=noise`,
  ];

  for (const view of views) {
    await page.goto(`${url}?catalog=c.toml&repo=${REPO}&${view}`);
    await see(page.getByRole("table"), MARKUP);

    if (view === overview) {
      await page.locator(".open").click();
      await see(page, "How it was exported");
    }

    const injected = page.locator('img, a:not([href^="http"])');
    assert.equal(await injected.count(), 0, view);
  }
});
