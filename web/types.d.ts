/** Names as one string, with commas or spaces between them, or as an array. */
export type List = string | string[];

/** The flags of `benchmatrix plan`. */
export interface Request {
  models?: List;
  devices?: List;
  configs?: List;
  os?: List;
  suite?: List;
  delegates?: List;
  exclude?: List;
  set?: List | Record<string, string | number | boolean>;
  skipUnsupported?: boolean;
  includeDisabled?: boolean;
  strict?: boolean;
  against?: string;
  head?: string;
  bisect?: boolean;
  repeat?: number | string;
}

export type Args = Record<string, unknown>;

export interface Cell {
  id: string;
  export: string;
  model: string;
  config: string;
  device: string;
  variant: string;
  platform: string;
  pool: unknown;
  args: Args;
  moved_from?: string;
  /** Its row of the matrix. */
  row: Args;
}

export type Reason =
  | "unknown_model"
  | "not_in_suite"
  | "not_for_model"
  | "other_platform"
  | "filtered"
  | "not_ready"
  | "disabled"
  | "unmet_need"
  | "excluded"
  | "moved";

/** The same as `benchmatrix plan --format json`. */
export interface Plan {
  version: number;
  catalog: string;
  jobs: number;
  cells: Cell[];
  exports: { id: string; model: string; config: string; args: Args; row: Args }[];
  excluded: {
    model: string;
    config: string;
    device: string;
    reason: Reason;
    rule: string;
    message: string;
    link?: string;
  }[];
  /** A note of the level `error` is a refusal. */
  notes: { level: "note" | "warning" | "error"; message: string; next: string }[];
}

/** The text of a result file or bundle, a v3 record, or an array of either. */
export type Results = string | object | (string | object)[];

export type Verdict =
  "regressed" | "failed" | "missing" | "improved" | "inconclusive" | "new" | "unchanged";

export interface SeriesKey {
  model: string;
  config: string;
  device: string;
  os: string;
  metric: string;
  unit: string;
  better: "lower" | "higher";
}

/** The same as `benchmatrix compare --format json`. */
export interface Comparison {
  version: number;
  counts: Partial<Record<Verdict, number>>;
  series: (SeriesKey & {
    verdict: Verdict;
    /** Head ÷ base − 1. */
    change: number | null;
    interval: [number, number] | null;
    base: number | null;
    head: number | null;
    base_runs: number;
    head_runs: number;
    history_runs: number;
    baseline: string;
    more_runs: number | null;
    note: string;
  })[];
  notes: string[];
}

/** The same as `benchmatrix history --format json`. */
export interface History {
  version: number;
  series: (SeriesKey & {
    runs: number;
    latest: number;
    noise: number | null;
    smallest_change: number | null;
    changes: {
      commit: string;
      previous_commit: string;
      change: number | null;
      verdict: Verdict;
      coincides: string[];
    }[];
    silent: { since: number | null; commit: string; runs_missed: number } | null;
  })[];
  devices: { device: string; os: string; series: number; noise: number; smallest_change: number }[];
  notes: string[];
}

/**
 * Plans a request. Here and in the other functions, `catalog` is a bundled catalog's name or a
 * catalog's text. The default is `executorch`.
 * @throws if the request is refused or the catalog is invalid, with the cause and the next step.
 */
export function plan(request: Request, catalog?: string): Plan;

/** Gives a verdict on each series of `head`. */
export function compare(
  results: { base?: Results; head: Results; history?: Results },
  catalog?: string,
): Comparison;

/** Finds where each series changed. */
export function history(results: Results, catalog?: string): History;

export interface BenchMatrixElement extends HTMLElement {
  /** For the API at the `api-url` attribute. It can't be read back. */
  set token(token: string);
  /** Replaces the whole request with these attributes, such as a `bench-request` event's. */
  set request(attributes: Record<string, string>);
}

declare global {
  interface HTMLElementTagNameMap {
    "bench-matrix": BenchMatrixElement;
  }

  interface GlobalEventHandlersEventMap {
    "bench-plan": CustomEvent<Plan>;
    "bench-dispatch": CustomEvent<{
      repo: string;
      workflow: string;
      ref: string;
      inputs: Record<string, string>;
      run: number | null;
      url: string;
    }>;
    "bench-run": CustomEvent<{
      repo: string;
      run: number;
      attempt: number;
      state: "queued" | "running" | "passed" | "failed" | "cancelled" | "skipped";
      url: string;
    }>;
    /** The attributes of a request that the user has made from the results. */
    "bench-request": CustomEvent<Record<string, string>>;
  }
}
