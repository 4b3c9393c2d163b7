//! What a chart calls its series.

use itertools::Itertools;

use crate::record::SeriesKey;

/// `mv3, xnnpack, Pixel 8, Android 14, latency`.
pub fn series_name(key: &SeriesKey) -> String {
    joined(parts_of(key))
}

/// The names of several series. What they all share is said once, so that the rest stands out.
pub struct Names {
    /// Each part that is the same in all of them. The others are empty.
    shared: [String; 4],
}

impl Names {
    pub fn of<'a>(keys: impl IntoIterator<Item = &'a SeriesKey>) -> Self {
        let all = keys.into_iter().map(parts_of).collect_vec();
        let shared = |part: usize| match all.iter().map(|it| &it[part]).all_equal_value() {
            Ok(same) if all.len() > 1 => same.clone(),
            _ => String::new(),
        };

        Self {
            shared: std::array::from_fn(shared),
        }
    }

    pub fn shared(&self) -> String {
        joined(self.shared.clone())
    }

    pub fn own(&self, key: &SeriesKey) -> String {
        let parts = parts_of(key).into_iter().zip(&self.shared);
        joined(parts.filter_map(|(part, shared)| shared.is_empty().then_some(part)))
    }
}

fn parts_of(key: &SeriesKey) -> [String; 4] {
    [
        key.model.clone(),
        key.config.clone(),
        key.place(),
        key.metric.clone(),
    ]
}

/// Those that aren't empty, with commas between.
pub fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|it| !it.is_empty()).join(", ")
}
