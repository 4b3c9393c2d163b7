//! The wasm module. Its exports are in `web/exports.rs` and `web/mounted.rs`, which are part of
//! the library so that the library's inside can stay private.

use benchmatrix as _;

/// Faster than the default allocator, which matters while results are read.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Runs once, when the module is loaded.
fn main() {
    // Without the hook, a panic reaches the console as a bare "unreachable".
    console_error_panic_hook::set_once();
}
