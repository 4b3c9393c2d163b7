const [results, request, run] = document.querySelectorAll("bench-matrix");
const REQUEST = ["suite", "os", "models", "devices", "configs", "exclude", "skip-unsupported"];

results.addEventListener("bench-request", ({ detail }) => {
  for (const name of REQUEST) {
    if (name in detail) request.setAttribute(name, detail[name]);
    else request.removeAttribute(name);
  }
  request.scrollIntoView();
});

request.addEventListener("bench-dispatch", ({ detail }) => {
  run.setAttribute("repo", detail.repo);
  if (detail.run) run.setAttribute("run", String(detail.run));
});

run.addEventListener("bench-run", ({ detail }) => {
  if (detail.state === "passed" || detail.state === "failed") results.setAttribute("src", detail.url);
});
