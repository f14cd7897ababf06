//! Resolves a code, a name or an address to the places that it may refer to.

use std::sync::Arc;

use foldhash::HashMap;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::address::{self, Street};
use crate::spelling::Spellings;
use crate::{Candidates, Place, PlaceKind, PlaceRef, Resolution, fold_name, world};

/// Longer texts are not searched, since no real address exceeds this length.
const MAX_TEXT_BYTES: usize = 300;

/// A function that returns the codes of the municipalities that a postal code covers.
pub(crate) type PostalCodeLookup = fn(u32) -> Vec<&'static str>;

/// How well a spelling identifies a place, best first. Only the best matches are kept, so 青森 is the prefecture, and
/// 府中町 is the current town and not a former one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Full,
    BareAndLarge,
    Bare,
    Former,
}

impl MatchQuality {
    fn has_suffix(self) -> bool {
        matches!(self, Self::Full | Self::Former)
    }
}

/// One spelling of the name of one place.
#[derive(Clone, Copy, Debug)]
struct Entry {
    place_index: usize,
    quality: MatchQuality,
    is_doubtful: bool,
}

/// An entry whose name, with its qualifiers, matches a whole text.
#[derive(Clone, Copy, Debug)]
struct Match {
    entry: Entry,
    /// Whether the text has a qualifier other than the country.
    is_qualified: bool,
}

impl Match {
    fn has_suffix(self) -> bool {
        self.entry.quality.has_suffix()
    }
}

/// The index of an atlas's places, by code and by name.
#[derive(Debug)]
pub struct Gazetteer {
    pub(crate) places: Vec<Place>,
    postal_codes: Option<PostalCodeLookup>,
    by_code: HashMap<String, usize>,
    by_number: HashMap<String, Vec<usize>>,
    by_spelling: HashMap<String, Vec<Entry>>,
    max_spelling_bytes: usize,
    country: Spellings,
    /// The name index of the world atlas. If present, `places` starts with the world's places.
    pub(crate) world: Option<Arc<world::NameIndex>>,
}

impl Gazetteer {
    /// Indexes `places` by code and spelling. If several have the same code, the first is used.
    pub(crate) fn new(
        places: Vec<Place>,
        postal_codes: Option<PostalCodeLookup>,
        world: Option<Arc<world::NameIndex>>,
    ) -> Self {
        let mut by_code = HashMap::default();
        let mut by_number = HashMap::<_, Vec<_>>::default();
        let mut by_spelling = HashMap::<String, Vec<_>>::default();
        for (index, place) in places.iter().enumerate() {
            let code = &place.place_ref.code;
            if !code.is_empty() && !place.areas.is_empty() {
                by_code.entry(code.clone()).or_insert(index);
                by_number.entry(code.trim_start_matches('0').to_owned()).or_default().push(index);
            }
            let (full, bare) = match place.kind {
                PlaceKind::Region | PlaceKind::Prefecture => {
                    (MatchQuality::Full, Some(MatchQuality::BareAndLarge))
                }
                PlaceKind::County => (MatchQuality::Full, None),
                PlaceKind::Local => (MatchQuality::Full, Some(MatchQuality::Bare)),
                PlaceKind::Former | PlaceKind::Town => (MatchQuality::Former, None),
            };
            let full = place.spellings.full.iter().map(|spelling| (spelling, full));
            let bare = place.spellings.bare.iter().filter_map(|spelling| Some((spelling, bare?)));
            for (spelling, quality) in full.chain(bare) {
                let is_doubtful = place.spellings.doubtful.contains(spelling);
                by_spelling.entry(spelling.clone()).or_default().push(Entry {
                    place_index: index,
                    quality,
                    is_doubtful,
                });
            }
        }
        let max_spelling_bytes = by_spelling.keys().map(String::len).max().unwrap_or(0);
        let country = Spellings::from_japanese("日本", "", "Japan");
        Self { places, postal_codes, by_code, by_number, by_spelling, max_spelling_bytes, country, world }
    }

    /// Returns the place with exactly this `code`.
    pub fn get_place(&self, code: &str) -> Option<&Place> {
        self.by_code.get(code).map(|&index| &self.places[index])
    }

    /// Returns the code and name of the place with exactly this `code`.
    pub fn get_place_ref(&self, code: &str) -> Option<&PlaceRef> {
        self.get_place(code).map(|place| &place.place_ref)
    }

    /// Resolves the place with exactly this `code` to its areas.
    pub fn resolve_code(&self, code: &str) -> Resolution {
        Candidates::from_places(self.get_place(code)).resolve()
    }

    /// Resolves the code that equals `digits` numerically, ignoring leading zeros on both sides.
    pub fn resolve_number(&self, digits: &str) -> Resolution {
        let places = self.by_number.get(digits.trim_start_matches('0')).into_iter().flatten();
        Candidates::from_places(places.map(|&index| &self.places[index])).resolve()
    }

    /// Resolves `text`, which is a name, an address or a postal code, without guessing among candidates.
    pub fn resolve_name(&self, text: &str) -> Resolution {
        self.find_candidates(text).resolve()
    }

    /// Returns the places that `text` (a name, an address or a postal code) may refer to, with their areas.
    ///
    /// ```
    /// use idokoro_areas::{Atlas, PlaceKind};
    ///
    /// let atlas = Atlas::get_japan();
    /// let found = |text| {
    ///     let places = atlas.gazetteer().find_candidates(text).places;
    ///     places.iter().map(|place| (place.kind, place.areas.len())).collect::<Vec<_>>()
    /// };
    /// assert_eq!(found("福井県三方上中郡"), [(PlaceKind::County, 1)]);
    /// assert_eq!(found("Nagoya, Japan"), [(PlaceKind::Local, 16)]);
    /// assert_eq!(found("鳥取"), [(PlaceKind::Prefecture, 19)]);
    /// assert_eq!(found("府中市"), [(PlaceKind::Local, 1), (PlaceKind::Local, 1)]);
    /// ```
    pub fn find_candidates(&self, text: &str) -> Candidates<'_> {
        if text.len() > MAX_TEXT_BYTES {
            return Candidates::default();
        }
        if let Some(world) = &self.world {
            let entries = world.find_dominant_entries(text);
            let places = entries.iter().map(|entry| &self.places[entry.place_index as usize]).collect();
            return Candidates { places, is_doubtful: entries.iter().any(|entry| entry.is_doubtful()) };
        }
        let text: String = text.trim().nfkc().collect();
        let Some((postal_codes, (code, remainder))) = self.postal_codes.zip(address::take_postal_code(&text))
        else {
            return self.find_by_name(&text);
        };
        let postal_places =
            postal_codes(code).into_iter().filter_map(|code| self.get_place(code)).collect_vec();
        let name_candidates = self.find_by_name(remainder.trim());
        if postal_places.is_empty() {
            return name_candidates;
        }
        let consistent = postal_places
            .iter()
            .copied()
            .filter(|place| name_candidates.places.iter().any(|other| place.is_within(other)));
        let consistent = consistent.collect_vec();
        Candidates::from_places(if consistent.is_empty() {
            [postal_places, name_candidates.places].concat()
        } else {
            consistent
        })
    }

    /// Returns the places with exactly the spelling `folded`, and whether that spelling includes a suffix.
    pub(crate) fn find_by_spelling(&self, folded: &str) -> (Candidates<'_>, bool) {
        let entries = self.by_spelling.get(folded).into_iter().flatten();
        let best = entries.min_set_by_key(|entry| entry.quality);
        let has_suffix = best.iter().any(|entry| entry.quality.has_suffix());
        let places =
            best.iter().map(|entry| entry.place_index).dedup().map(|index| &self.places[index]).collect();
        (
            Candidates { places, is_doubtful: !has_suffix && best.iter().any(|entry| entry.is_doubtful) },
            has_suffix,
        )
    }

    /// Returns the current places whose name, in any script, starts with `text`, shortest name first.
    pub fn find_by_prefix(&self, text: &str) -> Vec<&Place> {
        let prefix = fold_name(text);
        let spellings =
            self.by_spelling.iter().filter(|(name, _)| !prefix.is_empty() && name.starts_with(&prefix));
        let entries =
            spellings.flat_map(|(name, entries)| entries.iter().map(move |entry| (name.len(), entry)));
        let current = entries.filter(|(_, entry)| entry.quality != MatchQuality::Former);
        let ranked = current.map(|(length, entry)| (length, entry.place_index)).sorted();
        ranked.map(|(_, place)| place).unique().map(|place| &self.places[place]).collect()
    }

    fn find_by_name(&self, text: &str) -> Candidates<'_> {
        let full_matches = Some(self.find_best_matches(text)).filter(|matches| !matches.is_empty());
        let matches = full_matches
            .or_else(|| self.match_japanese_address(text))
            .or_else(|| self.match_western_address(text));
        let matches = matches.unwrap_or_default();
        let places = matches.iter().map(|found| found.entry.place_index).sorted().dedup();
        Candidates {
            places: places.map(|index| &self.places[index]).collect(),
            is_doubtful: matches.iter().any(|found| found.entry.is_doubtful && !found.is_qualified)
                && matches.iter().all(|found| !found.has_suffix()),
        }
    }

    /// Matches a name with any of its qualifiers around it: 東京都府中市, or "Osaka City Kita Ward, Osaka".
    fn find_best_matches(&self, text: &str) -> Vec<Match> {
        let folded = fold_name(text);
        let matches = self.find_spellings_in(&folded).filter_map(|(before, entry, after)| {
            let qualifiers =
                self.places[entry.place_index].qualifiers.iter().chain([&self.country]).collect_vec();
            let is_full_match = consist_of_qualifiers(before, after, &qualifiers);
            is_full_match.then(|| Match {
                entry,
                is_qualified: !consist_of_qualifiers(before, after, &[&self.country]),
            })
        });
        let mut best = matches
            .min_set_by_key(|found| (self.get_matched_place(found).areas.is_empty(), found.entry.quality));
        // 鹿嶋市 and 鹿島市 fold to the same, but each is the official name of one city.
        let is_exact = |found: &Match| {
            found.has_suffix() && text.contains(&self.get_matched_place(found).spellings.exact)
        };
        if best.iter().any(is_exact) {
            best.retain(is_exact);
        }
        best
    }

    /// Yields every indexed spelling in `folded`, with the text before and after it.
    fn find_spellings_in<'t>(&self, folded: &'t str) -> impl Iterator<Item = (&'t str, Entry, &'t str)> {
        folded.char_indices().flat_map(move |(start, _)| {
            let (before, tail) = folded.split_at(start);
            let lengths =
                (1..=tail.len().min(self.max_spelling_bytes)).filter(|&offset| tail.is_char_boundary(offset));
            lengths.flat_map(move |length| {
                let (name, after) = tail.split_at(length);
                self.by_spelling.get(name).into_iter().flatten().map(move |&entry| (before, entry, after))
            })
        })
    }

    /// Matches the longest official name at the start of `text`, if a street follows it.
    fn match_japanese_address(&self, text: &str) -> Option<Vec<Match>> {
        let (head, matches, rest) = address::split_after_suffixes(text).find_map(|(head, rest)| {
            let matches = self.find_best_matches(head);
            matches.first()?.has_suffix().then_some((head, matches, rest))
        })?;
        let street = Street::parse(rest)?;
        // Many cities have a district called 栄町, which is also the name of a town in Chiba.
        let may_be_district = head.ends_with(['町', '村'])
            && !matches[0].is_qualified
            && (street.town.is_empty() || !street.has_number);
        let is_prefecture_or_county = head.ends_with(['都', '道', '府', '県', '郡']);
        let has_conflict = self.mentions_other_city(street.town, &matches)
            || is_prefecture_or_county
                && !street.has_number
                && !self.find_best_matches(street.town).is_empty();
        (!may_be_district && !has_conflict).then_some(matches)
    }

    /// Returns whether `town` contains the name of a prefecture, city or ward that no match overlaps.
    fn mentions_other_city(&self, town: &str, matches: &[Match]) -> bool {
        let folded = fold_name(town);
        let named =
            self.find_spellings_in(&folded).filter(|(_, entry, _)| entry.quality == MatchQuality::Full);
        let cities = named.map(|(_, entry, _)| &self.places[entry.place_index]).filter(|place| {
            let name = &place.spellings.exact;
            name.ends_with(['都', '道', '府', '県', '市', '区']) && town.contains(name)
        });
        let overlaps_match =
            |city: &&Place| matches.iter().any(|found| self.get_matched_place(found).intersects(city));
        let by_name = cities.into_group_map_by(|place| &place.spellings.exact);
        by_name.values().any(|namesakes| !namesakes.iter().any(overlaps_match))
    }

    fn match_western_address(&self, text: &str) -> Option<Vec<Match>> {
        let mut match_sets =
            address::strip_western_street(text).map(|remainder| self.find_best_matches(remainder));
        match_sets.find(|matches| matches.iter().any(|found| found.has_suffix() || found.is_qualified))
    }

    fn get_matched_place(&self, found: &Match) -> &Place {
        &self.places[found.entry.place_index]
    }
}

/// Returns whether `first` and `second` consist only of `qualifiers`, each at most once, in any order.
fn consist_of_qualifiers(first: &str, second: &str, qualifiers: &[&Spellings]) -> bool {
    if first.is_empty() {
        return second.is_empty() || consist_of_qualifiers(second, "", qualifiers);
    }
    (0..qualifiers.len()).any(|index| {
        let mut remainders = qualifiers[index].iter().filter_map(|spelling| first.strip_prefix(spelling));
        remainders.any(|remainder| {
            consist_of_qualifiers(
                remainder,
                second,
                &[&qualifiers[..index], &qualifiers[index + 1..]].concat(),
            )
        })
    })
}
