//! Text of which only some is known. Characters for private use stand for the rest.

use itertools::Itertools;

/// Any text, or none.
pub const ANYTHING: &str = "\u{e000}";
/// Some digits.
pub const NUMBER: &str = "\u{e001}";
/// Some text that is the same in all runs of a workflow, such as its name.
pub const CONSTANT: &str = "\u{e002}";
/// The same, though it may be empty.
pub const VARIABLE: &str = "\u{e003}";
/// Some text that only the new run has, such as its id.
pub const UNIQUE: &str = "\u{e004}";

fn is_literal(c: char) -> bool {
    !('\u{e000}'..='\u{e004}').contains(&c)
}

/// Whether two runs' texts can differ where both have this character.
fn varies(c: char) -> bool {
    ANYTHING.contains(c) || NUMBER.contains(c)
}

pub fn is_known(text: &str) -> bool {
    text.chars().all(is_literal)
}

pub fn is_filled(text: &str) -> Option<bool> {
    let may_be_empty = |c| ANYTHING.contains(c) || VARIABLE.contains(c);

    match text.chars().all(may_be_empty) {
        true => text.is_empty().then_some(false),
        false => Some(true),
    }
}

/// In any letter case, as GitHub compares both values and groups. None where it can't be told.
pub fn are_equal(a: &str, b: &str) -> Option<bool> {
    if a.contains(UNIQUE) != b.contains(UNIQUE) {
        return Some(false);
    }

    let letters = |text: &str| text.to_ascii_lowercase().chars().collect_vec();
    let a = letters(a);
    let b = letters(b);

    match without_common_ends(&a, &b) {
        [[], []] => Some(true),
        [[], rest] | [rest, []] => {
            (is_filled(&String::from_iter(rest)) == Some(true)).then_some(false)
        }
        [a, b] => (clash(a[0], b[0]) || clash(a[a.len() - 1], b[b.len() - 1])).then_some(false),
    }
}

fn without_common_ends<'t>(mut a: &'t [char], mut b: &'t [char]) -> [&'t [char]; 2] {
    let are_same = |x: Option<&char>, y| x == y && x.is_some_and(|&c| !varies(c));

    while are_same(a.first(), b.first()) {
        a = &a[1..];
        b = &b[1..];
    }
    while are_same(a.last(), b.last()) {
        a = &a[..a.len() - 1];
        b = &b[..b.len() - 1];
    }
    [a, b]
}

/// Whether two characters that aren't the same can't stand for the same either.
fn clash(a: char, b: char) -> bool {
    let is_no_digit = |c: char| is_literal(c) && !c.is_ascii_digit();

    (is_literal(a) && is_literal(b))
        || (NUMBER.contains(a) && is_no_digit(b))
        || (NUMBER.contains(b) && is_no_digit(a))
}
