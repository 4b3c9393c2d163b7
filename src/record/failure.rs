//! Records that report a failure in place of a measurement.

use super::info::Info;
use super::v3::Record;

/// The metric of such a record. Its one value, 0, is no measurement.
pub const FAILURE_METRIC: &str = "FAILURE_REPORT";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FailureKind {
    /// The job died before any device ran.
    Job,
    /// One device gave no usable result.
    Device,
    /// The model could not be built.
    Export,
}

impl FailureKind {
    /// The value of `failure_type`.
    fn name(self) -> &'static str {
        match self {
            Self::Job => "GIT_JOB",
            Self::Device => "DEVICE_JOB",
            Self::Export => "EXPORT_JOB",
        }
    }
}

impl Record {
    pub fn failure(benchmark: &str, kind: FailureKind, cause: &str) -> Self {
        let mut record = Self::new(benchmark, "", "", FAILURE_METRIC, &[]);
        record.metric.samples = vec![Some(0.into())];

        record
            .with_info(Info::FailureType, kind.name())
            .with_info(Info::JobConclusion, "FAILURE")
            .with_info(Info::Cause, cause)
    }

    /// The failure of one of a tool's own tests.
    pub fn failed_test(tool: &str, test: &str, why: &str) -> Self {
        let mut failure = Self::failure(tool, FailureKind::Device, &format!("{test}: {why}"));
        failure.model.name = test.into();
        failure
    }

    pub fn is_failure(&self) -> bool {
        self.metric.name == FAILURE_METRIC
    }

    /// Whether the record measured anything.
    pub fn has_values(&self) -> bool {
        !self.is_failure()
            && !self.is_bisection()
            && self.metric.samples.iter().any(Option::is_some)
    }

    pub fn failure_kind(&self) -> Option<FailureKind> {
        [FailureKind::Job, FailureKind::Device, FailureKind::Export]
            .into_iter()
            .find(|kind| kind.name() == self.info(Info::FailureType))
    }

    /// Why it failed. ExecuTorch's own records give no words, only a type and a conclusion.
    pub fn failure_cause(&self) -> String {
        if !self.info(Info::Cause).is_empty() {
            return self.info(Info::Cause).into();
        }

        let what = match self.failure_kind() {
            Some(FailureKind::Device) => "The run on the device",
            Some(FailureKind::Export) => "The export",
            Some(FailureKind::Job) | None => "The job",
        };
        match self.info(Info::JobConclusion).to_lowercase().as_str() {
            "" | "failure" | "failed" => format!("{what} failed"),
            other => format!("{what} failed ({other})"),
        }
    }
}
