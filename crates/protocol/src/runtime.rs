//! The allocator and the panic hook that the page and the worker share.

/// Talc is smaller and faster than the standard WebAssembly allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Logs the source location of each panic to the console. The message is omitted because it may quote user data.
pub fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| {
        let location = panic.location().map(ToString::to_string).unwrap_or_default();
        // `static/worker-boot.js` reports this flag, which rules out a lack of memory.
        let is_logic_error = !panic.payload_as_str().is_some_and(|text| text.contains("capacity overflow"));
        let _ = js_sys::Reflect::set(&js_sys::global(), &"isLogicError".into(), &is_logic_error.into());
        web_sys::console::error_1(&format!("Idokoro failed at {location}").into());
    }));
}
