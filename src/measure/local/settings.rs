//! The settings of the user's repository that a checkout needs too.

use std::fs;

use super::git::{Git, GitError, Setting, value_of};
use super::{disk, submodules};

/// The user's settings that decide what a checked-out file holds. The checkout keeps them.
const KEPT_SETTINGS: [&str; 6] = [
    "core.autocrlf",
    "core.eol",
    "core.longpaths",
    "core.sparsecheckout",
    "core.symlinks",
    "filter.",
];
/// Those that fetch what a partial clone or LFS lacks. They may hold a token, so none is written.
const LENT_SETTINGS: [&str; 7] = [
    "core.sshcommand",
    "credential.",
    "http.",
    "lfs.",
    "protocol.",
    "remote.",
    "url.",
];

/// What shapes a checkout besides its commit. A change to it calls for a new one.
pub fn shape(user: &Git) -> Result<u64, GitError> {
    let settings = own_settings(user)?;
    let kept = kept_settings(&settings).map(|it| (&it.key, &it.value));
    let sparse = fs::read(user.path(&["--git-path", "info/sparse-checkout"])?).ok();

    Ok(disk::digest((kept.collect::<Vec<_>>(), sparse)))
}

/// The repository's own settings. The user's global ones hold in the checkout anyway.
pub fn own_settings(git: &Git) -> Result<Vec<Setting>, GitError> {
    let mut settings = git.settings(&["--local", "--includes"])?;

    if value_of(&settings, "extensions.worktreeconfig") == Some("true") {
        settings.extend(git.settings(&["--worktree", "--includes"])?);
    }
    Ok(settings)
}

fn matching<'a>(settings: &'a [Setting], starts: &[&str]) -> impl Iterator<Item = &'a Setting> {
    let matches = |setting: &&Setting| starts.iter().any(|start| setting.key.starts_with(start));
    settings.iter().filter(matches)
}

pub fn kept_settings(settings: &[Setting]) -> impl Iterator<Item = &Setting> {
    matching(settings, &KEPT_SETTINGS)
}

pub fn lent_settings(copy: &Git, settings: &[Setting]) -> Vec<Setting> {
    // A submodule on the same disk is fine, unless the user's settings, which follow, forbid it.
    let mut lent = vec![Setting::new("protocol.file.allow", "always")];

    for Setting { key, value } in matching(settings, &LENT_SETTINGS) {
        let is_address = key.starts_with("remote.") && key.ends_with(".url");
        lent.push(if is_address {
            Setting::new(
                key,
                submodules::resolve(value, &copy.folder.to_string_lossy()),
            )
        } else {
            Setting::new(key, value)
        });
    }
    lent
}

/// The address of `origin` or another remote. Without one, git goes by the checkout's own path.
pub fn remote_address(user: &Git, settings: &[Setting]) -> String {
    let top = user.folder.to_string_lossy();
    let any = || matching(settings, &["remote."]).find(|it| it.key.ends_with(".url"));

    match value_of(settings, "remote.origin.url").or_else(|| Some(&any()?.value)) {
        Some(url) => submodules::resolve(url, &top),
        None => top.into(),
    }
}
