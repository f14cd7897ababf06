//! Maps: the projected [`Geometry`], the [`Layer`]s of data, and their rendering as SVG. The page draws the same
//! types on a canvas.

mod captions;
mod classes;
mod extent;
mod geometry;
mod layer;
mod projection;
mod render;
mod rotation;
mod scope;

pub use self::classes::Classification;
pub use self::geometry::{Bounds, Geometry, Inset, Outline};
pub use self::layer::{Class, Layer, Line};
pub(crate) use self::render::render_layers;
pub use self::scope::{AreaScoped, BoundLayer};

/// The radius of the dot that replaces an area without a visible outline.
pub const DOT_RADIUS_PX: f64 = 3.0;
/// The background colour of a map.
pub const SEA_COLOUR: &str = "#f6f8fa";
/// The fill colour of land that belongs to no area.
pub const BACKDROP_COLOUR: &str = "#e9ebee";
/// The stroke colour of the borders between areas.
pub const AREA_BORDER_COLOUR: &str = "#ffffff";
/// The stroke colour of parent borders and inset frames.
pub const PARENT_BORDER_COLOUR: &str = "#7b8794";
/// The stroke colour of flow lines and marked areas.
pub const HIGHLIGHT_COLOUR: &str = "#c2410c";
