//! `[under_test]`.

use schemars::JsonSchema;
use serde::Deserialize;

/// The repository whose commits are measured, where that isn't the one with the catalog.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["repo"]))]
pub struct UnderTest {
    /// OWNER/NAME.
    pub repo: String,
    /// The branch that a workflow measures unless it is given a head. The default is the
    /// checkout's own.
    pub branch: String,
    /// The folder with a checkout of it. The default is "../NAME". A workflow clones what is
    /// missing.
    pub checkout: String,
}

impl UnderTest {
    pub fn checkout(&self) -> String {
        let name = self.repo.rsplit('/').next().unwrap_or_default();

        match self.checkout.as_str() {
            "" => format!("../{name}"),
            stated => stated.into(),
        }
    }
}
