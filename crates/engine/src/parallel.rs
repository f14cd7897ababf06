//! Provides parallel primitives that use all cores and SIMD natively, and one core in a browser, with identical
//! results.

pub(crate) use self::platform::{Consumer, join, map, sort_by, thread_count, with_wide_vectors};

#[cfg(not(target_family = "wasm"))]
mod platform {
    use std::sync::mpsc::{SyncSender, sync_channel};
    use std::thread::{self, JoinHandle};

    use rayon::prelude::*;

    /// Returns the number of tasks that run concurrently. It may set a batch size, but must never affect a result.
    pub fn thread_count() -> usize {
        rayon::current_num_threads()
    }

    /// Applies `work` to `items` in parallel, and returns the results in input order.
    pub fn map<T: Send, R: Send>(
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Send + Sync,
    ) -> Vec<R> {
        items.collect::<Vec<_>>().into_par_iter().map(work).collect()
    }

    /// Runs `first` and `second`, in parallel if a thread is free.
    pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
        rayon::join(first, second);
    }

    /// Sorts `items` in parallel. `compare` must be a total order, because the sort is unstable.
    pub fn sort_by<T: Send>(items: &mut [T], compare: impl Fn(&T, &T) -> std::cmp::Ordering + Sync) {
        items.par_sort_unstable_by(compare);
    }

    /// Runs the code inlined into `work` with this processor's widest SIMD instructions. No operation is fused or
    /// reordered.
    #[inline(always)]
    pub fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
        pulp::Arch::new().dispatch(work)
    }

    /// A background thread that folds items into a state, in order, while the caller produces further items.
    #[derive(Debug)]
    pub struct Consumer<S, T> {
        sender: SyncSender<T>,
        thread: JoinHandle<S>,
    }

    impl<S: Send + 'static, T: Send + 'static> Consumer<S, T> {
        /// Spawns a thread that applies `consume` to `state` and each item sent.
        pub fn new(mut state: S, consume: fn(&mut S, T)) -> Self {
            let (sender, receiver) = sync_channel(16);
            let thread = thread::spawn(move || {
                receiver.into_iter().for_each(|item| consume(&mut state, item));
                state
            });
            Self { sender, thread }
        }

        /// Queues `item`, blocking while the queue is full.
        pub fn send(&mut self, item: T) {
            // Sending fails only if the thread has panicked, and `finish` propagates that panic.
            let _ = self.sender.send(item);
        }

        /// Waits for all queued items and returns the final state.
        pub fn finish(self) -> S {
            drop(self.sender);
            self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        }
    }
}

#[cfg(target_family = "wasm")]
mod platform {
    /// Returns 1, because WebAssembly runs on a single thread.
    pub fn thread_count() -> usize {
        1
    }

    /// Runs `first` and then `second`.
    pub fn join(first: impl FnOnce(), second: impl FnOnce()) {
        first();
        second();
    }

    /// Sorts `items`. `compare` must be a total order, because the sort is unstable.
    pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> std::cmp::Ordering) {
        items.sort_unstable_by(compare);
    }

    /// Runs `work`. WebAssembly has no run-time SIMD dispatch.
    #[inline(always)]
    pub fn with_wide_vectors<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Applies `work` to `items`, and returns the results in input order.
    pub fn map<T, R>(items: impl Iterator<Item = T>, work: impl Fn(T) -> R) -> Vec<R> {
        items.map(work).collect()
    }

    /// A state into which items are folded synchronously.
    #[derive(Debug)]
    pub struct Consumer<S, T> {
        state: S,
        consume: fn(&mut S, T),
    }

    impl<S, T> Consumer<S, T> {
        /// Creates a consumer that applies `consume` to `state` and each item sent.
        pub fn new(state: S, consume: fn(&mut S, T)) -> Self {
            Self { state, consume }
        }

        /// Folds `item` into the state immediately.
        pub fn send(&mut self, item: T) {
            (self.consume)(&mut self.state, item);
        }

        /// Returns the final state.
        pub fn finish(self) -> S {
            self.state
        }
    }
}
