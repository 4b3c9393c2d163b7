// Made-up output of a job on AWS Device Farm.
import { METRIC } from "./records.js";
import { benchmarkJob } from "./workflows.js";
import { zip } from "./zip.js";

/** The text that ExecuTorch's Android app writes, from values by metric. */
export function minibench(metrics) {
  const entries = Object.entries(metrics).map(([metric, actualValue]) => ({
    metric,
    actualValue,
    benchmarkModel: { name: "guess" },
    deviceInfo: { device: "maker", arch: "X1", os: "Android 14" },
  }));
  return JSON.stringify(entries);
}

/** A phone that loaded its model and measured it. */
export const GOOD_PHONE = {
  name: "Samsung Galaxy S22 5G",
  results: minibench({ [METRIC]: 9.25, load_status: 0 }),
};

/**
 * The listing of a cell's job, with its artifacts on the stand-in's other host. A phone has a
 * `name`, and may have a `result`, and either the text of its `results` or a whole `archive`.
 */
export function listing(github, cell, log, phones) {
  const jobName = benchmarkJob(cell.row);
  if (phones.length === 0) return { git_job_name: jobName };

  const reports = [];
  const artifacts = [];
  for (const [index, phone] of phones.entries()) {
    const report = jobReport(cell, phone, index);
    reports.push(report);

    const archive = phone.archive ?? zip({ "logs/benchmark_results.json": phone.results ?? "" });
    artifacts.push(
      artifact(report, "TESTSPEC_OUTPUT", github.blob(log)),
      artifact(report, "CUSTOMER_ARTIFACT", github.blob(archive)),
      artifact(report, "VIDEO", github.blob("large")),
    );
  }
  return { git_job_name: jobName, job_reports: reports, artifacts };
}

function jobReport(cell, phone, index) {
  return {
    name: phone.name,
    result: phone.result ?? "PASSED",
    arn: `job${index}`,
    os: "14",
    app_type: "ANDROID_APP",
    instance_arn: `phone${index}`,
    is_private_instance: cell.variant.includes("private"),
  };
}

function artifact(report, type, url) {
  return {
    type,
    s3_url: url,
    job_name: report.name,
    job_arn: report.arn,
    os: report.os,
    app_type: report.app_type,
    job_conclusion: report.result,
  };
}
