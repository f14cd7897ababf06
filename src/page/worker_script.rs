//! Builds the boot script of a worker.

use leptos::prelude::document;
use wasm_bindgen::JsValue;
use web_sys::Url;

use super::download::create_blob;

/// Returns a blob URL of the script. A worker inherits the page's meta-tag Content Security Policy only from a blob.
pub fn create_script_url() -> Result<String, JsValue> {
    let [stem, dictionary, world] = ["worker", "dictionary", "world"].map(read_meta_url);
    let script = format!(
        "{}\nboot({}, {}, {});",
        include_str!("../../static/worker-boot.js"),
        stem?,
        dictionary?,
        world?
    );
    Url::create_object_url_with_blob(&create_blob(script.as_bytes(), "text/javascript")?)
}

/// Returns the URL in the meta tag `name`, made absolute and quoted as a JavaScript string.
fn read_meta_url(name: &str) -> Result<String, JsValue> {
    let file = document()
        .query_selector(&format!("meta[name={name}]"))?
        .and_then(|meta| meta.get_attribute("content"));
    let url = Url::new_with_base(&file.ok_or("no file is named")?, &document().url()?)?.href();
    Ok(js_sys::JSON::stringify(&url.into())?.into())
}
