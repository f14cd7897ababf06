//! The size of an element, as a signal.

use std::time::Duration;

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

/// A `ResizeObserver` that disconnects when it is dropped with its view.
struct SizeObserver {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for SizeObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Returns the width and height of `node` in CSS pixels. Both are 0 until it is laid out.
pub fn observe_size(node: NodeRef<Div>) -> Memo<[f64; 2]> {
    let size = RwSignal::new([0.0; 2]);
    Effect::new(move |_: Option<Option<SizeObserver>>| {
        let element = node.get()?;
        let measured = element.clone();
        let callback = Closure::<dyn Fn()>::new(move || {
            let new_size = [measured.client_width(), measured.client_height()].map(f64::from);
            // Deferred, because rendering may resize the element again, which is an error inside the observer's
            // callback.
            set_timeout(move || _ = size.try_set(new_size), Duration::ZERO);
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(SizeObserver { observer, _callback: callback })
    });
    Memo::new(move |_| size.get())
}
