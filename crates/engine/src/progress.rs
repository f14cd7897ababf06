//! Reports the progress of long jobs and lets them be cancelled.
//!
//! A web worker cannot receive a cancel message while it computes. Long jobs are therefore `async` and await
//! [`ProgressSink::report_progress`] between short units of work, where a browser can run its event loop.

use std::cell::Cell;
use std::pin::Pin;

use serde::{Deserialize, Serialize};

use crate::parallel;

/// The current stage of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Synthetic data is being generated.
    Generating,
    /// The area definitions are being read.
    ReadingAreas,
    /// The labels are being read.
    ReadingLabels,
    /// The posts are being read.
    ReadingPosts,
    /// The edges are being read.
    ReadingEdges,
    /// The place name dictionary is being loaded.
    LoadingDictionary,
    /// Texts are being searched for place names.
    FindingPlaceNames,
    /// The graph is being built from the rows that were read.
    Linking,
    /// The methods are computing estimates.
    Estimating,
    /// The checksums of the input files are being computed.
    Hashing,
}

/// A progress report from a running job.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The stage that the job is in.
    pub stage: Stage,
    /// The completed fraction of the stage, from 0 to 1, or `None` if it is unknown.
    pub fraction: Option<f64>,
}

/// The error that a job returns when it is cancelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// A receiver of a job's progress. It can also cancel the job.
pub trait ProgressSink {
    /// Receives `progress` between units of work. Returning [`Cancelled`] stops the job.
    fn report_progress(&self, progress: Progress) -> impl Future<Output = Result<(), Cancelled>>;
}

/// A [`ProgressSink`] that discards progress and never cancels.
#[derive(Clone, Copy, Debug)]
pub struct NoProgress;

impl ProgressSink for NoProgress {
    async fn report_progress(&self, _: Progress) -> Result<(), Cancelled> {
        Ok(())
    }
}

/// The future of a long job.
///
/// Rust compiles the body of an `async fn` in each crate that awaits it. The engine's entry points return this type
/// instead, so that the methods are compiled once, at the engine's own optimisation level.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A boxed future whose computation may be cancelled.
pub(crate) type CancellableFuture<'a, T> = BoxFuture<'a, Result<T, Cancelled>>;

/// The dyn-compatible form of [`ProgressSink`]. A reference to any sink coerces to it.
pub trait DynProgressSink {
    /// Calls [`ProgressSink::report_progress`] with `progress` and boxes the future.
    fn report_progress_boxed(&self, progress: Progress) -> CancellableFuture<'_, ()>;
}

impl<P: ProgressSink> DynProgressSink for P {
    fn report_progress_boxed(&self, progress: Progress) -> CancellableFuture<'_, ()> {
        Box::pin(self.report_progress(progress))
    }
}

/// A counter of completed work out of a known total, which reports each update to a sink.
pub(crate) struct ProgressCounter<'a> {
    sink: &'a dyn DynProgressSink,
    stage: Stage,
    completed: Cell<u64>,
    total: u64,
    is_counting: bool,
}

impl<'a> ProgressCounter<'a> {
    /// Creates a counter for `total` units of work in `stage`.
    pub fn new(sink: &'a dyn DynProgressSink, stage: Stage, total: u64) -> Self {
        Self { sink, stage, completed: Cell::new(0), total, is_counting: true }
    }

    /// Returns a counter for work outside the total. It checks for cancellation but does not advance.
    pub fn to_uncounted(&self) -> Self {
        Self { is_counting: false, completed: self.completed.clone(), ..*self }
    }

    /// Returns the number of completed units of work.
    pub fn completed_count(&self) -> u64 {
        self.completed.get()
    }

    /// Adds `count` completed units and reports the progress.
    pub async fn advance_by(&self, count: usize) -> Result<(), Cancelled> {
        self.advance_to(self.completed_count() + count as u64).await
    }

    /// Sets the number of `completed` units, unless the counter is uncounted, and reports the progress.
    pub async fn advance_to(&self, completed: u64) -> Result<(), Cancelled> {
        if self.is_counting {
            self.completed.set(completed);
        }
        let fraction = Some(self.completed_count() as f64 / self.total.max(1) as f64);
        self.sink.report_progress_boxed(Progress { stage: self.stage, fraction }).await
    }

    /// Applies `work` to chunks of `items` in parallel, passes each result to `consume` in order, and counts the
    /// items.
    pub async fn process_chunks<'i, T: Sync, R: Send>(
        &self,
        items: &'i [T],
        chunk_size: usize,
        work: impl Fn(&'i [T]) -> R + Send + Sync,
        mut consume: impl FnMut(R),
    ) -> Result<(), Cancelled> {
        /// This is large enough to balance the load across cores, and small enough to respond to cancellation
        /// quickly.
        const CHUNKS_PER_CORE: usize = 16;
        for batch in items.chunks(chunk_size * CHUNKS_PER_CORE * parallel::thread_count()) {
            parallel::map(batch.chunks(chunk_size), &work).into_iter().for_each(&mut consume);
            self.advance_by(batch.len()).await?;
        }
        Ok(())
    }

    /// Applies `work` to each of `items` in parallel. The items of a chunk share one value from `create_workspace`.
    pub async fn map_items<'i, T: Sync, W, R: Send>(
        &self,
        items: &'i [T],
        chunk_size: usize,
        create_workspace: impl Fn() -> W + Send + Sync,
        work: impl Fn(&mut W, &'i T) -> R + Send + Sync,
    ) -> Result<Vec<R>, Cancelled> {
        let map_chunk = |chunk: &'i [T]| {
            let mut workspace = create_workspace();
            chunk.iter().map(|item| work(&mut workspace, item)).collect::<Vec<_>>()
        };
        let mut results = Vec::with_capacity(items.len());
        self.process_chunks(items, chunk_size, map_chunk, |part| results.extend(part)).await?;
        Ok(results)
    }
}
