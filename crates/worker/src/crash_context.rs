//! Publishes the executing call, and the file that it is reading, for the crash report of `static/worker-boot.js`.
//!
//! A panic aborts WebAssembly, so both are kept in JavaScript globals, which outlive it.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io::{self, Read, Seek, SeekFrom};
use std::pin::pin;
use std::rc::Rc;

use idokoro_protocol::CallId;
use js_sys::Reflect;
use wasm_bindgen::JsValue;

thread_local! {
    static CURRENT_FILE: RefCell<Option<Rc<str>>> = const { RefCell::new(None) };
}

fn set_global(name: &str, value: JsValue) {
    let _ = Reflect::set(&js_sys::global(), &name.into(), &value);
}

/// Returns the previous file name.
fn replace_current_file(file_name: Option<Rc<str>>) -> Option<Rc<str>> {
    set_global("fileName", file_name.as_deref().into());
    CURRENT_FILE.replace(file_name)
}

/// Runs `future` as the call `id`. Calls interleave, so the context is set and cleared around every poll.
pub async fn track_call<T>(id: CallId, future: impl Future<Output = T>) -> T {
    let (mut future, mut file_name) = (pin!(future), None);
    poll_fn(|context| {
        set_global("callId", id.0.into());
        replace_current_file(file_name.take());
        let poll = future.as_mut().poll(context);
        file_name = replace_current_file(None);
        set_global("callId", JsValue::UNDEFINED);
        poll
    })
    .await
}

/// A reader that is the current file from each read until another file is read or it is dropped.
pub struct TrackedReader<R> {
    reader: R,
    file_name: Rc<str>,
}

impl<R> TrackedReader<R> {
    pub fn new(reader: R, file_name: &str) -> Self {
        Self { reader, file_name: file_name.into() }
    }

    fn is_current(&self) -> bool {
        CURRENT_FILE
            .with_borrow(|current| current.as_ref().is_some_and(|name| Rc::ptr_eq(name, &self.file_name)))
    }
}

impl<R: Read> Read for TrackedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_current() {
            replace_current_file(Some(self.file_name.clone()));
        }
        self.reader.read(buffer)
    }
}

impl<R: Seek> Seek for TrackedReader<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.reader.seek(position)
    }

    /// The default implementation would discard the buffer of a `BufReader`.
    fn seek_relative(&mut self, offset: i64) -> io::Result<()> {
        self.reader.seek_relative(offset)
    }
}

impl<R> Drop for TrackedReader<R> {
    fn drop(&mut self) {
        if self.is_current() {
            replace_current_file(None);
        }
    }
}
