//! Shows on stderr how measuring goes.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use super::output;
use crate::measure::{Order, Trial, Watcher};
use crate::render::{self, log_safe};

/// Seldom, so that drawing takes nothing from what is measured.
const TICK: Duration = Duration::from_secs(1);
/// With more, the lines would scroll on a small terminal.
const LIVE_LINES: usize = 16;

/// Lines that are redrawn in place, under the time spent. Without a terminal there are none.
pub struct LiveLines {
    all: MultiProgress,
    clock: ProgressBar,
    lines: BTreeMap<usize, ProgressBar>,
}

impl LiveLines {
    pub fn new() -> Self {
        let all = MultiProgress::new();
        let clock = all.add(line("{spinner} {elapsed_precise} {wide_msg}"));
        if Self::are_shown() {
            clock.enable_steady_tick(TICK);
        }

        Self {
            all,
            clock,
            lines: BTreeMap::new(),
        }
    }

    pub fn are_shown() -> bool {
        std::io::stderr().is_terminal()
    }

    pub fn set_title(&self, title: String) {
        self.clock.set_message(title);
    }

    /// `text` is only made if there is room for it.
    pub fn set(&mut self, index: usize, text: impl FnOnce() -> String) {
        let has_room = self.lines.len() < LIVE_LINES || self.lines.contains_key(&index);

        if Self::are_shown() && has_room {
            let new_line = || self.all.add(line("{wide_msg}"));
            self.lines
                .entry(index)
                .or_insert_with(new_line)
                .set_message(text());
        }
    }

    pub fn remove(&mut self, index: usize) {
        if let Some(line) = self.lines.remove(&index) {
            line.finish_and_clear();
        }
    }

    /// A line that stays, above the others.
    pub fn say(&self, text: &str) {
        self.all.suspend(|| output::say(text));
    }
}

impl Drop for LiveLines {
    fn drop(&mut self) {
        for line in self.lines.values().chain([&self.clock]) {
            line.finish_and_clear();
        }
    }
}

fn line(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

/// At a terminal each cell's interval narrows in place. A cell that is done gets a line for good.
pub struct RoundsProgress<'a> {
    order: &'a Order<'a>,
    lines: LiveLines,
    done: usize,
}

impl<'a> RoundsProgress<'a> {
    pub fn new(order: &'a Order<'a>) -> Self {
        let progress = Self {
            order,
            lines: LiveLines::new(),
            done: 0,
        };
        progress.show_count();
        progress
    }

    fn show_count(&self) {
        self.lines
            .set_title(format!("{} of {} done", self.done, self.order.jobs.len()));
    }
}

impl Watcher for RoundsProgress<'_> {
    fn starts(&mut self, index: usize, trial: &Trial) {
        self.lines.set(index, || {
            log_safe(&format!("Preparing {}", trial.job().label()))
        });
    }

    fn has_moved(&mut self, index: usize, trial: &Trial) {
        let label = trial.job().label();
        if !trial.is_done {
            let line = || render::live_line(self.order, &label, &trial.comparison(), trial.rounds);
            return self.lines.set(index, line);
        }

        self.done += 1;
        self.show_count();
        self.lines.remove(index);
        self.lines.say(&render::settled_line(
            self.order,
            &label,
            &trial.comparison(),
            trial.rounds,
        ));
    }
}
