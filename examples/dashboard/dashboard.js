// Wires three widgets together by their events: results → request → run → results.
const [results, request, run] = document.querySelectorAll("bench-matrix");

const REQUEST_ATTRIBUTES = [
  "suite",
  "os",
  "models",
  "devices",
  "configs",
  "exclude",
  "skip-unsupported",
];

// When the user picks results to run again, they replace whatever the request held.
results.addEventListener("bench-request", ({ detail }) => {
  for (const name of REQUEST_ATTRIBUTES) {
    if (name in detail) request.setAttribute(name, detail[name]);
    else request.removeAttribute(name);
  }
  request.scrollIntoView();
});

// When the request is sent, its run is followed. GitHub doesn't always say which run that is.
request.addEventListener("bench-dispatch", ({ detail }) => {
  run.setAttribute("repo", detail.repo);
  if (detail.run) run.setAttribute("run", String(detail.run));
});

// When the run ends, its results are shown. A failed run may still have measured some cells.
run.addEventListener("bench-run", ({ detail }) => {
  const hasEnded = detail.state === "passed" || detail.state === "failed";
  if (hasEnded) results.setAttribute("src", detail.url);
});
