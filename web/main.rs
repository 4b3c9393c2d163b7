//! The wasm module. Its exports are in `web/mod.rs`, which is part of the library so that the library stays private.

use benchmatrix as _;

fn main() {}
