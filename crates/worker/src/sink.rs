//! Reports progress and yields to the event loop during a long job, so that cancel messages are received.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use idokoro_engine::{Cancelled, Progress, ProgressSink, Stage, ValidationResult};
use js_sys::{Date, Promise};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::MessageChannel;

use idokoro_protocol::{CallId, ToPage};

const YIELD_INTERVAL_MS: f64 = 50.0;

/// The ids of the calls that are in progress and have not been cancelled.
#[derive(Clone, Default)]
pub struct ActiveCalls(Rc<RefCell<BTreeSet<CallId>>>);

impl ActiveCalls {
    pub fn register_call(&self, id: CallId) -> CallSink {
        self.0.borrow_mut().insert(id);
        CallSink { calls: self.clone(), id, last_yield: Cell::new(None) }
    }

    pub fn cancel_call(&self, id: CallId) {
        self.0.borrow_mut().remove(&id);
    }
}

/// The progress sink and cancellation token of one call.
pub struct CallSink {
    calls: ActiveCalls,
    id: CallId,
    last_yield: Cell<Option<(Stage, f64)>>,
}

impl ProgressSink for CallSink {
    async fn report_progress(&self, progress: Progress) -> Result<(), Cancelled> {
        let is_recent =
            |(stage, time): (Stage, f64)| stage == progress.stage && (Date::now() - time) < YIELD_INTERVAL_MS;
        if !self.last_yield.get().is_some_and(is_recent) {
            super::post_message(&ToPage::Progress(self.id, progress), None);
            yield_to_event_loop().await;
            self.last_yield.set(Some((progress.stage, Date::now())));
        }
        self.check_cancellation()
    }
}

impl CallSink {
    /// Yields so that pending messages are handled, and fails if this call has been cancelled.
    pub async fn poll_cancellation(&self) -> Result<(), Cancelled> {
        yield_to_event_loop().await;
        self.check_cancellation()
    }

    fn check_cancellation(&self) -> Result<(), Cancelled> {
        self.calls.0.borrow().contains(&self.id).ok_or(Cancelled)
    }

    pub fn post_partial_result(&self, partial_result: &ValidationResult) {
        super::post_message(&ToPage::Rows(self.id, partial_result.clone()), None);
    }
}

impl Drop for CallSink {
    fn drop(&mut self) {
        self.calls.cancel_call(self.id);
    }
}

/// Yields through a `MessageChannel`, because browsers delay each nested `setTimeout` by at least 4 ms.
async fn yield_to_event_loop() {
    let channel = MessageChannel::new().expect("every worker has channels");
    let arrival = Promise::new(&mut |resolve, _| channel.port1().set_onmessage(Some(&resolve)));
    if channel.port2().post_message(&JsValue::NULL).is_ok() {
        let _ = JsFuture::from(arrival).await;
    }
    channel.port1().close();
}
