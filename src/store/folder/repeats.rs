//! Keeps apart the files that measure one thing and have no stamps to tell them apart by.
//!
//! Read from its file, each is a run. In the store they would share one stamp and be averaged, so
//! they are numbered as the repeats of that run.

use std::cmp::Ordering;
use std::collections::HashMap;

use itertools::Itertools;

use super::arrival::{Arrival, Slot};
use crate::record::Info;

pub fn number_repeats(arrivals: &mut [Arrival]) {
    let unstamped = arrivals
        .iter_mut()
        .filter(|arrival| arrival.own.run.is_none() && arrival.own.time.is_none());
    let by_time = unstamped.into_group_map_by(|arrival| arrival.plain.time.clone());

    for mut together in by_time.into_values() {
        together.sort_by(|a, b| by_date_and_name(a, b));
        let numbers = numbers(&together);

        if numbers.iter().any(|&number| number > 1) {
            for (arrival, number) in together.into_iter().zip(numbers) {
                set_number(arrival, number);
            }
        }
    }
}

/// The order in which such files are runs.
fn by_date_and_name(a: &Arrival, b: &Arrival) -> Ordering {
    let by_name = || natord::compare(&a.file, &b.file).then(a.file.cmp(&b.file));
    a.own_time.cmp(&b.own_time).then_with(by_name)
}

/// Each run of a file follows the last that measured any of the same things. So files that measure
/// different things, such as those of a sweep, stay one run.
fn numbers(arrivals: &[&mut Arrival]) -> Vec<u64> {
    let mut numbers = Vec::new();
    let mut latest: HashMap<Slot, u64> = HashMap::new();

    for of_run in arrivals.chunk_by(|a, b| are_one_run(a, b)) {
        let slots = of_run.iter().map(|it| Slot::of(&it.record)).collect_vec();
        let taken = slots.iter().filter_map(|slot| latest.get(slot)).max();
        let number = taken.map_or(1, |taken| taken + 1);

        latest.extend(slots.into_iter().map(|slot| (slot, number)));
        numbers.extend(of_run.iter().map(|_| number));
    }
    numbers
}

fn are_one_run(a: &Arrival, b: &Arrival) -> bool {
    a.file == b.file && a.own_time == b.own_time && a.own.commit == b.own.commit
}

/// On a side, a repeat would claim that the runs were made in pairs. There they count as jobs.
fn set_number(arrival: &mut Arrival, number: u64) {
    let record = &mut arrival.record;

    if record.info(Info::Side).is_empty() && record.info(Info::Repeat).is_empty() {
        let extra_info = &mut record.benchmark.extra_info;
        extra_info.insert(Info::Repeat.key().into(), number.to_string());
    } else {
        record.job_id.get_or_insert(number.into());
    }
}
