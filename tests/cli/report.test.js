// `report`: what became of each cell of a plan.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { GOOD_PHONE, listing } from "../support/device-farm.js";
import { ROOT } from "../support/paths.js";
import { record } from "../support/records.js";
import { jobName } from "../support/workflows.js";

const TWENTY_CELLS = [
  "--models mv3,mv2,ic3,ic4,dl3,vit,w2l,edsr,lstm,Qwen/Qwen3-0.6B",
  "--devices samsung_galaxy_s22+public,samsung_galaxy_s22+private",
  "--exclude *:et_*:*",
  "--delegates xnnpack",
].join(" ");

/** How a cell's two jobs end, and the phones in its listing. With null, it leaves no listing. */
const USUAL_FATE = { exported: "success", benchmarked: "success", phones: [GOOD_PHONE] };

/** How the cells that go wrong differ from that, by model and variant. */
const MISHAPS = {
  "mv2 public": { exported: "failure", benchmarked: "failure", phones: [] },
  "mv2 private": { exported: "failure", benchmarked: "failure", phones: [] },
  "ic3 public": { benchmarked: "failure", phones: [] },
  "ic4 private": { phones: [GOOD_PHONE, { ...GOOD_PHONE, result: "FAILED" }] },
  "dl3 public": { phones: [{ ...GOOD_PHONE, results: "\n" }] },
  "vit public": { benchmarked: "cancelled", phones: null },
  "w2l public": { phones: null },
};

/** Prepares a cell as the Android workflow does, and gives the text of its test spec. */
async function prepareSpec({ json, read }, cell) {
  const row = JSON.stringify(cell.row);
  const template = join(ROOT, "starter/android-spec.yml.j2");
  const folder = `configs/${cell.id}`;
  const paths = await json([
    "prepare",
    "--cell",
    row,
    "--template",
    template,
    "--output-dir",
    folder,
  ]);

  assert.equal(paths.model_path, `artifacts/${cell.model}_${cell.config}/model.zip`);
  return read(paths.test_spec);
}

/** Plays a run of the Android workflow. A phone's log has the spec's lines that fit `logged`. */
async function playAndroidRun(space, cells, logged) {
  const { github, ok, write } = space;
  const jobs = [];

  for (const cell of cells) {
    const fate = { ...USUAL_FATE, ...MISHAPS[`${cell.model} ${cell.variant}`] };
    jobs.push([jobName("export-models", cell.row), fate.exported]);
    jobs.push([jobName("benchmark-on-device", cell.row), fate.benchmarked]);

    const spec = await prepareSpec(space, cell);
    const log = spec.match(logged).join("\n");
    if (!fate.phones) continue;

    const file = `${cell.id}.json`;
    write(file, listing(github, cell, log, fate.phones));
    await ok(
      `collect --artifacts ${file} --app android --benchmark-configs configs --output-dir out`,
    );
  }

  github.setJobs(github.addRun(), jobs, "failure");
}

/** The outcome of each cell that wasn't measured, by model and variant. */
function badOutcomes(report) {
  const outcomes = {};
  for (const { model, device, outcome } of report.cells) {
    const variant = device.split("+").at(-1);
    if (outcome !== "measured") outcomes[`${model} ${variant}`] = outcome;
  }
  return outcomes;
}

/**
 * Plays a run of the CUDA workflow. The first cell fails to export, the second fails on its device,
 * and the third passes but uploads nothing.
 */
async function playCudaRun({ github, ok }, cells) {
  const run = github.addRun({ file: "cuda-perf.yml" });
  const [first, second, ...others] = cells.map((cell) => cell.row);
  const jobs = [
    [jobName("export-models", first, "linux-job"), "failure"],
    [jobName("benchmark-cuda", second, "linux-job"), "failure"],
    ...others.map((row) => [jobName("benchmark-cuda", row, "linux-job"), "success"]),
  ];
  github.setJobs(run, jobs, "failure");

  // Nothing in this record says which cell it belongs to.
  const result = record(1, 80, {
    model: "short_prefix",
    config: "cuda-aoti",
    device: "A10G",
    info: { num_runs: 50 },
  });

  for (const { row } of cells.slice(3)) {
    const cell = JSON.stringify(row);
    await ok([
      "prepare",
      "--catalog",
      "executorch-cuda",
      "--cell",
      cell,
      "--output-dir",
      "configs",
    ]);

    github.addArtifact(run, `results-${row.model_safe}-${row.quant}`, {
      "benchmark_results_v3.json": JSON.stringify([result]),
      "benchmark_results.json": '{"throughput_mean": 80}',
    });
  }
}

describe("report", { concurrency: 4 }, () => {
  // A spec prints the cell's id and its config. A project's own spec may print only the config.
  const loggedLines = {
    "by cell id": /The benchmark .*/g,
    "by job and device names": /The benchmark config.*/g,
  };
  for (const [name, logged] of Object.entries(loggedLines)) {
    test(`ten models on two variants of a phone, ${name}`, async (t) => {
      const space = await workspace(t);
      const { json, ok, run, write } = space;

      const plan = await json(`plan ${TWENTY_CELLS} --format json`);
      write("plan.json", plan);
      await playAndroidRun(space, plan.cells, logged);
      write("out/stray.json", [record(1, 1, { model: "unplanned" })]);

      const report = await json("report --plan plan.json out --run 100 --format json");
      assert.deepEqual(badOutcomes(report), {
        "mv2 public": "export_failed",
        "mv2 private": "export_failed",
        "ic3 public": "device_failed",
        "ic4 private": "partly_measured",
        "dl3 public": "device_failed",
        "vit public": "cancelled",
        "w2l public": "missing",
      });
      assert.equal(report.cells.length, 20);
      assert.match(report.cells[0].link, /runs\/100\/job\/\d+$/);

      const unplacedModels = report.unplaced.map((result) => result.model);
      assert.deepEqual(unplacedModels, ["unplanned"]);

      const gated = await run("report --plan plan.json out --fail-on missing");
      assert.equal(gated.code, 3);

      await ok("report --plan plan.json --run 100", /no GitHub artifacts.*docs\/executorch.md/);
    });
  }

  test("CUDA results are tied to cells by their artifact's name", async (t) => {
    const space = await workspace(t);
    const { json, ok, write } = space;

    const request = "--suite all --configs non-quantized --skip-unsupported";
    const plan = await json(`plan --catalog executorch-cuda ${request} --format json`);
    write("plan.json", plan);
    await playCudaRun(space, plan.cells);

    await ok("download 100 --output-dir out");
    write("collected.json", await json("collect out --catalog executorch-cuda"));

    for (const source of ["out --run 100", "--run 100", "collected.json --run 100"]) {
      const report = await json(`report --plan plan.json ${source} --format json`);

      const outcomes = report.cells.map((cell) => cell.outcome);
      assert.deepEqual(outcomes, [
        "export_failed",
        "device_failed",
        "missing",
        "measured",
        "measured",
        "measured",
      ]);
      assert.deepEqual(report.unplaced, []);
    }
  });
});
