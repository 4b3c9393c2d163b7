//! Work that is spread over the machine's cores, where there are threads.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each thread takes memory, and more than this seldom gain anything on results.
const MOST_THREADS: usize = 4;
/// Fewer series or files aren't worth starting a thread for.
const FEW: usize = 16;

/// None in the browser, and wherever else threads can't be started. Rayon's own pool would panic.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    // The allocator reserves 64 MB for each thread, which counts against a cap such as `ulimit -v`.
    #[cfg(target_os = "linux")]
    if rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .is_some()
    {
        return None;
    }

    let cores = std::thread::available_parallelism().ok()?.get();
    let builder = ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS));
    builder.build().ok()
});

/// Does the work on each item. The results are in the order of the items.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    match pool_for(items) {
        Some(pool) => pool.install(|| items.par_iter().map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}

/// Cuts the items into one batch for each thread, and does the work on each batch. The results are
/// in the order of the batches.
pub fn in_batches<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    let Some(pool) = pool_for(items) else {
        return vec![work(items)];
    };

    let batch_size = items.len().div_ceil(pool.current_num_threads());
    pool.install(|| items.par_chunks(batch_size).map(&work).collect())
}

fn pool_for<T>(items: &[T]) -> Option<&'static ThreadPool> {
    if items.len() < FEW {
        return None;
    }
    POOL.as_ref()
}
