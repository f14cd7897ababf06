//! The reactive state of the page, and the actions that change it.

mod app;
mod basemap;
mod calls;
mod displayed_result;
mod field_errors;
mod files;
mod inputs;
mod opening;
mod prediction_view;
mod readiness;
mod runs;
mod site;
mod tabs;
mod view_state;
mod whole_study;

pub use self::app::App;
pub use self::basemap::Basemap;
pub use self::displayed_result::DisplayedResult;
pub use self::field_errors::FieldErrors;
pub use self::inputs::{Direction, InputChange, Inputs};
pub use self::opening::{Overwrite, SlotQuestion};
pub use self::prediction_view::PredictionViewResource;
pub use self::readiness::RunBlocker;
pub use self::site::Site;
pub use self::tabs::Tabs;
