// `alerts --issue`, against the stand-in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { workspace } from "../support/cli.js";
import { REPO, refusal, sha } from "../support/github.js";
import { steadyRuns } from "../support/records.js";

const ISSUE = "alerts store.json --issue";

/** Twenty quiet nights, and then each `[nights, level]` in turn. */
function nights(stretches, options = {}) {
  let first = 1;
  return [[20, 10], ...stretches].flatMap(([length, level]) => {
    const records = steadyRuns({ first, last: first + length - 1, level, ...options });
    first += length;
    return records;
  });
}

/** A workspace whose store has a confirmed alert, and whose repository has its issue. */
async function withIssue(t, options) {
  const space = await workspace(t);
  space.write("store.json", nights([[8, 13]], options));
  await space.ok(ISSUE, /Opened #1/);

  const writes = () => space.github.requests.filter(({ method }) => method !== "GET").length;
  return { ...space, issue: space.github.issues[0], writes };
}

test("a confirmed alert gets one issue, which is edited and then closed", async (t) => {
  const { github, issue, json, ok, write, writes } = await withIssue(t);
  const [{ id, good, bad }] = (await json("alerts store.json --format json")).alerts;

  assert.deepEqual([good, bad], [sha("commit 20"), sha("commit 21")]);
  assert.match(issue.title, /mv3 avg_inference_latency\(ms\) \+\d\d\.\d%$/);
  assert.ok(issue.body.includes(`(<${github.origin}/${REPO}/compare/${good}...${bad}>)`));
  assert.match(
    issue.body,
    new RegExp(`\n    benchmatrix run .* --against ${good} --head ${bad}\n`),
  );
  assert.match(issue.body, new RegExp(`\n    benchmatrix accept ${id} --history store.json `));

  await ok(ISSUE);
  assert.equal(writes(), 1, "nothing has changed, so nothing is written");

  issue.title = "A person's title";
  issue.body = `Their note\r\n\r\n${issue.body}`;
  write(
    "store.json",
    nights([
      [8, 13],
      [8, 12],
    ]),
  );
  await ok(ISSUE, /Updated #1/);
  assert.deepEqual([issue.state, issue.title], ["open", "A person's title"]);
  assert.match(issue.body, /^Their note\n/);

  write(
    "store.json",
    nights([
      [8, 13],
      [8, 12],
      [8, 10],
    ]),
  );
  await ok(ISSUE, /Closed #1/);
  assert.deepEqual([issue.state, issue.state_reason], ["closed", "completed"]);
  assert.equal(github.issues.length, 1);
});

test("a suspect gets no issue", async (t) => {
  const { github, ok, write } = await workspace(t);
  write("store.json", nights([[1, 13]]));

  await ok(`${ISSUE} --fail-on confirmed,failed,silent`, /1 suspected/);
  assert.deepEqual(github.issues, []);
});

test("what a person closed stays closed, and what a person reopened stays open", async (t) => {
  const { issue, ok, write, writes } = await withIssue(t);

  issue.state = "closed";
  await ok(ISSUE, /#1 was closed by hand/);
  assert.equal(writes(), 1);

  issue.state = "open";
  write(
    "store.json",
    nights([
      [8, 13],
      [8, 10],
    ]),
  );
  await ok(ISSUE, /Closed #1/);

  issue.state = "open";
  await ok(ISSUE);
  assert.equal(issue.state, "open");
});

test("an acceptance closes the issue, and taking it back reopens it", async (t) => {
  const { github, issue, ok, write } = await withIssue(t);
  const [, id] = /benchmatrix accept (\w+)/.exec(issue.body);

  write("benchmatrix.toml", "version = 1\n");
  await ok(`accept ${id} --history store.json --reason Accuracy`);
  await ok(ISSUE, /Closed #1/);
  assert.equal(issue.state_reason, "not_planned");
  assert.match(issue.body, /accepted[^]*Accuracy/);

  write("benchmatrix.toml", "version = 1\n");
  await ok(ISSUE, /Reopened #1/);
  assert.deepEqual([issue.state, github.issues.length], ["open", 1]);
});

test("the issue is found without its label, by another token, and far down the list", async (t) => {
  const { github, issue, ok } = await withIssue(t);
  for (let count = 0; count < 150; count++) github.addIssue({ body: "Another bot's" });

  github.login = "maintainer";
  await ok(ISSUE);

  github.login = issue.user.login;
  issue.labels = [];
  await ok(ISSUE);
  assert.equal(github.posts.length, 1);
});

test("a stranger's copy of the marker is neither edited nor obeyed", async (t) => {
  const { github, issue, ok } = await withIssue(t);
  Object.assign(issue, { user: { login: "stranger" }, labels: [], state: "closed" });

  await ok(ISSUE, /Opened #2/);
  assert.equal(github.issues[0].state, "closed");
});

test("of two issues for one alert, the newer is closed", async (t) => {
  const { github, issue, ok } = await withIssue(t);
  const rival = github.addIssue({ body: issue.body });

  await ok(ISSUE, /Closed #2/);
  assert.deepEqual([issue.state, rival.state], ["open", "closed"]);
  assert.match(rival.body, /same cause as #1/);
});

test("the issue of another store's alert is left open", async (t) => {
  const { issue, ok, write } = await withIssue(t);
  write("store.json", nights([]));

  await ok(ISSUE, /#1 stays open/);
  assert.equal(issue.state, "open");
});

test("a name from the results stays text", async (t) => {
  const { issue } = await withIssue(t, { model: "@team <img src=x>\n# [a](b)" });

  assert.doesNotMatch(issue.title, /@team|\n/);
  assert.doesNotMatch(issue.body, /@team|<img|^# |[^\\]\[a\]/m);
});

test("no issue goes to a repository that nobody named", async (t) => {
  const { fails, github, withEnv, write } = await workspace(t);
  write("store.json", nights([[8, 13]]));

  await withEnv({ GITHUB_REPOSITORY: "" }).fails(ISSUE, /No repository is named/);
  assert.deepEqual(github.requests, []);

  github.fault(/^POST/, refusal(410, "Issues has been disabled in this repository."));
  await fails(ISSUE, /Turn on Issues/);
});
