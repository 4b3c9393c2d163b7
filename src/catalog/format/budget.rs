//! `[budget]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::length::Length;

/// How much device time may be spent.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Budget {
    /// The most that one request may be expected to take, over all its jobs, such as "4h".
    pub request: Option<Length>,
    /// The most that a scheduled run may take: its suite, and then confirming and bisecting
    /// alerts. The default is the suite and "2h".
    pub night: Option<Length>,
    /// The longest {timeout_minutes}. The default is "6h", or "24h" on a self-hosted runner.
    pub job: Option<Length>,
}
