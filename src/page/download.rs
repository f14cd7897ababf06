//! Creates blobs and starts their download in the browser.

use gloo_timers::callback::Timeout;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, HtmlAnchorElement, HtmlCanvasElement, HtmlImageElement,
    Url,
};

pub const SVG_MEDIA_TYPE: &str = "image/svg+xml";

pub fn create_blob(bytes: &[u8], media_type: &str) -> Result<Blob, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type(media_type);
    Blob::new_with_u8_array_sequence_and_options(&Array::of1(&Uint8Array::from(bytes)), &options)
}

/// Downloads `blob` as `file_name`, prefixed with `idokoro-`.
pub fn download_blob(blob: &Blob, file_name: &str) -> Result<(), JsValue> {
    /// Some browsers start reading the blob only after the user has selected a directory.
    const URL_LIFETIME_MS: u32 = 120_000;
    let url = Url::create_object_url_with_blob(blob)?;
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(&format!("idokoro-{file_name}"));
    link.click();
    Timeout::new(URL_LIFETIME_MS, move || drop(Url::revoke_object_url(&url))).forget();
    Ok(())
}

/// Converts `svg`, measured at 96 pixels per inch, to a PNG at 300 dpi.
pub async fn rasterize_svg(svg: &Blob) -> Result<Blob, JsValue> {
    const SCALE: f64 = 300.0 / 96.0;
    let (image, url) = (HtmlImageElement::new()?, Url::create_object_url_with_blob(svg)?);
    image.set_src(&url);
    let decoded = JsFuture::from(image.decode()).await;
    Url::revoke_object_url(&url)?;
    decoded?;

    let [width, height] =
        [image.natural_width(), image.natural_height()].map(|pixels| (f64::from(pixels) * SCALE).round());
    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width(width as u32);
    canvas.set_height(height as u32);
    get_2d_context(&canvas)?
        .draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width, height)?;
    let encoded = Promise::new(&mut |resolve, reject| {
        if let Err(error) = canvas.to_blob(&resolve) {
            drop(reject.call1(&JsValue::NULL, &error));
        }
    });
    JsFuture::from(encoded).await?.dyn_into()
}

pub fn get_2d_context(canvas: &HtmlCanvasElement) -> Result<CanvasRenderingContext2d, JsValue> {
    Ok(canvas.get_context("2d")?.ok_or("the canvas has no 2D context")?.unchecked_into())
}
