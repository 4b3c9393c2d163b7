//! Checks that a token may not be allowed to make.

use super::client::ApiFailure;
use crate::error::Result;

/// The answer, or None and a warning where the check couldn't be made.
pub fn checked<R>(outcome: Result<R, ApiFailure>, warnings: &mut Vec<String>) -> Result<Option<R>> {
    match outcome {
        Err(
            failure @ ApiFailure {
                status: 403 | 404 | 500..,
                ..
            },
        ) => {
            warnings.push(format!(
                "{}. Going on without that check",
                failure.error.cause
            ));
            Ok(None)
        }
        other => Ok(Some(other?)),
    }
}
