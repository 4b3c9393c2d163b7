//! A cell that has its place but is not built yet, so that it can be weighed first.

use super::cell::{Cell, Export};
use super::filling::Filling;
use crate::catalog::{Variant, template, weight};

pub struct Seat<'a> {
    pub filling: Filling<'a>,
    /// The variant that was asked for, where another took the cell over.
    pub moved_from: Option<&'a Variant>,
    /// It is the first cell of its model and config.
    pub needs_export: bool,
    /// How many benchmark jobs it takes.
    pub jobs: usize,
}

impl Seat<'_> {
    pub fn cell(&self) -> Cell {
        self.filling.cell(self.moved_from.map(Variant::label))
    }

    pub fn export(&self) -> Option<Export> {
        self.needs_export.then(|| self.filling.export())
    }

    /// The weights of what its cell, its export and its jobs' rows would hold copies of.
    ///
    /// They come one by one, since even to add up all of them can take too long.
    pub fn weights(&self) -> impl Iterator<Item = usize> {
        let Filling {
            catalog,
            config,
            variant,
            pool,
            ..
        } = self.filling;
        let exports = usize::from(self.needs_export);

        let workflow = catalog.workflow_for(&variant.platform);
        let artifact = workflow.map_or("", |workflow| &workflow.results);
        let copied = weight::of_args(&config.args) * (1 + exports)
            + weight::of_texts(&variant.reports_as)
            + weight::of_text(artifact)
            + pool.map_or(0, weight::of_value);

        let filled = |name| weight::of_value(&self.filling.value(name));
        let in_artifact = template::names_in_text(artifact).into_iter().map(filled);
        let in_row = catalog
            .matrix
            .values()
            .flat_map(template::names)
            .map(filled);
        let of_rows = in_row
            .chain([weight::of_args(&catalog.matrix)])
            .map(move |weight| weight.saturating_mul(self.jobs + exports));

        of_rows.chain(in_artifact).chain([copied])
    }
}
