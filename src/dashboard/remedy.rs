//! The page's words for remedies and rules. They name fields where the command line names flags.

use itertools::Itertools;

use super::key;
use crate::plan::DecidedBy;
use crate::remedy::{Offer, Remedy};

// The controls take their labels from here, so that a remedy always names one that exists.
pub const MODELS: &str = "Models";
pub const DEVICES: &str = "Devices";
pub const CONFIGS: &str = "Configs";
pub const SUITES: &str = "Suites";
pub const PLATFORMS: &str = "Platforms";
pub const REPOSITORY: &str = "Repository";
pub const MORE_OPTIONS: &str = "More options";
pub const DELEGATES: &str = "Only these delegates";
pub const LEAVE_OUT: &str = "Leave out";
pub const SKIP_UNSUPPORTED: &str = "Skip configs that a model can't run";
pub const INCLUDE_DISABLED: &str = "Include what is disabled or not ready";
pub const STRICT: &str = "Refuse a model that the catalog doesn't know";
pub const OVER_BUDGET: &str = "Go over the budget";
pub const BASE: &str = "Base branch or commit";
pub const HEAD: &str = "Head commit";
pub const RUNS_A_SIDE: &str = "Runs a side";
pub const BISECT: &str = "Find the commit between them";
pub const OPTIONS: &str = "Options";
pub const SHOW_EVERY_REASON: &str = "Show every combination that is out";

pub fn page_words(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Words(words) => words.clone(),
        Remedy::NameModels => format!("Pick some under {MODELS}, or a suite under {SUITES}."),
        Remedy::NameRepository => {
            format!("Fill in {REPOSITORY} as OWNER/NAME, or set `repo` in the catalog.")
        }
        Remedy::NamePlatform(platforms) => {
            let platforms = platforms.join(", ");
            format!("Pick some under {DEVICES}, or any of these under {PLATFORMS}: {platforms}.")
        }
        Remedy::SeeReasons => {
            format!("Check the names and filters; “{SHOW_EVERY_REASON}” gives the reason for each.")
        }
        Remedy::SkipUnsupported {
            choices,
            is_switched_off,
        } => {
            let offer = Remedy::offer(choices);
            let skip = format!("under {MORE_OPTIONS}, tick “{SKIP_UNSUPPORTED}” to run the rest");

            if *is_switched_off {
                format!("{offer} Or, {skip}, or “{INCLUDE_DISABLED}” to try it anyway.")
            } else {
                format!("{offer} Or, {skip}.")
            }
        }
        Remedy::NameHistory => "Load some in the Results view.".into(),
        Remedy::AskForLess { largest_costs, .. } => format!(
            "The largest costs: {largest_costs}.\nAsk for less or, under {MORE_OPTIONS}, tick \
             “{OVER_BUDGET}”."
        ),
        Remedy::SendNearest { heading, offers } => {
            format!("{heading}\n{}", offers.iter().map(offer_words).join("\n"))
        }
        Remedy::Extended { remedy, words } => page_words(remedy) + words,
        Remedy::Several { first, others } => Remedy::list(first, others, page_words),
    }
}

/// `• 2 jobs. Models: a,b; Devices: c`.
fn offer_words(offer: &Offer) -> String {
    let mut fields = offer.values.iter().map(|(name, value)| match *name {
        key::SET => value.clone(),
        name => format!("{}: {value}", label_of(name)),
    });
    format!("• {}. {}", offer.size, fields.join("; "))
}

/// The control for a part of a request.
fn label_of(name: &str) -> &str {
    match name {
        key::SUITE => SUITES,
        key::MODELS => MODELS,
        key::OS => PLATFORMS,
        key::DEVICES => DEVICES,
        key::CONFIGS => CONFIGS,
        key::DELEGATES => DELEGATES,
        key::EXCLUDE => LEAVE_OUT,
        key::SKIP_UNSUPPORTED => SKIP_UNSUPPORTED,
        key::INCLUDE_DISABLED => INCLUDE_DISABLED,
        key::STRICT => STRICT,
        key::OVER_BUDGET => OVER_BUDGET,
        key::AGAINST => BASE,
        key::HEAD => HEAD,
        key::BISECT => BISECT,
        key::REPEAT => RUNS_A_SIDE,
        other => other,
    }
}

pub fn page_rule(rule: &DecidedBy) -> String {
    match rule {
        DecidedBy::Words(words) => words.clone(),
        DecidedBy::Suite => SUITES.into(),
        DecidedBy::Configs => CONFIGS.into(),
        DecidedBy::Delegates => DELEGATES.into(),
        DecidedBy::Exclusion(exclusion) => format!("{LEAVE_OUT} {exclusion}"),
    }
}

#[test]
fn the_page_names_a_field_where_the_command_line_names_a_flag() {
    use crate::error::Error;

    let no_models = Error::new("No models", Remedy::NameModels);
    let several = Error::all(vec![no_models.clone(); 3]).unwrap();
    let unsupported = |is_switched_off| Remedy::SkipUnsupported {
        choices: vec!["plain".into()],
        is_switched_off,
    };
    let over_budget = Remedy::AskForLess {
        largest_costs: "a (1 h)".into(),
        is_ab: true,
    };
    let nearest = Remedy::SendNearest {
        heading: "Try:".into(),
        offers: vec![Offer {
            flags: "--os ios".into(),
            values: vec![("os", "ios".into())],
            size: "1 job".into(),
        }],
    };
    let fields = [
        (Remedy::NameHistory, "Results"),
        (over_budget, OVER_BUDGET),
        (nearest, "1 job. Platforms: ios"),
        (Remedy::NameModels, MODELS),
        (Remedy::NameRepository, REPOSITORY),
        (Remedy::NamePlatform(vec!["ios".into()]), "Platforms: ios."),
        (Remedy::SeeReasons, SHOW_EVERY_REASON),
        (unsupported(false), SKIP_UNSUPPORTED),
        (unsupported(true), INCLUDE_DISABLED),
        (no_models.adding(" Soon.").next, "Suites. Soon."),
        (several.next, MODELS),
    ];

    for (remedy, field) in fields {
        let words = page_words(&remedy);

        assert!(remedy.to_string().contains("--"));
        assert!(words.contains(field) && !words.contains("--"), "{words}");
    }
    assert_eq!(page_words(&"Try again.".into()), "Try again.");
}
