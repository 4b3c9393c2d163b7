//! The keys of a [`Link`](super::link::Link), which are also the widget's attributes.
//!
//! docs/widget.md says what each means, and `ATTRIBUTES` in web/benchmatrix.js lists those that a
//! widget watches.

// Which view is shown, and where its data comes from.
pub const VIEW: &str = "view";
pub const CATALOG: &str = "catalog";
pub const REPO: &str = "repo";
pub const WORKFLOW: &str = "workflow";
pub const BRANCH: &str = "branch";
pub const SRC: &str = "src";
pub const RUN: &str = "run";
/// The link's request did not start its run. The views set this, so it is no attribute.
pub const UNPLANNED: &str = "unplanned";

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
pub const REPEAT: &str = "repeat";
pub const SKIP_UNSUPPORTED: &str = "skip-unsupported";
pub const INCLUDE_DISABLED: &str = "include-disabled";

// Which results are shown. `Facet::key` has the keys that filter the series.
pub const TAB: &str = "tab";
pub const SERIES: &str = "series";
pub const ON: &str = "on";
pub const FROM: &str = "from";
pub const TO: &str = "to";
pub const BASE: &str = "base";
pub const TIP: &str = "tip";
