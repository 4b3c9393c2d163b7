//! Makes a record fit for the script that uploads to PyTorch's database, and leaves it the same
//! measurement of the same series.

use serde_json::{Value, json};

use super::v3::{Record, UNNAMED_RUNNER};
use crate::catalog::Args;

/// The member of `metric.extra_info` that keeps samples of which some were not finite.
const BROKEN_SAMPLES: &str = "broken_values";

impl Record {
    /// `benchmark` is the name for a record that has none.
    pub fn suit_uploader(&mut self, benchmark: &str) {
        if self.benchmark.name.is_empty() {
            self.benchmark.name = benchmark.into();
        }

        for runner in &mut self.runners {
            if runner.name.is_empty() {
                runner.name = UNNAMED_RUNNER.into();
            }
            extra_info_as_strings(&mut runner.other);
        }
        extra_info_as_strings(&mut self.model.other);

        // The database reads a null as 0, and the other samples alone would pass for a sound run.
        if self.has_broken_sample() {
            let samples = json!(std::mem::take(&mut self.metric.samples));
            let extra_info = &mut self.metric.extra_info;
            extra_info.insert(BROKEN_SAMPLES.into(), samples.to_string());
        }
    }

    pub fn has_broken_sample(&self) -> bool {
        self.metric.samples.contains(&None)
    }
}

fn extra_info_as_strings(members: &mut Args) {
    let Some(Value::Object(extra_info)) = members.get_mut("extra_info") else {
        return;
    };

    for value in extra_info.values_mut().filter(|value| !value.is_string()) {
        *value = value.to_string().into();
    }
}
