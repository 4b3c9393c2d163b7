// Workflow files, and the names that GitHub gives to their jobs.

const LONGEST_JOB_NAME = 100;

const CANCEL_IN_PROGRESS = `concurrency:
  group: \${{ github.workflow }}-\${{ github.sha }}
  cancel-in-progress: true
`;

/**
 * A workflow that can be dispatched. An input is a name, or a whole declaration such as
 * "size: { required: true }". `top` is the YAML above the trigger.
 */
export function workflowYaml(inputs, top = CANCEL_IN_PROGRESS) {
  const declarations = inputs.map((input) => {
    const declaration = input.includes(":") ? input : `${input}: { type: string }`;
    return `      ${declaration}\n`;
  });
  return `${top}on:\n  workflow_dispatch:\n    inputs:\n${declarations.join("")}jobs: {}\n`;
}

/** GitHub's name for the job of a matrix row. It cuts a long name before it adds the callee's. */
export function jobName(job, row, callee = "") {
  const values = Object.values(row).flat();
  const shown = values.filter((value) => value !== "");

  let name = `${job} (${shown.join(", ")})`;
  if (name.length > LONGEST_JOB_NAME) name = `${name.slice(0, LONGEST_JOB_NAME - 3)}...`;

  return callee ? `${name} / ${callee}` : name;
}

/** The job that exports a row's model in ExecuTorch's Android workflow. */
export function exportJob(row) {
  return jobName("export-models", row, "linux-job");
}

/** The job that measures a row in ExecuTorch's Android workflow. */
export function benchmarkJob(row) {
  return jobName("benchmark-on-device", row, "mobile-job (android)");
}
