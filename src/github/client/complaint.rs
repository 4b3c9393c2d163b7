//! What GitHub objects to. This is the only code that reads the words of its messages.

/// GitHub has no error codes: one status stands for many faults, and only its words tell which.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Complaint {
    RateLimit,
    /// The server is too old to know a member of the request's body.
    UnknownParameter,
    UndeclaredInput,
    MissingInput,
    NoSuchRef,
    NoDispatchTrigger,
    DisabledWorkflow,
    DisabledIssues,
    /// The token lacks a permission.
    NoPermission,
    /// The token's owner lacks one.
    NoWriteAccess,
    Other,
}

impl Complaint {
    pub fn of(status: u16, message: &str) -> Self {
        let says = |words| message.contains(words);

        match status {
            429 => Self::RateLimit,
            403 if message.to_ascii_lowercase().contains("rate limit") => Self::RateLimit,
            403 if says("Resource not accessible") => Self::NoPermission,
            403 if says("admin rights") => Self::NoWriteAccess,
            410 if says("Issues") => Self::DisabledIssues,
            400 => Self::UnknownParameter,
            422 if says("return_run_details") || says("permitted key") => Self::UnknownParameter,
            422 if says("Unexpected inputs") => Self::UndeclaredInput,
            422 if says("No ref found") => Self::NoSuchRef,
            422 if says("does not have 'workflow_dispatch'") => Self::NoDispatchTrigger,
            422 if says("disabled workflow") => Self::DisabledWorkflow,
            422 if says("Required input") => Self::MissingInput,
            _ => Self::Other,
        }
    }
}
