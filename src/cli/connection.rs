//! The connection to a repository on GitHub, with the API and the token of the environment.

use super::environment::{env, output_of};
use super::http::Http;
use crate::error::Result;
use crate::github::{Client, DEFAULT_API, Repo, Token, site_host};

pub fn connect(repo: Repo) -> Result<Client<Http>> {
    let api = env("GITHUB_API_URL").unwrap_or_else(|| DEFAULT_API.into());
    let token = env("GITHUB_TOKEN")
        .or_else(|| env("GH_TOKEN"))
        .or_else(|| token_from_gh(&api))
        .unwrap_or_default();

    Client::new(Http::new(), &api, repo, Token::new(&token)?)
}

/// `gh` holds a token for each host, and only this API's may be sent to it.
fn token_from_gh(api: &str) -> Option<String> {
    let host = site_host(api)?;
    output_of("gh", &["auth", "token", "--hostname", &host])
}
