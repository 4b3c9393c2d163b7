use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::support::*;
use crate::catalog::with_acceptance;
use crate::testing::seeded;

const NIGHTS: usize = 24;

/// Three noisy models, night after night. Each has bursts and levels that go both ways.
fn store() -> impl Strategy<Value = Vec<Vec<Value>>> {
    let level = (1..10usize, select(vec![1.0, 1.0, 1.12, 1.3, 2.0]));
    let model = (0..1000usize, vec(level, 6));

    vec(model, 3).prop_map(|models| {
        let series = |(model, (seed, levels)): (usize, (usize, Vec<_>))| {
            let values = noisy(seed, &[&[(6, 1.0)], &levels[..], &[(NIGHTS, 1.0)]].concat());
            with(records(1, &values), "model.name", model.to_string())
        };
        let all = models.into_iter().enumerate().map(series).collect_vec();
        let night = |night: usize| all.iter().map(|own| own[night].clone()).collect();
        (0..NIGHTS).map(night).collect()
    })
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn an_id_that_was_shown_names_one_alert_on_every_later_night(store in store()) {
        let mut shown = Vec::new();
        for seen in 1..=NIGHTS {
            let alerts = alerts(&[&store[..seen].concat()]);
            shown.extend(alerts.alerts.iter().map(|alert| alert.id.clone()));

            for id in shown.iter().unique() {
                prop_assert!(alerts.find(id).is_ok(), "{id} on night {seen}");
            }
        }
    }

    #[test]
    fn accepting_one_alert_leaves_the_others_open(store in store(), seen in 10..NIGHTS) {
        let all = store[..seen].concat();
        let before = alerts(&[&all]);

        for accepted in before.open() {
            let toml = with_acceptance("", &accepted.acceptance("Why").unwrap()).unwrap();
            let others = before.open().filter(|alert| alert.id != accepted.id);

            let after = alerts_by(&toml, &[&all]);
            prop_assert_eq!(after.open().collect_vec(), others.collect_vec());
        }
    }

    #[test]
    fn a_history_puts_each_change_in_one_cause(store in store()) {
        let history = history("", dataset(&store.concat()));
        let changes: usize = history.series.iter().map(|trend| trend.changes.len()).sum();

        let causes = history.causes.iter();
        prop_assert_eq!(causes.map(|cause| cause.series.len()).sum::<usize>(), changes);
        for cause in &history.causes {
            prop_assert!(cause.series.iter().map(|series| &series.key).all_unique());
        }
    }

    #[test]
    fn no_values_make_it_panic(
        values in vec(select(vec![0.0, 1.0, 1.0, 2.0, -1.0, 1e-300, 1e300, -1e300]), 1..40),
        rule in select(vec!["", "exact = true", "max = 1", "better = 'higher'"]),
    ) {
        let (rule, all) = (format!("[metrics.time]\n{rule}\n"), records(1, &values));

        prop_assert!(alerts_by(&rule, &[&all]).alerts.iter().all(|it| !it.series.is_empty()));
        history(&rule, dataset(&all));
    }
}
