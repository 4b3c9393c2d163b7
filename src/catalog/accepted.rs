//! Writes an alert's acceptance into the text of a catalog.
//!
//! The text is only added to. Writing the whole document out again would change its line ends.

use itertools::Itertools;
use toml_edit::{Array, Document, InlineTable, Item, Value};

use super::format::{AcceptedSeries, Baseline};
use crate::error::{Error, Result};

pub fn with_acceptance(toml: &str, acceptance: &Baseline) -> Result<String> {
    let document = Document::parse(toml)
        .map_err(|error| Error::new(error.message(), "Correct the catalog's TOML."))?;
    let table = table_of(acceptance);

    // TOML lets no `[[baselines]]` table follow a list that was written with brackets.
    let (place, addition) = match document.get("baselines").and_then(Item::as_array) {
        Some(list) => match list.iter().last().and_then(Value::span) {
            Some(last) => (last.end, format!(", {table}")),
            None => (list.span().unwrap_or_default().start + 1, table.to_string()),
        },
        None => {
            let lines = table
                .iter()
                .map(|(key, value)| format!("{key} = {value}\n"));
            let gap = if toml.ends_with('\n') { "\n" } else { "\n\n" };
            (
                toml.len(),
                format!("{gap}[[baselines]]\n{}", { lines }.join("")),
            )
        }
    };

    let line_end = if toml.contains("\r\n") { "\r\n" } else { "\n" };
    let (before, after) = toml.split_at(place);
    Ok([before, &addition.replace('\n', line_end), after].concat())
}

fn table_of(acceptance: &Baseline) -> InlineTable {
    let mut table = texts([
        ("alert", &acceptance.alert),
        ("commit", &acceptance.commit),
        ("reason", &acceptance.reason),
    ]);
    if let Some(time) = acceptance.time {
        table.insert("time", time.into());
    }

    let mut series = Array::new();
    for one in &acceptance.series {
        series.push_formatted(Value::from(row_of(one)).decorated("\n  ", ""));
    }
    series.set_trailing_comma(true);
    series.set_trailing("\n");

    table.insert("series", series.into());
    table
}

fn row_of(series: &AcceptedSeries) -> InlineTable {
    let mut table = texts([
        ("model", &series.model),
        ("config", &series.config),
        ("device", &series.device),
        ("os", &series.os),
        ("metric", &series.metric),
    ]);
    if let Some(change) = series.change {
        table.insert("change", change.into());
    }
    table
}

fn texts<const N: usize>(all: [(&str, &String); N]) -> InlineTable {
    let stated = all.into_iter().filter(|(_, text)| !text.is_empty());
    stated.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Catalog;

    fn acceptance() -> Baseline {
        let series = AcceptedSeries {
            model: "m*".into(),
            metric: r#"a "b" \ 'c' é"#.into(),
            change: Some(-0.25),
            ..AcceptedSeries::default()
        };
        Baseline {
            alert: "12345678".into(),
            reason: "It's \"\"\" worth it ''' # [x]".into(),
            time: Some(86_400),
            series: vec![series],
            ..Baseline::default()
        }
    }

    #[test]
    fn every_byte_stays_and_the_new_lines_end_as_the_others_do() {
        let with_another = "version = 1\n[[baselines]]\ncommit = 'abcdef0'\n[metrics.a]\n# Last";
        for toml in [
            "version = 1",
            "\u{feff}# Ours\r\nversion = 1\r\n",
            with_another,
        ] {
            let edited = with_acceptance(toml, &acceptance()).unwrap();

            assert!(edited.starts_with(toml), "{edited}");
            let all_are_crlf = edited.matches("\r\n").count() == edited.matches('\n').count();
            assert_eq!(all_are_crlf, toml.contains('\r'));
            let catalog = Catalog::parse(&edited).unwrap();
            assert_eq!(catalog.baselines.last(), Some(&acceptance()));
        }
    }

    #[test]
    fn a_list_in_brackets_gets_one_more_item() {
        for (list, items) in [
            ("[]", 1),
            ("[{ commit = 'abcdef0' }]", 2),
            ("[\n  { commit = 'abcdef0' }, # Why\n]", 2),
        ] {
            let toml = format!("\u{feff}version = 1\nbaselines = {list} # Ours\n");
            let edited = with_acceptance(&toml, &acceptance()).unwrap();

            assert_eq!(edited.matches("# Why").count(), list.matches('#').count());
            let catalog = Catalog::parse(&edited).unwrap();
            assert_eq!(catalog.baselines[items - 1..], [acceptance()]);
        }
    }
}
