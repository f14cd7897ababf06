//! Applies the defaults that links of earlier versions assumed for omitted settings.

use idokoro_engine::Method;

use super::Link;
use super::parameters::Parameters;
use crate::Tab;

pub(super) fn apply_legacy_defaults(link: &mut Link, params: &Parameters) {
    // A non-empty link without a version is of version 1.
    let is_first_version = params.get("v").map_or(!params.is_empty(), |version| version == "1");
    if !is_first_version {
        return;
    }
    if link.tab == Tab::Homes {
        link.form.study.methods = Method::PAPER.into();
    }
    // In version 1, a link requested a prediction with `panel=predict`.
    link.is_prediction = params.get("panel") == Some("predict");
}
