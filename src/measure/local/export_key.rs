//! What a commit's export depends on, besides its checkout.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use super::checkout::Checkout;
use super::disk;
use super::git::{Git, GitError};
use super::interrupt;
use super::repository::{Repository, TreeState};
use crate::measure::executor::Stop;
use crate::measure::task::{Command, Step};
use crate::text::is_name_char;

const HOME: &str = "BENCH_HOME";
/// Texts and catalogs mention BENCH_HOME without reading anything through it.
const NOT_SCRIPTS: [&str; 4] = [
    ":(exclude)*.md",
    ":(exclude)*.rst",
    ":(exclude)*benchmatrix*.toml",
    ":(exclude).github/workflows",
];

pub struct ExportKeys {
    repository: Repository,
    /// It is read when it is first needed.
    tree_state: Option<TreeState>,
}

impl ExportKeys {
    pub fn new(repository: Repository) -> Self {
        Self {
            repository,
            tree_state: None,
        }
    }

    /// A name that changes when the export must be built again.
    pub fn key(&mut self, id: &str, step: &Step, checkout: &Checkout) -> Result<String, Stop> {
        let words = match &step.command {
            Command::Shell(line) => vec!["sh".into(), "-c".into(), line.clone()],
            Command::Words(words) => words.clone(),
        };
        let values = step.variables.iter().map(|(_, value)| value);
        let own_text = itertools::join(words.iter().chain(values), "\n");

        // The path of the user's checkout, written out, is as good as the variable.
        let top = self.repository.top.to_string_lossy();
        let text = own_text.replace(&*top, HOME) + "\n" + &lines_that_mention_home(checkout)?;
        let home = text.contains(HOME).then(|| self.home_state(&text));

        let subfolder = &self.repository.subfolder;
        let parts = (id, subfolder, words, &step.variables, home.transpose()?);
        Ok(disk::key(parts))
    }

    /// The state of the user's tree. Of its ignored files, those that the text names count too.
    fn home_state(&mut self, text: &str) -> Result<u64, Stop> {
        if self.tree_state.is_none() {
            let state = self.repository.tree_state(&[]);
            interrupt::check()?;
            self.tree_state = Some(state.map_err(Stop::Broken)?);
        }

        let stamps: BTreeSet<u64> = paths_under_home(text)
            .into_iter()
            .flat_map(|path| disk::stamps(&self.repository.top.join(path)))
            .collect();
        Ok(disk::digest((&self.tree_state, stamps)))
    }
}

fn lines_that_mention_home(checkout: &Checkout) -> Result<String, Stop> {
    let grep = [
        "grep",
        "-hIF",
        "--no-color",
        "--recurse-submodules",
        HOME,
        "--",
    ];

    match Git::at(&checkout.top).text(&[&grep[..], &NOT_SCRIPTS].concat()) {
        Ok(lines) => Ok(lines),
        // Git is silent if it found nothing. After an error it is safer to assume that it did.
        Err(GitError::Refused(said)) if said.is_empty() => Ok(String::new()),
        Err(GitError::Refused(_)) => Ok(HOME.into()),
        Err(GitError::Interrupted) => Err(Stop::Interrupted),
        Err(error) => Err(Stop::Broken(error.into())),
    }
}

/// `a/b` for `"$BENCH_HOME"/a/b`. Where a variable or a pattern goes on, it is the folder so far.
fn paths_under_home(text: &str) -> BTreeSet<&str> {
    let after_mentions = text.split(HOME).skip(1);
    after_mentions.filter_map(leading_path).collect()
}

fn leading_path(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['}', '"']).strip_prefix('/')?;
    let is_in_path = |c: char| is_name_char(c) || c.is_alphanumeric() || c == '/';
    let (path, rest) = text.split_at(text.find(|c| !is_in_path(c)).unwrap_or(text.len()));

    let goes_on = rest
        .trim_start_matches('"')
        .starts_with(['$', '*', '?', '{']);
    let path = if goes_on {
        path.rsplit_once('/')?.0
    } else {
        path
    };

    let mut parts = Path::new(path).components();
    let stays_inside = parts.all(|part| matches!(part, Component::Normal(_)));
    (stays_inside && !path.is_empty()).then_some(path)
}

#[test]
fn paths_are_read_up_to_where_the_shell_takes_over() {
    let text = r#"cp "$BENCH_HOME/a.bin" ${BENCH_HOME}/b/c "$BENCH_HOME"/models/x-$BENCH_MODEL.pt
        cd $BENCH_HOME; ls $BENCH_HOME/../up $BENCH_HOME/$ANY $BENCH_HOME//etc $BENCH_HOME/d/*"#;

    assert_eq!(
        paths_under_home(text),
        ["a.bin", "b/c", "d", "models"].into()
    );
}
