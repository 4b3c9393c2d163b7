//! What `site` does to its folder. These hold for a binary with the page and for one without.
#![cfg(not(target_arch = "wasm32"))]

#[path = "command_line/sandbox.rs"]
#[expect(dead_code, reason = "other tests use the rest of it")]
mod sandbox;

use std::fs::create_dir_all;

use sandbox::Sandbox;

const SITE: &str = "site FIXTURES/store --output out";
const CATALOG: &str = "version = 1\n[metrics.size]\nexact = true\n";

fn refusal(sandbox: &Sandbox, args: &str) -> String {
    let finished = sandbox.run(args, &[]);
    assert_eq!(finished.code, 1, "{args}");
    finished.stderr
}

#[test]
fn it_writes_the_bundle_and_says_if_the_page_is_missing() {
    let sandbox = Sandbox::new();
    let finished = sandbox.run(SITE, &[]);
    assert_eq!(finished.code, 0, "{}", finished.stderr);
    assert_eq!(
        sandbox.read("out/results.json"),
        sandbox.ok("pack FIXTURES/store")
    );

    let has_page = sandbox.path("out/benchmatrix-web_bg.wasm").exists();
    let index = sandbox.read("out/index.html");
    assert_eq!(index.contains(r#"src="results.json""#), has_page);
    assert_eq!(finished.stderr.contains("scripts/build"), !has_page);
}

#[test]
fn it_renews_its_own_files_and_leaves_the_others() {
    let sandbox = Sandbox::new();
    create_dir_all(sandbox.path("out/.git")).unwrap();
    sandbox.write("own.toml", CATALOG);
    sandbox.ok(&format!("{SITE} --catalog own.toml"));
    assert_eq!(sandbox.read("out/benchmatrix.toml"), CATALOG);

    let list = sandbox.read("out/.benchmatrix-site");
    sandbox.write("out/.benchmatrix-site", &format!("{list}../own.toml\r\n"));
    sandbox.write("out/CNAME", "mine");
    sandbox.write("out/results.json", "old");
    sandbox.ok(SITE);

    assert_ne!(sandbox.read("out/results.json"), "old");
    assert!(!sandbox.path("out/benchmatrix.toml").exists());
    assert_eq!(sandbox.read("out/CNAME"), "mine");
    assert_eq!(sandbox.read("own.toml"), CATALOG);

    sandbox.write("out/benchmatrix.toml", "mine");
    let error = refusal(&sandbox, &format!("{SITE} --catalog own.toml"));
    assert!(error.contains("was not written by `site`"), "{error}");
    assert_eq!(sandbox.read("out/benchmatrix.toml"), "mine");
}

#[test]
fn it_refuses_a_folder_that_it_did_not_make() {
    let sandbox = Sandbox::new();
    create_dir_all(sandbox.path("out")).unwrap();
    sandbox.write("out/index.html", "mine");

    assert!(refusal(&sandbox, SITE).contains("out holds index.html"));
    assert_eq!(sandbox.read("out/index.html"), "mine");
    assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1);
}

#[test]
fn a_refusal_leaves_no_folder_behind() {
    let sandbox = Sandbox::new();
    create_dir_all(sandbox.path("store")).unwrap();

    assert!(refusal(&sandbox, "site store --output out").contains("no results"));
    assert!(refusal(&sandbox, "site . --output out/deep").contains("is inside ."));
    assert!(refusal(&sandbox, &format!("{SITE} --repo x")).contains("OWNER/NAME"));

    let with_password = sandbox.run(SITE, &[("GITHUB_API_URL", "https://me:secret@git.test")]);
    assert_eq!(with_password.code, 1);
    assert!(!with_password.stderr.contains("secret"));
    assert!(!sandbox.path("out").exists());
}
