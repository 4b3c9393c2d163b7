//! Keeps users' text from meaning anything in a file name, a shell line or a URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::names::is_name_char;

/// The punctuation of names and lists is left as it is, so that links stay readable.
const ESCAPED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b'_')
    .remove(b'-')
    .remove(b'/')
    .remove(b',')
    .remove(b':');

/// The text with `_` for each character that a file or artifact name may not hold.
pub fn file_safe(text: &str) -> String {
    text.replace(|c| !is_name_char(c), "_")
}

/// Whether a POSIX shell gives no character of the text a meaning.
pub fn is_inert_in_shell(text: &str) -> bool {
    text.chars()
        .all(|c| is_name_char(c) || "/:+=,@%".contains(c))
}

/// The text as one word of a POSIX shell line.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && is_inert_in_shell(text) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The link, if it is one that a browser may follow.
pub fn web_link(url: &str) -> Option<&str> {
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    let has_gaps = url.contains(|c: char| c.is_whitespace() || c.is_control());

    (is_web && !has_gaps).then_some(url)
}

/// The text as one value of a query string.
pub fn url_value(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED_IN_URLS).to_string()
}
