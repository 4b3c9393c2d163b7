// A repository on the stand-in that has what `init` writes, and runs of its workflow.
import { visit } from "./browser.js";
import { REPO } from "./github.js";

const CATALOG = "benchmatrix.toml";
const WORKFLOW = "benchmatrix.yml";

/** The part of a link that names the repository and takes its catalog. */
export const OWN = `catalog=repo:${REPO}&repo=${REPO}`;

/** The options of a record that is of one of the starter's cells. */
export const SMALL = {
  model: "mlp_small",
  config: "fp32",
  device: "linux",
  os: "",
  metric: "latency(ms)",
};
export const LARGE = { ...SMALL, model: "mlp_large" };

/** A workspace and its repository after `init`. `go` opens the page at a query. */
export async function starterProject(t, browser, files = {}) {
  const space = await visit(t, browser, "", files);
  await space.ok("init");

  for (const path of [CATALOG, `.github/workflows/${WORKFLOW}`]) {
    space.github.files[path] = space.read(path);
  }
  return { ...space, go: (query) => space.page.goto(`${space.url}?${query}`) };
}

/** The starter's two fp32 cells: the small model's, and the large one's. */
export async function starterCells(json) {
  const { cells } = await json("plan --suite nightly --configs fp32 --format json");
  return cells;
}

/** The job of the starter's workflow that measures a cell of a plan. */
export function measureJob({ id, model, config }, side = "", repeat = "") {
  return `${id} benchmark ${side} ${repeat} (${model}, ${config}, linux, )`;
}

export function exportJob({ model, config, row }, side = "") {
  return `${row.export_id} export ${side} (${model}, ${config})`;
}

/** A queued run of the starter's workflow. */
export function addStarterRun(github, options) {
  return github.addRun({ file: WORKFLOW, ...options });
}

/** Uploads records as the job of a cell does. */
export function addResults(github, run, cell, records) {
  github.addArtifact(run, `results-${cell.id}`, { "r.json": JSON.stringify(records) });
}
