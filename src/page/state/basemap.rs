//! The areas that a map draws.

use std::sync::Arc;

use idokoro_areas::AreaTable;
use idokoro_report::map::Geometry;

/// The areas of a map, and their shapes.
#[derive(Clone)]
pub struct Basemap {
    pub areas: Arc<AreaTable>,
    pub geometry: Arc<Geometry>,
}

/// Compares the geometries by pointer, which takes constant time.
impl PartialEq for Basemap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.geometry, &other.geometry)
    }
}
