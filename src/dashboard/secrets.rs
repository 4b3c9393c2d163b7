//! Keeps credentials out of links, which people share and browsers remember.

use std::sync::LazyLock;

use regex_lite::Regex;

/// It shows, so that a value which held a token fails aloud.
const IN_PLACE_OF_TOKEN: &str = "TOKEN";

/// The text without the user and password of a URL, and without anything that GitHub's tokens
/// look like.
pub fn without_secrets(text: &str) -> String {
    static USER: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^/\s]*@"));
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}"));

    let text = USER.replace_all(text, "://");
    TOKEN.replace_all(&text, IN_PLACE_OF_TOKEN).into_owned()
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the test below compiles each pattern")
}

#[test]
fn a_password_and_a_token_are_taken_out() {
    let token = format!("ghp_{}", "a1".repeat(18));

    for (typed, kept) in [
        (
            "https://me:p@ss@host/a/b.git".into(),
            "https://host/a/b.git",
        ),
        (
            format!("https://host/r.json?token={token}"),
            "https://host/r.json?token=TOKEN",
        ),
        ("https://host/a/b@next".into(), "https://host/a/b@next"),
        (
            "org/ghs_resnet_large_patch16_224".into(),
            "org/ghs_resnet_large_patch16_224",
        ),
    ] {
        assert_eq!(without_secrets(&typed), kept);
    }
}
