//! Whatever is on screen belongs to the inputs on screen.
//!
//! A message, a consent or a result is kept in a [`Fleeting`], which gives it back only while its
//! inputs are as they were. So nothing has to remember to clear it.

use leptos::prelude::*;

/// A number that changes whenever some inputs do.
#[derive(Clone, Copy)]
pub struct Era(Memo<u64>);

/// A value that lasts until its era ends.
pub struct Fleeting<T> {
    era: Era,
    held: RwSignal<Option<(u64, T)>>,
}

/// A place for a value that belongs to the era in which the place was taken.
pub struct Slot<T> {
    fleeting: Fleeting<T>,
    era: u64,
}

/// Subscribes to a memo. Its own `track` doesn't compute it, and one that never was tells nobody.
pub fn watch<T: Send + Sync + 'static>(memo: Memo<T>) {
    memo.with(|_| ());
}

impl Era {
    /// `read_inputs` subscribes to each of them.
    pub fn of(read_inputs: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Memo::new(move |last| {
            read_inputs();
            last.map_or(0, |number| number + 1)
        }))
    }

    pub fn watch(self) {
        watch(self.0);
    }
}

impl<T: Clone + Send + Sync + 'static> Fleeting<T> {
    pub fn new(era: Era) -> Self {
        Self {
            era,
            held: RwSignal::new(None),
        }
    }

    pub fn get(self) -> Option<T> {
        let now = self.era.0.get();
        let (era, value) = self.held.get()?;
        (era == now).then_some(value)
    }

    pub fn peek(self) -> Option<T> {
        untrack(|| self.get())
    }

    pub fn set(self, value: T) {
        self.slot().set(value);
    }

    pub fn clear(self) {
        self.held.set(None);
    }

    /// For a value that will only be known later.
    pub fn slot(self) -> Slot<T> {
        Slot {
            fleeting: self,
            era: self.era.0.get_untracked(),
        }
    }
}

impl<T: Clone + Send + Sync + 'static> Slot<T> {
    pub fn is_current(self) -> bool {
        self.fleeting.era.0.try_get_untracked() == Some(self.era)
    }

    /// What is there already.
    pub fn peek(self) -> Option<T> {
        self.fleeting.peek().filter(|_| self.is_current())
    }

    /// A value that comes too late is dropped.
    pub fn set(self, value: T) {
        if self.is_current() {
            self.fleeting.held.set(Some((self.era, value)));
        }
    }
}

// Deriving these would ask the same of `T`.

impl<T> Clone for Fleeting<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Fleeting<T> {}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}
