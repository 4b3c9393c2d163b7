//! The members of a record's two `extra_info` objects that benchmatrix writes or reads.

use strum::{EnumString, IntoStaticStr};

/// A member of `benchmark.extra_info`, which tells how and where the benchmark ran.
#[derive(Debug, Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Info {
    CellId,
    /// `base` or `head`, in an A/B run.
    Side,
    /// The round of an A/B run, from 1.
    Repeat,
    /// The cell's matrix row, as JSON.
    #[strum(serialize = "benchmark_config")]
    Row,
    /// The config's args, as JSON.
    ConfigArgs,
    /// The reader that made the record. One that came as v3 has none.
    Reader,
    /// The physical machine, by a tool's name for it.
    Instance,
    /// The computer on which `run` measured.
    Host,
    /// The commit of the tool that measured.
    BuildCommit,
    /// The benchmark program's file name, without its folder.
    Program,
    /// The name of the folder that the program is in.
    ProgramFolder,
    /// When the tool ran, as its own file says. A `timestamp` outranks it.
    Date,
    FailureType,
    /// Why it failed, in words.
    Cause,
    /// How many seconds the command took that made this run.
    #[strum(serialize = "run_seconds")]
    Seconds,
    /// When an A/B run on one machine was to stop, as JSON.
    #[strum(serialize = "ab_rounds")]
    Rounds,
    /// A search for a commit, with all its runs, as JSON.
    #[strum(serialize = "bisection_report")]
    Bisection,

    // The rest are ExecuTorch's, for Device Farm.
    AppType,
    InstanceArn,
    JobArn,
    JobConclusion,
    /// The GitHub job's name.
    #[strum(serialize = "git_job_name")]
    JobName,
    /// Device Farm's report on the device, as JSON.
    JobReport,
}

impl Info {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn named(key: &str) -> Option<Self> {
        key.parse().ok()
    }
}

/// A member of `metric.extra_info`, which tells what the values mean.
#[derive(Debug, Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum MetricInfo {
    Unit,
    /// `lower` or `higher`.
    Better,
    /// A tool's own test, where that stands as the record's model for want of a cell.
    Subject,
    /// The tool's settings for this test, as JSON.
    Settings,
    /// The model's method that was timed.
    Method,
}

impl MetricInfo {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn named(key: &str) -> Option<Self> {
        key.parse().ok()
    }
}
