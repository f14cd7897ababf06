//! Registers the service worker that caches the site's files for offline use.

use gloo_timers::callback::Timeout;
use js_sys::Reflect;
use leptos::prelude::window;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

/// Registers the service worker after the first paint. A refusal, as over plain HTTP, is ignored.
pub fn register_service_worker() {
    const REGISTRATION_DELAY_MS: u32 = 1500;
    let register = || {
        let navigator = window().navigator();
        if Reflect::get(&navigator, &"serviceWorker".into()).is_ok_and(|container| container.is_object()) {
            spawn_local(async move {
                drop(JsFuture::from(navigator.service_worker().register("offline.js")).await)
            });
        }
    };
    Timeout::new(REGISTRATION_DELAY_MS, register).forget();
}
