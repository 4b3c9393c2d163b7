// The functions that the module exports.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../support/browser.js";
import { embed } from "../support/embed.js";
import { nightly } from "../support/records.js";

const browser = await launch();
after(() => browser.close());

/** Keeps seven digits of a fraction, since a logarithm's last ones differ between libraries. */
function rounded(data) {
  const text = JSON.stringify(data, (key, value) => {
    const isFraction = typeof value === "number" && !Number.isInteger(value);
    return isFraction ? Number(value.toPrecision(7)) : value;
  });
  return JSON.parse(text);
}

function nights(first, last) {
  return nightly().filter(({ workflow_id: run }) => first <= run && run <= last);
}

test("plan gives in wasm what it gives natively", async (t) => {
  const { call, json, fails } = await embed(t, browser, "");
  const cases = [
    { request: { suite: "nightly" } },
    { request: { models: "*net*,META-LLAMA/x,nope", devices: "*private", exclude: "*:mps:*" } },
    { request: { models: "mv3", os: "ios", against: "main", repeat: "3" } },
    { request: { suite: "all", set: "num_runs=7" }, catalog: "executorch-cuda" },
  ];

  for (const { request, catalog = "executorch" } of cases) {
    const flags = Object.entries(request).flatMap(([key, value]) => [`--${key}`, value]);
    const native = await json(["plan", "--catalog", catalog, "--format", "json", ...flags]);
    assert.deepEqual(await call("plan", request, catalog), native);
  }

  const refused = { os: "ios", models: ["mv3"], configs: "qnn_q8" };
  await fails("plan --ios --models mv3 --configs qnn_q8", /Unsupported config/);
  await assert.rejects(call("plan", refused), /Unsupported config/);
});

test("compare and history give in wasm what they give natively", async (t) => {
  const { call, json, write } = await embed(t, browser, "");

  const sides = { history: nights(1, 29), base: nights(30, 30), head: nights(31, 31) };
  for (const [side, records] of Object.entries(sides)) write(side, records);

  const nativeComparison = await json(
    "compare --format json --history history --base base --head head",
  );
  const wasmComparison = await call("compare", sides);
  assert.equal(nativeComparison.series[0].verdict, "regressed");
  assert.deepEqual(rounded(wasmComparison), rounded(nativeComparison));

  write("all", nightly());
  const nativeHistory = await json("history all --format json");
  const wasmHistory = await call("history", JSON.stringify(nightly()));
  assert.deepEqual(rounded(wasmHistory), rounded(nativeHistory));
});

test("compare reads a log by the catalog's patterns", async (t) => {
  const { call } = await embed(t, browser, "");
  const catalog = "version = 1\n[metrics.size]\nexact = true\npattern = 'wrote (\\d+) bytes'\n";
  const sides = { base: "wrote 100 bytes\n", head: "wrote 150 bytes\n" };

  const [series] = (await call("compare", sides, catalog)).series;
  assert.deepEqual([series.metric, series.verdict, series.change], ["size", "regressed", 0.5]);
});
