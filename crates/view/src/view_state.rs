//! The user's selections within a result, as one value that a link can store.

use idokoro_engine::RowSelector;
use idokoro_report::items::MapOptions;

use crate::{Tab, ViewOptions, Zoom};

/// The selections that reproduce a view of a result.
#[derive(Clone, PartialEq)]
pub struct ViewState {
    /// The open panel, and the map of an evaluation.
    pub view_options: ViewOptions,
    /// What the map of a prediction counts.
    pub map_options: MapOptions,
    /// The selected result row of an evaluation.
    pub row: RowSelector,
    /// The camera of the map, or `None` for its initial position.
    pub zoom: Option<Zoom>,
}

impl ViewState {
    /// Returns the selections that `tab` opens with.
    pub fn default_for(tab: Tab) -> Self {
        Self {
            view_options: ViewOptions::default_for(tab),
            map_options: MapOptions::default(),
            row: RowSelector::default(),
            zoom: None,
        }
    }

    /// Clears the area, time and zoom, which reveal the location, period and area codes of the user's data.
    pub fn clear_private_fields(mut self) -> Self {
        (self.view_options.area, self.map_options.area, self.map_options.time, self.zoom) =
            (None, None, None, None);
        self
    }
}
