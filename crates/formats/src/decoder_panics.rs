//! Converts a decoding library's panic on a corrupt file to a read error.
//!
//! This works only where panics unwind, so not in a browser. Corruption that is known to cause a panic must be
//! rejected before it reaches the library.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use idokoro_schema::ReadErrorKind;

/// The detail of the error that replaces a panic.
pub const DECODER_PANIC_DETAIL: &str = "the decoder failed";

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `decode`, and converts a panic in it to the error that `make_error` builds from [`DECODER_PANIC_DETAIL`].
pub(crate) fn catch_decoder_panic<T>(
    make_error: fn(String) -> ReadErrorKind,
    decode: impl FnOnce() -> Result<T, ReadErrorKind>,
) -> Result<T, ReadErrorKind> {
    let was_decoding = IS_DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(was_decoding);
    result.unwrap_or_else(|_| Err(make_error(DECODER_PANIC_DETAIL.into())))
}

/// Installs a panic hook that prints nothing for the panics that become read errors, and all others as before.
pub fn silence_decoder_panics() {
    let previous_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_DECODING.get() {
            previous_hook(info);
        }
    }));
}
