//! A chart of named rows over one axis.

use super::markup::{Markup, element};
use super::shapes::{MIDDLE, WHOLE, drawing, label, vertical};
use crate::render::axis::Tick;

pub struct Row {
    pub name: String,
    /// What the shapes say, in words and figures.
    pub finding: String,
    /// The class in `style.css` that colours the finding and the shapes.
    pub tone: &'static str,
    pub shapes: Vec<Markup>,
}

impl Row {
    pub fn drawn(self, ticks: &[Tick]) -> Markup {
        let rules = ticks.iter().map(|tick| vertical("rule", tick.at, WHOLE));
        let strip = drawing("strip", &self.finding, rules.chain(self.shapes).collect());

        let words = element("div").around([
            element("span").text(&self.name),
            Markup::text(" "),
            element("b").text(&self.finding),
        ]);
        let class = format!("row {}", self.tone);
        element("div").class(&class).around([words, strip])
    }
}

/// The row that labels the axis. `title` says what its figures are.
pub fn scale(title: &str, ticks: &[Tick]) -> Markup {
    let labels = ticks.iter().map(|it| label("", it.at, MIDDLE, &it.label));
    let parts = [
        element("div").text(title),
        drawing("strip", "The axis", labels.collect()),
    ];
    element("div").class("row scale").around(parts)
}

/// A remark between rows, on those that are not drawn.
pub fn gap(text: &str) -> Markup {
    element("p").class("gap").text(text)
}
