//! The forms in `model_names`, such as `{org}/{name}:{tag}`, and the names that fit them.

use super::template;
use crate::text;

/// The placeholders that a form is made of.
pub const NAME_PARTS: [&str; 3] = ["org", "name", "tag"];
/// Hugging Face allows 96 characters on each side of the slash.
pub const MAX_NAME: usize = 200;

/// Each placeholder of a form, with the stretch of the name that fills it.
pub type NameParts<'a> = Vec<(&'a str, &'a str)>;

/// A name's parts, by the first form that it fits.
pub fn split<'a>(forms: &'a [String], name: &'a str) -> Option<NameParts<'a>> {
    // A name becomes part of a path, where `..` would lead out of the folder.
    if name.len() > MAX_NAME || name.contains("..") {
        return None;
    }

    forms.iter().find_map(|form| split_by(form, name))
}

fn split_by<'a>(form: &'a str, name: &'a str) -> Option<NameParts<'a>> {
    let mut parts = NameParts::new();
    let mut rest = name;

    for piece in template::pieces(form) {
        rest = rest.strip_prefix(piece.literal)?;
        let Some(part) = piece.placeholder else {
            continue;
        };

        let end = rest.find(|c| !can_hold(part, c)).unwrap_or(rest.len());
        let (value, after) = rest.split_at(end);

        // A name that starts with a dash would read as an option on a command line.
        let reads_as_option = parts.is_empty() && value.starts_with('-');
        if matches!(value, "" | ".") || reads_as_option {
            return None;
        }

        parts.push((part, value));
        rest = after;
    }

    rest.is_empty().then_some(parts)
}

/// An `{org}` holds no dot, so that a host such as `example.com/model` doesn't pass for one.
fn can_hold(part: &str, c: char) -> bool {
    text::is_name_char(c) && !(part == "org" && c == '.')
}
