//! The report items that are specific to post location estimation.

pub(super) mod explanation;
pub(super) mod methods_section;
pub(super) mod results;
