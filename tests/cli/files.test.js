// What each command says of files that are cut short, or that it doesn't read.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { workspace } from "../support/cli.js";

const TEST = JSON.stringify({ build_commit: "a", n_gen: 128, samples_ts: [40, 42] });
const CRASHED = `backend: 1 device\n[\n${TEST},\n${TEST.slice(0, 25)}\nAborted\n`;
const WAS_CUT = /cut\.json: it was cut short at line 4/;

describe("a file that is cut short", () => {
  test("keeps its finished tests, and is named once by each command", async (t) => {
    const { ok, write } = await workspace(t);
    write("cut.json", CRASHED);
    write("whole.json", TEST);

    for (const command of ["collect cut.json", "pack cut.json"]) {
      const { stderr } = await ok(command, /tg128/);
      assert.equal(stderr.split(WAS_CUT).length, 2, stderr);
    }

    for (const command of ["history cut.json", "compare --base whole.json --head cut.json"]) {
      const { stdout, stderr } = await ok(`${command} --format json`);
      assert.match(stderr, WAS_CUT);
      assert.match(JSON.parse(stdout).notes.join(), WAS_CUT);
    }
  });

  test("leaves its cell partly measured", async (t) => {
    const { json, write } = await workspace(t);
    const request = "--models mv3 --devices apple_iphone_15+public --configs mps";
    const plan = await json(`plan ${request} --format json`);
    write("plan.json", plan);
    write("cut.json", CRASHED);

    const cell = JSON.stringify(plan.cells[0].row);
    write("records.json", await json(["collect", "cut.json", "--cell", cell]));

    const { counts } = await json("report --plan plan.json records.json --format json");
    assert.deepEqual(counts, { partly_measured: 1 });
  });
});

test("the files of a folder that aren't read are named, with the next step", async (t) => {
  const { ok, fails, write } = await workspace(t);
  write("all/a.json", TEST);
  write("all/b.json.gz", gzipSync(TEST));
  write("all/c.json", Buffer.from(TEST, "utf16le"));
  write("all/d.png", "");
  write("all/.hidden", "");

  const { stderr } = await ok("collect all");
  assert.match(stderr, /b\.json\.gz: it is compressed with gzip.*\n.*Unpack it/);
  assert.match(stderr, /c\.json: it is in UTF-16.*\n.*Save it as UTF-8/);
  assert.match(stderr, /1 file with other endings: all.d\.png\n/);

  await fails("history all/b.json.gz", /gzip/);
});
