//! The `benchmatrix` command.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    benchmatrix::cli_main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
