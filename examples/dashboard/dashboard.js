// Wires three widgets together by their events: results → request → run → results.
const [results, request, run] = document.querySelectorAll("bench-matrix");
const tokenField = /** @type {HTMLInputElement} */ (document.querySelector("#token"));

/** A widget follows no more runs at once. */
const MOST_FOLLOWED = 4;

// A request starts one run for each platform's workflow, so there can be several of both.
const startedRuns = new Set();
const endedRuns = new Set();

// Each widget talks to GitHub by itself, so each needs the token.
tokenField.addEventListener("change", () => {
  for (const widget of [results, request, run]) widget.token = tokenField.value;
});

// When the user picks results to run again, they replace whatever the request held.
results.addEventListener("bench-request", ({ detail }) => {
  request.request = detail;
  request.scrollIntoView();
});

// Another request will have other runs.
request.addEventListener("bench-plan", () => startedRuns.clear());

// When the request is sent, its runs are followed. GitHub doesn't always say which those are.
request.addEventListener("bench-dispatch", ({ detail }) => {
  if (detail.run) startedRuns.add(detail.run);

  run.setAttribute("repo", detail.repo);
  run.setAttribute("run", [...startedRuns].slice(-MOST_FOLLOWED).join());
});

// When a run ends, its results join those on show. A failed run may have measured some cells.
run.addEventListener("bench-run", ({ detail }) => {
  if (detail.state !== "passed" && detail.state !== "failed") return;

  endedRuns.add(detail.url);
  results.setAttribute("src", [...endedRuns].join("\n"));
});
