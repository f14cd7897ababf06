//! The report items that are specific to home location estimation.

pub(super) mod explanation;
pub(super) mod failures;
pub(super) mod methods_section;
pub(super) mod network;
pub(super) mod paper;
mod published;
pub(super) mod results;
pub(super) mod significance;
