//! The RPC client that starts a worker, sends calls to it, and recovers from its crashes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo_timers::future::TimeoutFuture;
use idokoro_engine::{Cancelled, Progress, ValidationResult};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Worker};

use crate::calls::RestoreRun;
use crate::crash::CrashReport;
use crate::{
    Call, CallId, DataVersion, FileHandles, Reply, RunSpec, ToPage, ToWorker, WorkerError, decode_message,
    encode_message,
};

type RawReply = Result<JsValue, WorkerError>;

/// A notification about a call that is in progress.
pub enum CallUpdate {
    /// The current stage of the call and its completed fraction.
    Progress(Progress),
    /// The result rows that an evaluation has completed so far.
    Rows(ValidationResult),
    /// Whether the last result is being recomputed because its worker was terminated or crashed.
    Restoring(bool),
}

/// A call that is awaiting its reply.
struct PendingCall {
    reply_sender: oneshot::Sender<RawReply>,
    message: JsValue,
    is_cancelled: bool,
    attempt: Attempt,
}

#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    First,
    /// The worker lacked the last result. The call is sent again once that is restored.
    Deferred,
    Retry,
}

/// All that a new worker needs to compute the last result again.
#[derive(Clone)]
pub struct RestorePoint {
    /// The specification of the run to repeat.
    pub spec: RunSpec,
    /// The version that the reloaded data must match.
    pub data_version: DataVersion,
    /// The handles of the run's input files.
    pub files: FileHandles,
}

/// A connection to a worker. The worker is started on first use, and restarted after a crash.
pub struct Client {
    worker: RefCell<Option<Worker>>,
    pending_calls: RefCell<BTreeMap<CallId, PendingCall>>,
    last_id: Cell<CallId>,
    /// The messages that are queued until the first call ends. `None` if messages are sent immediately.
    queued_messages: RefCell<Option<Vec<JsValue>>>,
    restore_point: RefCell<Option<RestorePoint>>,
    /// The id of the `RestoreRun` that is in progress.
    restore_call: Cell<Option<CallId>>,
    create_script_url: fn() -> Result<String, JsValue>,
    on_update: Box<dyn Fn(CallId, CallUpdate)>,
}

impl Client {
    /// Creates a client without starting a worker.
    ///
    /// `create_script_url` returns the URL of the worker's script. `on_update` receives the notifications about each
    /// call in progress.
    pub fn new(
        create_script_url: fn() -> Result<String, JsValue>,
        on_update: impl Fn(CallId, CallUpdate) + 'static,
    ) -> Rc<Self> {
        let (worker, pending_calls, last_id, queued_messages, restore_point, restore_call) =
            Default::default();
        Rc::new(Self {
            worker,
            pending_calls,
            last_id,
            queued_messages,
            restore_point,
            restore_call,
            create_script_url,
            on_update: Box::new(on_update),
        })
    }

    /// Sends `call` after a delay for the first paint, and queues all later calls until it ends.
    pub fn start_first_call<C: Call>(
        self: Rc<Self>,
        call: C,
    ) -> impl Future<Output = Result<C::Reply, WorkerError>> {
        const FIRST_PAINT_DELAY_MS: u32 = 100;
        self.queued_messages.replace(Some(Vec::new()));
        let (_, reply) = self.start_call(call, FileHandles::new());
        let first_messages = self.queued_messages.replace(Some(Vec::new()));
        async move {
            TimeoutFuture::new(FIRST_PAINT_DELAY_MS).await;
            first_messages.iter().flatten().for_each(|message| self.send_message(message));
            let reply = reply.await;
            self.queued_messages.take().iter().flatten().for_each(|message| self.send_message(message));
            reply
        }
    }

    /// Sends `call` with `files` attached, and returns the call's id and a future of its reply.
    ///
    /// The request is sent or queued immediately, even if the future is never polled.
    pub fn start_call<C: Call>(
        self: &Rc<Self>,
        call: C,
        files: FileHandles,
    ) -> (CallId, impl Future<Output = Result<C::Reply, WorkerError>> + use<C>) {
        let id = CallId(self.last_id.get().0 + 1);
        self.last_id.set(id);
        let (reply_sender, receiver) = oneshot::channel();
        let message = ToWorker::Call { id, request: call.into(), kinds: files.keys().copied().collect() };
        let message = encode_message(&message, files.into_values().map(JsValue::from));
        self.pending_calls.borrow_mut().insert(
            id,
            PendingCall {
                reply_sender,
                message: message.clone(),
                is_cancelled: false,
                attempt: Attempt::First,
            },
        );
        self.send_or_queue(&message);
        (id, async { receiver.await.unwrap_or(Err(Cancelled.into())).map(Reply::from_js) })
    }

    /// Cancels the call `id`. It still gets a reply, which is its result if that was already complete.
    pub fn cancel_call(self: &Rc<Self>, id: CallId) {
        if let Some(call) = self.pending_calls.borrow_mut().get_mut(&id) {
            call.is_cancelled = true;
        }
        self.send_or_queue(&encode_message(&ToWorker::Cancel(id), []));
    }

    /// Replaces the worker if a cancelled call has not ended within a timeout, as when it is blocked in a library
    /// call. The other calls are sent to the new worker.
    ///
    /// The last result is lost with the worker, so call this only when a run is about to replace that result.
    pub async fn replace_worker_if_unresponsive(self: Rc<Self>) {
        const CANCEL_TIMEOUT_MS: u32 = 700;
        let cancelled =
            self.pending_calls.borrow().iter().find_map(|(&id, call)| call.is_cancelled.then_some(id));
        let Some(cancelled) = cancelled else { return };
        TimeoutFuture::new(CANCEL_TIMEOUT_MS).await;
        if !self.pending_calls.borrow().contains_key(&cancelled) || self.queued_messages.borrow().is_some() {
            return;
        }
        self.replace_worker();
    }

    /// Sets the result that a new worker computes again when a call needs it. Calls deferred for the previous one are cancelled.
    pub fn set_restore_point(self: &Rc<Self>, restore_point: RestorePoint) {
        self.restore_point.replace(Some(restore_point));
        if let Some(id) = self.restore_call.get() {
            self.cancel_call(id);
            self.complete_call(id, Err(Cancelled.into()));
        }
    }

    /// Terminates the worker, and sends the calls that were not cancelled to a new one.
    fn replace_worker(self: &Rc<Self>) {
        self.terminate_worker();
        for id in self.list_calls(|call| call.is_cancelled) {
            self.complete_call(id, Err(Cancelled.into()));
        }
        // Queued messages are sent when the first call ends.
        if self.queued_messages.borrow().is_none() {
            for id in self.list_calls(|call| call.attempt != Attempt::Deferred) {
                self.resend_call(id, Attempt::First);
            }
        }
    }

    fn list_calls(&self, predicate: impl Fn(&PendingCall) -> bool) -> Vec<CallId> {
        self.pending_calls.borrow().iter().filter(|(_, call)| predicate(call)).map(|(&id, _)| id).collect()
    }

    fn resend_call(self: &Rc<Self>, id: CallId, attempt: Attempt) {
        let message = self.pending_calls.borrow_mut().get_mut(&id).map(|call| {
            call.attempt = attempt;
            call.message.clone()
        });
        message.inspect(|message| self.send_or_queue(message));
    }

    fn send_or_queue(self: &Rc<Self>, message: &JsValue) {
        if let Some(queue) = self.queued_messages.borrow_mut().as_mut() {
            return queue.push(message.clone());
        }
        self.send_message(message);
    }

    fn send_message(self: &Rc<Self>, message: &JsValue) {
        let running = self.worker.borrow().clone();
        if running
            .map_or_else(|| self.start_worker(), Ok)
            .and_then(|worker| worker.post_message(message))
            .is_err()
        {
            self.handle_crash(CrashReport::NOT_LOADED);
        }
    }

    fn start_worker(self: &Rc<Self>) -> Result<Worker, JsValue> {
        let worker = Worker::new(&(self.create_script_url)()?)?;
        let (client, failed_client) = (self.clone(), self.clone());
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            client.handle_message(&event.data())
        });
        let on_error = Closure::<dyn Fn(Event)>::new(move |event: Event| {
            // Otherwise a pool worker's error propagates to its parent worker and terminates that too.
            event.prevent_default();
            // `worker-boot.js` reports every error after it has started, so this one is a failure to start.
            failed_client.handle_crash(CrashReport::NOT_LOADED);
        });
        worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
        worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
        self.worker.replace(Some(worker.clone()));
        Ok(worker)
    }

    fn handle_message(self: &Rc<Self>, data: &JsValue) {
        if !data.is_array() {
            return self.handle_crash(CrashReport::from_js(data));
        }
        match decode_message(data) {
            (ToPage::Progress(id, progress), _) => (self.on_update)(id, CallUpdate::Progress(progress)),
            (ToPage::Rows(id, validation_result), _) => {
                (self.on_update)(id, CallUpdate::Rows(validation_result))
            }
            (ToPage::Done(id, Err(WorkerError::ResultLost)), _) => self.defer_call(id),
            (ToPage::Done(id, outcome), mut attached) => {
                self.complete_call(id, outcome.map(|()| attached.pop().unwrap_or_default()));
            }
        }
    }

    /// Defers a call until the last result is restored, and starts restoring it. A call is deferred at most once.
    fn defer_call(self: &Rc<Self>, id: CallId) {
        let is_first_attempt =
            self.pending_calls.borrow().get(&id).is_some_and(|call| call.attempt == Attempt::First);
        let restore_point = self.restore_point.borrow().clone().filter(|_| is_first_attempt);
        let Some(RestorePoint { spec, data_version, files }) = restore_point else {
            return self.complete_call(id, Err(WorkerError::ResultLost));
        };
        self.pending_calls.borrow_mut().entry(id).and_modify(|call| call.attempt = Attempt::Deferred);
        if self.restore_call.get().is_none() {
            // `complete_call` handles the reply.
            let (restore_id, _) = self.start_call(RestoreRun { spec, data_version }, files);
            self.restore_call.set(Some(restore_id));
            (self.on_update)(restore_id, CallUpdate::Restoring(true));
        }
    }

    fn complete_call(self: &Rc<Self>, id: CallId, reply: RawReply) {
        let call = self.pending_calls.borrow_mut().remove(&id);
        if self.restore_call.get() == Some(id) {
            self.restore_call.set(None);
            (self.on_update)(id, CallUpdate::Restoring(false));
            for id in self.list_calls(|call| call.attempt == Attempt::Deferred && call.is_cancelled) {
                self.complete_call(id, Err(Cancelled.into()));
            }
            for id in self.list_calls(|call| call.attempt == Attempt::Deferred) {
                match reply {
                    Ok(_) => self.resend_call(id, Attempt::Retry),
                    Err(_) => self.complete_call(id, reply.clone()),
                }
            }
        }
        // The receiver may have been dropped with the view that made the call.
        let _ = call.map(|call| call.reply_sender.send(reply));
    }

    /// Fails the call that was executing, or every call if none was, and gives the others to a new worker.
    fn handle_crash(self: &Rc<Self>, report: CrashReport) {
        self.terminate_worker();
        let failed_calls = report.call_id.map_or_else(|| self.list_calls(|_| true), |id| vec![id]);
        let error = WorkerError::Crashed(report.crash);
        failed_calls.into_iter().for_each(|id| self.complete_call(id, Err(error.clone())));
        self.replace_worker();
    }

    fn terminate_worker(&self) {
        if let Some(worker) = self.worker.take() {
            worker.set_onmessage(None);
            worker.terminate();
        }
    }

    /// Terminates the worker, and cancels every pending call by dropping its sender.
    pub fn drop_worker(&self) {
        self.terminate_worker();
        self.pending_calls.take();
    }
}
