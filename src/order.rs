//! Sorting and grouping whose code exists once. The standard sorts and maps are compiled anew for each use, which
//! would add a quarter to the wasm module. Hot paths still use those.

use std::cmp::Ordering;

type Compare<'a> = &'a dyn Fn(usize, usize) -> Ordering;

/// Stable sorts.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (a, b) in swaps(self.len(), &|a, b| compare(&self[a], &self[b])) {
            self.swap(a, b);
        }
    }
}

/// The items that compare as equal, together. Groups and their items keep their first order, and no group is empty.
pub fn grouped<T>(items: Vec<T>, compare: fn(&T, &T) -> Ordering) -> Vec<Vec<T>> {
    let numbers = group_numbers(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut groups: Vec<Vec<T>> = Vec::new();
    for (item, number) in items.into_iter().zip(numbers) {
        groups.resize_with(groups.len().max(number + 1), Vec::new);
        groups[number].push(item);
    }
    groups
}

/// The items in their first order, each once.
pub fn unique<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    unique_by(items.into_iter().collect(), T::cmp)
}

pub fn unique_by<T>(items: Vec<T>, compare: fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut numbers = group_numbers(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter();
    let (mut items, mut kept) = (items, 0);
    items.retain(|_| {
        numbers
            .next()
            .is_some_and(|number| number == kept)
            .then(|| kept += 1)
            .is_some()
    });
    items
}

/// Each item once, in ascending order, with how often it is there.
pub fn tally<T: Ord + Copy>(mut items: Vec<T>) -> Vec<(T, usize)> {
    items.order_by(T::cmp);
    items
        .chunk_by(T::eq)
        .map(|same| (same[0], same.len()))
        .collect()
}

fn ascending(length: usize, compare: Compare) -> Vec<usize> {
    let mut places: Vec<usize> = (0..length).collect();
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}

/// For each item, its group. Groups are numbered as they first appear.
fn group_numbers(length: usize, compare: Compare) -> Vec<usize> {
    let mut numbers = vec![0; length];
    for same in ascending(length, compare).chunk_by(|&a, &b| compare(a, b).is_eq()) {
        same.iter().for_each(|&place| numbers[place] = same[0]);
    }
    let mut groups = 0..;
    for place in 0..length {
        let first = numbers[place];
        numbers[place] = if first == place {
            groups.next().unwrap_or_default()
        } else {
            numbers[first]
        };
    }
    numbers
}

/// The swaps that put a list in order.
fn swaps(length: usize, compare: Compare) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (ascending(length, compare), Vec::new());
    for start in 0..length {
        let mut place = start;
        while sources[place] != start {
            let source = std::mem::replace(&mut sources[place], place);
            swaps.push((place, source));
            place = source;
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(all(test, not(target_arch = "wasm32")))]
proptest::proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn it_agrees_with_the_standard_sort_and_maps(mut own in proptest::collection::vec((0..9u8, 0..3u8), 0..60)) {
        let mut map = indexmap::IndexMap::<u8, Vec<_>>::new();
        own.iter().for_each(|&pair| map.entry(pair.0).or_default().push(pair));
        assert_eq!(grouped(own.clone(), |a, b| a.0.cmp(&b.0)), Vec::from_iter(map.values().cloned()));
        assert_eq!(unique(&own), Vec::from_iter(indexmap::IndexSet::<_>::from_iter(&own)));
        let counts = map.sorted_by(|a, _, b, _| a.cmp(b)).map(|(key, same)| (key, same.len()));
        assert_eq!(tally(own.iter().map(|pair| pair.0).collect()), Vec::from_iter(counts));

        let mut standard = own.clone();
        standard.sort_by_key(|pair| pair.0);
        own.order_by_key(|pair| pair.0);
        assert_eq!(own, standard);
    }
}
