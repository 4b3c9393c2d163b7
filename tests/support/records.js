// Made-up results, as v3 records.
import { REPO, sha } from "./github.js";

export const METRIC = "avg_inference_latency(ms)";

const NEW_YEAR_2026 = 1_767_225_600;
const SECONDS_A_DAY = 86_400;

/** A factor near 1 with a spread of about 1%, which is the same for the same seed. */
export function wobble(seed) {
  const digits = sha(String(seed)).slice(0, 4);
  const fraction = parseInt(digits, 16) / 0xffff;
  return 1 + (fraction - 0.5) / 30;
}

/**
 * One value of one run. Each run has a commit and a day of its own. Any other option replaces the
 * record's member of that name.
 */
export function record(run, value, options = {}) {
  const {
    model = "mv3",
    config = "xnnpack_q8",
    device = "Samsung Galaxy S22 5G",
    os = "Android 14",
    metric = METRIC,
    info = {},
    ...members
  } = options;

  return {
    timestamp: NEW_YEAR_2026 + SECONDS_A_DAY * run,
    workflow_id: run,
    run_attempt: 1,
    repo: REPO,
    head_branch: "main",
    head_sha: sha(`commit ${run}`),
    ...members,
    benchmark: { name: "test", extra_info: info },
    model: { name: model, backend: config },
    metric: { name: metric, benchmark_values: [value] },
    runners: [{ name: device, type: os }],
  };
}

/** The records of the runs from `first` to `last`, whose values wobble around `level`. */
export function steadyRuns({ first, last, level, ...options }) {
  const records = [];
  for (let run = first; run <= last; run++) {
    const value = level * wobble(`${run} ${options.model}`);
    records.push(record(run, value, options));
  }
  return records;
}

/** Forty nights: mv3 slows by 30% on the 31st, and mv2 stays as it is. */
export function nightly() {
  const quantized = { config_args: '{"quant":"8-bit"}' };
  const unquantized = { config_args: '{"quant":"none"}' };

  return [
    ...steadyRuns({ first: 1, last: 30, level: 10, info: quantized }),
    ...steadyRuns({ first: 31, last: 40, level: 13, info: unquantized }),
    ...steadyRuns({ first: 1, last: 40, level: 5, model: "mv2" }),
  ];
}

/** The records of an A/B run of `feature` against `main`, whose head takes `factor` as long. */
export function abRecords(run, factor, { repeats = 8, commits = {}, ...options } = {}) {
  const { base = sha("main"), head = sha("feature") } = commits;
  const sides = [
    { side: "base", commit: base, level: 10 },
    { side: "head", commit: head, level: 10 * factor },
  ];

  return sides.flatMap(({ side, commit, level }) =>
    Array.from({ length: repeats }, (_, index) => {
      const info = { ...options.info, side, repeat: String(index + 1) };
      const value = level * wobble(`${side} ${index} ${options.model}`);
      return record(run, value, { ...options, info, head_sha: commit });
    }),
  );
}
