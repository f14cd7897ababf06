//! The compute worker of the Idokoro page. It reads the user's files, runs the jobs, holds every large array and
//! writes every download.
//!
//! It handles the requests that `idokoro_protocol` defines. Each call runs as its own task, so a short call completes
//! between the steps of a long one. For a long evaluation, it starts more instances of itself as a worker pool.

mod assets;
mod blobs;
mod cases;
mod crash_context;
mod data;
mod exports;
mod handlers;
mod inspect;
mod memory;
mod prediction_view;
mod run;
mod search;
mod session;
mod sink;
mod worker_pool;

use std::rc::Rc;

use idokoro_protocol::{ToPage, ToWorker, decode_message, encode_message};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use self::handlers::handle_request;
use self::session::Session;
use self::sink::ActiveCalls;

fn get_global_scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post_message(message: &ToPage, attached: Option<JsValue>) {
    get_global_scope()
        .post_message(&encode_message(message, attached))
        .expect("bytes and blobs can be posted");
}

fn main() {
    idokoro_protocol::install_panic_hook();
    let (session, calls) = (Rc::new(Session::default()), ActiveCalls::default());
    let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        match decode_message(&event.data()) {
            (ToWorker::Cancel(id), _) => calls.cancel_call(id),
            (ToWorker::Call { id, request, kinds }, files) => {
                let handles = kinds.into_iter().zip(files.into_iter().map(JsCast::unchecked_into)).collect();
                let (session, sink) = (session.clone(), calls.register_call(id));
                wasm_bindgen_futures::spawn_local(async move {
                    match crash_context::track_call(id, handle_request(&session, request, handles, &sink))
                        .await
                    {
                        Ok(reply) => post_message(&ToPage::Done(id, Ok(())), Some(reply)),
                        Err(error) => post_message(&ToPage::Done(id, Err(error)), None),
                    }
                });
            }
        }
    });
    get_global_scope().set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
}
