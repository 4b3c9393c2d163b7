import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BINARY, ROOT, workspace } from "../support/cli.js";
import { jobName, zip } from "../support/github.js";
import { METRIC, listing, minibench, record, wobble } from "../support/records.js";

const GOOD = { name: "Samsung Galaxy S22 5G", results: minibench({ [METRIC]: 9.25, load_status: 0 }) };
const FARM = "--app android --benchmark-configs configs --output-dir out";
const outcomes = (report) => Object.fromEntries(report.cells.map((cell) => [`${cell.model} ${cell.device.split("+").pop()}`, cell.outcome]));

describe("collect and report", { concurrency: 4 }, () => {
  for (const marked of [true, false]) {
    test(`ten models on two variants of a phone, ${marked ? "by cell id" : "by job and device names"}`, async (t) => {
      const { github, json, ok, run, write, read } = await workspace(t);
      const models = "mv3,mv2,ic3,ic4,dl3,vit,w2l,edsr,lstm,Qwen/Qwen3-0.6B";
      const plan = await json(`plan --models ${models} --devices samsung_galaxy_s22+public,samsung_galaxy_s22+private --exclude *:et_*:* --delegates xnnpack --format json`);
      write("plan.json", plan);
      const special = { "mv2 public": [], "mv2 private": [], "ic3 public": [], "ic4 private": [GOOD, { ...GOOD, result: "FAILED" }], "dl3 public": [{ ...GOOD, results: "\n" }] };
      const jobs = [];
      for (const cell of plan.cells) {
        const name = `${cell.model} ${cell.variant}`;
        const paths = await json(["prepare", "--cell", JSON.stringify(cell.row), "--template", join(ROOT, "starter/android-spec.yml.j2"), "--output-dir", `configs/${cell.id}`]);
        assert.equal(paths.model_path, `artifacts/${cell.model}_${cell.config}/model.zip`);
        const log = read(paths.test_spec).match(marked ? /The benchmark .*/g : /The benchmark config.*/g).join("\n");
        const state = { "vit public": "cancelled", "w2l public": "success" }[name];
        jobs.push([jobName("export-models", Object.values(cell.row)), cell.model === "mv2" ? "failure" : "success"]);
        jobs.push([jobName("benchmark-on-device", Object.values(cell.row)), state ?? (special[name]?.length === 0 ? "failure" : "success")]);
        if (!state) await ok(`collect --artifacts ${write(`${cell.id}.json`, listing(github, cell, log, special[name] ?? [GOOD]))} ${FARM}`);
      }
      github.setJobs(github.addRun(), jobs, "failure");
      write("out/stray.json", [record(1, 1, { model: "unplanned" })]);
      const report = await json("report --plan plan.json out --run 100 --format json");
      const others = Object.entries(outcomes(report)).filter(([, outcome]) => outcome !== "measured");
      assert.deepEqual(Object.fromEntries(others), {
        "mv2 public": "export_failed", "mv2 private": "export_failed", "ic3 public": "device_failed", "dl3 public": "device_failed",
        "w2l public": "missing", "vit public": "cancelled", "ic4 private": "partly_measured",
      });
      assert.equal(report.cells.length, 20);
      assert.deepEqual(report.unplaced.map((result) => result.model), ["unplanned"]);
      assert.match(report.cells[0].link, /runs\/100\/job\/\d+$/);
      assert.equal((await run("report --plan plan.json out --fail-on missing")).code, 3);
      await ok("report --plan plan.json --run 100", /no GitHub artifacts.*docs\/executorch.md/);
    });
  }

  test("CUDA results are tied to cells by their artifact's name", async (t) => {
    const { github, json, ok, write } = await workspace(t);
    const plan = await json("plan --catalog executorch-cuda --suite all --configs non-quantized --skip-unsupported --format json");
    const run = github.addRun({ file: "cuda-perf.yml" });
    const jobs = plan.cells.map((cell, index) => [jobName(index === 0 ? "export-models" : "benchmark-cuda", Object.values(cell.row), "linux-job"), index < 2 ? "failure" : "success"]);
    github.setJobs(run, jobs, "failure");
    for (const { row } of plan.cells.slice(3)) {
      await ok(["prepare", "--catalog", "executorch-cuda", "--cell", JSON.stringify(row), "--output-dir", "configs"]);
      const v3 = JSON.stringify([record(1, 80, { model: "short_prefix", config: "cuda-aoti", device: "A10G", info: { num_runs: 50 } })]);
      github.addArtifact(run, `results-${row.model_safe}-${row.quant}`, { "benchmark_results_v3.json": v3, "benchmark_results.json": '{"throughput_mean": 80}' });
    }
    write("plan.json", plan);
    await ok("download 100 --output-dir out");
    write("collected.json", await json("collect out --catalog executorch-cuda"));
    for (const source of ["out ", "", "collected.json "]) {
      const report = await json(`report --plan plan.json ${source}--run 100 --format json`);
      assert.deepEqual(report.cells.map((cell) => cell.outcome), ["export_failed", "device_failed", "missing", "measured", "measured", "measured"]);
      assert.deepEqual(report.unplaced, []);
    }
  });

  test("each device's trouble is its own failure record, and no video is fetched", async (t) => {
    const { github, json, write } = await workspace(t);
    const [cell] = (await json("plan --android --models mv3 --format json")).cells;
    const phones = [GOOD, { name: "B", archive: Buffer.from("PK\x03\x04 cut") }, { name: "C", results: minibench({ [METRIC]: 1, load_status: 32 }) }, { name: "D", archive: zip({ other: "" }) }, { name: "E" }];
    const full = listing(github, cell, Buffer.from("half a token \xe2\x82\nThe benchmark config is mv3_xnnpack_q8\n", "latin1"), phones);
    full.artifacts.at(-2).s3_url = `${github.url}/absent?signature=secret`;
    const records = await json(`collect --artifacts ${write("l.json", full)} --app android`);
    assert.deepEqual(records.map((r) => [r.model.name, r.metric.name]), [["mv3", METRIC], ...Array(4).fill(["mv3", "FAILURE_REPORT"])]);
    assert.match(records.map((r) => r.benchmark.extra_info.cause).join("\n"), /broken.*\n.*load_status 32.*\n.*no benchmark_results.json\n.*404$/);
    assert.deepEqual(JSON.parse(records[0].benchmark.extra_info.config_args), cell.args);
    assert.equal(github.blobRequests.length, 9);
    write("configs/mv3_xnnpack_q8.json", cell.row);
    const [bare] = await json(`collect --artifacts ${write("bare.json", full.artifacts.slice(0, 3))} --app android --benchmark-configs configs`);
    assert.deepEqual([bare.model.backend, bare.metric.benchmark_values], ["xnnpack_q8", [9.25]]);
    const log = "Test Case '-[T test_forward_m_pte_iOS_17_2_iPhone15_4]' measured [Clock Monotonic Time, s] average: 0.001, values: [0.001145]";
    const ios = JSON.stringify(listing(github, cell, log, [{ name: "iPhone" }])).replaceAll("ANDROID_APP", "IOS_APP");
    const [apple] = await json(`collect --artifacts ${write("ios.json", ios)} --app ios`);
    assert.deepEqual([apple.runners[0].type, apple.metric.benchmark_values], ["iOS 17.2", [1.145]]);
  });

  test("prepare refuses what would break out, be undefined, or overwrite", async (t) => {
    const { ok, fails, write, read, folder } = await workspace(t);
    const prepare = (row, ...more) => ["prepare", "--cell", JSON.stringify({ config: "mps", device_name: "d", ...row }), "--output-dir", "out", ...more];
    await fails(prepare({ model: "a/b" }, "--template", write("u.j2", "\n{{ typo }}")), /line 2: `typo` is undefined/);
    await fails(prepare({ model: "a'$(id)" }, "--template", write("q.j2", "curl '{{ model_path }}'")), /could break out/);
    await ok(prepare({ model: "a/b" }, "--template", write("s.j2", "get {{ url | quote }} {{ cell_id }}\n"), "--set", "url=x?a=1&b='"));
    assert.match(read("out/s"), /^get 'x\?a=1&b='\\''' b-\w{10}\n$/);
    await fails(prepare({ model: "a_b" }), /another model's/);
    await fails(prepare({ model: "a/b", device_name: "e" }, "--template", "s.j2", "--set", "url=x"), /not this cell's spec/);
    await ok(prepare({ model: "a/b", device_name: "e" }), /warning: .*another cell's/);
    assert.equal(readdirSync(join(folder, "out")).length, 3);
  });

  test("the store gets one file for each run, attempt and cell, and a repeat changes nothing", async (t) => {
    const { ok, fails, json, write, read } = await workspace(t);
    const env = { GITHUB_RUN_ID: "7", GITHUB_SHA: "abc1234", GITHUB_REF_NAME: "main" };
    const collect = (model, ...more) => ["collect", write("r.json", GOOD.results), "--cell", JSON.stringify({ model, config: "mps", device: "d" }), "--store", "store", ...more];
    await fails(collect("mv3"), /--run-id and --commit/);
    const path = (await ok(collect("mv3", "--time", "2026-01-02"), undefined, env)).stdout.trim();
    assert.equal((await ok(collect("mv3"), undefined, env)).stdout.trim(), path);
    const [{ timestamp, repo, head_branch, head_sha, workflow_id, run_attempt }] = JSON.parse(read(path));
    assert.deepEqual([timestamp, repo, head_branch, head_sha, workflow_id, run_attempt], [1767312000, "acme/models", "main", "abc1234", 7, 1]);
    await ok(collect("mv2"), undefined, env);
    await ok(collect("mv3", "--attempt", "2"), undefined, env);
    const { series } = await json(`history store ${write("copy.json", read(path))} --format json`);
    assert.deepEqual(series.map((own) => [own.model, own.runs]), [["mv2", 1], ["mv3", 2]]);
  });

  test("an inconclusive A/B run gives the command for just those cells", async (t) => {
    const { ok, json, write } = await workspace(t);
    await ok("init");
    const { include } = await json("plan --suite nightly --against aaaaaaa --head bbbbbbb --repeat 3 --format matrix");
    for (const row of include) {
      const isNoisy = ["mlp_small int8", "mlp_large fp32"].includes(`${row.model} ${row.config}`);
      write("r.json", { metric: { name: "latency(ms)", benchmark_values: [10 + (isNoisy ? row.repeat : 0)] } });
      await ok(["collect", "r.json", "--cell", JSON.stringify(row), "--store", "ab", "--run-id", "1", "--branch", "feature"]);
    }
    const { stdout } = await ok("compare --base ab --head ab", /2 inconclusive, 2 unchanged/);
    const [, request] = /benchmatrix dispatch --branch feature (.*--against aaaaaaa --repeat 1\d)\n/.exec(stdout);
    const { cells } = await json(`plan ${request} --format json`);
    assert.deepEqual(cells.map((cell) => `${cell.model} ${cell.config}`).sort(), ["mlp_large fp32", "mlp_small int8"]);
    await ok(`dispatch --dry-run --branch feature ${request} --history ab`, /runs a side can show a change of about \d/);
  });

  test("a zip bomb and deep JSON are refused under a memory cap", async (t) => {
    const { write, folder } = await workspace(t);
    const declaring = (size, field = 12, value = 0) => {
      const bytes = zip({ "r.json": " ".repeat(1 << 20) });
      bytes.writeUInt32LE(size, 22);
      bytes.writeUInt32LE(size, bytes.lastIndexOf("PK\x01\x02") + 24);
      bytes.writeUInt16LE(value, bytes.lastIndexOf("PK\x01\x02") + field);
      return bytes;
    };
    for (const [content, pattern] of [
      [declaring(2 ** 31), /unpacks past the limit/],
      [declaring(10), /past its stated size/],
      [declaring(1 << 20, 16, 0), /doesn't match its checksum/],
      [declaring(1 << 20, 8, 1), /'r.json' is encrypted/],
      [`{"a":${"[".repeat(1e6)}`, /past the limit of 64 levels/],
      ["[".repeat(1e6), /nested arrays/],
      [`{"a":"${"x".repeat(17 << 20)}"}`, /over the limit of 16 MiB/],
    ]) {
      const { status, stderr } = spawnSync("bash", ["-c", 'ulimit -v 200000 2>/dev/null; exec "$0" collect "$1"', BINARY, write("input", content)], { cwd: folder, encoding: "utf8" });
      assert.match(stderr, pattern);
      assert.equal(status, 1);
    }
  });
});

describe("from dispatch to verdict", { concurrency: 2 }, () => {
  const layouts = {
    async mobile({ github, json, write }, run, speed) {
      const [cell] = (await json("plan --android --models mv3 --configs qnn_q8 --format json")).cells;
      const phones = [{ ...GOOD, results: minibench({ token_per_sec: speed }) }];
      const records = await json(`collect --artifacts ${write("l.json", listing(github, cell, "", phones))} --app android`);
      github.addArtifact(run, "benchmark-results-1", { "v3/android-artifacts-1.json": JSON.stringify(records) });
    },
    async cuda({ github }, run, speed) {
      const v3 = { model: { name: "whisper-small_non-quantized", backend: "cuda-aoti" }, metric: { name: "throughput(tokens/sec)", benchmark_values: [speed] } };
      github.addArtifact(run, "results-openai_whisper-small-non-quantized", { "benchmark_results_v3.json": JSON.stringify([v3]) });
    },
  };
  for (const [layout, request, model] of [["mobile", "--android --models mv3", "mv3"], ["cuda", "--catalog executorch-cuda --models openai/whisper-small", "openai/whisper-small"]]) {
    test(layout, async (t) => {
      const space = await workspace(t);
      const { github, ok, run } = space;
      const links = { main: [], feature: [] };
      for (const [index, branch] of ["main", "feature", "feature", "main", "main", "feature"].entries()) {
        links[branch].push((await ok(`dispatch --branch ${branch} ${request}`)).stdout.trim());
        await layouts[layout](space, github.setJobs(github.runs.at(-1), [], "success"), (branch === "main" ? 40 : 30) * wobble(index));
      }
      github.comments = Array.from({ length: 120 }, (_, id) => ({ id, body: "Looks good" }));
      const compare = `compare --base ${links.main.join(" ")} --head ${links.feature.join(" ")} --comment 5 --fail-on regressed --format json`;
      const { code, stdout } = await run(compare);
      const [series] = JSON.parse(stdout).series;
      assert.deepEqual([code, series.model, series.verdict, series.base_runs, series.head_runs], [3, model, "regressed", 3, 3]);
      assert.ok(series.interval[0] < -0.25 && -0.25 < series.interval[1]);
      await run(compare);
      assert.equal(github.comments.length, 121);
      assert.match(github.comments[120].body, /1 regressed/);
    });
  }
});
