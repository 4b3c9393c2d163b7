// `prepare` before a benchmark, and `collect` after it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { workspace } from "../support/cli.js";
import { GOOD_PHONE, listing, minibench } from "../support/device-farm.js";
import { BINARY } from "../support/paths.js";
import { METRIC } from "../support/records.js";
import { zip } from "../support/zip.js";

const MIB = 2 ** 20;

/** Where the fields of a zip's two headers are, from section 4.3 of PKWARE's APPNOTE.TXT. */
const LOCAL_SIZE_OFFSET = 22;
const CENTRAL_SIGNATURE = "PK\x01\x02";
const CENTRAL_OFFSETS = { flags: 8, checksum: 16, size: 24 };
const ENCRYPTED_FLAG = 1;

/** A zip of a mebibyte of spaces, whose headers claim whatever is given here. */
function zipClaiming({ size = MIB, checksum, flags }) {
  const bytes = zip({ "r.json": " ".repeat(MIB) });
  const central = bytes.lastIndexOf(CENTRAL_SIGNATURE);

  bytes.writeUInt32LE(size, LOCAL_SIZE_OFFSET);
  bytes.writeUInt32LE(size, central + CENTRAL_OFFSETS.size);
  if (checksum !== undefined) bytes.writeUInt32LE(checksum, central + CENTRAL_OFFSETS.checksum);
  if (flags !== undefined) bytes.writeUInt16LE(flags, central + CENTRAL_OFFSETS.flags);
  return bytes;
}

/** Runs `collect` in 200 MB of address space, on a system that can set such a cap. */
function collectUnderMemoryCap(folder, file) {
  const script = 'ulimit -v 200000 2>/dev/null; exec "$0" collect "$1"';
  return spawnSync("bash", ["-c", script, BINARY, file], { cwd: folder, encoding: "utf8" });
}

/** A phone's log, which isn't valid UTF-8 where a model's output was cut inside a character. */
const ANDROID_LOG = Buffer.from(
  "half a token \xe2\x82\nThe benchmark config is mv3_xnnpack_q8\n",
  "latin1",
);

const IOS_LOG =
  "Test Case '-[T test_forward_m_pte_iOS_17_2_iPhone15_4]' measured [Clock Monotonic Time, s] " +
  "average: 0.001, values: [0.001145]";

async function firstCell({ json }) {
  const plan = await json("plan --android --models mv3 --format json");
  return plan.cells[0];
}

describe("collect from Device Farm", { concurrency: 4 }, () => {
  test("each device's trouble is its own failure record, and no video is fetched", async (t) => {
    const space = await workspace(t);
    const { github, json, write } = space;
    const cell = await firstCell(space);

    const job = listing(github, cell, ANDROID_LOG, [
      GOOD_PHONE,
      { name: "B", archive: Buffer.from("PK\x03\x04 cut") },
      { name: "C", results: minibench({ [METRIC]: 1, load_status: 32 }) },
      { name: "D", archive: zip({ other: "" }) },
      { name: "E" },
    ]);
    const lastArchive = job.artifacts.findLast(({ type }) => type === "CUSTOMER_ARTIFACT");
    lastArchive.s3_url = `${github.url}/absent?signature=secret`;
    write("listing.json", job);

    const records = await json("collect --artifacts listing.json --app android");

    const names = records.map(({ model, metric }) => [model.name, metric.name]);
    const failure = ["mv3", "FAILURE_REPORT"];
    assert.deepEqual(names, [["mv3", METRIC], failure, failure, failure, failure]);

    const causes = records.map(({ benchmark }) => benchmark.extra_info.cause);
    assert.match(
      causes.join("\n"),
      /broken.*\n.*load_status 32.*\n.*no benchmark_results.json\n.*404$/,
    );
    assert.deepEqual(JSON.parse(records[0].benchmark.extra_info.config_args), cell.args);

    // That is five logs and four archives.
    assert.equal(github.blobRequests.length, 9);
  });

  test("a bare list of artifacts finds its cell by the log and the saved configs", async (t) => {
    const space = await workspace(t);
    const { github, json, write } = space;
    const cell = await firstCell(space);

    write("configs/mv3_xnnpack_q8.json", cell.row);
    write("bare.json", listing(github, cell, ANDROID_LOG, [GOOD_PHONE]).artifacts);

    const [result] = await json(
      "collect --artifacts bare.json --app android --benchmark-configs configs",
    );
    assert.equal(result.model.backend, "xnnpack_q8");
    assert.deepEqual(result.metric.benchmark_values, [9.25]);
  });

  test("an iPhone's results and OS version are read from its log", async (t) => {
    const space = await workspace(t);
    const { github, json, write } = space;
    const cell = await firstCell(space);

    const job = listing(github, cell, IOS_LOG, [{ name: "iPhone" }]);
    write("ios.json", JSON.stringify(job).replaceAll("ANDROID_APP", "IOS_APP"));

    const [result] = await json("collect --artifacts ios.json --app ios");
    assert.equal(result.runners[0].type, "iOS 17.2");
    assert.deepEqual(result.metric.benchmark_values, [1.145]);
  });
});

describe("prepare, and collect from files", { concurrency: 4 }, () => {
  test("prepare refuses what would break out, be undefined, or overwrite", async (t) => {
    const { ok, fails, write, read, folder } = await workspace(t);

    function prepare(row, ...flags) {
      const cell = JSON.stringify({ config: "mps", device_name: "d", ...row });
      return ["prepare", "--cell", cell, "--output-dir", "out", ...flags];
    }

    write("typo.j2", "\n{{ typo }}");
    await fails(prepare({ model: "a/b" }, "--template", "typo.j2"), /line 2: `typo` is undefined/);

    write("unquoted.j2", "curl '{{ model_path }}'");
    await fails(prepare({ model: "a'$(id)" }, "--template", "unquoted.j2"), /could break out/);

    write("spec.j2", "get {{ url | quote }} {{ cell_id }}\n");
    await ok(prepare({ model: "a/b" }, "--template", "spec.j2", "--set", "url=x?a=1&b='"));
    assert.match(read("out/spec"), /^get 'x\?a=1&b='\\''' b-\w{10}\n$/);

    // The names of these cells' files are taken by the cell above.
    const otherModel = { model: "a_b" };
    const otherDevice = { model: "a/b", device_name: "e" };
    await fails(prepare(otherModel), /another model's/);
    await fails(
      prepare(otherDevice, "--template", "spec.j2", "--set", "url=x"),
      /not this cell's spec/,
    );
    await ok(prepare(otherDevice), /warning: .*another cell's/);

    assert.equal(readdirSync(join(folder, "out")).length, 3);
  });

  test("a store has one file a run, attempt and cell, and a repeat changes nothing", async (t) => {
    const { fails, json, write, read, withEnv } = await workspace(t);
    const inWorkflow = withEnv({
      GITHUB_RUN_ID: "7",
      GITHUB_SHA: "abc1234",
      GITHUB_REF_NAME: "main",
    });
    write("r.json", GOOD_PHONE.results);

    function collect(model, ...flags) {
      const cell = JSON.stringify({ model, config: "mps", device: "d" });
      return ["collect", "r.json", "--cell", cell, "--store", "store", ...flags];
    }

    await fails(collect("mv3"), /--run-id and --commit/);

    const first = await inWorkflow.ok(collect("mv3", "--time", "2026-01-02"));
    const repeat = await inWorkflow.ok(collect("mv3"));
    const path = first.stdout.trim();
    assert.equal(repeat.stdout.trim(), path);

    const [stored] = JSON.parse(read(path));
    assert.equal(stored.timestamp, 1767312000);
    assert.equal(stored.repo, "acme/models");
    assert.equal(stored.head_branch, "main");
    assert.equal(stored.head_sha, "abc1234");
    assert.equal(stored.workflow_id, 7);
    assert.equal(stored.run_attempt, 1);

    // Another cell and another attempt each count, and a copy of a file doesn't.
    await inWorkflow.ok(collect("mv2"));
    await inWorkflow.ok(collect("mv3", "--attempt", "2"));
    write("copy.json", read(path));

    const { series } = await json("history store copy.json --format json");
    const runCounts = series.map(({ model, runs }) => [model, runs]);
    assert.deepEqual(runCounts, [
      ["mv2", 1],
      ["mv3", 2],
    ]);
  });

  test("a zip bomb and deep JSON are refused under a memory cap", async (t) => {
    const { write, folder } = await workspace(t);
    const badFiles = [
      [zipClaiming({ size: 2 ** 31 }), /unpacks past the limit/],
      [zipClaiming({ size: 10 }), /past its stated size/],
      [zipClaiming({ checksum: 0 }), /doesn't match its checksum/],
      [zipClaiming({ flags: ENCRYPTED_FLAG }), /'r.json' is encrypted/],
      [`{"a":${"[".repeat(1e6)}`, /past the limit of 64 levels/],
      ["[".repeat(1e6), /nested arrays/],
      [`{"a":"${"x".repeat(17 * MIB)}"}`, /over the limit of 16 MiB/],
    ];

    for (const [content, complaint] of badFiles) {
      write("input", content);
      const { status, stderr } = collectUnderMemoryCap(folder, "input");

      assert.match(stderr, complaint);
      assert.equal(status, 1);
    }
  });
});
