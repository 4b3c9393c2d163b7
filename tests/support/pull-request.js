// A pull request on the stand-in, and the events that GitHub sends about it.
import { REPO } from "./github.js";

export const NUMBER = 7;
export const FORK = "guest/models";

/** Opens it between two commits, from the branch `feature` of the repository `from`. */
export function openPullRequest(github, { base, head, from = REPO }) {
  const [owner] = from.split("/");
  const pull = {
    number: NUMBER,
    labels: [{ name: "benchmark" }],
    base: { ref: "main", sha: base, repo: { full_name: REPO } },
    head: { ref: "feature", label: `${owner}:feature`, sha: head, repo: { full_name: from } },
  };
  github.pulls[NUMBER] = pull;
  github.mergeBase = base;
  github.permissions.maintainer = "write";

  const pushed = { action: "synchronize", number: NUMBER, pull_request: pull };
  return {
    pushed,
    labelled: (login, name = "benchmark") => ({
      ...pushed,
      action: "labeled",
      label: { name },
      sender: { login },
    }),
    commented: (login, body) => ({
      action: "created",
      issue: { number: NUMBER, pull_request: { url: "" } },
      comment: { body, user: { login }, author_association: "MEMBER" },
    }),
    runEnded: (id) => ({
      action: "completed",
      workflow: { name: "Benchmark" },
      workflow_run: {
        id,
        event: "pull_request",
        conclusion: "failure",
        head_branch: "feature",
        head_sha: head,
        head_repository: { full_name: from, owner: { login: owner } },
      },
    }),
  };
}
