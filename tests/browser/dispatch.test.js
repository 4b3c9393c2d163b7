// What the request view sends, and that what it says afterwards is of the request on screen.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import {
  copyWith,
  field,
  launch,
  press,
  see,
  seeHeading,
  seeNo,
  visit,
} from "../support/browser.js";
import { REPO, TOKEN, refusal, sha } from "../support/github.js";
import { NUMBER, openPullRequest } from "../support/pull-request.js";
import { steadyRuns } from "../support/records.js";
import { OWN, SMALL, starterProject } from "../support/starter.js";

const READY = `?models=mv3&os=android&repo=${REPO}&branch=main`;

const browser = await launch();
after(() => browser.close());

/** A request that lacks only the press of its button. */
async function visitReady(t) {
  const space = await visit(t, browser, READY);
  await field(space.page, "Token").fill(TOKEN);
  return space;
}

async function addModel(page, name) {
  await page.getByRole("combobox", { name: "Models" }).fill(`${name},`);
}

/** The JSON under the name of the workflow's file. */
async function previewedBody(page) {
  const text = await page.locator(".code").textContent();
  return JSON.parse(text.slice(text.indexOf("\n")));
}

describe("what is sent", () => {
  test("is the body that was shown, with a pull request and a base looked up", async (t) => {
    const { page, github, go } = await starterProject(t, browser);
    openPullRequest(github, { base: sha("main"), head: sha("feature") });

    await go(`${OWN}&models=mlp_small&branch=%23${NUMBER}&against=${sha("main").slice(0, 7)}`);
    await field(page, "Token").fill(TOKEN);
    await see(page.locator(".code"), sha("main"));
    const shown = await previewedBody(page);

    await press(page, "Start run");
    await see(page, "What was sent");
    assert.equal(shown.ref, "feature");
    assert.deepEqual(
      github.posts.map((post) => post.body),
      [shown],
    );
    assert.deepEqual(await previewedBody(page), shown);
  });

  test("says so if a name in it can't be looked up", async (t) => {
    const { page, go } = await starterProject(t, browser);

    await go(`${OWN}&models=mlp_small&branch=feature&against=mian`);
    await field(page, "Token").fill(TOKEN);

    await see(page.locator("details .note.warn"), "mian");
  });

  test("is nothing where the branch's catalog gives other jobs than the one shown", async (t) => {
    const files = {};
    const { page, github, go, read } = await starterProject(t, browser, files);
    files["less.toml"] = read("benchmatrix.toml").replace(/\[configs\.int8\]\n.*\n/, "");

    await go(`catalog=less.toml&repo=${REPO}&suite=nightly&branch=main`);
    await seeHeading(page, "2 jobs");
    await field(page, "Token").fill(TOKEN);
    await press(page, "Start run");

    await see(page.getByRole("alert"), "Nothing was started");
    assert.equal(github.posts.length, 0);
  });
});

describe("the copied command", () => {
  const argsOf = (command) => command.replace("benchmatrix ", "");

  test("sends what the page would, for a pull request and both platforms", async (t) => {
    const { page, github, ok } = await visit(
      t,
      browser,
      `?models=mv3&repo=${REPO}&branch=%23${NUMBER}`,
    );
    openPullRequest(github, { base: sha("main"), head: sha("feature") });

    await ok(argsOf(await copyWith(page, "Copy as command")));
    const byCommand = github.posts.map(({ path, body }) => [path, body]);
    github.runs = [];
    github.requests = [];

    await field(page, "Token").fill(TOKEN);
    await press(page, "Start 2 runs");
    await see(page, "Started apple-perf.yml");
    assert.equal(byCommand.length, 2);
    assert.deepEqual(
      github.posts.map(({ path, body }) => [path, body]),
      byCommand,
    );
  });

  test("keeps a catalog from a URL or a repository", async (t) => {
    const files = {};
    const { page, go, json, read, write } = await starterProject(t, browser, files);
    files["own.toml"] = read("benchmatrix.toml");
    write("benchmatrix.toml", "This one must not be read.");

    for (const catalog of ["own.toml", `repo:${REPO}@feature`]) {
      await go(`catalog=${catalog}&suite=nightly`);
      const command = await copyWith(page, "Copy as command");
      const matrix = await json(`${argsOf(command)} --format matrix`);

      assert.equal(await copyWith(page, "Copy matrix JSON"), JSON.stringify(matrix));
    }
  });
});

describe("an edit of the request", () => {
  test("takes away Started and Copied", async (t) => {
    const { page } = await visitReady(t);
    await copyWith(page, "Copy as command");
    await addModel(page, "mv2");
    await seeNo(page, "Copied");

    await press(page, "Start run");
    await see(page, "Run 100: queued");
    await addModel(page, "dl3");

    await page.getByRole("button", { name: "Start run" }).waitFor();
    assert.doesNotMatch(await page.locator("main").innerText(), /Started|Run 100|was sent/);
    assert.doesNotMatch(page.url(), /run=|started=/);
  });

  test("takes away an error", async (t) => {
    const { page } = await visitReady(t);
    await field(page, "Branch").fill("nope");
    await press(page, "Start run");
    await see(page.getByRole("alert"), "nope");

    await field(page, "Branch").fill("main");
    await page.getByRole("alert").waitFor({ state: "hidden" });
  });

  test("while it is being checked starts nothing", async (t) => {
    const { page, github } = await visitReady(t);

    await editDuring(/^GET \/git\/ref/, { page, github });

    await see(page, "Nothing was started, and the request has changed");
    assert.equal(github.posts.length, 0);
  });

  test("while it is being sent doesn't pass the run off as the new request's", async (t) => {
    const { page, github } = await visitReady(t);

    await editDuring(/^POST/, { page, github });

    await see(page, "for the request as it was before your edit");
    assert.doesNotMatch(page.url(), /run=/);
  });
});

/** Presses Start, and edits the request while GitHub holds back its answer to this. */
async function editDuring(pattern, { page, github }) {
  const arrived = gate();
  const edited = gate();
  github.fault(pattern, async (usual) => {
    arrived.open();
    await edited.opened;
    return usual();
  });

  await press(page, "Start run");
  await arrived.opened;
  await addModel(page, "mv2");
  edited.open();
}

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("Start anyway holds only for the runs that it was asked about", async (t) => {
  const { page, github } = await visitReady(t);
  const first = github.addRun({ by: "first" });
  await press(page, "Start run");
  await see(page, "would cancel first's run");

  github.setJobs(first, [], "success");
  github.addRun({ by: "second" });
  await press(page, "Start anyway");
  await see(page, "would cancel second's run");
  assert.equal(github.posts.length, 0);

  await press(page, "Start anyway");
  await see(page, "Started android-perf.yml");
});

test("a reload doesn't offer to start the same run again", async (t) => {
  const { page } = await visitReady(t);
  await press(page, "Start run");
  await see(page, "Run 100: queued");

  await page.reload();
  await see(page, "Run 100: queued");
  assert.equal(await page.getByRole("button", { name: "Start run" }).count(), 0);

  await press(page, "Prepare another run");
  await page.getByRole("button", { name: "Start run" }).waitFor();
});

test("a shared link shows its matrix though its run can't be read", async (t) => {
  const { page, github, url } = await visit(t, browser, "");
  github.fault(/^GET/, refusal(404, "Not Found"), Infinity);

  await page.goto(`${url}${READY}&run=100`);
  await see(page.getByRole("alert"), /token/);
  await seeHeading(page, "2 jobs");
});

test("a request shows its device time once there are results to go by", async (t) => {
  const records = steadyRuns({ first: 1, last: 3, level: 10, ...SMALL, info: { run_seconds: 90 } });
  const { page, go } = await starterProject(t, browser, { "r.json": JSON.stringify(records) });

  await go(`${OWN}&models=mlp_small&configs=fp32`);
  await see(page, "Device time: unknown");

  await go(`${OWN}&models=mlp_small&configs=fp32&src=r.json`);
  await see(page, "Device time: about 1 min 30 s");
});
