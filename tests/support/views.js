// Each view of the page with something in it, for the tests and the pictures that go through all.
import { press, see } from "./browser.js";
import { abRecords } from "./records.js";
import {
  LARGE,
  OWN,
  SMALL,
  addStarterRun,
  measureJob,
  starterCells,
  starterProject,
} from "./starter.js";

const SAMPLE = "view=results&src=sample";

/** Each has its link, a button to press there, and a text that tells it is ready. */
export const VIEWS = {
  bare: { query: "", ready: "See sample results" },
  request: {
    query:
      "models=mv3,resnet50,Qwen/Qwen3-0.6B&devices=samsung_galaxy_s22+private,google_pixel_8_pro",
    ready: "What will be sent",
  },
  refused: { query: "models=mv3&os=ios&configs=qnn_q8&against=main", ready: "can't run yet" },
  run: { query: `${OWN}&view=run&run=100`, ready: "Show pairs" },
  "no-results": { query: "view=results", ready: "Drop result files" },
  "bad-source": { query: "view=results&src=gone.json", ready: "no results" },
  results: { query: SAMPLE, ready: "1 open alert" },
  series: { query: SAMPLE, button: /^\+\d.* mv3/, ready: "Arrow keys move" },
  ab: { query: `${SAMPLE}&tab=ab`, button: "Show pairs", ready: "Hide pairs" },
  bisections: { query: `${SAMPLE}&tab=bisections`, ready: "1 bisection" },
  compare: { query: `${SAMPLE}&tab=compare`, ready: "Export CSV" },
  fastest: { query: `${SAMPLE}&tab=fastest`, ready: "Which is fastest" },
  noise: { query: `${SAMPLE}&tab=noise`, ready: "Noise from run to run" },
};

/** Opens the views one after another, in one page. */
export async function* openEachView(t, browser) {
  const space = await starterProject(t, browser);
  const { page, go } = space;
  await addEndedAbRun(space);

  for (const [name, { query, button, ready }] of Object.entries(VIEWS)) {
    await go(query);
    if (button) await press(page, button);
    await see(page, ready);
    yield { name, page };
  }
}

/** One cell is slower, and the other's job failed after some of its runs. */
async function addEndedAbRun({ github, json }) {
  const [small, large] = await starterCells(json);
  const run = addStarterRun(github, { branch: "feature" });

  const jobs = [
    [measureJob(small, "head", 1), "success"],
    [measureJob(large, "head", 1), "failure"],
  ];
  github.setJobs(run, jobs, "failure");

  const records = [...abRecords(run.id, 1.3, SMALL), ...abRecords(run.id, 1, LARGE)];
  github.addArtifact(run, "results-all", { "r.json": JSON.stringify(records) });
}
