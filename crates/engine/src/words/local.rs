//! Finds the words that are most characteristic of each area.

use idokoro_areas::{AreaId, AreaTable};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::bags::{TermBags, TermId};
use super::counts::TermCounts;
use super::readable::select_distinct_words;
use super::terms::is_single_script;
use crate::cases::Labels;
use crate::progress::{Cancelled, ProgressCounter};

/// More words are stored than displayed, so that some remain after those with few users are suppressed.
const MAX_STORED_WORDS: usize = 20;
const MAX_DISPLAYED_WORDS: usize = 10;
const MIN_LIFT: f32 = 2.0;
/// The minimum log-likelihood ratio of a count. About one count in 100,000 reaches it by chance.
const MIN_LOG_LIKELIHOOD_RATIO: f32 = 9.0;

/// A word that an area's labelled users or posts have more often than others do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalWord {
    /// The spelling of the word.
    pub word: String,
    /// The word's frequency in the area divided by its overall frequency.
    pub lift: f32,
    /// A lower bound on the number of users who wrote the word in the area.
    users: u32,
}

/// The most characteristic words of every area that has any.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LocalWords(Vec<(AreaId, Vec<LocalWord>)>);

/// A term that is significantly overrepresented in one area.
#[derive(Clone, Copy)]
struct LocalTerm {
    area: AreaId,
    term: TermId,
    user_count: u32,
    lift: f32,
    log_likelihood_ratio: f32,
}

impl LocalWords {
    pub(crate) async fn find_words(
        bags: &TermBags,
        labels: &Labels,
        table: &AreaTable,
        progress: &ProgressCounter<'_>,
    ) -> Result<Self, Cancelled> {
        const TERMS_PER_CHUNK: usize = 1024;
        let (counts, terms) =
            (TermCounts::new(bags, labels, table), (0..bags.term_count() as TermId).collect_vec());
        let process_chunk =
            |terms: &[TermId]| terms.iter().flat_map(|&term| find_local_terms(&counts, term)).collect_vec();
        let mut local_terms = Vec::new();
        progress
            .process_chunks(&terms, TERMS_PER_CHUNK, process_chunk, |part| local_terms.extend(part))
            .await?;

        local_terms.sort_unstable_by_key(|finding| (finding.area, finding.term));
        let by_area = local_terms.chunk_by(|a, b| a.area == b.area);
        Ok(Self(by_area.map(|findings| (findings[0].area, select_top_words(bags, findings))).collect()))
    }

    /// Returns each area's top words among those written there by at least `min_user_count` users. Areas with no such
    /// word are omitted.
    pub fn filter_by_user_count(
        &self,
        min_user_count: u32,
    ) -> impl Iterator<Item = (AreaId, Vec<&LocalWord>)> {
        let displayed = self.0.iter().map(move |(area, words)| {
            (
                *area,
                words
                    .iter()
                    .filter(|word| word.users >= min_user_count)
                    .take(MAX_DISPLAYED_WORDS)
                    .collect_vec(),
            )
        });
        displayed.filter(|(_, words)| !words.is_empty())
    }
}

fn find_local_terms(counts: &TermCounts, term: TermId) -> Vec<LocalTerm> {
    // Most n-grams that span two scripts are the end of a word plus its particle.
    if !is_single_script(counts.bags.get_spelling(term)) {
        return Vec::new();
    }
    let occurrences = counts.list_occurrences(term);
    let in_areas = occurrences.iter().dedup_with_count().map(|(users, &area_index)| {
        let (observed, expected) =
            (users as f32, occurrences.len() as f32 * counts.zones.shares[usize::from(area_index)]);
        let log_likelihood_ratio = observed * libm::logf(observed / expected) - (observed - expected);
        let area = counts.zones.areas[usize::from(area_index)];
        LocalTerm { area, term, user_count: users as u32, lift: observed / expected, log_likelihood_ratio }
    });
    in_areas
        .filter(|found| {
            found.user_count > 1
                && found.lift >= MIN_LIFT
                && found.log_likelihood_ratio >= MIN_LOG_LIKELIHOOD_RATIO
        })
        .collect()
}

/// Returns the top distinct words of `local_terms`, which must belong to one area and be sorted by term.
fn select_top_words(bags: &TermBags, local_terms: &[LocalTerm]) -> Vec<LocalWord> {
    let scored = local_terms.iter().map(|finding| (finding.term, finding.log_likelihood_ratio)).collect();
    let word = |(term, _)| {
        let LocalTerm { user_count, lift, .. } =
            local_terms[local_terms.partition_point(|finding| finding.term < term)];
        LocalWord { word: bags.get_spelling(term).into(), lift, users: user_count }
    };
    select_distinct_words(bags, scored, MAX_STORED_WORDS).into_iter().map(word).collect()
}
