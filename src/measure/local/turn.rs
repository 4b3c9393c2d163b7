//! Runs that share a cache take turns, so that they don't measure each other.

use std::path::{Path, PathBuf};

use super::cache::Cache;
use super::disk::{Lock, broken};
use super::{interrupt, stderr};
use crate::error::Result;
use crate::measure::executor::Stop;

/// Tells a run that a command of another run has started it, and how deep that goes.
pub const DEPTH_VARIABLE: &str = "BENCHMATRIX_DEPTH";

pub struct Turns {
    /// How many runs this one is inside of.
    pub depth: u16,
    turn: PathBuf,
    /// Held by the run that is next, so that the one whose turn ends can't take another at once.
    next: PathBuf,
    has_waited: bool,
}

impl Turns {
    pub fn new(cache: &Cache) -> Result<Self> {
        let depth = std::env::var(DEPTH_VARIABLE).ok();
        let depth = depth.and_then(|depth| depth.parse().ok()).unwrap_or(0);

        // The outer run has the turn while an inner one lasts, so each depth has its own locks.
        Ok(Self {
            depth,
            turn: cache.lock_path(&format!("turn-{depth}"))?,
            next: cache.lock_path(&format!("next-{depth}"))?,
            has_waited: false,
        })
    }

    pub fn take(&mut self) -> Result<Lock, Stop> {
        let _next = lock(&self.next, &mut self.has_waited)?;
        let turn = lock(&self.turn, &mut self.has_waited)?;

        interrupt::check()?;
        Ok(turn)
    }

    pub fn take_if_free(&self) -> Option<Lock> {
        Lock::if_free(&self.turn).ok().flatten()
    }
}

fn lock(path: &Path, has_waited: &mut bool) -> Result<Lock, Stop> {
    if let Some(lock) = Lock::if_free(path).map_err(broken(path))? {
        return Ok(lock);
    }

    if !std::mem::replace(has_waited, true) {
        stderr::say("Waiting for another benchmatrix run. The two take turns, a command each.");
    }

    let owned = path.to_owned();
    let waited = interrupt::unless_interrupted(move || Lock::wait(&owned));
    let lock = waited.map_err(broken(path))?.ok_or(Stop::Interrupted)?;
    lock.map_err(broken(path))
}
