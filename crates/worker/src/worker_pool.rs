//! A pool of extra workers for a long evaluation. A static host provides no shared memory, so each worker reads the
//! files itself.
//!
//! The pool only saves time: the main worker executes any work item that a pool worker fails to complete.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_timers::future::TimeoutFuture;
use idokoro_engine::{BoxFuture, Cancelled, Executor, Goal, WorkItem, WorkItemState, WorkQueue, WorkResult};
use idokoro_protocol::calls::{ExecuteWorkItem, JoinPool};
use idokoro_protocol::client::Client;
use idokoro_protocol::{FileHandles, RunSpec};
use wasm_bindgen_futures::spawn_local;

use super::data::LoadedData;
use super::sink::CallSink;
use super::{blobs, get_global_scope, memory};

/// From this total file size, pool workers load the files concurrently with the main worker, or directly after it if
/// the files are compressed.
const LARGE_INPUT_MB: f64 = 2.0;
/// For smaller inputs, pool workers start after this delay, since most runs end before they would be ready.
const POOL_START_DELAY_MS: u32 = 1500;
const POLL_INTERVAL_MS: u32 = 10;

/// The pool workers of one run. Dropping it terminates them.
pub struct WorkerPool<'a> {
    sink: &'a CallSink,
    shared: Rc<PoolState>,
    workers: Vec<Rc<Client>>,
}

#[derive(Default)]
struct PoolState {
    queue: RefCell<WorkQueue<WorkItem, WorkResult>>,
    /// The checksum of the bytes that the main worker read. `None` until it has loaded the data.
    checksum: Cell<Option<u64>>,
    /// The size of the heap after the run loaded its data.
    heap_bytes: Cell<Option<f64>>,
    is_finished: Cell<bool>,
}

impl<'a> WorkerPool<'a> {
    /// Schedules the start of the pool workers for the run `spec`, as many as the memory budget allows.
    pub fn spawn(spec: &RunSpec, handles: &FileHandles, sink: &'a CallSink) -> Self {
        let (shared, mut workers) = (Rc::<PoolState>::default(), Vec::new());
        let max_count = compute_worker_count(spec);
        let is_large = max_count > 0 && sum_file_sizes_mb(handles) >= LARGE_INPUT_MB;
        let estimate =
            is_large.then(|| memory::estimate_from_file_sizes(handles.values().map(blobs::open_file)));
        for index in 0..max_count {
            let client = Client::new(|| Ok(get_global_scope().location().href()), |_, _| {});
            let task = drive_pool_worker(client.clone(), spec.clone(), handles.clone(), shared.clone());
            let shared = shared.clone();
            spawn_local(async move {
                let worker_bytes = match estimate.flatten() {
                    Some(bytes) => bytes,
                    None => shared.wait_for_memory_estimate().await,
                };
                if index < memory::compute_max_worker_count(worker_bytes) {
                    TimeoutFuture::new(if is_large { 0 } else { POOL_START_DELAY_MS }).await;
                    task.await;
                }
            });
            workers.push(client);
        }
        Self { sink, shared, workers }
    }

    /// Sets the checksum that a pool worker must match to receive work items, and the heap size that limits the
    /// worker count.
    pub fn set_loaded_data(&self, data: &LoadedData) {
        self.shared.checksum.set(Some(data.checksum));
        self.shared.heap_bytes.set(Some(data.heap_bytes));
    }
}

impl PoolState {
    /// Returns the memory of one worker once the run has loaded its data, or infinity if the run ends first.
    async fn wait_for_memory_estimate(&self) -> f64 {
        while self.heap_bytes.get().is_none() && !self.is_finished.get() {
            TimeoutFuture::new(POLL_INTERVAL_MS).await;
        }
        self.heap_bytes.get().map_or(f64::INFINITY, memory::estimate_from_heap_size)
    }
}

fn sum_file_sizes_mb(handles: &FileHandles) -> f64 {
    handles.values().map(|file| file.size() / 1e6).sum()
}

/// Returns the pool size: one worker for each spare core, limited by the number of work items and `MAX_COUNT`.
fn compute_worker_count(RunSpec { job, .. }: &RunSpec) -> usize {
    const MAX_COUNT: usize = 5;
    let cores = get_global_scope().navigator().hardware_concurrency() as usize;
    let work_item_count = if job.goal == Goal::Evaluate { job.study.count_work_items(job.task) } else { 1 };
    cores.min(work_item_count).saturating_sub(1).min(MAX_COUNT)
}

/// Sends work items to the pool worker `client` until the run ends or that worker fails.
async fn drive_pool_worker(client: Rc<Client>, spec: RunSpec, handles: FileHandles, shared: Rc<PoolState>) {
    if shared.is_finished.get() {
        return;
    }
    let (_, joined) = client.start_call(JoinPool { spec }, handles);
    if let Ok(checksum) = joined.await {
        while !shared.is_finished.get() && shared.checksum.get().is_none_or(|expected| expected == checksum) {
            let claimed = shared.queue.borrow_mut().claim_last();
            let Some(work_item) = claimed else {
                TimeoutFuture::new(POLL_INTERVAL_MS).await;
                continue;
            };
            let (_, reply) = client.start_call(ExecuteWorkItem { work_item }, FileHandles::new());
            let work_result = reply.await.ok();
            let has_failed = work_result.is_none();
            shared.queue.borrow_mut().submit_result(work_item, work_result);
            if has_failed {
                break;
            }
        }
    }
    client.drop_worker();
}

impl Executor for WorkerPool<'_> {
    fn offer_work(&self, work_items: Vec<WorkItem>) {
        self.shared.queue.replace(WorkQueue::new(work_items));
    }

    fn collect_result(&self, work_item: WorkItem) -> BoxFuture<'_, Result<Option<WorkResult>, Cancelled>> {
        Box::pin(async move {
            loop {
                let first = self.shared.queue.borrow_mut().pop_first();
                if let Some((offered, state)) = first {
                    assert_eq!(
                        offered, work_item,
                        "work items are collected in the order in which they were offered"
                    );
                    return Ok(if let WorkItemState::Done(work_result) = state {
                        Some(work_result)
                    } else {
                        None
                    });
                }
                TimeoutFuture::new(POLL_INTERVAL_MS).await;
                self.sink.poll_cancellation().await?;
            }
        })
    }
}

impl Drop for WorkerPool<'_> {
    fn drop(&mut self) {
        self.shared.is_finished.set(true);
        self.workers.iter().for_each(|worker| worker.drop_worker());
    }
}
