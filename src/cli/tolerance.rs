//! The value of `--tolerance`, which `compare` and `history` share.

use crate::text;

pub fn tolerance(typed: &str) -> Result<f64, &'static str> {
    text::share(typed).ok_or("write a share between 0 and 1, like 5% or 0.05")
}
