//! The memory budget of the worker pool, in which every worker holds its own copy of the data.

use idokoro_formats::get_uncompressed_size;
use idokoro_schema::Input;
use js_sys::{Reflect, WebAssembly};
use wasm_bindgen::JsCast;

const POOL_BUDGET_BYTES: f64 = 1200e6;
/// The memory for the code, the areas and the dictionary.
const BASE_BYTES: f64 = 150e6;

/// Estimates the memory of one worker from the sizes of `inputs`.
///
/// Returns `None` if any is compressed or unreadable, since its size then gives no bound on its content.
pub fn estimate_from_file_sizes(inputs: impl IntoIterator<Item = Input>) -> Option<f64> {
    Some(BASE_BYTES + 2.0 * inputs.into_iter().map(get_uncompressed_size).sum::<Option<u64>>()? as f64)
}

/// Estimates the memory of one worker from `heap_bytes` after loading, with half as much again for the estimators.
pub fn estimate_from_heap_size(heap_bytes: f64) -> f64 {
    BASE_BYTES.max(1.5 * heap_bytes)
}

/// Returns the number of pool workers of `worker_bytes` each that fit the budget.
pub fn compute_max_worker_count(worker_bytes: f64) -> usize {
    (POOL_BUDGET_BYTES / worker_bytes) as usize
}

/// Returns the size of this worker's linear memory. It never shrinks, so it is the peak so far.
pub fn measure_heap_bytes() -> f64 {
    let buffer = wasm_bindgen::memory().unchecked_into::<WebAssembly::Memory>().buffer();
    // `ArrayBuffer::byte_length` returns a `u32`, which overflows at 4 GiB.
    Reflect::get(&buffer, &"byteLength".into()).ok().and_then(|bytes| bytes.as_f64()).unwrap_or(f64::INFINITY)
}
