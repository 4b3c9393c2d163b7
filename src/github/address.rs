//! Repositories, runs and hosts, as people type or paste them.

use std::fmt;

use crate::error::{Error, Result};
use crate::text;

pub const DEFAULT_API: &str = "https://api.github.com";

/// `OWNER/NAME`, safe to put in a URL.
#[derive(Debug, Clone, PartialEq)]
pub struct Repo(String);

impl Repo {
    /// Takes `OWNER/NAME`, a link to any of the repository's pages, or a git remote.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let (path, is_link) = match (typed.split_once("://"), typed.split_once(':')) {
            (Some((_, rest)), _) => (rest.split_once('/').unwrap_or_default().1, true),
            (None, Some((_, path))) => (path, false),
            _ => typed
                .strip_prefix("github.com/")
                .map_or((typed, false), |path| (path, true)),
        };
        let sound =
            |part: &str| !matches!(part, "" | "." | "..") && part.chars().all(text::is_name_char);
        let parts: Vec<_> = path
            .split(['?', '#'])
            .next()
            .unwrap_or(path)
            .trim_end_matches('/')
            .split('/')
            .collect();
        match parts[..] {
            [owner, name, ref rest @ ..] if sound(owner) && (is_link || rest.is_empty()) => {
                Some(name.strip_suffix(".git").unwrap_or(name))
                    .filter(|name| sound(name))
                    .map(|name| format!("{owner}/{name}"))
            }
            _ => None,
        }
        .map(Self)
        // A remote's address can hold a password, so only the path is quoted.
        .ok_or_else(|| {
            Error::new(
                format!("'{path}' is not a repository"),
                "Write it as OWNER/NAME.",
            )
        })
    }
}

impl fmt::Display for Repo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A run, by its id or a link. The link's host is ignored: only the API URL decides where requests go.
#[derive(Debug, Clone, PartialEq)]
pub struct RunRef {
    pub repo: Option<Repo>,
    pub id: u64,
}

impl RunRef {
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();
        let found = match typed.split_once("/actions/runs/") {
            None => typed
                .trim_start_matches('#')
                .parse()
                .ok()
                .map(|id| Self { repo: None, id }),
            Some((before, after)) => {
                let mut names = before.rsplit('/');
                let repo = names
                    .next()
                    .zip(names.next())
                    .and_then(|(n, owner)| Repo::parse(&format!("{owner}/{n}")).ok());
                let id = after
                    .split(['/', '?', '#'])
                    .next()
                    .and_then(|id| id.parse().ok());
                repo.zip(id).map(|(repo, id)| Self {
                    repo: Some(repo),
                    id,
                })
            }
        };
        found.ok_or_else(|| {
            Error::new(
                format!("'{typed}' is not a run"),
                "Give its id, or paste the link to its page.",
            )
        })
    }
}

/// Scheme, host and port, in lower case. None for anything but a plain http or https URL.
pub fn origin(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let host = rest.split(['/', '?', '#']).next()?;
    let scheme = scheme.to_ascii_lowercase();
    let plain = !host.is_empty()
        && host
            .chars()
            .all(|c| text::is_name_char(c) || ":[]".contains(c));
    (plain && matches!(scheme.as_str(), "http" | "https"))
        .then(|| format!("{scheme}://{}", host.to_ascii_lowercase()))
}

/// The web site that belongs to an API URL.
pub fn site_of(api: &str) -> String {
    origin(api)
        .unwrap_or_default()
        .replacen("://api.", "://", 1)
}

/// A header's URL, which may be relative to the request's.
pub fn join(base: &str, reference: &str) -> String {
    match reference {
        _ if reference.contains("://") => reference.into(),
        _ if reference.starts_with("//") => {
            format!("{}:{reference}", base.split(':').next().unwrap_or_default())
        }
        _ if reference.starts_with('/') => origin(base).unwrap_or_default() + reference,
        _ => format!(
            "{}/{reference}",
            base.rsplit_once('/').unwrap_or_default().0
        ),
    }
}

/// The `rel="next"` URL of a `Link` header.
pub fn next_link(header: &str) -> Option<&str> {
    header
        .split('<')
        .find_map(|link| {
            link.split_once('>')
                .filter(|(_, rest)| rest.contains("rel=\"next\""))
        })
        .map(|l| l.0)
}
