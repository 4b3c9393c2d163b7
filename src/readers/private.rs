//! Keeps people's names and secrets out of what a tool's file says of its settings.

use std::sync::LazyLock;

use regex_lite::Regex;

/// What stands before a secret in a command.
const BEFORE_SECRETS: [&str; 4] = [
    r"(?i:token|secret|passw(?:or)?d|credentials?|(?:api|access|secret|private)[-_]?key)=",
    r"_(?:KEY|PASS|PWD|AUTH|PAT)=",
    r"--(?i:[\w-]*(?:token|secret|password|api-?key)) +",
    r"(?i:authorization: *(?:bearer |basic |token )?|bearer |(?:api-?key|token): *)",
];

/// Each has what stays before the secret as its first group, and what stays after as its second.
static SECRETS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let before = BEFORE_SECRETS.join("|");
    let patterns: [&str; 3] = [
        &format!(r#"({before})(?:"[^"]*"|'[^']*'|[^\s"'&;]+)()"#),
        r"(://)[^\s/]+(@)",
        r#"((?:-u|--user)[ =]["']?)[^\s:]+:[^\s"']+()"#,
    ];
    patterns.into_iter().flat_map(Regex::new).collect()
});

/// The last words of keys that hold a secret or name a person.
const PRIVATE_KEYS: [&str; 13] = [
    "apikey",
    "auth",
    "author",
    "committer",
    "email",
    "header",
    "headers",
    "key",
    "password",
    "secret",
    "token",
    "user",
    "username",
];

/// Whether a setting is better not stored. A link can hold a password, or name a private host.
pub fn is_private(key: &str, value: &str) -> bool {
    let key = key.to_ascii_lowercase();
    let last_word = key.rsplit(['_', '-', ' ', '.']).next().unwrap_or_default();

    PRIVATE_KEYS.contains(&last_word)
        || key.starts_with("author")
        || value.contains("://")
        || is_address(value)
}

/// A command with `***` for each password and token that its spelling gives away.
pub fn without_secrets(command: &str) -> String {
    SECRETS.iter().fold(command.into(), |text, secret| {
        secret.replace_all(&text, "${1}***${2}").into_owned()
    })
}

fn is_address(value: &str) -> bool {
    let (_, host) = value.split_once('@').unwrap_or_default();
    host.starts_with(char::is_alphabetic) && host.contains('.')
}
