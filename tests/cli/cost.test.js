// What `plan` and `dispatch` say of a request's device time, and what the budget does.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { record } from "../support/records.js";
import { workflowYaml } from "../support/workflows.js";

const CATALOG = `version = 1
families = [{ models = ["small", "large", "new"] }]
configs.fp32 = {}
devices.linux.pools = ["ubuntu-latest"]
devices.gpu.pools = [["self-hosted", "gpu"]]
budget.request = "30m"

[matrix]
model = "{model}"
config = "{config}"
device = "{device}"
timeout = "{timeout_minutes}"

[workflows.bench]
file = "bench.yml"
inputs = { models = "{models}", devices = "{devices}", options = "{options}" }
`;

const SECONDS = { small: { linux: 60, gpu: 30 }, large: { linux: 1500, gpu: 600 } };

/** A project with three nights of history in `store`, in which the model `new` never ran. */
async function project(t) {
  const space = await workspace(t);
  const records = [];
  for (const [model, byDevice] of Object.entries(SECONDS)) {
    for (const [device, seconds] of Object.entries(byDevice)) {
      const options = { model, config: "fp32", device, info: { run_seconds: seconds } };
      records.push(...[1, 2, 3].map((night) => record(night, 10, options)));
    }
  }

  space.write("store/results.json", records);
  space.write("benchmatrix.toml", CATALOG);
  space.github.files["benchmatrix.toml"] = CATALOG;
  const inputs = ["models", "devices", "options"];
  space.github.files[".github/workflows/bench.yml"] = workflowYaml(inputs, "");
  return space;
}

describe("a request's cost", { concurrency: 12 }, () => {
  test("the preview has the total, each pool, and what is unknown", async (t) => {
    const { ok } = await project(t);

    const { stdout, stderr } = await ok("plan --models small,new --history store");

    assert.match(stdout, /Device time: about 1 min 30 s, .* plus 2 unknown cells/);
    assert.match(stdout, /not counted: new fp32 on linux, new fp32 on gpu/);
    assert.match(stdout, /self-hosted, gpu +2 +30 s \+ 1 unknown/);
    assert.match(stderr, /budget of 30 min can't be checked in full/);
    await ok("plan --models small", /budget of 30 min can't be checked without/);
  });

  test("a bundle gives the same plan as its store", async (t) => {
    const { ok, json } = await project(t);
    await ok("pack store --output bundle.json");

    const plan = await json("plan --models small --format json --history store");

    assert.deepEqual(await json("plan --models small --format json --history bundle.json"), plan);
    assert.equal(plan.cost.seconds, 90);
    const timeouts = plan.cells.map((cell) => cell.row.timeout);
    assert.deepEqual(timeouts, [28, 27]);
  });

  test("over the budget there is no matrix and no run, except on purpose", async (t) => {
    const { github, ok, fails } = await project(t);
    const request = "--models small,large --history store";
    const refusal =
      /36 min 30 s[^]*largest costs: large fp32 on linux \(25 min\), large fp32 on gpu/;

    const { stdout } = await fails(`plan ${request} --format matrix`, refusal);
    await fails(`dispatch --branch main ${request} --dry-run`, refusal);
    await fails(`dispatch --branch main ${request} --force`, refusal);
    assert.equal(stdout, "");
    assert.equal(github.posts.length, 0);

    await ok(`dispatch --branch main ${request} --over-budget`, /Device time: about 36 min/);
    const { options } = github.runs[0].inputs;
    await ok(`plan ${request} --options=${options}`, /goes over on purpose/);
  });

  test("a workflow that can't be told to go over is pointed out", async (t) => {
    const { github, ok } = await project(t);
    github.files[".github/workflows/bench.yml"] = workflowYaml(["models", "devices"], "");

    await ok("dispatch --branch main --models large --over-budget", /no input for over-budget/);
  });
});
