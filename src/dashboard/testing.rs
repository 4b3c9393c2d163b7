//! What the tests of this folder share.

use super::connection::GitHubAccess;
use super::credentials::Credentials;
use crate::github::Repo;
use crate::github::fake::{API, TOKEN};

/// The connection to the repository that `FakeGitHub` serves.
pub fn access() -> GitHubAccess {
    GitHubAccess {
        credentials: Credentials {
            api_url: API.into(),
            token: TOKEN.into(),
        },
        repo: "acme/models".into(),
        is_repo_chosen: true,
        home_of_catalog: Repo::parse("acme/models").ok(),
    }
}
