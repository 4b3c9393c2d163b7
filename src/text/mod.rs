//! Text as people type it and as they read it.

mod commits;
mod hash;
mod names;
mod quoting;
mod values;
mod wording;

pub use commits::{is_uncommitted, short, uncommitted};
pub use hash::stable_hash;
pub use names::{artifact_names, glob, is_glob, is_name_char, items, slips, suggest};
pub use quoting::{file_safe, is_inert_in_shell, shell_word, url_value, web_link};
pub use values::{finite, members, plain, settings, share};
pub use wording::{cause_and_next, count, first_few, headline, some_of};
