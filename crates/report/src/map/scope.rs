//! Ties values that are indexed by area to their table of areas, so that they cannot be drawn on another geometry.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Deref;

use idokoro_areas::{AreaId, AreaTable};
use serde::{Deserialize, Serialize};

use super::{Bounds, Geometry, Layer};

/// A hash of a table's area codes. Tables with equal ids give every `AreaId` the same meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct AreaTableId(u64);

impl AreaTableId {
    /// Hashes raw bytes only, so that the build script and WebAssembly compute the same id.
    pub fn new(areas: &AreaTable) -> Self {
        let mut hasher = DefaultHasher::new();
        for (_, area) in areas.iter() {
            hasher.write(area.code.as_bytes());
            hasher.write(&[0xFF]);
        }
        Self(hasher.finish())
    }
}

/// A value whose area indices refer to one table of areas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AreaScoped<T> {
    table_id: AreaTableId,
    value: T,
}

impl<T> AreaScoped<T> {
    /// Wraps `value`, whose area indices refer to `areas`.
    pub fn new(areas: &AreaTable, value: T) -> Self {
        Self { table_id: AreaTableId::new(areas), value }
    }

    /// Returns the value if `geometry` was made from the same table of areas.
    pub fn resolve(&self, geometry: &Geometry) -> Option<&T> {
        (self.table_id == geometry.table_id).then_some(&self.value)
    }

    pub(crate) fn map_value(self, transform: impl FnOnce(T) -> T) -> Self {
        Self { value: transform(self.value), ..self }
    }
}

impl AreaScoped<Vec<Layer>> {
    /// Returns a copy of the layer at `index`, in the same scope.
    pub fn clone_layer(&self, index: usize) -> Option<AreaScoped<Layer>> {
        Some(AreaScoped { table_id: self.table_id, value: self.value.get(index)?.clone() })
    }

    /// Binds every layer to `geometry`. Returns `None` if it was made from other areas.
    pub(crate) fn bind_all<'a>(&'a self, geometry: &'a Geometry) -> Option<Vec<BoundLayer<'a>>> {
        Some(self.resolve(geometry)?.iter().map(|layer| BoundLayer { layer, geometry }).collect())
    }
}

/// Titles and legends can be read without a geometry.
impl Deref for AreaScoped<Vec<Layer>> {
    type Target = [Layer];

    fn deref(&self) -> &[Layer] {
        &self.value
    }
}

impl Deref for AreaScoped<Layer> {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        &self.value
    }
}

/// A layer with a geometry of the same areas. Every function that draws a layer takes this type.
///
/// Its fields are private, so the two cannot be paired without the check in [`Geometry::bind_layer`]:
///
/// ```compile_fail,E0451
/// use idokoro_report::map::{BoundLayer, Geometry, Layer};
///
/// fn bind_unchecked<'a>(layer: &'a Layer, geometry: &'a Geometry) -> BoundLayer<'a> {
///     BoundLayer { layer, geometry }
/// }
/// ```
#[derive(Clone, Copy)]
pub struct BoundLayer<'a> {
    layer: &'a Layer,
    geometry: &'a Geometry,
}

impl Geometry {
    /// Pairs `layer` with this geometry.
    ///
    /// Returns `None` if `layer` was made for other areas, such as those of another level or an earlier run.
    pub fn bind_layer<'a>(&'a self, layer: &'a AreaScoped<Layer>) -> Option<BoundLayer<'a>> {
        Some(BoundLayer { layer: layer.resolve(self)?, geometry: self })
    }
}

impl<'a> BoundLayer<'a> {
    /// Returns the geometry that the layer is drawn on.
    pub fn geometry(self) -> &'a Geometry {
        self.geometry
    }

    /// Returns whether `area` is drawn. Blank grid cells and blank areas of the world are not.
    pub fn is_visible(self, area: AreaId) -> bool {
        !self.geometry.hides_blanks || self.class_indices[area.index()] > 0
    }

    /// Returns the visible areas that overlap `view`, in painting order.
    pub fn list_painted_areas(self, view: Bounds) -> impl Iterator<Item = AreaId> {
        self.iter_in_paint_order()
            .filter(move |&area| self.is_visible(area) && self.geometry.get_area_bounds(area).overlaps(view))
    }
}

impl Deref for BoundLayer<'_> {
    type Target = Layer;

    fn deref(&self) -> &Layer {
        self.layer
    }
}
