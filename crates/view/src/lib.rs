//! The settings and selections of the page as plain values, and the links that store them.
//!
//! A [`Form`] holds the settings in the sidebar, and a [`ViewState`] holds what is selected in a result. A [`Link`]
//! combines both, and converts to and from a URL fragment. The crate uses no browser interface, so its tests run
//! natively.

#![warn(missing_docs)]

mod form;
mod link;
mod sample;
mod tab;
mod view_options;
mod view_state;
mod zoom;

pub use form::{Form, LocateSettings, adjust_validation};
pub use link::{LINK_VERSION, Link};
pub use sample::Sample;
pub use tab::{EmbedPart, Tab};
pub use view_options::{Panel, ViewOptions};
pub use view_state::ViewState;
pub use zoom::Zoom;
