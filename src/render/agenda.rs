//! A night's investigations, for people.

use super::document::Document;
use super::table::Table;
use crate::github::{Agenda, AgendaItem, Slot};
use crate::text::{count, short};

pub fn agenda(agenda: &Agenda) -> Document {
    let mut lines = Vec::new();
    let never_fits = |item: &AgendaItem| match item.slot {
        Slot::Waits { minutes } => minutes > agenda.minutes,
        _ => false,
    };
    if agenda.items.iter().any(never_fits) {
        lines.push(format!(
            "The suite leaves {} min of the night's budget, and that is too little even for one \
             of those that wait. Raise `night` under [budget].",
            agenda.minutes
        ));
    }

    let head = ["alert", "cell", "commits", "task", "when"];
    Document {
        title: format!("{} tonight", count(agenda.rows().len(), "investigation")),
        lines,
        tables: vec![Table::new("", head, agenda.items.iter().map(row))],
        ..Document::default()
    }
}

fn row(
    AgendaItem {
        investigation,
        slot,
    }: &AgendaItem,
) -> [String; 5] {
    let request = &investigation.request;
    let names = [&request.models, &request.configs, &request.devices];
    let task = if request.bisect {
        "bisect"
    } else {
        "confirm, then bisect"
    };

    [
        investigation.alert.clone(),
        names.map(|list| list.join(",")).join(" "),
        format!("{}..{}", short(&request.against), short(&request.head)),
        task.into(),
        match slot {
            Slot::Tonight { minutes, .. } => format!("tonight, for up to {minutes} min"),
            Slot::Waits { minutes } => format!("waits, since it needs about {minutes} min"),
            Slot::Never { why } => format!("never: {why}"),
        },
    ]
}
