// The stand-in's issues, and the user whose token it is given.
import { paged, refusal } from "./answers.js";

export const WORKFLOW_LOGIN = "github-actions[bot]";

/** A workflow's token belongs to no user. */
export function getUser({ login }) {
  if (login === WORKFLOW_LOGIN) return refusal(403, "Resource not accessible by integration");
  return { json: { login } };
}

export function listIssues(github, { url }) {
  const { state = "open", labels, creator } = Object.fromEntries(url.searchParams);
  const issues = github.issues
    .filter((issue) => ["all", issue.state].includes(state))
    .filter((issue) => !labels || issue.labels.some(({ name }) => name === labels))
    .filter((issue) => !creator || issue.user.login === creator);

  return paged(url, issues.toReversed());
}

export function openIssue(github, { body }) {
  const labels = body.labels.map((name) => ({ name }));
  return { status: 201, json: github.addIssue({ ...body, labels }) };
}

export function editIssue(github, { body }, number) {
  const issue = github.issues.find((other) => other.number === Number(number));
  return { json: Object.assign(issue, body) };
}
