//! The members of a record's two `extra_info` objects that benchmatrix writes or reads.

/// A member of `benchmark.extra_info`, which tells how and where the benchmark ran.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Info {
    CellId,
    /// `base` or `head`, in an A/B run.
    Side,
    /// The round of an A/B run, from 1.
    Repeat,
    /// The cell's matrix row, as JSON.
    Row,
    /// The config's args, as JSON.
    ConfigArgs,
    /// The reader that made the record. One that came as v3 has none.
    Reader,
    /// The physical machine, by a tool's name for it.
    Instance,
    /// The commit of the tool that measured.
    BuildCommit,
    /// The benchmark program's file name, without its folder.
    Program,
    /// When the tool ran, as its own file says. A `timestamp` outranks it.
    Date,
    FailureType,
    /// Why it failed, in words.
    Cause,

    // The rest are ExecuTorch's, for Device Farm.
    AppType,
    InstanceArn,
    JobArn,
    JobConclusion,
    /// The GitHub job's name.
    JobName,
    /// Device Farm's report on the device, as JSON.
    JobReport,
}

impl Info {
    pub fn key(self) -> &'static str {
        match self {
            Self::CellId => "cell_id",
            Self::Side => "side",
            Self::Repeat => "repeat",
            Self::Row => "benchmark_config",
            Self::ConfigArgs => "config_args",
            Self::Reader => "reader",
            Self::Instance => "instance",
            Self::BuildCommit => "build_commit",
            Self::Program => "program",
            Self::Date => "date",
            Self::FailureType => "failure_type",
            Self::Cause => "cause",
            Self::AppType => "app_type",
            Self::InstanceArn => "instance_arn",
            Self::JobArn => "job_arn",
            Self::JobConclusion => "job_conclusion",
            Self::JobName => "git_job_name",
            Self::JobReport => "job_report",
        }
    }
}

/// A member of `metric.extra_info`, which tells what the values mean.
#[derive(Debug, Clone, Copy, PartialEq)]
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
        match self {
            Self::Unit => "unit",
            Self::Better => "better",
            Self::Subject => "subject",
            Self::Settings => "settings",
            Self::Method => "method",
        }
    }
}
