//! Geographic areas for Idokoro: their codes, names, shapes and the distances between them.
//!
//! An [`Atlas`] is the built-in Japan ([`Atlas::get_japan`]), the built-in [`world`], or a set of custom areas
//! ([`Atlas::from_custom_areas`]). It finds the area that contains a position, and its [`Gazetteer`] finds the places
//! that a code, a name, an address or a postal code may refer to.
//!
//! ```
//! use idokoro_areas::{Atlas, Formula, LatLon, Level, Resolution};
//!
//! let atlas = Atlas::get_japan();
//! let areas = atlas.table();
//!
//! // From a position to its area.
//! let shibuya = atlas.locate_point(LatLon { lat: 35.664, lon: 139.698 }).expect("the point is inside an area");
//! assert_eq!(areas[shibuya].code, "13113");
//! assert_eq!(areas[shibuya].name.en, "Shibuya-ku");
//!
//! // From a text to an area, or to the reason why it is not one.
//! let gazetteer = atlas.gazetteer();
//! assert_eq!(gazetteer.resolve_name("Shibuya, Tokyo"), Resolution::Area(shibuya));
//! assert_eq!(gazetteer.resolve_name("〒150-0041"), Resolution::Area(shibuya));
//! assert!(matches!(gazetteer.resolve_name("名古屋市"), Resolution::Spans(wards) if wards.len() == 16));
//! assert!(matches!(gazetteer.resolve_name("府中市"), Resolution::Ambiguous(_)));
//!
//! // Distances run between centres.
//! let naha = areas.find_by_code("47201").expect("the code is in the atlas");
//! let distance = Formula::Geodesic.compute_distance(areas[shibuya].centre, areas[naha].centre);
//! assert!((1540.0..1560.0).contains(&distance.to_km()));
//!
//! // The same territory in larger areas.
//! assert_eq!(Atlas::get_japan().merge_to_level(Level::Prefecture).table().len(), 47);
//! ```
//!
//! | To | Use |
//! |---|---|
//! | List the areas and their parents | [`AreaTable`] |
//! | Get every place that a text may mean, with its set of areas | [`Gazetteer::find_candidates`] |
//! | Guess at the place in a profile | [`ProfileReader`] |
//! | Merge areas, or lay a grid over them | [`Atlas::merge_to_level`], [`Atlas::to_grid`] |
//! | Look up many distances | [`Distances`] |
//! | Sum over very many areas | [`Clusters`] |
//! | Decode boundaries | [`topojson`] |
//!
//! The built-in data is compiled in, so nothing is read from a disk or a network.

#![warn(missing_docs)]

mod address;
mod atlas;
mod built_in;
mod clusters;
pub mod code;
mod date_line;
mod distance;
mod error;
mod gazetteer;
mod grid;
pub mod japan;
mod level;
mod pair_table;
mod place;
mod profile;
mod shapes;
mod spelling;
mod table;
pub mod topojson;
pub mod world;

pub use atlas::{Atlas, BuiltIn, CustomArea};
pub use clusters::{Cluster, Clusters};
pub use date_line::{compute_centroid, compute_mean_position, cut_at_date_line};
pub use distance::{Distances, Formula, LatLon, Metres, compute_squared_distance};
pub use error::AreasError;
pub use gazetteer::Gazetteer;
pub use grid::CellSize;
pub use level::Level;
pub use pair_table::{PairTable, Row};
pub use place::{Candidates, Place, PlaceKind, Resolution};
pub use profile::ProfileReader;
pub use shapes::{CentreIndex, Shapes, dissolve_shapes};
pub use spelling::{fold_name, is_common_japanese};
pub use table::{Area, AreaId, AreaTable, Lang, MAX_AREAS, Name, ParentId, PlaceRef};
