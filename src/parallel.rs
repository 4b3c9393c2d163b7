//! Work that is spread over the machine's cores, where there are threads.

#[cfg(target_arch = "wasm32")]
pub fn map<T, R>(items: &[T], work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}

/// The results are in the order of the items.
#[cfg(not(target_arch = "wasm32"))]
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    use std::sync::LazyLock;

    use rayon::prelude::*;

    /// Fewer items aren't worth waking a thread for.
    const FEW: usize = 64;
    // Rayon's global pool panics where threads can't be started.
    static POOL: LazyLock<Option<rayon::ThreadPool>> = LazyLock::new(|| {
        // The allocator reserves 64 MB for each thread, which counts against a cap such as `ulimit -v`.
        #[cfg(target_os = "linux")]
        if rustix::process::getrlimit(rustix::process::Resource::As)
            .current
            .is_some()
        {
            return None;
        }
        let cores = std::thread::available_parallelism()
            .ok()
            .map(usize::from)
            .filter(|&cores| cores > 1)?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(cores.min(4))
            .build()
            .ok()
    });
    match (items.len() >= FEW).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}
