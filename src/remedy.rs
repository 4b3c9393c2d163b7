//! What to do about a refusal, as data, so that a command can name a flag and the page a field.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::text::{cause_and_next, some_of};

/// How many configs a remedy offers in place of an unsupported one.
const MOST_CHOICES: usize = 12;

/// The next step after an error or a warning.
///
/// `Display` and JSON give the command line's words. The page's are in `dashboard/remedy.rs`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Remedy {
    /// Words that name no flag or field, or that only one of the two ever shows.
    Words(String),
    NameModels,
    NameRepository,
    /// Name devices, or one of these platforms.
    NamePlatform(Vec<String>),
    /// Look at why each combination is out.
    SeeReasons,
    /// Choose a config that the model can run, or leave out those that it can't.
    SkipUnsupported {
        choices: Vec<String>,
        /// The config is disabled or not ready, and so could be tried anyway.
        is_switched_off: bool,
    },
    /// Give the estimate some earlier results to go by.
    NameHistory,
    /// Ask for less, or go over the budget on purpose.
    AskForLess {
        largest_costs: String,
        is_ab: bool,
    },
    /// Send one of these requests instead.
    SendNearest {
        heading: String,
        offers: Vec<Offer>,
    },
    /// A remedy with more words after it.
    Extended {
        remedy: Box<Remedy>,
        words: String,
    },
    /// The remedy for the first of several problems, and then the other problems.
    Several {
        first: Box<Remedy>,
        others: Vec<Problem>,
    },
}

/// One of the later problems of [`Remedy::Several`].
#[derive(Debug, Clone)]
pub struct Problem {
    pub cause: String,
    pub next: Remedy,
}

/// One of the requests of [`Remedy::SendNearest`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Offer {
    pub flags: String,
    /// The same request, as each flag's name and value.
    pub values: Vec<(&'static str, String)>,
    /// Such as `3 jobs`.
    pub size: String,
}

impl Remedy {
    /// The first half of [`Remedy::SkipUnsupported`], which is the same everywhere.
    pub fn offer(choices: &[String]) -> String {
        match choices {
            [] => "Choose another device.".into(),
            _ => format!("Choose from: {}.", some_of(choices, MOST_CHOICES)),
        }
    }

    /// Lays out [`Remedy::Several`], with each remedy in the given words. A problem takes one
    /// line, but the last has its next step on a line of its own, as a single error does.
    pub fn list(first: &Self, others: &[Problem], words: impl Fn(&Self) -> String) -> String {
        let mut lines = vec![words(first)];

        if let Some((last, between)) = others.split_last() {
            for problem in between {
                lines.push(cause_and_next(&problem.cause, words(&problem.next)));
            }
            lines.extend([last.cause.clone(), words(&last.next)]);
        }
        lines.join("\n")
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Words(words) => f.write_str(words),
            Self::NameModels => f.write_str("Name some with --models, or a suite with --suite."),
            Self::NameRepository => {
                f.write_str("Pass --repo OWNER/NAME, or set `repo` in the catalog.")
            }
            Self::NamePlatform(platforms) => {
                let mut flags = platforms.iter().map(|name| format!("--os {name}"));
                write!(f, "Name devices, or any of: {}.", flags.join(", "))
            }
            Self::SeeReasons => f.write_str(
                "Check the names and filters; --explain gives the reason for each combination.",
            ),
            Self::SkipUnsupported {
                choices,
                is_switched_off,
            } => {
                let offer = Self::offer(choices);
                write!(f, "{offer} Or pass --skip-unsupported to run the rest")?;
                if *is_switched_off {
                    f.write_str(", or --include-disabled to try it anyway")?;
                }
                f.write_str(".")
            }
            Self::NameHistory => f.write_str("Name a store or a bundle with --history."),
            Self::AskForLess {
                largest_costs,
                is_ab,
            } => {
                let fewer = match is_ab {
                    true => "models, configs, devices or rounds (--repeat)",
                    false => "models, configs or devices",
                };
                write!(
                    f,
                    "The largest costs: {largest_costs}.\nAsk for fewer {fewer}. To go over on \
                     purpose, pass --over-budget, or put over-budget in a workflow's options."
                )
            }
            Self::SendNearest { heading, offers } => {
                let line = |offer: &Offer| format!("  {}  # {}", offer.flags, offer.size);
                write!(f, "{heading}\n{}", offers.iter().map(line).join("\n"))
            }
            Self::Extended { remedy, words } => write!(f, "{remedy}{words}"),
            Self::Several { first, others } => {
                f.write_str(&Self::list(first, others, Self::to_string))
            }
        }
    }
}

/// A stored plan keeps only the words, and must equal the plan that it was written from.
impl PartialEq for Remedy {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Remedy {}

impl From<String> for Remedy {
    fn from(words: String) -> Self {
        Self::Words(words)
    }
}

impl From<&str> for Remedy {
    fn from(words: &str) -> Self {
        Self::Words(words.into())
    }
}

impl From<Remedy> for String {
    fn from(remedy: Remedy) -> Self {
        remedy.to_string()
    }
}
