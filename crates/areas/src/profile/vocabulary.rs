//! Looks up the names that a profile may use: gazetteer names, the parents of custom areas, and nicknames.

use foldhash::HashMap;
use itertools::Itertools;

use super::nicknames;
use crate::{AreaId, Atlas, Candidates, Gazetteer, Place, PlaceKind, fold_name, japan};

/// How well known a place is, highest first. A name nearly always refers to its most prominent places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Prominence {
    /// A region, a prefecture or a designated city.
    Major,
    City,
    Town,
}

/// One place that a name may refer to.
#[derive(Clone)]
pub(super) struct PlaceCandidate<'a> {
    /// The sorted areas of the place.
    pub areas: &'a [AreaId],
    /// How well known the place is.
    pub prominence: Prominence,
    /// The relative weight among candidates of the same prominence.
    pub weight: f32,
}

impl<'a> PlaceCandidate<'a> {
    /// Creates a candidate. `has_city_namesake` ranks a ward below a city of the same name: 金沢区 below 金沢市.
    fn from_place(place: &'a Place, has_city_namesake: bool) -> Self {
        let prominence = match place.kind {
            PlaceKind::Region | PlaceKind::Prefecture => Prominence::Major,
            PlaceKind::Local if japan::is_designated_city(&place.place_ref) => Prominence::Major,
            PlaceKind::Local if has_city_namesake && place.place_ref.name.ja.ends_with('区') => {
                Prominence::Town
            }
            PlaceKind::Local if !place.place_ref.name.ja.ends_with(['町', '村']) => Prominence::City,
            PlaceKind::Local | PlaceKind::County | PlaceKind::Former | PlaceKind::Town => Prominence::Town,
        };
        Self { areas: &place.areas, prominence, weight: 1.0 }
    }

    /// Returns whether `other` has areas and all of them belong to this place.
    pub fn contains(&self, other: &Self) -> bool {
        !other.areas.is_empty() && other.areas.iter().all(|area| self.areas.binary_search(area).is_ok())
    }
}

/// Divides a probability of 1 among `candidates`, in proportion to `weight` at equal prominence.
pub(super) fn distribute_probability<'a>(
    candidates: &[PlaceCandidate<'a>],
) -> impl Iterator<Item = (&'a [AreaId], f32)> {
    /// The weight factor for a candidate that is less prominent than another.
    const MINOR_CANDIDATE_WEIGHT: f32 = 0.03;
    let best = candidates.iter().map(|candidate| candidate.prominence).min();
    let weight = move |candidate: &PlaceCandidate| {
        candidate.weight * if Some(candidate.prominence) == best { 1.0 } else { MINOR_CANDIDATE_WEIGHT }
    };
    let total: f32 = candidates.iter().map(weight).sum();
    candidates.iter().map(move |candidate| (candidate.areas, weight(candidate) / total))
}

/// The result of looking up one name.
pub(super) struct NameEntry<'a> {
    /// The places that the name may refer to. It is never empty.
    pub candidates: Vec<PlaceCandidate<'a>>,
    /// Whether the name often means something else.
    pub is_doubtful: bool,
    /// Whether the name ends in a suffix such as 市 or "City", which is strong evidence of a place.
    pub has_suffix: bool,
}

impl NameEntry<'_> {
    /// Returns whether any candidate is a region, a prefecture or a designated city.
    pub fn is_major(&self) -> bool {
        self.candidates.iter().any(|candidate| candidate.prominence == Prominence::Major)
    }
}

pub(super) struct Vocabulary<'a> {
    gazetteer: &'a Gazetteer,
    is_japanese: bool,
    /// The sorted areas of each nickname or parent, by folded name.
    extra_names: HashMap<String, Vec<AreaId>>,
}

impl<'a> Vocabulary<'a> {
    /// Indexes the nicknames if `atlas` has Japanese codes, and the names of its parents otherwise.
    pub fn new(atlas: &'a Atlas) -> Self {
        let (gazetteer, table, is_japanese) = (atlas.gazetteer(), atlas.table(), atlas.has_japanese_codes());
        let mut extra_names = HashMap::<_, Vec<_>>::default();
        if is_japanese {
            for (name, codes) in nicknames::iter_nicknames() {
                let areas = codes.filter_map(|code| gazetteer.get_place(code)).flat_map(|place| &place.areas);
                extra_names.insert(fold_name(name), areas.copied().sorted().dedup().collect());
            }
        } else {
            for (id, area) in table.iter() {
                extra_names.entry(fold_name(&table[area.parent].ja)).or_default().push(id);
            }
        }
        Self { gazetteer, is_japanese, extra_names }
    }

    /// Matches all of `text` as a qualified name, an address or a postal code.
    pub fn match_full_text(&self, text: &str) -> Option<NameEntry<'_>> {
        // A bare name is left to the scanner, which includes nicknames and scores it by its script.
        let is_bare = self.match_name(text.trim_matches(|c: char| !c.is_alphanumeric())).is_some();
        let candidates = (!is_bare).then(|| self.gazetteer.find_candidates(text))?;
        build_name_entry(&candidates, true)
    }

    /// Matches all of `text` as exactly one name.
    pub fn match_name(&self, text: &str) -> Option<NameEntry<'_>> {
        let folded = fold_name(text);
        let (candidates, has_suffix) = self.gazetteer.find_by_spelling(&folded);
        let official = build_name_entry(&candidates, has_suffix && self.is_japanese);
        // IN and OR are states only in capitals.
        let is_short_word = folded.is_ascii() && folded.len() <= 3 && text.contains(char::is_lowercase);
        let Some(areas) = self.extra_names.get(&folded).filter(|_| !is_short_word) else { return official };
        let extra_candidate = PlaceCandidate { areas, prominence: Prominence::Major, weight: 1.0 };
        // "New York" is a city and its state.
        let namesakes = official.filter(|_| !self.is_japanese).into_iter().flat_map(|name| name.candidates);
        let namesakes =
            namesakes.map(|candidate| PlaceCandidate { prominence: Prominence::Major, ..candidate });
        Some(NameEntry {
            candidates: namesakes.chain([extra_candidate]).collect(),
            is_doubtful: false,
            has_suffix: false,
        })
    }
}

fn build_name_entry<'a>(candidates: &Candidates<'a>, has_suffix: bool) -> Option<NameEntry<'a>> {
    let has_city = candidates.places.iter().any(|place| place.place_ref.name.ja.ends_with('市'));
    let place_candidates =
        candidates.places.iter().map(|place| PlaceCandidate::from_place(place, has_city)).collect_vec();
    let mut name =
        NameEntry { candidates: place_candidates, is_doubtful: candidates.is_doubtful, has_suffix };
    // 横浜町 is doubtful only because 横浜市 is usually meant, so a major candidate removes the doubt.
    name.is_doubtful &= !name.is_major();
    (!name.candidates.is_empty()).then_some(name)
}
