//! The options of a drop-down list.

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    pub label: String,
}

impl Choice {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            label: label.into(),
        }
    }

    /// A choice that is shown as its value.
    pub fn plain(value: &str) -> Self {
        Self::new(value, value)
    }
}

/// A drop-down list: what it offers, and the value that is chosen.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Menu {
    pub choices: Vec<Choice>,
    pub chosen: String,
}

impl Menu {
    /// A link can name any value. One that is not offered is added, so that the list shows it.
    pub fn new(choices: impl IntoIterator<Item = Choice>, chosen: &str) -> Self {
        let mut choices = Vec::from_iter(choices);
        if !choices.iter().any(|choice| choice.value == chosen) {
            choices.push(Choice::plain(chosen));
        }

        Self {
            choices,
            chosen: chosen.into(),
        }
    }
}

#[test]
fn a_menu_always_offers_what_is_chosen() {
    let offered = [Choice::new("", "All"), Choice::plain("a")];

    assert_eq!(Menu::new(offered.clone(), "a").choices, offered);
    assert_eq!(Menu::new(offered, "b").choices[2], Choice::plain("b"));
}
