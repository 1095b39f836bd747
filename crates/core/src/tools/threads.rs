//! A map over all cores, or over one without the feature `threads`.

#[cfg(feature = "threads")]
mod pool {
    use std::sync::LazyLock;

    use rayon::prelude::*;
    use rayon::{ThreadPool, ThreadPoolBuilder};

    /// As deep as a main thread's, which the limits on nesting assume.
    const STACK_BYTES: usize = 8 << 20;

    /// `None` where the system refuses threads. `RAYON_NUM_THREADS` sets their number.
    static POOL: LazyLock<Option<ThreadPool>> =
        LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().ok());

    pub fn count() -> usize {
        POOL.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    pub fn map<R: Send>(length: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Vec<R> {
        match &*POOL {
            Some(pool) => pool.install(|| (0..length).into_par_iter().with_max_len(1).map(work).collect()),
            None => (0..length).map(work).collect(),
        }
    }
}

#[cfg(not(feature = "threads"))]
mod pool {
    pub fn count() -> usize {
        1
    }

    pub fn map<R: Send>(length: usize, work: &(dyn Fn(usize) -> R + Sync)) -> Vec<R> {
        (0..length).map(work).collect()
    }
}

pub use pool::{count, map};
