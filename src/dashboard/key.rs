//! The keys of a [`Link`](super::link::Link), which are also the widget's attributes.
//!
//! docs/widget.md says what each means, and web/benchmatrix-attributes.js lists those that a
//! widget watches.

// Which view is shown, and where its data comes from.
pub const VIEW: &str = "view";
pub const CATALOG: &str = "catalog";
pub const REPO: &str = "repo";
pub const WORKFLOW: &str = "workflow";
pub const BRANCH: &str = "branch";
pub const SRC: &str = "src";
pub const RUN: &str = "run";

// The views set these two, so they are no attributes.
/// The link's request did not start its run.
pub const UNPLANNED: &str = "unplanned";
/// The link's request has been sent, whether or not GitHub told which runs that started.
pub const STARTED: &str = "started";

// The parts of the request that the form has a control for. `Request::KEYS` has them all.
pub const SUITE: &str = "suite";
pub const MODELS: &str = "models";
pub const OS: &str = "os";
pub const DEVICES: &str = "devices";
pub const CONFIGS: &str = "configs";
pub const DELEGATES: &str = "delegates";
pub const EXCLUDE: &str = "exclude";
pub const SET: &str = "set";
pub const AGAINST: &str = "against";
pub const HEAD: &str = "head";
pub const BISECT: &str = "bisect";
pub const REPEAT: &str = "repeat";
pub const SKIP_UNSUPPORTED: &str = "skip-unsupported";
pub const INCLUDE_DISABLED: &str = "include-disabled";
pub const STRICT: &str = "strict";
pub const OVER_BUDGET: &str = "over-budget";
pub const OPTIONS: &str = "options";

// Which results are shown.
pub const OF_RESULTS: [&str; 13] = [
    TAB, SERIES, MODEL, CONFIG, DEVICE, METRIC, VERDICT, ON, FROM, TO, BASE, TIP, AB,
];
pub const MODEL: &str = "model";
pub const CONFIG: &str = "config";
pub const DEVICE: &str = "device";
pub const METRIC: &str = "metric";
pub const TAB: &str = "tab";
pub const SERIES: &str = "series";
pub const ON: &str = "on";
pub const FROM: &str = "from";
pub const TO: &str = "to";
pub const BASE: &str = "base";
pub const TIP: &str = "tip";
pub const AB: &str = "ab";
pub const VERDICT: &str = "verdict";
