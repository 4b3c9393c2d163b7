//! The wasm module. Its exports are in `web/mod.rs`, which is part of the library so that the library stays private.

use benchmatrix as _;

/// Smaller and faster than the default.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Runs once, when the module is loaded.
fn main() {
    // Without the hook, a panic reaches the console as a bare "unreachable".
    console_error_panic_hook::set_once();
}
