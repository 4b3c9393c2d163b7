//! SVG shapes that are placed in percent of their drawing.
//!
//! A drawing then takes any width, while its text, dots and strokes keep their size.

use super::markup::{Element, Markup, element};
use crate::render::axis::Pixels;

/// From the left edge to the right, and from the bottom to the top, with room for a dot.
pub const ACROSS: Pixels = Pixels {
    from: 3.0,
    to: 97.0,
};
pub const UPWARDS: Pixels = Pixels {
    from: 96.0,
    to: 4.0,
};
/// The whole width or height, and its middle.
pub const WHOLE: [f64; 2] = [0.0, 100.0];
pub const MIDDLE: f64 = 50.0;

/// `description` is for a screen reader.
pub fn drawing(class: &str, description: &str, shapes: Vec<Markup>) -> Markup {
    let svg = element("svg").class(class).with("role", "img");
    svg.with("aria-label", description).around(shapes)
}

pub fn horizontal(class: &str, [left, right]: [f64; 2], y: f64) -> Markup {
    let places = [("x1", left), ("x2", right), ("y1", y), ("y2", y)];
    shape("line", class, places).empty()
}

pub fn vertical(class: &str, x: f64, [top, bottom]: [f64; 2]) -> Markup {
    let places = [("x1", x), ("x2", x), ("y1", top), ("y2", bottom)];
    shape("line", class, places).empty()
}

/// Either pair may be in either order.
pub fn rectangle(class: &str, [x1, x2]: [f64; 2], [y1, y2]: [f64; 2]) -> Markup {
    let places = [
        ("x", x1.min(x2)),
        ("y", y1.min(y2)),
        ("width", (x2 - x1).abs()),
        ("height", (y2 - y1).abs()),
    ];
    shape("rect", class, places).empty()
}

pub fn dot(class: &str, x: f64, y: f64, tooltip: &str) -> Markup {
    let circle = shape("circle", class, [("cx", x), ("cy", y)]).with("r", 3.5);
    circle.around([element("title").text(tooltip)])
}

pub fn label(class: &str, x: f64, y: f64, text: &str) -> Markup {
    shape("text", class, [("x", x), ("y", y)]).text(text)
}

fn shape<const N: usize>(
    name: &'static str,
    class: &str,
    places: [(&'static str, f64); N],
) -> Element {
    let place = |shape: Element, (name, at)| shape.with(name, format_args!("{at:.1}%"));
    places.into_iter().fold(element(name).class(class), place)
}
