//! A combination that doesn't run, and why.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::decided_by::DecidedBy;
use crate::catalog::Variant;
use crate::text::web_link;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Excluded {
    pub model: String,
    pub config: String,
    /// As `name+variant`.
    pub device: String,
    pub reason: Reason,
    /// The part of the catalog or the request that decided.
    pub rule: DecidedBy,
    /// The reason in a sentence. It ends in the link, if there is one.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip)]
    linkless: LinklessMessage,
}

/// A second wording of a message, where the first needs one to be shown without its link.
#[derive(Debug, Clone, Default)]
struct LinklessMessage(Option<String>);

/// A stored plan keeps only the full message, and must equal the plan that it was written from.
impl PartialEq for LinklessMessage {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Why a combination is out, apart from which one it is.
pub struct Obstacle {
    pub reason: Reason,
    pub rule: DecidedBy,
    pub message: String,
    link: Option<String>,
    linkless: LinklessMessage,
}

impl Obstacle {
    pub fn new(reason: Reason, rule: impl Into<DecidedBy>, message: impl Into<String>) -> Self {
        Self {
            reason,
            rule: rule.into(),
            message: message.into(),
            link: None,
            linkless: LinklessMessage(None),
        }
    }

    /// From the globs, `reason` and `issue` of a `[[disabled]]` entry. Any of them may be empty.
    pub fn disabled(globs: &[&str], reason: &str, issue: &str) -> Self {
        let cause = spaced(&[reason, issue]);

        let link = web_link(issue);
        let cause_without_link = match link {
            Some(link) => reason.replace(link, ""),
            None => cause.clone(),
        };
        let linkless = match cause_without_link.trim_end_matches([':', ' ']) {
            "" => "It is disabled".into(),
            cause => format!("It is disabled: {cause}"),
        };

        Self {
            reason: Reason::Disabled,
            rule: format!("disabled: {}", spaced(globs)).into(),
            message: format!("It is disabled: {cause}"),
            link: link.map(String::from),
            linkless: LinklessMessage(Some(linkless)),
        }
    }
}

/// The parts that are given, with a space between them.
fn spaced(parts: &[&str]) -> String {
    parts.iter().filter(|part| !part.is_empty()).join(" ")
}

impl Excluded {
    pub(super) fn new(model: &str, config: &str, variant: &Variant, obstacle: Obstacle) -> Self {
        Self {
            model: model.into(),
            config: config.into(),
            device: variant.label(),
            reason: obstacle.reason,
            rule: obstacle.rule,
            message: obstacle.message,
            link: obstacle.link,
            linkless: obstacle.linkless,
        }
    }

    pub(super) fn text_length(&self) -> usize {
        let names = self.model.len() + self.config.len() + self.device.len();
        let link = self.link.as_ref().map_or(0, String::len);
        let LinklessMessage(linkless) = &self.linkless;

        names
            + self.rule.to_string().len()
            + self.message.len()
            + link
            + linkless.as_ref().map_or(0, String::len)
    }

    /// For a view that shows the link apart. A plan that was read from JSON has only the full
    /// message.
    pub fn message_without_link(&self) -> &str {
        let LinklessMessage(linkless) = &self.linkless;
        linkless.as_deref().unwrap_or(&self.message)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// No family of the catalog takes the model in.
    UnknownModel,
    /// The suite has the model only on other platforms.
    NotInSuite,
    /// The model's family doesn't have the config.
    NotForModel,
    /// The config runs only on other platforms.
    OtherPlatform,
    /// The request asks for other configs or delegates.
    Filtered,
    /// The config has `ready = false`.
    NotReady,
    /// A `[[disabled]]` entry covers the combination.
    Disabled,
    /// No variant of the device has what the config or the model needs.
    UnmetNeed,
    /// The request's `exclude` covers the combination.
    Excluded,
    /// Another variant of the device has what is needed, and runs the cell.
    Moved,
}

impl Reason {
    pub fn label(self) -> &'static str {
        match self {
            Self::UnknownModel => "unknown model",
            Self::NotInSuite => "not in suite",
            Self::NotForModel => "not for model",
            Self::OtherPlatform => "other platform",
            Self::Filtered => "filtered",
            Self::NotReady => "not ready",
            Self::Disabled => "disabled",
            Self::UnmetNeed => "unmet need",
            Self::Excluded => "excluded",
            Self::Moved => "moved",
        }
    }

    /// Whether a person who made the request might have expected this combination to run.
    pub fn is_surprise(self) -> bool {
        !matches!(
            self,
            Self::NotForModel | Self::OtherPlatform | Self::Filtered
        )
    }
}
