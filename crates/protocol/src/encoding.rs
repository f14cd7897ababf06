//! Converts messages and replies to and from the values that a worker can post.

use js_sys::{Array, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

/// A value that the worker can return from a call.
pub trait Reply: 'static {
    /// Converts the reply to the value that is posted.
    fn into_js(self) -> JsValue;

    /// Restores the reply from the result of [`into_js`](Self::into_js).
    fn from_js(value: JsValue) -> Self;
}

impl<T: Serialize + DeserializeOwned + 'static> Reply for T {
    fn into_js(self) -> JsValue {
        encode_value(&self)
    }

    fn from_js(value: JsValue) -> Self {
        decode_value(&value)
    }
}

/// A file that the worker wrote. It is posted by reference, so its bytes are not copied.
pub struct BlobReply(pub Blob);

impl Reply for BlobReply {
    fn into_js(self) -> JsValue {
        self.0.into()
    }

    fn from_js(value: JsValue) -> Self {
        Self(value.unchecked_into())
    }
}

/// Serializes `value` with `postcard` into a `Uint8Array`.
fn encode_value(value: &impl Serialize) -> JsValue {
    Uint8Array::from(
        postcard::to_vec(value).expect("every message can be serialized with postcard").as_slice(),
    )
    .into()
}

/// Deserializes `bytes`, which [`encode_value`] produced. Panics if they do not encode a `T`.
fn decode_value<T: DeserializeOwned>(bytes: &JsValue) -> T {
    postcard::from_bytes(&Uint8Array::new(bytes).to_vec())
        .expect("the page and the worker are from the same build")
}

/// Returns the array to post: the serialized `message`, followed by the `attached` values.
pub fn encode_message(message: &impl Serialize, attached: impl IntoIterator<Item = JsValue>) -> JsValue {
    [encode_value(message)].into_iter().chain(attached).collect::<Array>().into()
}

/// Splits `data`, which [`encode_message`] produced, into the message and its attached values.
pub fn decode_message<T: DeserializeOwned>(data: &JsValue) -> (T, Vec<JsValue>) {
    let parts = Array::from(data);
    (decode_value(&parts.shift()), parts.to_vec())
}
