//! What the unparsed parts of earlier records turned out to mean.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::reading::Subjects;
use super::run::AbSlot;

/// Where each record says something new, remembering is of no use, and must not fill the memory.
const MOST_ENTRIES: usize = 100_000;

/// What a record says apart from its stamp, its job, its values and its seconds.
#[derive(Clone, Copy)]
pub struct Meaning {
    pub subjects: Subjects,
    pub slot: AbSlot,
}

/// Its keys are each a [`digest`].
#[derive(Clone, Default)]
pub struct Memo {
    meanings: HashMap<u128, Meaning>,
    runs: HashMap<(u128, AbSlot), u32>,
}

impl Memo {
    /// A stamp without id or time means another run in each file.
    pub fn start_file(&mut self) {
        self.runs.clear();
    }

    pub fn meaning(&self, digest: u128) -> Option<Meaning> {
        self.meanings.get(&digest).copied()
    }

    pub fn keep_meaning(&mut self, digest: u128, meaning: Meaning) {
        if self.meanings.len() >= MOST_ENTRIES {
            self.meanings.clear();
        }
        self.meanings.insert(digest, meaning);
    }

    /// The builder's index of the run with this stamp.
    pub fn run(&self, digest: u128, slot: AbSlot) -> Option<u32> {
        self.runs.get(&(digest, slot)).copied()
    }

    pub fn keep_run(&mut self, digest: u128, slot: AbSlot, run: u32) {
        if self.runs.len() >= MOST_ENTRIES {
            self.runs.clear();
        }
        self.runs.insert((digest, slot), run);
    }
}

/// A hash of the parts' texts, wide enough to stand for them.
pub fn digest<const N: usize>(parts: [&str; N]) -> u128 {
    let mut digest = 0;
    for (text, position) in parts.into_iter().zip(0..) {
        digest ^= xxh3_128_with_seed(text.as_bytes(), position);
    }
    digest
}
