//! Checks of `[commands]`, wherever it stands.

use crate::catalog::assembled::Catalog;
use crate::catalog::finding::{Findings, below};
use crate::catalog::format::{Commands, MOST_ROUNDS};

pub fn check_commands(catalog: &Catalog, findings: &mut Findings) {
    check_table(&catalog.commands, &["commands"], findings);

    for (position, family) in catalog.families.iter().enumerate() {
        let path = ["families", &position.to_string(), "commands"];
        check_table(&family.commands, &path, findings);
    }
    // The configs of a sweep share their table.
    for sweep in catalog.configs.chunk_by(|a, b| a.entry == b.entry) {
        let path = ["configs", &sweep[0].entry, "commands"];
        check_table(&sweep[0].commands, &path, findings);
    }
}

fn check_table(commands: &Commands, path: &[&str], findings: &mut Findings) {
    let counts = [
        ("max_repeat", commands.max_repeat, 1),
        ("warmup", commands.warmup, 0),
    ];

    for (key, count, least) in counts {
        if let Some(count) = count.filter(|count| !(least..=MOST_ROUNDS).contains(count)) {
            findings.error(
                &below(path, key),
                format!("`{key}` can't be {count}"),
                format!("Write a whole number from {least} to {MOST_ROUNDS}."),
            );
        }
    }
}
