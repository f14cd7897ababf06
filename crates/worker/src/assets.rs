//! Fetches the dictionary and the world atlas from the site when a run first needs them.

use std::sync::{Arc, OnceLock};

use idokoro_areas::Atlas;
use idokoro_text::Dictionary;
use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

pub async fn load_dictionary() -> Option<Arc<Dictionary>> {
    static LOADED: OnceLock<Arc<Dictionary>> = OnceLock::new();
    load_cached(&LOADED, "dictionaryAddress", |bytes| Dictionary::from_bytes(bytes).ok()).await
}

pub async fn load_world_atlas() -> Option<Arc<Atlas>> {
    static LOADED: OnceLock<Arc<Atlas>> = OnceLock::new();
    load_cached(&LOADED, "worldAddress", |bytes| Atlas::decode_world(bytes).ok()).await
}

/// Returns the asset in `cache`, fetching it first if necessary. A failure is not cached, so the next run retries.
async fn load_cached<T>(
    cache: &OnceLock<Arc<T>>,
    name: &str,
    decompress: fn(&[u8]) -> Option<T>,
) -> Option<Arc<T>> {
    if cache.get().is_none() {
        let asset = decompress(&fetch_asset(name).await.ok()?)?;
        cache.get_or_init(|| asset.into());
    }
    cache.get().cloned()
}

/// Fetches the URL that `worker-boot.js` stored in the global variable `name`.
async fn fetch_asset(name: &str) -> Result<Vec<u8>, JsValue> {
    let url = Reflect::get(&super::get_global_scope(), &name.into())?.as_string().ok_or("no address")?;
    let response: Response =
        JsFuture::from(super::get_global_scope().fetch_with_str(&url)).await?.unchecked_into();
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}
