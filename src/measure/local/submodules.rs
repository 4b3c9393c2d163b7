//! The submodules of a commit, and where each can be had.

use std::path::{Component, Path, PathBuf};

use super::git::{Git, GitError, Setting, path_from, value_of};

/// The mode that marks a submodule in git's index.
const GITLINK: &[u8] = b"160000 ";

pub struct Submodule {
    pub path: PathBuf,
    pub commit: String,
    /// From .gitmodules. A repository that was added by mistake has neither.
    pub name: Option<String>,
    pub url: Option<String>,
    /// It has `update = none`.
    pub is_optional: bool,
}

/// Those of the commit that is checked out, without their own.
pub fn list(git: &Git) -> Result<Vec<Submodule>, GitError> {
    let index = git.bytes(&["ls-files", "--stage", "-z"])?;
    let entries = index.split(|byte| *byte == 0);
    let links: Vec<_> = entries.filter_map(|it| it.strip_prefix(GITLINK)).collect();
    if links.is_empty() {
        return Ok(Vec::new());
    }

    let declared = git.settings(&["--blob", "HEAD:.gitmodules"])?;
    let described = links.iter().filter_map(|link| describe(link, &declared));
    Ok(described.collect())
}

/// From an entry of the form `HASH STAGE\tPATH`.
fn describe(link: &[u8], declared: &[Setting]) -> Option<Submodule> {
    let commit = link.split(|byte| *byte == b' ').next()?;
    let path = path_from(link.splitn(2, |byte| *byte == b'\t').nth(1)?);

    let name = declared
        .iter()
        .filter(|setting| Path::new(&setting.value) == path)
        .find_map(|setting| {
            setting
                .key
                .strip_prefix("submodule.")?
                .strip_suffix(".path")
        });
    let value = |key| value_of(declared, &format!("submodule.{}.{key}", name?));

    Some(Submodule {
        commit: String::from_utf8_lossy(commit).into(),
        name: name.map(Into::into),
        url: value("url").map(Into::into),
        is_optional: value("update") == Some("none"),
        path,
    })
}

impl Submodule {
    /// The user's copies of it, given theirs of the repository that it is in.
    pub fn copies(&self, parents: &[Git]) -> Result<Vec<Git>, GitError> {
        // Git refuses a name that leads out of `modules` too.
        let is_plain = |name: &&String| {
            let mut parts = Path::new(name).components();
            parts.all(|part| matches!(part, Component::Normal(_)))
        };

        let mut copies = Vec::new();
        for parent in parents {
            let checked_out = parent.folder.join(&self.path);
            if checked_out.join(".git").exists() {
                copies.push(Git::around(&checked_out));
            }

            // These stay when a submodule is moved or removed, and a linked worktree has two.
            let Some(name) = self.name.as_ref().filter(is_plain) else {
                continue;
            };
            for which in ["--git-dir", "--git-common-dir"] {
                let kept = parent.path(&[which])?.join("modules").join(name);
                if kept.join("HEAD").exists() {
                    copies.push(Git::inside(&kept));
                }
            }
        }
        Ok(copies)
    }

    /// Its address: the one in the user's settings, or else the commit's.
    pub fn address(&self, settings: &[Setting], parent_address: &str) -> Option<String> {
        let key = format!("submodule.{}.url", self.name.as_ref()?);
        let url = value_of(settings, &key).or(self.url.as_deref())?;

        Some(resolve(url, parent_address))
    }
}

/// Git takes `../x` as relative to the parent's address, as if that were a folder.
pub fn resolve(url: &str, parent: &str) -> String {
    if !url.starts_with("./") && !url.starts_with("../") {
        return url.into();
    }

    let mut base = parent.trim_end_matches('/');
    let mut separator = "/";
    let mut rest = url;
    loop {
        if let Some(after) = rest.strip_prefix("./") {
            rest = after;
        } else if let Some(after) = rest.strip_prefix("../") {
            rest = after;
            // The colon is that of `host:path`.
            if let Some(cut) = base.rfind(['/', ':']) {
                separator = &base[cut..=cut];
                base = &base[..cut];
            }
        } else {
            return format!("{base}{separator}{rest}");
        }
    }
}
