// `compare`, on results that the other commands have made.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { GOOD_PHONE, listing, minibench } from "../support/device-farm.js";
import { sha } from "../support/github.js";
import { steadyRuns, wobble } from "../support/records.js";

/** Gives a run the artifact that the Android workflow would, for so many tokens a second. */
async function uploadMobileResults({ github, json, write }, run, speed) {
  const plan = await json("plan --android --models mv3 --configs qnn_q8 --format json");
  const phone = { ...GOOD_PHONE, results: minibench({ token_per_sec: speed }) };
  write("listing.json", listing(github, plan.cells[0], "", [phone]));

  const records = await json("collect --artifacts listing.json --app android");
  github.addArtifact(run, "benchmark-results-1", {
    "v3/android-artifacts-1.json": JSON.stringify(records),
  });
}

/** Does the same for the CUDA workflow. */
function uploadCudaResults({ github }, run, speed) {
  const result = {
    model: { name: "whisper-small_non-quantized", backend: "cuda-aoti" },
    metric: { name: "throughput(tokens/sec)", benchmark_values: [speed] },
  };
  github.addArtifact(run, "results-openai_whisper-small-non-quantized", {
    "benchmark_results_v3.json": JSON.stringify([result]),
  });
}

const WORKFLOWS = {
  mobile: {
    request: "--android --models mv3",
    model: "mv3",
    upload: uploadMobileResults,
  },
  cuda: {
    request: "--catalog executorch-cuda --models openai/whisper-small",
    model: "openai/whisper-small",
    upload: uploadCudaResults,
  },
};

/** Runs main and a branch that is 25% slower three times each, and gives the links by branch. */
async function runBothBranches(space, { request, upload }) {
  const { github, ok } = space;
  const speeds = { main: 40, feature: 30 };
  const order = ["main", "feature", "feature", "main", "main", "feature"];
  const links = { main: [], feature: [] };

  for (const [index, branch] of order.entries()) {
    const { stdout } = await ok(`dispatch --branch ${branch} ${request}`);
    links[branch].push(stdout.trim());

    const run = github.runs.at(-1);
    github.setJobs(run, [], "success");
    await upload(space, run, speeds[branch] * wobble(index));
  }
  return links;
}

describe("from dispatch to verdict", { concurrency: 3 }, () => {
  for (const [name, workflow] of Object.entries(WORKFLOWS)) {
    test(name, async (t) => {
      const space = await workspace(t);
      const { github, run } = space;
      const links = await runBothBranches(space, workflow);

      // With these before it, the verdict's comment is not on the first page.
      github.comments = Array.from({ length: 120 }, (_, id) => ({ id, body: "Looks good" }));

      const sides = `--base ${links.main.join(" ")} --head ${links.feature.join(" ")}`;
      const compare = `compare ${sides} --comment 5 --fail-on regressed --format json`;
      const { code, stdout } = await run(compare);
      assert.equal(code, 3);

      const [series] = JSON.parse(stdout).series;
      assert.equal(series.model, workflow.model);
      assert.equal(series.verdict, "regressed");
      assert.equal(series.base_runs, 3);
      assert.equal(series.head_runs, 3);

      const [low, high] = series.interval;
      assert.ok(low < -0.25 && -0.25 < high);

      // A second comparison edits the comment of the first.
      await run(compare);
      assert.equal(github.comments.length, 121);
      assert.match(github.comments[120].body, /1 regressed/);
    });
  }

  test("a comment is kept for each key, and nobody else's is touched", async (t) => {
    const { github, ok, withEnv, write } = await workspace(t);
    write("base.json", steadyRuns({ first: 1, last: 9, level: 10, head_sha: sha("base") }));
    write("head.json", steadyRuns({ first: 10, last: 19, level: 10, head_sha: sha("head") }));

    const ofFirstRelease = "<!-- benchmatrix compare -->\n### 1 series: 1 regressed";
    const by = (login, id) => ({ id, user: { login }, body: ofFirstRelease });
    github.comments = [by(github.login, 1), by("mimic", 2)];

    const compare = "compare --base base.json --head head.json --comment 5";
    for (const GITHUB_WORKFLOW of ["Phones", "GPUs", "Phones"]) {
      await withEnv({ GITHUB_WORKFLOW }).ok(compare);
    }
    await ok(`${compare} --comment-key GPUs`);

    const [phones, mimic, gpus, ...others] = github.comments.map(({ body }) => body);
    assert.deepEqual([mimic, others], [ofFirstRelease, []]);
    assert.match(gpus, /^<!-- benchmatrix compare GPUs -->/);
    assert.deepEqual(phones.split("\n").slice(0, 6), [
      "<!-- benchmatrix compare Phones -->",
      "### No change. 1 series: 1 unchanged",
      "",
      `- Head ${sha("head").slice(0, 7)} against base ${sha("base").slice(0, 7)}`,
      "",
      "<details><summary>Unchanged (1)</summary>",
    ]);

    // A person's token has a comment of its own.
    github.login = "maintainer";
    await ok(`${compare} --comment-key GPUs`);
    assert.equal(github.comments.length, 4);
  });

  test("an inconclusive A/B run gives the command for just those cells", async (t) => {
    const { ok, edit, json, write } = await workspace(t);
    const noisyCells = ["mlp_large fp32", "mlp_small int8"];
    const nameOf = ({ model, config }) => `${model} ${config}`;

    await ok("init");
    edit("benchmatrix.toml", "paired = true", "paired = false");
    const sides = "--against aaaaaaa --head bbbbbbb --repeat 3";
    const matrix = await json(`plan --suite nightly ${sides} --format matrix`);

    for (const row of matrix.include) {
      // The sides wander in opposite directions, so that pairing doesn't cancel it.
      const wander = row.side === "base" ? row.repeat : 4 - row.repeat;
      const noise = noisyCells.includes(nameOf(row)) ? wander : 0;
      write("r.json", { metric: { name: "latency(ms)", benchmark_values: [10 + noise] } });

      const storeFlags = ["--store", "ab", "--run-id", "1", "--branch", "feature"];
      await ok(["collect", "r.json", "--cell", JSON.stringify(row), ...storeFlags]);
    }

    const { stdout } = await ok("compare --base ab --head ab", /2 inconclusive, 2 unchanged/);
    const advice = /benchmatrix dispatch --branch feature (.*--against aaaaaaa --repeat 1\d)\n/;
    const request = advice.exec(stdout)[1];

    const { cells } = await json(`plan ${request} --format json`);
    assert.deepEqual(cells.map(nameOf).sort(), noisyCells);

    await ok(
      `dispatch --dry-run --branch feature ${request} --history ab`,
      /runs a side can show a change of about \d/,
    );
  });
});
