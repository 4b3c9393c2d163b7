// Links and attributes as release 0.1.0 wrote them, over the files that it stored.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, see, visit } from "../support/browser.js";
import { REPO } from "../support/github.js";
import { ROOT } from "../support/paths.js";

const STORED = "view=results&catalog=catalog.toml&src=bundle.json";

/** Each query, and a text that it shows. */
const LINKS = {
  "models=mv3,dl3&devices=samsung_galaxy_s22+private&configs=qnn_q8": /^2 jobs$/,
  "models=mv3&os=ios&delegates=coreml,mps&exclude=*:mps:*&strict=true": /^1 job$/,
  "models=mv3&os=ios&configs=xnnpack_q8,qnn_q8&skip-unsupported=true": /^1 job$/,
  "models=resnet50&os=android&include-disabled=true": /^2 jobs$/,
  "models=mv3&os=android&against=main&repeat=3": "each with 3 runs a side",
  "catalog=executorch-cuda&suite=all&set=num_runs=7": '"num_runs": "7"',
  "models=mv3&os=android&branch=feature&workflow=own.yml": /own\.yml\s+\{\s+"ref": "feature"/,
  [`catalog=repo:${REPO}@feature&suite=nightly`]: /^4 jobs$/,
  "catalog=file&suite=nightly": "Choose the file again",
  [`view=run&repo=${REPO}&run=100`]: "Run 100: queued",
  [`repo=${REPO}&run=100&models=mv3&os=android`]: "2 cells: 2 waiting",
  "view=results&src=sample": "Sample data",
  [STORED]: "2 series: 1 regressed, 1 failed",
  [`${STORED}&model=mlp_small&config=fp32&device=linux&metric=latency(ms)`]:
    "1 series: 1 regressed",
  [`${STORED}&on=main&from=2026-01-08&to=2026-01-08&model=mlp_large`]: "1 series: 1 failed",
  [`${STORED}&series=8b3077e5f2c5`]: "mlp_small fp32, linux, latency(ms)",
  [`${STORED}&tab=compare&base=e5fa44f&tip=main`]: "(e5fa44f)",
  [`${STORED}&tab=fastest`]: "Which is fastest",
  [`${STORED}&tab=noise`]: "Noise from run to run",
};

/** Spellings that only a link has. */
const ALIASES = {
  "models=mv3&android&benchmark-configs=qnn_q8": /^1 job$/,
  "models=mv3&platform=ios": /^3 jobs$/,
};

const browser = await launch();
after(() => browser.close());

async function visitStored(t, files = {}) {
  for (const name of ["catalog.toml", "bundle.json"]) {
    files[name] = readFileSync(join(ROOT, "tests/fixtures/0.1.0", name), "utf8");
  }

  const space = await visit(t, browser, "", files);
  space.github.files["feature:benchmatrix.toml"] = files["catalog.toml"];
  space.github.addRun();
  return space;
}

test("each link shows what it did", async (t) => {
  const { page, url } = await visitStored(t);

  for (const [query, text] of Object.entries({ ...LINKS, ...ALIASES })) {
    await page.goto(`${url}?${query}`);
    await assert.doesNotReject(see(page, text), query);
  }
});

test("each set of attributes shows what it did", async (t) => {
  const files = {};
  const { page, url } = await visitStored(t, files);

  for (const [query, text] of Object.entries(LINKS)) {
    const attributes = query.split("&").map((pair) => pair.replace(/=(.*)/, '="$1"'));
    files["host.html"] = `<!doctype html><script type="module" src="benchmatrix.js"></script>
      <bench-matrix ${attributes.join(" ")}></bench-matrix>`;

    await page.goto(`${url}host.html`);
    await assert.doesNotReject(see(page, text), query);
  }
});
