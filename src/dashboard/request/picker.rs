//! The searchable lists of models, devices and configs.

use itertools::Itertools;

use crate::catalog::{Catalog, Config, Variant};
use crate::dashboard::key;
use crate::dashboard::link::Link;
use crate::dashboard::remedy::{CONFIGS, DEVICES, MODELS};
use crate::error::Result;
use crate::plan::Request;
use crate::text::{items, settings};

/// A longer list is slow to draw, and typing one more letter is quicker than scrolling it.
const MOST_SUGGESTIONS: usize = 100;
/// How many suggestions stay in sight above the active one. About five fit in the open list.
const SHOWN_ABOVE_ACTIVE: usize = 3;

/// A list of names in a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameList {
    Models,
    Devices,
    Configs,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Suggestion {
    pub name: String,
    pub about: String,
    /// Other words that find it, such as the names that results give a device.
    also_known_as: String,
}

/// A whole name that is typed but not yet entered. It already counts for the matrix.
#[derive(Debug, Clone, PartialEq)]
pub struct TypedName {
    pub list: NameList,
    pub name: String,
}

/// What a picker's text finds.
#[derive(Debug, Clone, PartialEq)]
pub struct NameSearch {
    typed: String,
    is_whole_name: bool,
    pub suggestions: Vec<Suggestion>,
}

impl NameList {
    pub const ALL: [Self; 3] = [Self::Models, Self::Devices, Self::Configs];

    /// Its name in a link.
    pub fn key(self) -> &'static str {
        match self {
            Self::Models => key::MODELS,
            Self::Devices => key::DEVICES,
            Self::Configs => key::CONFIGS,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Models => MODELS,
            Self::Devices => DEVICES,
            Self::Configs => CONFIGS,
        }
    }

    pub fn placeholder(self) -> &'static str {
        match self {
            Self::Models => "Search, or paste a hub id",
            Self::Devices => "Default: each platform's own",
            Self::Configs => "Default: all that a model has",
        }
    }

    /// The text as a name of this list, if it is a whole one.
    pub fn whole_name(self, catalog: &Catalog, typed: &str) -> Option<TypedName> {
        let name = typed.trim();
        let is_whole = match self {
            Self::Models if catalog.known_model(name).is_some() => true,
            // Half of a listed hub id has the shape of a whole one.
            Self::Models => catalog.accepts_name(name) && !starts_a_known_model(catalog, name),
            Self::Devices => catalog.variant(name).is_ok(),
            Self::Configs => catalog.config(name).is_some(),
        };

        is_whole.then(|| TypedName {
            list: self,
            name: typed.into(),
        })
    }

    /// The names that hold each typed word and are not chosen yet. The nearest lead.
    pub fn search(self, catalog: &Catalog, chosen: &[String], typed: &str) -> NameSearch {
        let wanted = typed.trim().to_ascii_lowercase();
        let is_whole_name = self.whole_name(catalog, typed).is_some();

        let mut suggestions = self.all_names(catalog);
        suggestions.retain(|found| found.mentions(&wanted) && !chosen.contains(&found.name));
        suggestions.sort_by_key(|found| found.distance(&wanted));
        suggestions.truncate(MOST_SUGGESTIONS);

        let could_be_a_model = self == Self::Models && catalog.accepts_name(typed.trim());
        if could_be_a_model && !is_whole_name {
            suggestions.push(Suggestion::new(typed.trim(), "as typed"));
        }

        NameSearch {
            typed: typed.into(),
            is_whole_name,
            suggestions,
        }
    }

    fn all_names(self, catalog: &Catalog) -> Vec<Suggestion> {
        let of_config = |config: &Config| Suggestion::new(&config.name, &settings(&config.args));

        match self {
            Self::Models => catalog
                .known_models()
                .map(|name| Suggestion::new(name, ""))
                .collect(),
            Self::Devices => catalog.variants.iter().map(Suggestion::of_device).collect(),
            Self::Configs => catalog.configs.iter().map(of_config).collect(),
        }
    }
}

fn starts_a_known_model(catalog: &Catalog, start: &str) -> bool {
    let start = start.to_ascii_lowercase();
    let mut known = catalog.known_models();
    known.any(|name| name.to_ascii_lowercase().starts_with(&start))
}

impl Suggestion {
    fn new(name: &str, about: &str) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            also_known_as: String::new(),
        }
    }

    fn of_device(variant: &Variant) -> Self {
        let about = format!("{} {}", variant.about, variant.platform);
        Self {
            also_known_as: variant.aliases.iter().chain(&variant.reports_as).join(" "),
            ..Self::new(&variant.label(), &about)
        }
    }

    fn mentions(&self, lowercase: &str) -> bool {
        has_words(
            &format!("{} {} {}", self.name, self.about, self.also_known_as),
            lowercase,
        )
    }

    fn distance(&self, lowercase: &str) -> impl Ord + use<> {
        let starts_so = self.name.to_ascii_lowercase().starts_with(lowercase);
        (!starts_so, !has_words(&self.name, lowercase))
    }
}

fn has_words(text: &str, lowercase: &str) -> bool {
    let text = text.to_ascii_lowercase();
    lowercase.split_whitespace().all(|word| text.contains(word))
}

impl NameSearch {
    /// Where the down arrow goes from the active suggestion. It wraps around.
    pub fn below(&self, active: Option<usize>) -> Option<usize> {
        let next = active.map_or(0, |index| index + 1);
        next.checked_rem(self.suggestions.len())
    }

    /// Where the up arrow goes.
    pub fn above(&self, active: Option<usize>) -> Option<usize> {
        let last = self.suggestions.len().checked_sub(1)?;
        Some((active.unwrap_or(0) + last) % self.suggestions.len())
    }

    /// The suggestions to draw, with their positions: a window that keeps the active one in sight.
    pub fn in_sight(&self, active: Option<usize>) -> Vec<(usize, Suggestion)> {
        let first = active.unwrap_or(0).saturating_sub(SHOWN_ABOVE_ACTIVE);
        let numbered = self.suggestions.iter().cloned().enumerate();

        numbered.skip(first).collect()
    }

    /// What Enter adds: the active suggestion, or the best one for half a name, or else the text.
    pub fn on_enter(&self, active: Option<usize>) -> String {
        let is_half_a_name = !self.typed.trim().is_empty() && !self.is_whole_name;
        let index = active.or(is_half_a_name.then_some(0));

        match index.and_then(|index| self.suggestions.get(index)) {
            Some(suggestion) => suggestion.name.clone(),
            None => self.typed.clone(),
        }
    }

    /// What leaving the field adds: a whole name or a pasted one, but not half a search.
    pub fn on_leave(&self) -> String {
        if self.is_whole_name || self.suggestions.is_empty() {
            self.typed.clone()
        } else {
            String::new()
        }
    }
}

/// The link's request, with the name that is being typed.
pub fn request_with(mut link: Link, typed: Option<TypedName>) -> Result<Request> {
    if let Some(TypedName { list, name }) = typed {
        link.add(list.key(), &name);
    }
    link.request()
}

/// A separator ends a name, so text that holds one is entered at once.
pub fn ends_a_name(typed: &str) -> bool {
    typed.contains([',', ';'])
}

/// The names in a link's list, each once.
pub fn chosen_names(list: &str) -> Vec<String> {
    items(&[list.into()]).unique().map(String::from).collect()
}

pub fn with_names(list: &str, added: &str) -> String {
    items(&[list.into(), added.into()]).unique().join(",")
}

pub fn without_name(list: &str, removed: &str) -> String {
    let mut names = chosen_names(list);
    names.retain(|name| name != removed);
    names.join(",")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::SMALL;

    fn search(list: NameList, chosen: &str, typed: &str) -> NameSearch {
        let catalog = Catalog::parse(SMALL).unwrap();
        list.search(&catalog, &chosen_names(chosen), typed)
    }

    fn names(search: NameSearch) -> Vec<String> {
        search.suggestions.into_iter().map(|it| it.name).collect()
    }

    #[test]
    fn a_search_reads_names_and_what_is_said_of_them() {
        assert_eq!(names(search(NameList::Configs, "", " N")), ["npu", "plain"]);
        assert_eq!(names(search(NameList::Configs, "", "cpu")), ["plain"]);
        assert_eq!(names(search(NameList::Configs, "plain", "")), ["npu"]);
        assert_eq!(names(search(NameList::Devices, "", "+o")), ["phone+old"]);
    }

    #[test]
    fn a_phone_is_found_by_its_everyday_name_and_a_hub_id_by_its_start() {
        let catalog = Catalog::bundled("executorch").unwrap();
        let entered = |list: NameList, typed| list.search(&catalog, &[], typed).on_enter(None);

        assert_eq!(
            entered(NameList::Devices, "Pixel 8 Pro"),
            "google_pixel_8+pro_public"
        );
        assert_eq!(entered(NameList::Models, "Qwen/Qw"), "Qwen/Qwen3-0.6B");
        assert_eq!(entered(NameList::Models, "Qwen/Other"), "Qwen/Other");

        let half = NameList::Models.search(&catalog, &[], "Qwen/Qw");
        assert_eq!(names(half).last().unwrap(), "Qwen/Qw");
    }

    #[test]
    fn the_arrows_wrap_around() {
        let three = search(NameList::Devices, "", "");
        let from = [None, Some(0), Some(2)];

        assert_eq!(from.map(|at| three.below(at)), [0, 1, 0].map(Some));
        assert_eq!(from.map(|at| three.above(at)), [2, 2, 1].map(Some));
        assert_eq!(three.in_sight(Some(2)).len(), 3);

        let none = search(NameList::Devices, "", "nope");
        assert_eq!([none.below(None), none.above(None)], [None, None]);
    }

    #[test]
    fn enter_completes_half_a_name_and_leaving_drops_it() {
        let half = search(NameList::Models, "", "ti");
        assert_eq!(half.on_enter(None), "tiny");
        assert_eq!(half.on_leave(), "");

        let pasted = search(NameList::Models, "", "org/name");
        assert_eq!(pasted.on_enter(None), "org/name");
        assert_eq!(pasted.on_leave(), "org/name");

        let untouched = search(NameList::Configs, "", "");
        assert_eq!(untouched.on_enter(None), "");
        assert_eq!(untouched.on_enter(Some(1)), "npu");
    }

    #[test]
    fn a_whole_name_counts_while_it_is_typed() {
        let catalog = Catalog::parse(SMALL).unwrap();
        let models = |typed| {
            let name = NameList::Models.whole_name(&catalog, typed);
            request_with(Link::parse("models=a"), name).unwrap().models
        };

        assert_eq!(models("tin"), ["a"]);
        assert_eq!(models("tiny"), ["a,tiny"]);
    }

    #[test]
    fn a_list_holds_each_name_once() {
        assert!(ends_a_name("a,") && !ends_a_name("a b"));
        assert_eq!(with_names("a,b", "b; c"), "a,b,c");
        assert_eq!(without_name("a,b,a", "a"), "b");
    }
}
