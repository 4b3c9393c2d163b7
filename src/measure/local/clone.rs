//! Makes a real checkout of a commit, which borrows the objects of the user's repository.
//!
//! `git worktree add` would write to that repository, and `git clone` would copy all its history,
//! miss a commit that is on no branch, and fail for a partial clone.

use std::fs;
use std::io;
use std::path::Path;

use super::git::{Git, GitError, Setting, value_of};
use super::settings::{kept_settings, lent_settings, own_settings, remote_address};
use super::submodules::{self, Submodule};
use super::{disk, stderr};
use crate::error::Error;
use crate::text::short;

/// Files in a repository's folder that the checkout needs as well.
const COPIED_FILES: [&str; 3] = ["shallow", "info/attributes", "info/sparse-checkout"];

pub enum CloneError {
    Git(GitError),
    Disk(Error),
}

impl From<GitError> for CloneError {
    fn from(error: GitError) -> Self {
        Self::Git(error)
    }
}

#[derive(PartialEq)]
pub enum Made {
    Whole,
    /// A submodule that the user does without couldn't be fetched.
    Partly,
}

/// Where a repository's commits can be had.
struct Source {
    /// The user's copies. The first gives the settings and the tags.
    copies: Vec<Git>,
    /// What its submodules' relative addresses start from.
    address: String,
    lent: Vec<Setting>,
}

pub fn check_out(user: &Git, commit: &str, top: &Path) -> Result<Made, CloneError> {
    let settings = own_settings(user)?;
    let source = Source {
        copies: vec![user.clone()],
        address: remote_address(user, &settings),
        lent: lent_settings(user, &settings),
    };

    let git = create(&source, commit, top)?;
    fill(&git, &source, commit)
}

/// An empty repository that sees all that the user's copies hold.
fn create(source: &Source, commit: &str, top: &Path) -> Result<Git, CloneError> {
    /// Those of SHA-256 have 64.
    const SHA1_DIGITS: usize = 40;
    let format = if commit.len() > SHA1_DIGITS {
        "sha256"
    } else {
        "sha1"
    };

    fs::create_dir_all(top).map_err(disk_error(top))?;
    Git::around(top).text(&["init", "--quiet", "--template=", "--object-format", format])?;
    let git = Git::at(top);

    let mut alternates = Vec::new();
    for copy in &source.copies {
        let objects = copy.path(&["--git-path", "objects"])?;
        alternates.extend(objects.as_os_str().as_encoded_bytes());
        alternates.push(b'\n');
    }
    write(top, "objects/info/alternates", &alternates)?;

    if let Some(copy) = source.copies.first() {
        imitate(copy, &git)?;
    }
    Ok(git.with(source.lent.clone()))
}

fn imitate(copy: &Git, git: &Git) -> Result<(), CloneError> {
    for name in COPIED_FILES {
        if let Ok(content) = fs::read(copy.path(&["--git-path", name])?) {
            write(&git.folder, name, &content)?;
        }
    }

    // With the tags, `git describe` in a build script works on both sides.
    let tags = copy.bytes(&[
        "for-each-ref",
        "--format=%(objectname) %(refname)",
        "refs/tags",
    ])?;
    write(&git.folder, "packed-refs", &tags)?;

    for Setting { key, value } in kept_settings(&own_settings(copy)?) {
        git.text(&["config", "--", key, value])?;
    }
    Ok(())
}

/// Checks the commit out, and then its submodules.
fn fill(git: &Git, source: &Source, commit: &str) -> Result<Made, CloneError> {
    git.text(&["checkout", "--quiet", "--force", "--detach", commit])?;

    // Git can end well although it lacked a file's content.
    let missing = git.text(&["ls-files", "--deleted"])?;
    if !missing.is_empty() {
        return Err(GitError::Refused(format!("These files can't be had:\n{missing}")).into());
    }

    let mut made = Made::Whole;
    for submodule in submodules::list(git)? {
        // A sparse checkout has no folder for a submodule that it leaves out.
        let is_wanted = git.folder.join(&submodule.path).is_dir();
        if is_wanted && add_submodule(git, source, &submodule)? == Made::Partly {
            made = Made::Partly;
        }
    }
    Ok(made)
}

fn add_submodule(parent: &Git, around: &Source, submodule: &Submodule) -> Result<Made, CloneError> {
    let source = source_of(submodule, around)?;
    if source.copies.is_empty() && (submodule.is_optional || submodule.url.is_none()) {
        return Ok(Made::Whole);
    }

    let top = parent.folder.join(&submodule.path);
    let git = create(&source, &submodule.commit, &top)?;
    match obtain(&git, &source.address, &submodule.commit) {
        Err(GitError::Refused(said)) => return do_without(submodule, around, &top, &said),
        obtained => obtained?,
    }

    // So `git submodule update` in a build script finds its work done.
    if let (Some(name), Some(url)) = (&submodule.name, &submodule.url) {
        parent.text(&["config", "--", &format!("submodule.{name}.url"), url])?;
    }
    fill(&git, &source, &submodule.commit)
}

fn source_of(submodule: &Submodule, around: &Source) -> Result<Source, GitError> {
    let mut copies = submodule.copies(&around.copies)?;
    for index in 0..copies.len() {
        if copies[index].commit(&submodule.commit)?.is_some() {
            copies.swap(0, index);
            break;
        }
    }

    let parent_settings = around.copies.first().map(own_settings).transpose()?;
    let address = submodule.address(&parent_settings.unwrap_or_default(), &around.address);

    // The parent's credentials serve its submodules too, but its remotes don't.
    let mut lent = around.lent.clone();
    lent.retain(|setting| !setting.key.starts_with("remote.") && !setting.key.starts_with("lfs."));
    match (copies.first(), &address) {
        (Some(copy), _) => {
            let own = lent_settings(copy, &own_settings(copy)?);
            // A header that is given twice is sent twice.
            lent.retain(|setting| value_of(&own, &setting.key).is_none());
            lent.extend(own);
        }
        (None, Some(address)) => lent.push(Setting::new("remote.origin.url", address)),
        (None, None) => {}
    }

    Ok(Source {
        copies,
        address: address.unwrap_or_default(),
        lent,
    })
}

/// Fetches the commit, unless one of the user's copies has it.
fn obtain(git: &Git, address: &str, commit: &str) -> Result<(), GitError> {
    if git.commit(commit)?.is_some() {
        return Ok(());
    }

    let fetch = ["fetch", "--quiet", "--no-recurse-submodules"];
    let only_the_commit = ["--depth=1", "--", address, commit];
    if git.ask(&[&fetch[..], &only_the_commit].concat())?.is_some() {
        return Ok(());
    }

    // Not every server hands a commit out by its hash.
    let everything = [
        "--tags",
        "--",
        address,
        "+refs/heads/*:refs/remotes/origin/*",
    ];
    git.text(&[&fetch[..], &everything].concat())?;
    match git.commit(commit)? {
        Some(_) => Ok(()),
        None => Err(GitError::Refused("Its remote doesn't have it.".into())),
    }
}

/// Leaves a submodule empty if the user's checkout has it empty too. Otherwise it is an error.
fn do_without(
    submodule: &Submodule,
    around: &Source,
    top: &Path,
    git_said: &str,
) -> Result<Made, CloneError> {
    let path = submodule.path.display();
    let commit = short(&submodule.commit);

    let is_empty_in = |copy: &Git| {
        let items = fs::read_dir(copy.folder.join(&submodule.path));
        items.is_ok_and(|mut items| items.next().is_none())
    };
    if !around.copies.iter().any(is_empty_in) {
        let said = format!(
            "{git_said}\nThe submodule {path} needs the commit {commit}, which is not in your \
             copy and can't be fetched."
        );
        return Err(GitError::Refused(said).into());
    }

    stderr::say(&format!(
        "warning: The submodule {path} can't be fetched, so it stays empty, as in your checkout."
    ));
    disk::make_empty(top).map_err(disk_error(top))?;
    Ok(Made::Partly)
}

fn write(top: &Path, name: &str, content: &[u8]) -> Result<(), CloneError> {
    let path = top.join(".git").join(name);

    fs::create_dir_all(path.parent().unwrap_or(top))
        .and_then(|()| fs::write(&path, content))
        .map_err(disk_error(&path))
}

pub fn disk_error(path: &Path) -> impl Fn(io::Error) -> CloneError {
    move |error| CloneError::Disk(disk::unusable(path)(error))
}
