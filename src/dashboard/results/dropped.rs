//! The files and folders that the user has dropped or chosen.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::dashboard::chosen_file::ChosenFile;

/// One file, or one folder with all that it holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Dropped {
    /// As it is on disk.
    pub own_name: String,
    /// Counts from 1 among those of its name.
    number: usize,
    files: Vec<ChosenFile>,
}

impl Dropped {
    /// Results without a stamp are one run a file name, so two files must never share one.
    pub fn name(&self) -> String {
        match self.number {
            1 => self.own_name.clone(),
            number => format!("{} ({number})", self.own_name),
        }
    }

    /// Each with its path, which starts with the name.
    pub fn files(&self) -> impl Iterator<Item = (String, &ChosenFile)> {
        let name = self.name();
        let files = self.files.iter();
        files.map(move |file| (format!("{name}{}", &file.path[self.own_name.len()..]), file))
    }
}

/// Adds the files of one drop. What is there already, byte for byte, doesn't count twice.
pub fn add_files(all: &mut Vec<Arc<Dropped>>, files: Vec<ChosenFile>) {
    for (own_name, files) in by_top_name(files) {
        let namesakes = || all.iter().filter(|other| other.own_name == own_name);
        if namesakes().any(|other| other.files == files) {
            continue;
        }

        let number = namesakes().map(|other| other.number).max().unwrap_or(0) + 1;
        all.push(Arc::new(Dropped {
            own_name,
            number,
            files,
        }));
    }
}

/// A path that comes twice in one drop is from two places, so it starts another group.
fn by_top_name(files: Vec<ChosenFile>) -> Vec<(String, Vec<ChosenFile>)> {
    let mut times_seen: IndexMap<String, usize> = IndexMap::new();
    let mut groups: IndexMap<(String, usize), Vec<ChosenFile>> = IndexMap::new();

    for file in files {
        let times = times_seen.entry(file.path.clone()).or_default();
        *times += 1;

        let top = file.path.split('/').next().unwrap_or_default();
        groups.entry((top.into(), *times)).or_default().push(file);
    }
    groups
        .into_iter()
        .map(|((name, _), files)| (name, files))
        .collect()
}

#[test]
fn namesakes_are_kept_apart_and_a_copy_counts_once() {
    let file = ChosenFile::with_text;
    let mut all = Vec::new();

    add_files(
        &mut all,
        vec![
            file("r.json", "1"),
            file("r.json", "2"),
            file("s/a.json", ""),
        ],
    );
    add_files(&mut all, vec![file("r.json", "1"), file("s/b.json", "")]);

    let paths = all
        .iter()
        .flat_map(|dropped| dropped.files().map(|(path, _)| path));
    assert_eq!(
        Vec::from_iter(paths),
        ["r.json", "r.json (2)", "s/a.json", "s (2)/b.json"]
    );
}
