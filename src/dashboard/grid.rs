//! The model × config × device grid that a request, a run and results are all shown in.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use crate::catalog::Catalog;
use crate::text::settings;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Grid {
    devices: IndexSet<String>,
    rows: IndexMap<RowHead, Vec<PlacedSquare>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct RowHead {
    pub model: String,
    pub config: String,
    /// The line under them: the config's args, or a metric.
    pub caption: String,
}

#[derive(Debug, Clone, PartialEq)]
struct PlacedSquare {
    /// An index into the grid's devices.
    column: usize,
    square: Square,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Square {
    pub tone: Tone,
    pub label: String,
    pub detail: String,
    /// Shown on hover.
    pub hint: String,
    pub link: Option<Hyperlink>,
    pub series: Option<SeriesPreview>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hyperlink {
    pub label: String,
    pub url: String,
}

impl Hyperlink {
    pub fn new(label: impl Into<String>, url: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            url: url.into(),
        }
    }
}

/// Words that lead to a page, where there is one.
#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    pub text: String,
    pub url: Option<String>,
}

/// What a square needs in order to draw a series, and to open it.
#[derive(Debug, Clone, PartialEq)]
pub struct SeriesPreview {
    pub id: String,
    /// The points of an SVG polyline.
    pub sparkline: String,
}

/// Each has a mark as well as a colour, for those who can't tell the colours apart.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tone {
    Good,
    Bad,
    Warn,
    Busy,
    Plain,
    #[default]
    Out,
}

/// The part of a grid that is drawn: its first rows, and the devices that those use.
#[derive(Debug, Clone, PartialEq)]
pub struct GridWindow {
    pub devices: Vec<String>,
    pub rows: Vec<GridRow>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GridRow {
    pub head: RowHead,
    /// For each of the window's devices, its squares.
    pub squares: Vec<Vec<Square>>,
}

impl Grid {
    /// An empty grid whose first columns are these.
    pub fn with_devices(devices: &[String]) -> Self {
        Self {
            devices: devices.iter().cloned().collect(),
            rows: IndexMap::new(),
        }
    }

    /// Rows and columns are in the order of their first squares.
    pub fn put(&mut self, row: RowHead, device: &str, square: Square) {
        let (column, _) = self.devices.insert_full(device.into());
        let squares = self.rows.entry(row).or_default();

        squares.push(PlacedSquare { column, square });
    }

    pub fn sort_rows_by_key<K: Ord>(&mut self, key: impl Fn(&RowHead) -> K) {
        self.rows.sort_by_cached_key(|head, _| key(head));
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn window(&self, most_rows: usize) -> GridWindow {
        let shown = || self.rows.iter().take(most_rows);
        let columns: BTreeSet<usize> = shown()
            .flat_map(|(_, placed)| placed)
            .map(|placed| placed.column)
            .collect();

        let devices = columns.iter().map(|&column| self.devices[column].clone());
        let rows = shown().map(|(head, placed)| GridRow {
            head: head.clone(),
            squares: columns.iter().map(|&at| squares_in(placed, at)).collect(),
        });

        GridWindow {
            devices: devices.collect(),
            rows: rows.collect(),
        }
    }
}

fn squares_in(row: &[PlacedSquare], column: usize) -> Vec<Square> {
    row.iter()
        .filter(|placed| placed.column == column)
        .map(|placed| placed.square.clone())
        .collect()
}

/// A device as a column's heading. The space lets a narrow column break before the variant.
pub fn device_heading(device: &str) -> String {
    device.replace('+', " +")
}

impl RowHead {
    pub fn new(model: &str, config: &str, caption: &str) -> Self {
        Self {
            model: model.into(),
            config: config.into(),
            caption: caption.into(),
        }
    }

    /// A row whose caption is the config's args.
    pub fn with_args(catalog: &Catalog, model: &str, config: &str) -> Self {
        let args = catalog.config(config).map(|known| settings(&known.args));
        Self::new(model, config, &args.unwrap_or_default())
    }

    /// How a screen reader names the row's square on a device.
    pub fn name_on(&self, device: &str) -> String {
        format!(
            "{} {} {} on {device}",
            self.model, self.config, self.caption
        )
    }
}

impl Tone {
    /// Its class in `web/style/text.css`.
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Warn => "warn",
            Self::Busy => "busy",
            Self::Plain => "plain",
            Self::Out => "out",
        }
    }

    pub fn mark(self) -> &'static str {
        match self {
            Self::Good => "✓",
            Self::Bad => "✕",
            Self::Warn => "!",
            Self::Busy => "▸",
            Self::Plain => "•",
            Self::Out => "–",
        }
    }
}

#[cfg(test)]
impl Grid {
    /// One line for each square, in the order that they are drawn.
    pub fn lines(&self) -> Vec<String> {
        let window = self.window(usize::MAX);
        let mut lines = Vec::new();

        for GridRow { head, squares } in &window.rows {
            for (device, squares) in window.devices.iter().zip(squares) {
                let cell = format!("{} {} {device}", head.model, head.config);
                let line = |it: &Square| format!("{cell}: {} {}", it.tone.mark(), it.label);
                lines.extend(squares.iter().map(line));
            }
        }
        lines
    }
}

#[test]
fn a_window_has_only_the_devices_that_its_rows_use() {
    let mut grid = Grid::with_devices(&["unused".into(), "a".into()]);
    for (model, device) in [("m", "b"), ("m", "a"), ("m", "a"), ("n", "c")] {
        grid.put(RowHead::new(model, "", ""), device, Square::default());
    }

    let window = grid.window(1);
    let sizes: Vec<_> = window.rows[0].squares.iter().map(Vec::len).collect();
    assert_eq!(window.devices, ["a", "b"]);
    assert_eq!(sizes, [2, 1]);

    assert_eq!(grid.row_count(), 2);
    assert_eq!(grid.window(2).devices, ["a", "b", "c"]);
}
