//! The wasm module. Its exports are in `web/mod.rs`, which is part of the library so that the library stays private.

use benchmatrix as _;

/// Smaller and faster than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {}
