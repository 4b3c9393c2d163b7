//! Repositories and runs, as people type or paste them.

use std::fmt;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::error::{Error, Result};
use crate::text;

/// `OWNER/NAME`, safe to put in a URL.
#[derive(Debug, Clone, PartialEq)]
pub struct Repo(String);

impl Repo {
    /// Takes `OWNER/NAME`, a link to any of the repository's pages, or a git remote.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();

        if typed.contains("://") {
            let link = Url::parse(typed).ok();
            let path = link.as_ref().map_or("", Url::path);
            return Self::of_path(path.strip_prefix('/').unwrap_or(path), PathKind::AnyPage);
        }
        // A remote such as `git@github.com:OWNER/NAME.git` is no URL.
        if let Some((_host, path)) = typed.split_once(':') {
            return Self::of_path(path, PathKind::NameOnly);
        }

        match typed.strip_prefix("github.com/") {
            Some(path) => Self::of_path(path, PathKind::AnyPage),
            None => Self::of_path(typed, PathKind::NameOnly),
        }
    }

    /// The error quotes only the path, because the rest of a remote can hold a password.
    fn of_path(path: &str, kind: PathKind) -> Result<Self> {
        let before_query = path.split(['?', '#']).next().unwrap_or(path);
        let segments: Vec<_> = before_query.trim_end_matches('/').split('/').collect();

        let repo = match (segments.as_slice(), kind) {
            ([owner, name], _) | ([owner, name, ..], PathKind::AnyPage) => Self::new(owner, name),
            _ => None,
        };
        repo.ok_or_else(|| {
            let cause = format!("'{path}' is not a repository");
            Error::new(cause, "Write it as OWNER/NAME.")
        })
    }

    /// GitHub ignores letter case in these names.
    pub fn is(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }

    fn new(owner: &str, name: &str) -> Option<Self> {
        let name = name.strip_suffix(".git").unwrap_or(name);
        (is_name(owner) && is_name(name)).then(|| Self(format!("{owner}/{name}")))
    }
}

impl fmt::Display for Repo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

enum PathKind {
    NameOnly,
    /// More may follow the name, as in `OWNER/NAME/pulls`.
    AnyPage,
}

fn is_name(segment: &str) -> bool {
    !matches!(segment, "" | "." | "..") && segment.chars().all(text::is_name_char)
}

/// A repository, with a branch where one is named.
#[derive(Debug, Clone, PartialEq)]
pub struct RepoAt {
    pub repo: Repo,
    pub branch: Option<String>,
}

impl RepoAt {
    /// Takes what [`Repo::parse`] does, with `@BRANCH` after it, or a link to a branch or to a
    /// file at the top of one.
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();

        // An `@` before the path is that of `git@HOST` or of a password.
        let after_scheme = typed.find("://").map_or(0, |at| at + "://".len());
        let path_start = typed[after_scheme..]
            .find('/')
            .map_or(0, |at| after_scheme + at);
        if let Some((path, branch)) = typed[path_start..].split_once('@') {
            let repo = Repo::parse(&typed[..path_start + path.len()])?;
            let branch = (!branch.is_empty()).then(|| branch.into());
            return Ok(Self { repo, branch });
        }

        let repo = Repo::parse(typed)?;
        let page = typed.split_once(&format!("{repo}/"));
        let branch = page.and_then(|(_, page)| branch_of_page(page));
        Ok(Self { repo, branch })
    }
}

impl fmt::Display for RepoAt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.branch {
            Some(branch) => write!(f, "{}@{branch}", self.repo),
            None => self.repo.fmt(f),
        }
    }
}

/// `page` follows the repository's name in a link. A branch's name can hold slashes.
fn branch_of_page(page: &str) -> Option<String> {
    let page = page.split(['?', '#']).next()?.trim_end_matches('/');
    let branch = match page.split_once('/')? {
        ("tree" | "commit" | "commits", branch) => branch,
        ("blob", file) => file.rsplit_once('/')?.0,
        _ => return None,
    };
    Some(percent_decode_str(branch).decode_utf8_lossy().into_owned())
}

/// A run, by its id or a link. A link's host is ignored: the API URL alone says where requests go.
#[derive(Debug, Clone, PartialEq)]
pub struct RunRef {
    pub repo: Option<Repo>,
    pub id: u64,
}

impl RunRef {
    pub fn parse(typed: &str) -> Result<Self> {
        let typed = typed.trim();

        Self::of_id(typed)
            .or_else(|| Self::of_link(typed))
            .ok_or_else(|| {
                let next = "Give its id, or paste the link to its page.";
                Error::new(format!("'{typed}' is not a run"), next)
            })
    }

    fn of_id(typed: &str) -> Option<Self> {
        let id = typed.trim_start_matches('#').parse().ok()?;
        Some(Self { repo: None, id })
    }

    /// Takes any text with `OWNER/NAME/actions/runs/ID` in it, so a link may have lost its start.
    fn of_link(typed: &str) -> Option<Self> {
        let (before, after) = typed.split_once("/actions/runs/")?;
        let mut segments = before.rsplit('/');
        let name = segments.next()?;
        let owner = segments.next()?;

        Some(Self {
            repo: Some(Repo::parse(&format!("{owner}/{name}")).ok()?),
            id: after.split(['/', '?', '#']).next()?.parse().ok()?,
        })
    }
}

#[test]
fn repositories_read_as_they_are_pasted() {
    for typed in [
        "a/b.c",
        " a/b.c/ ",
        "https://github.com/a/b.c/pulls?q=1",
        "git@github.com:a/b.c.git",
        "ssh://git@github.com:22/a/b.c.git",
        "github.com/a/b.c",
    ] {
        assert_eq!(Repo::parse(typed).unwrap().to_string(), "a/b.c");
    }

    for typed in ["a", "a/..", "a/b/c", "a/b c"] {
        assert!(Repo::parse(typed).is_err(), "{typed}");
    }
}

#[test]
fn a_branch_is_read_from_a_link_or_after_an_at_sign() {
    for (typed, read) in [
        ("a/b@next", "a/b@next"),
        (
            "https://github.com/a/b/tree/kim/fast%2B?tab=x",
            "a/b@kim/fast+",
        ),
        ("github.com/a/b/blob/next/benchmatrix.toml", "a/b@next"),
        ("git@github.com:a/b.git", "a/b"),
        ("git@github.com:a/b.git@next", "a/b@next"),
        ("https://me:secret@github.com/a/b/pulls", "a/b"),
    ] {
        assert_eq!(RepoAt::parse(typed).unwrap().to_string(), read);
    }
}

#[test]
fn a_remotes_password_is_never_quoted() {
    for typed in ["https://me:secret@host/x", "https://me:a/secret@host/x"] {
        let error = Repo::parse(typed).unwrap_err();
        assert!(!error.to_string().contains("secret"), "{error}");
    }
}

#[test]
fn runs_read_as_they_are_pasted() {
    let link = RunRef::parse("https://h/a/b/actions/runs/12/attempts/2").unwrap();
    assert_eq!(link.repo, Repo::parse("a/b").ok());
    assert_eq!(link.id, 12);

    assert_eq!(RunRef::parse(" #12 "), Ok(RunRef { repo: None, id: 12 }));
    assert!(RunRef::parse("https://h/a/b/pull/12").is_err());
}
