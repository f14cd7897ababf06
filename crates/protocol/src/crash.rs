//! The message that `static/worker-boot.js` posts at an uncaught error.

use idokoro_report::{Crash, CrashCause};
use js_sys::Reflect;
use wasm_bindgen::JsValue;

use crate::CallId;

pub(crate) struct CrashReport {
    /// The call that was executing.
    pub call_id: Option<CallId>,
    /// The cause of the crash, and the file that was being read.
    pub crash: Crash,
}

impl CrashReport {
    /// The report for a worker that failed before it could post one.
    pub const NOT_LOADED: Self =
        Self { call_id: None, crash: Crash { file_name: None, cause: CrashCause::NotLoaded } };

    /// Parses `report`, the JavaScript object that the boot script posted.
    pub fn from_js(report: &JsValue) -> Self {
        let get_field = |name: &str| Reflect::get(report, &name.into()).unwrap_or_default();
        let cause = CrashCause::infer_from_state(
            get_field("heapBytes").as_f64(),
            get_field("isLogicError").is_truthy(),
            &get_field("message").as_string().unwrap_or_default(),
        );
        Self {
            call_id: get_field("callId").as_f64().map(|id| CallId(id as u32)),
            crash: Crash { file_name: get_field("fileName").as_string(), cause },
        }
    }
}
