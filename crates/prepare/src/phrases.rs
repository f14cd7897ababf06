//! Builds `phrases.bin`, the list of place names that may span several tokens.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::Result;
use idokoro_areas::japan::format::{PlaceRow, PlaceRowKind};
use idokoro_text::{Entry, PlaceCandidate, Rank, compute_phrase_key, normalize_text};
use itertools::Itertools;

use crate::dictionary::compress_brotli;
use crate::gazetteer::{self, Gazetteer};
use crate::institutions::Institution;
use crate::landmarks::Landmark;
use crate::stations::Station;

/// Whether a name denotes a place in any context, or only if the surrounding words indicate it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Certain,
    Doubtful,
}

/// The first spelling that was added and its entry, by phrase key.
#[derive(Default)]
pub struct Phrases<'a>(BTreeMap<String, (String, Entry<'a>)>);

impl<'a> Phrases<'a> {
    /// Adds `candidate` to `name`. The name stays doubtful only if all its candidates are doubtful.
    pub fn add_phrase(&mut self, name: &str, certainty: Certainty, candidate: PlaceCandidate<'a>) {
        let blank = || (normalize_text(name).into_owned(), Entry { is_doubtful: true, ..Entry::default() });
        let (_, entry) = self.0.entry(compute_phrase_key(name)).or_insert_with(blank);
        entry.is_doubtful &= certainty == Certainty::Doubtful;
        entry.candidates.push(candidate);
    }

    /// Adds the Japanese names. Municipalities are included for spellings that the dictionary lacks or misclassifies.
    pub fn add_japanese(
        &mut self,
        rows: &'a [PlaceRow],
        stations: &'a [Station],
        institutions: &'a BTreeSet<Institution>,
    ) {
        for row in rows.iter().filter(|row| row.kind != PlaceRowKind::Former) {
            let candidate = PlaceCandidate { rank: gazetteer::get_rank(row), code: &row.code };
            let names = [Some(row.name.as_str()), gazetteer::strip_name_suffix(&row.name)];
            names
                .into_iter()
                .flatten()
                .for_each(|name| self.add_phrase(name, Certainty::Doubtful, candidate));
        }
        for Station { name, area } in stations {
            self.add_phrase(
                &format!("{name}駅"),
                Certainty::Certain,
                PlaceCandidate { rank: Rank::Station, code: area },
            );
        }
        for Institution { name, area } in institutions {
            self.add_phrase(name, Certainty::Certain, PlaceCandidate { rank: Rank::Institution, code: area });
        }
        println!("{} stations, {} names of institutions", stations.len(), institutions.len());
    }

    /// Adds the landmarks. Each name keeps its `gazetteer` candidates, which another name in the text may select.
    pub fn add_landmarks(&mut self, landmarks: &[Landmark<'a>], gazetteer: &Gazetteer<'a>) {
        /// Short acronyms, such as TDS, have many other meanings in English.
        const MAX_ACRONYM_LENGTH: usize = 5;
        for Landmark { names, areas } in landmarks {
            for raw_name in names {
                let name = raw_name.trim_start_matches('?');
                let is_acronym = name.is_ascii() && name.len() <= MAX_ACRONYM_LENGTH;
                let certainty =
                    if is_acronym || name != raw_name { Certainty::Doubtful } else { Certainty::Certain };
                let landmark_candidates =
                    areas.iter().map(|area| PlaceCandidate { rank: Rank::Landmark, code: &area.code });
                let others =
                    gazetteer.get(name).into_iter().flat_map(|entry| entry.candidates.iter().copied());
                landmark_candidates
                    .chain(others)
                    .for_each(|candidate| self.add_phrase(name, certainty, candidate));
            }
        }
    }

    /// Returns the compressed lines of a name and its entry, prefixed with their length as a little-endian `u32`.
    pub fn encode_file(self) -> Result<Vec<u8>> {
        println!("{} phrases", self.0.len());
        let mut lines = String::new();
        for (name, entry) in self.0.into_values() {
            // Of two candidates in one area, the landmark is kept.
            let by_weight = entry
                .candidates
                .iter()
                .copied()
                .sorted_by_key(|candidate| (candidate.rank != Rank::Landmark, *candidate));
            let candidates = by_weight.unique_by(|candidate| candidate.code).collect();
            writeln!(lines, "{name}\t{}", Entry { candidates, ..entry })?;
        }
        let compressed = compress_brotli(lines.as_bytes())?;
        Ok([u32::try_from(compressed.len())?.to_le_bytes().to_vec(), compressed].concat())
    }
}
