//! Defines the places that a label or a profile may name, and resolves them to areas.

use itertools::Itertools;

use crate::spelling::Spellings;
use crate::{AreaId, PlaceRef};

/// The type of a [`Place`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceKind {
    /// Several prefectures, such as 関西.
    Region,
    /// A prefecture or, in the world atlas, a country or state that is a parent.
    Prefecture,
    /// A Japanese county (郡), which groups towns and villages.
    County,
    /// A municipality, a ward or a custom area.
    Local,
    /// A municipality, a county or a name that no longer exists.
    Former,
    /// A place of the world atlas that is too small to be an area and maps to the nearest city.
    Town,
}

/// An area, a group of areas, or a municipality that no longer exists.
#[derive(Clone, Debug)]
pub struct Place {
    /// The code and name. The code is empty for a Japanese region or county.
    pub place_ref: PlaceRef,
    /// The type of the place.
    pub kind: PlaceKind,
    /// The sorted areas that the place overlaps. It is empty for a part of Japan that the atlas omits.
    pub areas: Vec<AreaId>,
    /// Whether `areas` cover the whole place.
    pub is_covered: bool,
    pub(crate) spellings: Spellings,
    /// The names that may appear next to the place's name: its prefecture, and its county or city.
    pub(crate) qualifiers: Vec<Spellings>,
}

impl Place {
    pub(crate) fn is_within(&self, other: &Self) -> bool {
        self.areas.iter().all(|area| other.areas.binary_search(area).is_ok())
    }

    pub(crate) fn intersects(&self, other: &Self) -> bool {
        self.areas.iter().any(|area| other.areas.binary_search(area).is_ok())
    }
}

/// The places that a text may refer to.
#[derive(Clone, Debug, Default)]
pub struct Candidates<'a> {
    /// The matching places. It is empty if the text names no known place.
    pub places: Vec<&'a Place>,
    /// Whether the text is as likely to mean something else, as `USA` is when read as 宇佐市.
    pub is_doubtful: bool,
}

/// The result of resolving a text to an area without guessing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    /// The text identifies exactly this area.
    Area(AreaId),
    /// A former municipality that is now within this area, or a town that is nearest to it.
    Successor(AreaId),
    /// The areas of one place that no single area covers, such as a county or a city named without its ward.
    Spans(Vec<AreaId>),
    /// The text may refer to any of these places or, if it is doubtful, to none of them.
    Ambiguous(Vec<PlaceRef>),
    /// The text matches no place that has an area in the atlas.
    Unknown,
}

impl<'a> Candidates<'a> {
    pub(crate) fn from_places(places: impl IntoIterator<Item = &'a Place>) -> Self {
        Self { places: places.into_iter().collect(), is_doubtful: false }
    }

    /// Resolves the candidates to areas. The result is ambiguous if their areas differ or the text is doubtful.
    pub fn resolve(&self) -> Resolution {
        let places = self.places.iter().filter(|place| !place.areas.is_empty()).collect_vec();
        let Some(first) = places.first() else { return Resolution::Unknown };
        if self.is_doubtful || places.iter().any(|place| place.areas != first.areas) {
            let place_refs = places.iter().map(|place| &place.place_ref);
            let distinct = place_refs.unique_by(|place_ref| {
                if place_ref.code.is_empty() { &place_ref.name.ja } else { &place_ref.code }
            });
            return Resolution::Ambiguous(distinct.cloned().collect());
        }
        match (first.areas.as_slice(), first.kind) {
            (areas, _) if !places.iter().any(|place| place.is_covered) => Resolution::Spans(areas.to_vec()),
            (&[area], PlaceKind::Former | PlaceKind::Town) => Resolution::Successor(area),
            (&[area], _) => Resolution::Area(area),
            (areas, _) => Resolution::Spans(areas.to_vec()),
        }
    }
}
