//! The error type of this crate.

use crate::table::MAX_AREAS;

/// The reason why areas, a grid or boundaries cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AreasError {
    /// The list has more than [`MAX_AREAS`] areas.
    #[error("there are more than {MAX_AREAS} areas")]
    TooManyAreas,
    /// Two areas have this code.
    #[error("two areas have the code {0}")]
    DuplicateCode(String),
    /// A cell size is outside 0.1 to 10 degrees, or has more than two decimals.
    #[error("a cell is from 0.1 to 10 degrees, with at most two decimals")]
    InvalidCellSize,
    /// The bytes of the world atlas cannot be decoded.
    #[error("the file of the world atlas is corrupt")]
    CorruptWorld,
    /// A TopoJSON shape refers to this arc index, which does not exist.
    #[error("there is no arc {0}")]
    NoSuchArc(i64),
    /// The arcs are used more than this many times, so a small file would decode to a very large geometry.
    #[error("arcs are used more than {0} times each")]
    ArcsOverused(usize),
    /// A geometry has the wrong structure. The value is the deserializer's message.
    #[error("{0}")]
    InvalidGeometry(String),
}
