//! An alert as a GitHub issue.

use super::alert_steps::Whereabouts;
use super::alerts::{name, name_among, series_of};
use super::markdown::{COMMENT_LIMIT, command_block, escaped, link, section};
use super::numbers::percent;
use crate::github::{IssueChange, IssueEvent, IssueText};
use crate::record::{Bisection, Outcome, SeriesKey};
use crate::text::{count, short, url_value};
use crate::time::date;
use crate::verdict::{Alert, Culprit};

/// GitHub refuses a title of over 256 characters.
const MOST_NAME_CHARACTERS: usize = 150;
/// The series get half of a body, so that the rest always fits.
const ROOM_FOR_SERIES: usize = COMMENT_LIMIT / 2;

/// `site` is the address of the repository that has the commits.
pub fn issue(alert: &Alert, site: &str, whereabouts: &Whereabouts) -> IssueText {
    let state = format!(
        "Alert {} is **{}**. {}.\n",
        alert.id,
        alert.state.label(),
        escaped(&alert.why)
    );
    let mut series = series_of("", &[alert], usize::MAX);
    // The first column is the alert's id, and an empty one is left out.
    for row in &mut series.rows {
        row[0].clear();
    }

    let mut blocks = vec![state, facts(alert, site), section(&series, ROOM_FOR_SERIES)];
    if alert.state.is_open() {
        blocks.extend(whereabouts.to_reproduce(alert).iter().map(command_block));
        blocks.push(command_block(&whereabouts.to_accept(alert)));
        blocks.push(
            "benchmatrix rewrites this text, and closes the issue once the alert is fixed or \
             accepted. If you close it yourself, it stays closed.\n"
                .into(),
        );
    }

    IssueText {
        title: title(alert),
        body: blocks.join("\n"),
    }
}

fn title(alert: &Alert) -> String {
    let worst = alert.worst();
    // GitHub reads mentions in a title too.
    let name = name(worst)
        .replace(char::is_control, " ")
        .replace('@', "@\u{200b}");
    let name: String = name.chars().take(MOST_NAME_CHARACTERS).collect();

    let others = match alert.series.len() - 1 {
        0 => String::new(),
        others => format!(", and {others} more series"),
    };
    let finding = format!("{name} {}", percent(worst.change));
    format!("Benchmark regression: {}{others}", finding.trim_end())
}

fn facts(alert: &Alert, site: &str) -> String {
    let range = escaped(&alert.range);
    let mut facts = vec![if alert.has_commits() {
        let [good, bad] = [&alert.good, &alert.bad].map(|commit| url_value(commit));
        let url = format!("{site}/compare/{good}...{bad}");
        format!("Commits: {}", link(&range, &url))
    } else {
        format!("Runs: {range}")
    }];

    facts.extend(alert.time.map(|time| format!("Since: {}", date(time))));
    let of_series = |key: &SeriesKey, fact: String| match name_among(alert, key) {
        Some(name) => format!("Bisected on {}. {fact}", escaped(&name)),
        None => fact,
    };
    let culprits = alert.culprits();
    facts.extend(culprits.map(|(series, it)| of_series(&series.key, culprit(it, site))));

    let unsettled = alert.bisection.iter().filter(|it| it.culprit().is_none());
    facts.extend(unsettled.map(|it| of_series(&it.series, finding(it, site))));
    facts.iter().map(|fact| format!("- {fact}\n")).collect()
}

fn commit_link(hash: &str, site: &str) -> String {
    let url = format!("{site}/commit/{}", url_value(hash));
    link(&escaped(&short(hash)), &url)
}

fn culprit(culprit: &Culprit, site: &str) -> String {
    let role = match culprit.is_partial {
        true => "One of several commits that made it worse",
        false => "Culprit",
    };
    format!(
        "{role}: {} {} ({})",
        commit_link(&culprit.commit, site),
        escaped(&culprit.subject),
        percent(culprit.change)
    )
}

/// Of a bisection that has found no culprit.
fn finding(bisection: &Bisection, site: &str) -> String {
    let commit = |hash: &String| commit_link(hash, site);

    let finding = match (bisection.outcome, bisection.commits.as_slice()) {
        (Outcome::Narrowed, [only]) => format!("Not yet checked, but likely: {}", commit(only)),
        (Outcome::Narrowed, all @ [first, .., last]) => format!(
            "Narrowed to {}, from {} to {}",
            count(all.len(), "commit"),
            commit(first),
            commit(last)
        ),
        _ if bisection.is_final => "A bisection did not reproduce it".into(),
        _ => "Its bisection has no result yet".into(),
    };

    match bisection.note.as_str() {
        "" => finding,
        note => format!("{finding}. {}", escaped(note)),
    }
}

/// `Opened #12 for alert 3f9a1c07`.
pub fn issue_change(change: &IssueChange) -> String {
    let alert = &change.alert;
    let issue = change
        .number
        .map_or("an issue".into(), |number| format!("#{number}"));

    match change.event {
        IssueEvent::Opened => format!("Opened {issue} for alert {alert}"),
        IssueEvent::Edited => format!("Updated {issue} for alert {alert}"),
        IssueEvent::Closed => format!("Closed {issue} for alert {alert}"),
        IssueEvent::Reopened => format!("Reopened {issue} for alert {alert}"),
        IssueEvent::ClosedAsDuplicate => format!("Closed {issue}, since another has its cause"),
        IssueEvent::LeftClosed => format!(
            "note: {issue} was closed by hand, and stays so. Alert {alert} is open until it is \
             fixed or accepted"
        ),
        IssueEvent::Unknown => {
            format!("note: {issue} stays open, since these results don't have its alert {alert}")
        }
    }
}
