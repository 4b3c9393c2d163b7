//! Adds records to a store on disk.

use std::path::{Path, PathBuf};

use super::{files, output};
use crate::error::Result;
use crate::render::records_json;
use crate::store::{Search, StoredFile, Update};

/// Gives the path of each file that holds the records.
pub fn apply(store: &Path, update: Update) -> Result<Vec<PathBuf>> {
    let stored = find(store, &update.search())?;
    let changes = update.changes(stored);

    for (name, records) in &changes.to_write {
        let json = records_json(records);
        files::replace(&store.join(name), |file| file.write_all(json.as_bytes()))?;
    }
    for name in &changes.to_remove {
        let path = store.join(name);
        std::fs::remove_file(&path).map_err(|error| files::error_at(&path, error))?;
        output::say(&format!(
            "note: {} was damaged, and is replaced",
            path.display()
        ));
    }

    for name in &changes.unreadable {
        output::warn(&format!(
            "{} is damaged. Collect its results again, or delete it",
            store.join(name).display()
        ));
    }
    Ok(changes
        .holders
        .iter()
        .map(|name| store.join(name))
        .collect())
}

fn find(store: &Path, search: &Search) -> Result<Vec<StoredFile>> {
    let mut found = Vec::new();

    for folder in names_in(store)? {
        // A run's id or a day. A store can share its folder with other things.
        let is_of_a_run = folder.chars().all(|c| c.is_ascii_digit() || c == '-');
        if !is_of_a_run || !search.enters(&folder) {
            continue;
        }

        for file in names_in(&store.join(&folder))? {
            let name = format!("{folder}/{file}");
            let path = store.join(&name);
            if !file.ends_with(".json") || !path.is_file() {
                continue;
            }

            let content = std::fs::read(&path).map_err(|error| files::error_at(&path, error))?;
            if search.wants(&folder, &content) {
                found.push(StoredFile::new(name, &content));
            }
        }
    }
    Ok(found)
}

/// In order. What is no folder has none.
fn names_in(folder: &Path) -> Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }

    let name = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<String> = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| entry.map(name)).collect())
        .map_err(|error| files::error_at(folder, error))?;

    names.sort();
    Ok(names)
}
