//! What an editor, or git on Windows, adds to a file without changing what it says.

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text with plain line ends and no byte order mark.
pub fn plain(text: &str) -> String {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    text.replace("\r\n", "\n")
}

/// A [`plain`] text with the line ends and the mark of `model`.
pub fn like(model: &str, text: &str) -> String {
    let mut dressed = String::new();
    if model.starts_with(BYTE_ORDER_MARK) {
        dressed += BYTE_ORDER_MARK;
    }

    if model.contains("\r\n") {
        dressed + &text.replace('\n', "\r\n")
    } else {
        dressed + text
    }
}
