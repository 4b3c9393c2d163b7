//! The examples' catalogs, and the llama.cpp one against stand-ins for its programs and the hub.

use std::fs;

use crate::home::Home;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

/// It puts `llama-bench` of the source folder where a build would.
const CMAKE: &str = r#"#!/bin/sh -e
[ "$1" = -S ] || exit 0
mkdir -p "$4/bin"
cp "$2/tools/llama-bench/program" "$4/bin/llama-bench"
"#;

/// A `llama-bench` of this speed, which notes in `~/measured` what its model's files hold.
fn llama_bench(speed: u32) -> String {
    format!(
        r#"#!/bin/sh -e
        cat "$(dirname "$2")"/*.gguf >"$HOME/measured"
        echo '[{{"n_gen": 32, "gpu_info": "", "samples_ts": [{speed}]}}]'"#
    )
}

/// The example in a repository, and a hub in a folder. Each file of its model `o/m` holds its name.
fn llama_project(files: &[&str]) -> Home {
    let home = Home::new();
    home.sh(&format!(
        "cp -R '{EXAMPLES}/llama.cpp/.' .; git add .; git commit -qm Example
        mkdir -p ~/hub/api/models/o ~/hub/o/m/resolve/abc"
    ));

    let siblings: Vec<_> = files
        .iter()
        .map(|name| serde_json::json!({ "rfilename": name }))
        .collect();
    let listing = serde_json::json!({ "sha": "abc", "siblings": siblings });
    fs::write(home.path("hub/api/models/o/m"), listing.to_string()).unwrap();

    for name in files {
        let path = home.path("hub/o/m/resolve/abc").join(name);
        fs::write(path, format!("{name}\n")).unwrap();
    }
    home
}

/// Installs a `llama-bench` of this speed, and names its folder in the working tree.
fn select(home: &Home, speed: u32) {
    home.program(&format!("{speed}/llama-bench"), &llama_bench(speed));
    home.sh(&format!("echo '~/{speed}' >benchmarks/llama.path"));
}

fn run(home: &Home, flags: &str) -> String {
    home.sh_with_programs(&format!(
        r#"HF_ENDPOINT="file://$HOME/hub" benchmatrix run {flags}"#
    ))
}

const ONE_CELL: &str = "--models o/m:F16 --configs cpu_threads1";

#[test]
fn each_catalog_passes_its_check_without_a_warning() {
    for example in ["executorch", "llama.cpp"] {
        let said = Home::new().sh_with_programs(&format!(
            "benchmatrix check --catalog '{EXAMPLES}/{example}/benchmatrix.toml' 2>&1"
        ));

        assert!(said.ends_with("; 0 warnings"), "{said}");
    }
}

#[test]
fn each_side_runs_the_llama_bench_that_it_names() {
    let home = llama_project(&["m-F16.gguf"]);
    select(&home, 100);
    home.sh("git add .; git commit -qm Select");
    select(&home, 50);

    let table = run(&home, &format!("{ONE_CELL} --against main"));

    assert!(table.starts_with("1 series: 1 regressed"), "{table}");
    assert!(table.contains("100.0 → 50.00 tokens/s"), "{table}");
}

#[test]
fn each_side_builds_its_own_source_and_leaves_git_nothing_to_see() {
    let home = llama_project(&["m-F16.gguf"]);
    let source = "repo/vendor/llama.cpp/tools/llama-bench/program";
    home.program("bin/cmake", CMAKE);
    home.program(source, &llama_bench(100));
    home.sh("git add .; git commit -qm Vendor");
    home.program(source, &llama_bench(50));
    let before = home.sh("git status --porcelain");

    let table = run(&home, &format!("{ONE_CELL} --against main"));

    assert!(table.contains("100.0 → 50.00 tokens/s"), "{table}");
    assert_eq!(home.sh("git status --porcelain"), before);
}

#[test]
fn a_llama_bench_on_the_path_is_not_taken_for_a_sides_own() {
    let home = llama_project(&["m-F16.gguf"]);
    home.program("bin/llama-bench", &llama_bench(100));

    let table = run(&home, ONE_CELL);

    assert!(table.starts_with("1 series: 1 failed"), "{table}");
    assert!(table.contains("benchmarks/llama.path"), "{table}");
}

#[test]
fn a_gpu_config_fails_if_it_ran_on_the_cpu() {
    let home = llama_project(&["m-F16.gguf"]);
    select(&home, 100);

    let table = run(
        &home,
        "--models o/m:F16 --configs cuda --devices workstation",
    );

    assert!(table.starts_with("1 series: 1 failed"), "{table}");
    assert!(table.contains("found no GPU"), "{table}");
}

#[test]
fn f16_is_neither_bf16_nor_a_projector() {
    let others = ["m-BF16.gguf", "mmproj-F16.gguf", "m.MMPROJ-f16.gguf"];
    let parts = ["m-F16-00001-of-00002.gguf", "m-F16-00002-of-00002.gguf"];

    for wanted in [&["m-f16.gguf"][..], &["m.F16.gguf"], &parts] {
        let home = llama_project(&[&others, wanted].concat());
        select(&home, 100);

        run(&home, ONE_CELL);

        assert_eq!(home.sh("cat ~/measured"), wanted.join("\n"));
    }
}

#[test]
fn a_tag_that_names_no_one_whole_model_fails_the_cell() {
    for (files, expected) in [
        (&["m-BF16.gguf", "mmproj-F16.gguf"][..], "No model ends"),
        (&["a-F16.gguf", "b-F16.gguf"], "Several models end"),
        (&["m-F16-00001-of-00002.gguf"], "not its 2 parts"),
    ] {
        let home = llama_project(files);
        select(&home, 100);

        let table = run(&home, ONE_CELL);

        assert!(table.starts_with("1 series: 1 failed"), "{table}");
        assert!(table.contains(expected), "{table}");
    }
}
