//! The rules of docs/architecture.md that a compiler doesn't check.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use walkdir::WalkDir;

/// Each may import only those before it.
const LAYERS: [&str; 22] = [
    "text",
    "remedy",
    "error",
    "time",
    "json",
    "parallel",
    "catalog",
    "plan",
    "record",
    "readers",
    "store",
    "verdict",
    "cost",
    "report",
    "github",
    "measure",
    "render",
    "dashboard",
    "starter",
    "api",
    "cli",
    "web",
];
const MOST_COLUMNS: usize = 100;

/// A module's path from the crate's root, such as `["store", "bundle"]`.
type Module = Vec<String>;

/// Each source file's text.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let entries = ["src", "web"]
        .into_iter()
        .flat_map(|folder| WalkDir::new(root.join(folder)));

    let mut sources = BTreeMap::new();
    for path in entries.map(|entry| entry.unwrap().into_path()) {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let module = module_of(path.strip_prefix(root).unwrap());
            sources.insert(module, std::fs::read_to_string(&path).unwrap());
        }
    }
    sources
}

fn module_of(file: &Path) -> Module {
    let path = file.with_extension("");
    let parts = path.iter().map(|part| part.to_str().unwrap());

    parts
        .filter(|part| !matches!(*part, "src" | "mod"))
        .map(Into::into)
        .collect()
}

/// The modules that each one names, tests aside.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut sources = sources();
    sources.retain(|module, _| {
        LAYERS.contains(&module[0].as_str()) && !module.iter().any(|part| part == "tests")
    });

    let mut imports = BTreeMap::new();
    for (module, text) in &sources {
        let mut found = BTreeSet::new();
        for mut path in paths_in(module, text) {
            while !path.is_empty() && !sources.contains_key(&path) {
                path.pop();
            }
            found.insert(path);
        }

        found.retain(|other| !other.is_empty() && other != module);
        imports.insert(module.clone(), found);
    }
    imports
}

/// The paths in a file that start at `crate` or `super`, each from the crate's root.
fn paths_in(module: &Module, text: &str) -> Vec<Module> {
    let before_tests = text.split("\nmod tests {").next().unwrap();
    let lines = before_tests
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = lines
        .collect::<Vec<_>>()
        .join(" ")
        .replace("pub(in crate::", "");

    let mut paths = Vec::new();
    for (anchor, from) in [
        ("crate::", &[][..]),
        ("super::", &module[..module.len() - 1]),
    ] {
        for rest in code.split(anchor).skip(1) {
            paths.extend(
                spelled_out(rest)
                    .into_iter()
                    .map(|path| [from, &path].concat()),
            );
        }
    }
    paths
}

/// The paths at the start of a text: `a::{b, c::D}` gives `a::b` and `a::c::D`.
fn spelled_out(text: &str) -> Vec<Module> {
    let is_in_path = |c: char| c.is_alphanumeric() || matches!(c, '_' | ':');
    let (start, rest) = text.split_at(text.find(|c| !is_in_path(c)).unwrap_or(text.len()));
    let ends = match rest.strip_prefix('{') {
        Some(list) => {
            let list = list.split('}').next().unwrap();
            list.trim_end_matches([',', ' ']).split(',').collect()
        }
        None => vec![""],
    };

    let whole = |end: &str| {
        format!("{start}{}", end.trim())
            .split("::")
            .map(Into::into)
            .collect()
    };
    ends.into_iter().map(whole).collect()
}

#[test]
fn imports_run_one_way_between_folders() {
    let layer = |module: &Module| LAYERS.iter().position(|name| *name == module[0]);

    for (module, imported) in imports() {
        for other in imported {
            assert!(
                layer(&other) <= layer(&module),
                "{module:?} imports {other:?}"
            );
        }
    }
}

#[test]
fn every_folder_has_a_layer() {
    let others = ["lib", "main", "testing"];

    for module in sources().keys() {
        let name = module[0].as_str();
        assert!(LAYERS.contains(&name) || others.contains(&name), "{name}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = imports();
    let modules: Vec<Module> = left.keys().cloned().collect();

    // A folder's mod.rs hands on what its files hold.
    for module in modules {
        if let Some(folder) = left.get_mut(&module[..module.len() - 1]) {
            folder.insert(module);
        }
    }

    // Taking away what imports nothing that is left ends with nothing, unless there is a circle.
    let imports_nothing_left = |left: &BTreeMap<Module, BTreeSet<Module>>| {
        let is_free =
            |imported: &BTreeSet<Module>| !imported.iter().any(|it| left.contains_key(it));
        left.keys().find(|module| is_free(&left[*module])).cloned()
    };
    while let Some(module) = imports_nothing_left(&left) {
        left.remove(&module);
    }

    assert_eq!(circle_in(&left), [""; 0]);
}

/// Follows imports among the modules that are left, until one comes up again.
fn circle_in(left: &BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    let mut trail = Vec::new();
    let mut next = left.keys().next();

    while let Some(module) = next {
        let name = module.join("::");
        if let Some(start) = trail.iter().position(|seen| *seen == name) {
            return trail.split_off(start);
        }
        trail.push(name);
        next = left[module].iter().find(|other| left.contains_key(*other));
    }
    trail
}

/// rustfmt leaves comments, strings and macros as they are.
#[test]
fn no_line_is_too_long() {
    for (module, text) in sources() {
        for line in text.lines() {
            assert!(
                line.chars().count() <= MOST_COLUMNS,
                "in {module:?}: {line}"
            );
        }
    }
}
