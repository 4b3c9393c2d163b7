// Made-up results.
import { jobName, sha, zip } from "./github.js";

export const METRIC = "avg_inference_latency(ms)";
/** Noise of about 1%, the same for the same number. */
export const wobble = (n) => 1 + (parseInt(sha(String(n)).slice(0, 4), 16) / 0xffff - 0.5) / 30;

export function record(run, value, { model = "mv3", config = "xnnpack_q8", device = "Samsung Galaxy S22 5G", os = "Android 14", metric = METRIC, info = {}, ...top } = {}) {
  return {
    timestamp: 1_767_225_600 + 86_400 * run, workflow_id: run, run_attempt: 1, repo: "acme/models", head_branch: "main", head_sha: sha(`commit ${run}`), ...top,
    benchmark: { name: "test", extra_info: info },
    model: { name: model, backend: config },
    metric: { name: metric, benchmark_values: [value] },
    runners: [{ name: device, type: os }],
  };
}

export const runs = (first, count, level, options = {}) =>
  Array.from({ length: count }, (_, index) => record(first + index, level * wobble(`${first + index} ${options.model}`), options));

/** Forty nights: mv3 slows by 30% on the 31st, and mv2 stays as it is. */
export const nightly = () => [
  ...runs(1, 30, 10, { info: { config_args: '{"quant":"8-bit"}' } }),
  ...runs(31, 10, 13, { info: { config_args: '{"quant":"none"}' } }),
  ...runs(1, 40, 5, { model: "mv2" }),
];

export const minibench = (metrics) =>
  JSON.stringify(Object.entries(metrics).map(([metric, actualValue]) => ({ metric, actualValue, benchmarkModel: { name: "guess" }, deviceInfo: { device: "maker", arch: "X1", os: "Android 14" } })));

/** A Device Farm listing for a cell, with its artifacts on the stand-in's other host. */
export function listing(github, cell, log, phones) {
  const git_job_name = jobName("benchmark-on-device", Object.values(cell.row), "mobile-job (android)");
  if (phones.length === 0) return { git_job_name };
  const job_reports = phones.map(({ name, result = "PASSED" }, index) => ({
    name, result, arn: `job${index}`, os: "14", app_type: "ANDROID_APP", instance_arn: `phone${index}`, is_private_instance: cell.variant.includes("private"),
  }));
  const artifacts = phones.flatMap(({ name, results = "", archive = zip({ "logs/benchmark_results.json": results }) }, index) =>
    [["TESTSPEC_OUTPUT", log], ["CUSTOMER_ARTIFACT", archive], ["VIDEO", "large"]].map(([type, bytes]) => ({
      type, s3_url: github.blob(bytes), job_name: name, job_arn: `job${index}`, os: "14", app_type: "ANDROID_APP", job_conclusion: job_reports[index].result,
    })),
  );
  return { git_job_name, job_reports, artifacts };
}
