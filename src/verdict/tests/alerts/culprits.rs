//! What a bisection of one series says of an alert, and what it leaves to be searched.

use super::support::*;
use crate::error::Error;
use crate::github::Investigation;
use crate::record::Bisection;
use crate::render;

const ENDS: [usize; 2] = [20, 21];

#[test]
fn a_culprit_is_its_own_series_and_goes_when_that_recovers() {
    let reverted = nights("m", &[(20, 10.0), (5, 20.0), (5, 10.0)]);
    let stays = nights("other", &[(20, 10.0), (10, 15.0)]);
    let found = search(21, ENDS, Some("abcdef0"));
    let shown = |alerts| format!("{:?}", render::alerts(alerts, None));

    let both = alerts(&[&reverted[..25], &stays[..25], &found]);
    assert!(shown(&both).contains("for m: abcdef0"));
    assert!(!Investigation::is_due(&both.alerts[0]));

    let one = alerts(&[&reverted, &stays, &found]);
    assert!(!shown(&one).contains("abcdef0"));
    assert_eq!(one.alerts[0].culprit(), None);
    assert!(Investigation::is_due(&one.alerts[0]));

    let mut second = bisection(30, ENDS, Some("1234567"));
    second.series.model = "other".into();
    let alert = only(alerts(&[&reverted, &stays, &found, &stored(&second)]));
    assert_eq!(alert.culprit(), Some("1234567"));
    assert!(!Investigation::is_due(&alert));
}

#[test]
fn what_a_culprit_leaves_unexplained_is_searched_once() {
    let all = nights("m", &[(20, 10.0), (5, 20.0)]);
    let rest = [commit(20), "parent0".into()];
    let first = stored(&Bisection {
        rest: vec![rest.clone()],
        ..bisection(21, ENDS, Some("abcdef0"))
    });

    let alert = only(alerts(&[&all, &first]));
    let request = Investigation::of(&catalog_with(""), &alert).request;
    assert_eq!(alert.culprit(), None);
    assert!(Investigation::is_due(&alert));
    assert_eq!([request.against, request.head], rest);

    let broken = Investigation::breakdown(&alert, &Error::new("No disk", "Free some."), 0);
    assert_eq!([broken.good, broken.bad], rest);

    for (culprit, culprits) in [(Some("1234567"), 2), (None, 1)] {
        let second = stored(&Bisection {
            bad: rest[1].clone(),
            ..bisection(22, ENDS, culprit)
        });
        let alert = only(alerts(&[&all, &first, &second]));
        assert_eq!(alert.series[0].culprits.len(), culprits);
        assert!(!Investigation::is_due(&alert));
    }
}
