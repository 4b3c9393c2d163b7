//! What the tests of this folder share.

use super::connection::GitHubAccess;
use crate::github::fake::{API, TOKEN};

/// The connection to the repository that `FakeGitHub` serves.
pub fn access() -> GitHubAccess {
    GitHubAccess {
        api_url: API.into(),
        token: TOKEN.into(),
        repo: "acme/models".into(),
    }
}
