//! A record's ids and time. Whatever its writer put there is kept, so that no measurement is lost.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::{plain, stable_hash};

/// JavaScript holds a whole number of this many bits exactly.
const EXACT_BITS: u32 = 53;

/// The id of a run, an attempt or a job. It is written back as it came.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
pub struct Id(Value);

impl Id {
    /// 7 for `7`, `7.0` and `"7"`.
    pub fn number(&self) -> Option<u64> {
        plain(&self.0).trim().trim_end_matches(".0").parse().ok()
    }

    /// A number that tells it from other ids, even where it is a name such as `build-linux`.
    pub fn key(&self) -> u64 {
        let hash = || stable_hash(&[&plain(&self.0)]) >> (u64::BITS - EXACT_BITS);
        self.number().unwrap_or_else(hash)
    }
}

/// `7` and `"7"` are one id.
impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl From<u64> for Id {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self.number() {
            Some(number) => write!(to, "{number}"),
            None => to.write_str(&plain(&self.0)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, from = "Value")]
pub enum Time {
    /// Since the epoch. PyTorch's database takes no other spelling, so this one is written back.
    Seconds(i64),
    /// In no spelling that [`crate::time::parse`] knows.
    Unclear(Value),
}

impl From<Value> for Time {
    fn from(written: Value) -> Self {
        crate::time::parse(&plain(&written)).map_or(Self::Unclear(written), Self::Seconds)
    }
}
