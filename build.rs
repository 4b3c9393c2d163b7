//! Puts the built page into the binary, for `benchmatrix site`, if there is a `dist/`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// A folder without both is not a finished build.
const NEEDED: [&str; 2] = ["index.html", "benchmatrix-web_bg.wasm"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");

    // The page itself is built for wasm, and must not depend on its own output.
    if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        return Ok(());
    }

    // Cargo would take a missing path for a change in every build. So until there is a `dist/`,
    // this watches `index.html`, which scripts/build touches.
    let mut watched = ["dist", "index.html"].into_iter();
    if let Some(path) = watched.find(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }

    let entries: String = page_files()?.iter().map(|name| entry(name)).collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("page.rs"), format!("&[{entries}]"))
}

/// The files that a browser loads. The others are type declarations and the widget's example.
fn page_files() -> io::Result<Vec<String>> {
    let dist = Path::new("dist");
    if !NEEDED.iter().all(|name| dist.join(name).is_file()) {
        return Ok(Vec::new());
    }

    let mut names = Vec::new();
    for entry in fs::read_dir(dist)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if dist.join(&name).is_file() && !name.starts_with('.') && !name.ends_with(".d.ts") {
            names.push(name);
        }
    }
    names.sort();
    Ok(names)
}

/// A file's name and bytes, as Rust.
fn entry(name: &str) -> String {
    let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/dist/", {name:?})"#);
    format!("({name:?}, include_bytes!({path})),")
}
