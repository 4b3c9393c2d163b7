//! The ids of cells, exports and configs. They are stored in results, so they must never change.

use serde::{Deserialize, Serialize};

use crate::text;

/// Enough of a model's name to recognize it in a list of jobs.
const SLUG_LENGTH: usize = 10;
/// The hex digits of an id's hash. Two of a matrix's 256 cells share 40 bits once in 30 million.
const HASH_DIGITS: usize = 10;

/// Short, stable and safe as a file name: the start of the model's name, and a hash of the cell.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellId(String);

impl CellId {
    pub fn of(model: &str, config: &str, device: &str, variant: &str) -> Self {
        Self(id(model, &[model, config, device, variant]))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub fn export_id(model: &str, config: &str) -> String {
    id(model, &[model, config])
}

/// ExecuTorch's name for a model and config. It names no device, and two models can share one.
pub fn config_id(model: &str, config: &str) -> String {
    text::file_safe(&format!("{model}_{config}"))
}

/// Whether a word has the shape of a cell's or an export's id.
pub fn looks_like_id(word: &str) -> bool {
    word.rsplit_once('-')
        .is_some_and(|(_, hash)| hash.len() == HASH_DIGITS)
}

fn id(model: &str, hashed: &[&str]) -> String {
    let top_bits = text::stable_hash(hashed) >> (64 - 4 * HASH_DIGITS);
    format!("{}-{top_bits:0HASH_DIGITS$x}", slug(model))
}

/// The first letters and digits of a model's name, after its owner's.
fn slug(model: &str) -> String {
    let name = model.rsplit('/').next().unwrap_or_default();
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    let slug: String = letters.take(SLUG_LENGTH).collect();

    if slug.is_empty() {
        "m".into()
    } else {
        slug.to_ascii_lowercase()
    }
}
