//! A series' nights so far, cut into levels.

use std::cell::Cell;
use std::ops::Range;

use itertools::Itertools;

use super::calendar::Night;
use super::noise::{NOISE_NIGHTS, Noise};
use super::odds::{Odds, Span};
use super::ruler::{FIRST_NIGHTS, Ruler};
use super::shift::{LEVEL_NIGHTS, Place, Shift, Tails, centre};
use crate::verdict::gate::exceeds;
use crate::verdict::rules::SeriesRule;
use crate::verdict::stats::{median, sorted};

/// The noise is worked out afresh once the series has grown by this share, or by this many nights.
const STALE_AFTER_ONE_IN: usize = 8;
const STALE_AFTER_NIGHTS: usize = 6;
/// A long level's centre barely moves in this many nights.
const NIGHTS_PER_CENTRE: usize = 5;
/// The numbers of last nights that are tried as a new level. Placing it then finds those between.
pub const LAST_NIGHTS: [usize; 9] = [1, 2, 3, 4, 5, 7, 10, 14, 20];

pub struct Levels {
    /// With those that are yet to come.
    pub nights: Vec<Night>,
    /// The scaled value of each night so far.
    pub values: Vec<f64>,
    pub ruler: Ruler,
    pub noise: Noise,
    /// The first night of each level, rising from 0.
    starts: Vec<usize>,
    /// Where the level last moved a little. Such a move still counts as noise.
    nudged_at: usize,
    noise_is_stale_at: usize,
    /// For each night, the first night and the centre of the level before it, as last worked out.
    centres: Vec<Cell<Option<(usize, f64)>>>,
}

impl Levels {
    pub fn new(nights: Vec<Night>, rule: &SeriesRule) -> Self {
        Self {
            ruler: Ruler::of(&nights.iter().map(|night| night.value).collect_vec(), rule),
            values: Vec::with_capacity(nights.len()),
            centres: vec![Cell::new(None); nights.len()],
            nights,
            noise: Noise::default(),
            starts: vec![0],
            nudged_at: 0,
            noise_is_stale_at: 0,
        }
    }

    /// Takes in the next night. The noise is that of the nights before it.
    pub fn advance(&mut self) {
        let seen = self.values.len();
        if seen >= self.noise_is_stale_at {
            self.noise = self.noise_apart(seen);
            self.noise_is_stale_at = seen + (seen / STALE_AFTER_ONE_IN).min(STALE_AFTER_NIGHTS);
        }
        self.values.push(self.ruler.scaled(self.nights[seen].value));
    }

    /// The noise so far, with the nights since `from` as one more level.
    pub fn noise_apart(&self, from: usize) -> Noise {
        let oldest = from.saturating_sub(NOISE_NIGHTS);
        let later = &self.starts[self.starts.partition_point(|&start| start <= oldest)..];
        let edges = [&[oldest], later, &[from, self.seen()]].concat();
        let levels = edges.windows(2).map(|ends| &self.values[ends[0]..ends[1]]);

        let latest = self.nights[self.seen().saturating_sub(1)].value;
        Noise::of(levels, self.ruler.floor(self.ruler.scaled(latest)))
    }

    pub fn seen(&self) -> usize {
        self.values.len()
    }

    /// The nights since the level last moved at all.
    pub fn current(&self) -> Range<usize> {
        self.last_start().max(self.nudged_at)..self.seen()
    }

    /// The centre of the current level up to a night, or nearly. Many nights share one answer.
    pub fn centre_before(&self, night: usize) -> f64 {
        let is_long = night >= self.current().start + LEVEL_NIGHTS;
        let night = if is_long {
            night - night % NIGHTS_PER_CENTRE
        } else {
            night
        };

        let from = self.current().start.max(night.saturating_sub(LEVEL_NIGHTS));
        if let Some((_, known)) = self.centres[night].get().filter(|it| it.0 == from) {
            return known;
        }

        let level = centre(&self.values[from..night], &self.noise, None);
        self.centres[night].set(Some((from, level)));
        level
    }

    pub fn last_start(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// Where the level that starts at this night ends.
    pub fn end_of(&self, start: usize) -> usize {
        let next = self.starts.partition_point(|&other| other <= start);
        self.starts.get(next).copied().unwrap_or(self.seen())
    }

    pub fn start_at(&mut self, night: usize) {
        if let Err(index) = self.starts.binary_search(&night) {
            self.starts.insert(index, night);
            self.noise_is_stale_at = 0;
        }
    }

    pub fn nudge_at(&mut self, night: usize) {
        self.nudged_at = night;
    }

    /// Joins the level that starts at this night to the one before.
    pub fn forget_start(&mut self, night: usize) {
        if let Ok(index @ 1..) = self.starts.binary_search(&night) {
            self.starts.remove(index);
        }
    }

    pub fn shift(&self, at: usize, nights: Range<usize>) -> Shift {
        Shift::at(at, nights, &self.values, &self.noise)
    }

    /// Nights of one commit on one day share whatever ailed the machine, so they count once.
    pub fn turns(&self, nights: Range<usize>) -> usize {
        match &self.nights[nights] {
            [first, .., last] => last.turn - first.turn + 1,
            few => few.len(),
        }
    }

    /// Whether enough turns have been seen to know the noise between them.
    pub fn knows_its_noise(&self) -> bool {
        self.turns(0..self.seen()) > FIRST_NIGHTS
    }

    pub fn is_sure(&self, shift: &Shift) -> bool {
        let turns = [&shift.old, &shift.new].map(|nights| self.turns(nights.clone()));
        self.knows_its_noise() && shift.is_sure(&self.values, &self.noise, turns)
    }

    /// The same shift, at the night where it is likeliest.
    pub fn placed(&self, shift: &Shift, from: usize) -> Shift {
        let places = self.places(shift, Tails::USUAL).into_iter();
        let best = places.max_by(|a, b| a.likelihood.total_cmp(&b.likelihood));
        self.shift(
            best.map_or(shift.new.start, |it| it.night),
            from..shift.new.end,
        )
    }

    pub fn odds(&self, shift: &Shift, tails: Tails) -> Odds {
        let places = self.places(shift, tails).into_iter();
        Odds::of(places.map(|place| (self.span_before(place.night), place.likelihood)))
    }

    fn places(&self, shift: &Shift, tails: Tails) -> Vec<Place> {
        let least = self.ruler.margin(shift.before).min(shift.size.abs());
        shift.places(&self.values, &self.noise, least, tails)
    }

    /// From the night before this one. Before the first, that is the commit before its own.
    pub fn span_before(&self, night: usize) -> Span {
        let bad = self.nights[night].position;
        let good = night
            .checked_sub(1)
            .map_or(bad - 1, |it| self.nights[it].position);
        Span { good, bad }
    }

    /// As `measured`, but half of the nights at each of two levels give the one nearer to the night
    /// `toward`, and not a value that the series never had.
    pub fn unblended(&self, nights: Range<usize>, toward: usize, tolerance: f64) -> f64 {
        let values = self.nights[nights].iter().map(|night| night.value);
        let values = sorted(&values.collect_vec());
        let low = values[(values.len() - 1) / 2];
        let high = values[values.len() / 2];

        if exceeds(low, high, tolerance) {
            self.nights[toward].value.clamp(low, high)
        } else {
            median(&values)
        }
    }

    /// The median of some nights, in the metric's unit.
    pub fn measured(&self, nights: Range<usize>) -> f64 {
        median(
            &self.nights[nights]
                .iter()
                .map(|night| night.value)
                .collect_vec(),
        )
    }
}
