//! Where results come from.

use std::sync::Arc;

use super::dropped::Dropped;
use crate::github::RunRef;

/// The value of `src` in a link for the sample data.
pub const SAMPLE: &str = "sample";

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    Sample,
    Run { typed: String, run: RunRef },
    Url { typed: String, absolute: String },
    Dropped(Arc<Dropped>),
}

impl Source {
    /// Reads one line of `src`. `resolve` makes a URL absolute, which only the hosting page can do.
    pub fn parse(value: &str, resolve: impl Fn(&str) -> String) -> Self {
        let typed = value.to_owned();

        match RunRef::parse(value) {
            _ if value == SAMPLE => Self::Sample,
            Ok(run) => Self::Run { typed, run },
            Err(_) => Self::Url {
                typed,
                absolute: resolve(value),
            },
        }
    }

    /// For one of a link, its line of `src`.
    pub fn name(&self) -> String {
        match self {
            Self::Sample => SAMPLE.into(),
            Self::Run { typed, .. } | Self::Url { typed, .. } => typed.clone(),
            Self::Dropped(dropped) => dropped.name(),
        }
    }

    /// Whether reading it again could give something else.
    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Run { .. } | Self::Url { .. })
    }
}
