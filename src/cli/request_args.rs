//! The flags that make up a request.

use crate::error::Result;
use crate::plan::Request;

const HEADING: &str =
    "Request (lists take commas, semicolons, spaces or lines, in any letter case)";

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
pub struct RequestArgs {
    /// Names, globs, hub ids or Hugging Face links
    #[arg(long, value_name = "LIST")]
    models: Vec<String>,
    /// Each as NAME or NAME+VARIANT [default: each platform's own]
    #[arg(long, value_name = "LIST")]
    devices: Vec<String>,
    /// Only these configs, in this order
    #[arg(
        long,
        visible_alias = "benchmark-configs",
        alias = "benchmark_configs",
        value_name = "LIST"
    )]
    configs: Vec<String>,
    /// Platforms [default: those of the devices]
    #[arg(long, visible_alias = "platform", value_name = "LIST")]
    os: Vec<String>,
    /// The same as --os android
    #[arg(long)]
    android: bool,
    /// The same as --os ios
    #[arg(long)]
    ios: bool,
    /// Named requests from the catalog
    #[arg(long, value_name = "LIST")]
    suite: Vec<String>,
    /// Only configs with these delegates
    #[arg(long, value_name = "LIST")]
    delegates: Vec<String>,
    /// Leave out what fits these globs
    #[arg(long, value_name = "MODEL:CONFIG:DEVICE")]
    exclude: Vec<String>,
    /// Leave out a named config that a model can't run, in place of refusing
    #[arg(long)]
    skip_unsupported: bool,
    /// Also plan what is disabled or not ready
    #[arg(long)]
    include_disabled: bool,
    /// Refuse an unknown model, in place of warning
    #[arg(long)]
    strict: bool,
    /// Start even what is over the catalog's budget of device time
    #[arg(long)]
    over_budget: bool,
    /// Set one of the catalog's params
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The switches of a request and KEY=VALUE words in one string, as a workflow input carries
    /// them
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    options: Vec<String>,
    /// Make it an A/B run against this branch, tag or commit
    #[arg(long, value_name = "BASE")]
    against: Option<String>,
    /// Set this branch, tag or commit against the base [default: the branch that is run]
    #[arg(long, value_name = "REF")]
    head: Option<String>,
    /// Find the commit between the base and the head that changed each cell
    #[arg(long)]
    bisect: bool,
    /// Runs a side in an A/B run [default: until sure, or 5 where each is a job]
    #[arg(long, value_name = "N")]
    repeat: Option<String>,
}

impl RequestArgs {
    pub fn request(&self) -> Result<Request> {
        let mut request = Request {
            skip_unsupported: self.skip_unsupported,
            include_disabled: self.include_disabled,
            strict: self.strict,
            over_budget: self.over_budget,
            bisect: self.bisect,
            ..Request::default()
        };

        let flags = [
            ("models", self.models.as_slice()),
            ("devices", &self.devices),
            ("configs", &self.configs),
            ("os", &self.os),
            ("suite", &self.suite),
            ("delegates", &self.delegates),
            ("exclude", &self.exclude),
            ("set", &self.set),
            ("options", &self.options),
            ("against", self.against.as_slice()),
            ("head", self.head.as_slice()),
            ("repeat", self.repeat.as_slice()),
        ];
        for (key, values) in flags {
            for value in values {
                request.add(key, value)?;
            }
        }

        if self.android {
            request.add("os", "android")?;
        }
        if self.ios {
            request.add("os", "ios")?;
        }
        Ok(request)
    }
}
