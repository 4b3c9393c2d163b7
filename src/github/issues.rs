//! Keeps one issue for each confirmed alert.
//!
//! An issue's text starts with a marker, which names its alert and says whether we left it open. So
//! an issue that is otherwise was closed or reopened by a person, and it stays so.

use serde_json::{Value, json};

use super::api::{Issue, LABEL};
use super::client::{Client, Transport};
use crate::error::Result;
use crate::verdict::{Alert, AlertState, Alerts};

/// What an alert's issue says. The title is set only once, so that people can change it.
pub struct IssueText {
    pub title: String,
    pub body: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum IssueEvent {
    Opened,
    Edited,
    Closed,
    Reopened,
    /// Its alert turned out to have the cause of another, which has an issue too.
    ClosedAsDuplicate,
    /// A person closed it, though its alert is open.
    LeftClosed,
    /// These results don't have its alert. It may be another branch's.
    Unknown,
}

#[derive(Debug, Clone, PartialEq)]
pub struct IssueChange {
    pub alert: String,
    pub number: Option<u64>,
    pub event: IssueEvent,
    /// What to send. None where the issue stays as it is.
    fields: Option<Value>,
}

struct Marked<'a> {
    issue: &'a Issue,
    /// What a person wrote above the marker.
    preface: &'a str,
    alert: &'a str,
    was_left_open: bool,
}

impl<'a> Marked<'a> {
    fn of(issue: &'a Issue) -> Option<Self> {
        let (preface, marker) = issue.body().split_once("<!-- benchmatrix alert ")?;
        let mut words = marker.split(' ');

        // One that is quoted, as in a reply, marks nothing.
        if !preface.is_empty() && !preface.ends_with('\n') {
            return None;
        }
        Some(Self {
            issue,
            preface,
            alert: words.next()?,
            was_left_open: words.next()? == "open",
        })
    }

    fn is_of(&self, alert: &Alert) -> bool {
        alert.id == self.alert || alert.former_ids.iter().any(|id| id == self.alert)
    }

    fn is_overruled(&self) -> bool {
        self.issue.is_open() != self.was_left_open
    }

    fn change(&self, event: IssueEvent, fields: Option<Value>) -> IssueChange {
        IssueChange {
            alert: self.alert.into(),
            number: Some(self.issue.number),
            event,
            fields,
        }
    }
}

fn with_marker(alert: &str, is_open: bool, body: &str) -> String {
    let state = if is_open { "open" } else { "closed" };
    format!(
        "<!-- benchmatrix alert {alert} {state} -->\n{}",
        body.trim_end()
    )
}

/// Brings the repository's issues into line with the alerts, and tells of each change once made.
pub async fn keep_issues<T: Transport>(
    client: &Client<T>,
    alerts: &Alerts,
    text_of: impl Fn(&Alert) -> IssueText,
    mut tell: impl FnMut(&IssueChange),
) -> Result<()> {
    let issues = client.trusted_issues().await?;

    for mut change in changes(alerts, &issues, text_of) {
        match (&change.fields, change.number) {
            (Some(fields), Some(number)) => client.edit_issue(number, fields).await?,
            (Some(fields), None) => change.number = client.open_issue(fields).await?,
            (None, _) => {}
        }
        tell(&change);
    }
    Ok(())
}

fn changes(
    alerts: &Alerts,
    issues: &[Issue],
    text_of: impl Fn(&Alert) -> IssueText,
) -> Vec<IssueChange> {
    let mut unclaimed: Vec<Marked> = issues.iter().filter_map(Marked::of).collect();
    let mut changes = Vec::new();

    for alert in &alerts.alerts {
        let mut own: Vec<_> = unclaimed.extract_if(.., |it| it.is_of(alert)).collect();
        // The oldest that is open stands for the alert, since people have seen it longest.
        own.sort_by_key(|it| (!it.issue.is_open(), !it.is_overruled()));

        match own.split_first() {
            Some((kept, others)) => {
                changes.extend(update(alert, kept, &text_of(alert).body));
                changes.extend(others.iter().filter_map(|it| as_duplicate(it, kept)));
            }
            None if alert.state == AlertState::Confirmed => {
                changes.push(opening(alert, text_of(alert)));
            }
            None => {}
        }
    }

    let strays = unclaimed.iter().filter(|it| it.issue.is_open());
    changes.extend(strays.map(|it| it.change(IssueEvent::Unknown, None)));
    changes
}

fn opening(alert: &Alert, IssueText { title, body }: IssueText) -> IssueChange {
    let body = with_marker(&alert.id, true, &body);

    IssueChange {
        alert: alert.id.clone(),
        number: None,
        event: IssueEvent::Opened,
        fields: Some(json!({ "title": title, "body": body, "labels": [LABEL] })),
    }
}

fn update(alert: &Alert, marked: &Marked, text: &str) -> Option<IssueChange> {
    let should_be_open = alert.state.is_open();
    let body = marked.preface.replace('\r', "") + &with_marker(&alert.id, should_be_open, text);
    let change = |event, fields| Some(marked.change(event, fields));

    match (marked.issue.is_open(), should_be_open) {
        (false, true) if marked.is_overruled() => change(IssueEvent::LeftClosed, None),
        (false, true) if alert.state == AlertState::Confirmed => {
            let fields = json!({ "body": body, "state": "open" });
            change(IssueEvent::Reopened, Some(fields))
        }
        (false, _) => None,
        (true, false) if !marked.is_overruled() => {
            let is_fixed = alert.state == AlertState::Fixed;
            let reason = if is_fixed { "completed" } else { "not_planned" };
            change(IssueEvent::Closed, Some(closing(body, reason)))
        }
        // Saving an issue in the browser gives it Windows line ends.
        (true, _) if marked.issue.body().replace('\r', "").trim_end() == body => None,
        (true, _) => change(IssueEvent::Edited, Some(json!({ "body": body }))),
    }
}

fn as_duplicate(marked: &Marked, kept: &Marked) -> Option<IssueChange> {
    let text = format!("This has the same cause as #{}.", kept.issue.number);
    let fields = closing(with_marker(marked.alert, false, &text), "not_planned");

    let is_ours_to_close = marked.issue.is_open() && !marked.is_overruled();
    is_ours_to_close.then(|| marked.change(IssueEvent::ClosedAsDuplicate, Some(fields)))
}

fn closing(body: String, reason: &str) -> Value {
    json!({ "body": body, "state": "closed", "state_reason": reason })
}
