//! The runs of a history in the order in which they were made, and each series' nights.

use std::cmp::Reverse;
use std::collections::HashMap;

use itertools::Itertools;

use crate::store::{RunInfo, Series, Timeline};
use crate::verdict::runs::are_one_turn;
use crate::verdict::stats::median;

/// One run of one series, or several that share a workflow run.
#[derive(Debug, Clone, Copy)]
pub struct Night {
    /// Its first run, as an index into the dataset's.
    pub run: usize,
    /// Its first point, as an index into the series'.
    pub point: usize,
    /// The place of its commit among all, from 1.
    pub position: usize,
    /// Counts up within a series. The nights of one commit on one day share a turn.
    pub turn: usize,
    /// The median of its points.
    pub value: f64,
}

pub struct Calendar<'a> {
    pub runs: &'a [RunInfo],
    /// For each run, how many were made before it.
    ranks: Vec<usize>,
    /// For each run. Without a commit, each turn has a position of its own.
    positions: Vec<usize>,
    /// The first run at each position.
    firsts: Vec<&'a RunInfo>,
    by_commit: HashMap<&'a str, usize>,
}

impl<'a> Calendar<'a> {
    pub fn of(runs: &'a [RunInfo]) -> Self {
        let mut calendar = Self {
            runs,
            ranks: vec![0; runs.len()],
            positions: vec![0; runs.len()],
            firsts: Vec::new(),
            by_commit: HashMap::new(),
        };

        // A timeline that knows no commits orders runs by their own moments.
        let moments = Timeline::of([]);
        let in_order = (0..runs.len()).sorted_by_key(|&run| moments.place(&runs[run]));
        for (rank, run) in in_order.enumerate() {
            calendar.ranks[run] = rank;
            calendar.positions[run] = calendar.enter(&runs[run]);
        }
        calendar
    }

    fn enter(&mut self, run: &'a RunInfo) -> usize {
        if let Some(position) = self.position_of(&run.commit) {
            return position;
        }

        if !self
            .firsts
            .last()
            .is_some_and(|last| are_one_turn(last, run))
        {
            self.firsts.push(run);
        }
        if !run.commit.is_empty() {
            self.by_commit.insert(&run.commit, self.firsts.len());
        }
        self.firsts.len()
    }

    pub fn position_of(&self, commit: &str) -> Option<usize> {
        self.by_commit.get(commit).copied()
    }

    pub fn position_of_run(&self, run: usize) -> usize {
        self.positions[run]
    }

    pub fn first_at(&self, position: usize) -> Option<&'a RunInfo> {
        self.firsts.get(position.checked_sub(1)?).copied()
    }

    pub fn rank_of(&self, night: &Night) -> usize {
        self.ranks[night.run]
    }

    /// The latest runs, as far back as they are of commits that newer ones had followed.
    pub fn gone_back(&self) -> Vec<&'a RunInfo> {
        let latest_first = (0..self.runs.len()).sorted_by_key(|&run| Reverse(self.ranks[run]));
        let old = latest_first.take_while(|&run| self.positions[run] < self.firsts.len());
        old.map(|run| &self.runs[run]).collect()
    }

    /// An old commit that is measured again is left out. At the end it would look like a step, and
    /// in its own place it would change what was decided since.
    pub fn nights(&self, series: &Series) -> Vec<Night> {
        let run_of = |point: usize| series.points[point].run;
        let mut points = (0..series.points.len()).collect_vec();
        points.sort_by_key(|&point| self.ranks[run_of(point)]);

        let mut furthest = 0;
        points.retain(|&point| {
            furthest = self.positions[run_of(point)].max(furthest);
            furthest == self.positions[run_of(point)]
        });

        let share_a_turn = |&a: &usize, &b: &usize| {
            run_of(a) == run_of(b) || are_one_turn(&self.runs[run_of(a)], &self.runs[run_of(b)])
        };
        let share_a_night = |&a: &usize, &b: &usize| {
            let [id, other_id] = [a, b].map(|point| self.runs[run_of(point)].id);
            run_of(a) == run_of(b) || (id.is_some() && id == other_id)
        };
        let night = |turn: usize, points: &[usize]| {
            let values = points.iter().map(|&point| series.points[point].value);
            Night {
                turn,
                run: run_of(points[0]),
                point: points[0],
                position: self.positions[run_of(points[0])],
                value: median(&values.collect_vec()),
            }
        };

        let mut nights = Vec::new();
        for (turn, points) in points.chunk_by(share_a_turn).enumerate() {
            nights.extend(points.chunk_by(share_a_night).map(|it| night(turn, it)));
        }
        nights
    }
}
