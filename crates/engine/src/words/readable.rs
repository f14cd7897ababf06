//! Reduces overlapping n-grams to a readable list of words.

use itertools::Itertools;

use super::bags::{TermBags, TermId};
use super::terms::{Script, is_single_script};

/// Returns up to `max_count` of the `scored` terms by decreasing score, such that no two are fragments of the same
/// word.
pub(super) fn select_distinct_words(
    bags: &TermBags,
    mut scored: Vec<(TermId, f32)>,
    max_count: usize,
) -> Vec<(TermId, f32)> {
    /// The number of candidates compared per requested word, which bounds the running time.
    const COMPARED_PER_WORD: usize = 30;
    /// A whole word replaces its fragment if it has at least this fraction of the fragment's score.
    const MIN_SCORE_RATIO: f32 = 0.6;
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored.truncate(max_count * COMPARED_PER_WORD);
    let spelled = scored.iter().map(|&(term, score)| (bags.get_spelling(term), term, score)).collect_vec();

    let mut chosen = Vec::<(&str, TermId, f32)>::new();
    for &(fragment, term, score) in &spelled {
        let overlapping = spelled
            .iter()
            .filter(|rival| rival.2 >= MIN_SCORE_RATIO * score && are_overlapping(rival.0, fragment));
        let whole_words =
            overlapping.filter(|rival| is_single_script(rival.0) && rival.0.chars().nth(1).is_some());
        let best = whole_words.rev().max_by_key(|rival| rival.0.chars().count()).copied();
        let best = best.unwrap_or((fragment, term, score));
        if chosen.len() < max_count
            && !chosen
                .iter()
                .any(|other| are_overlapping(other.0, fragment) || are_overlapping(other.0, best.0))
        {
            chosen.push(best);
        }
    }
    chosen.sort_by(|a, b| b.2.total_cmp(&a.2));
    chosen.into_iter().map(|(_, term, score)| (term, score)).collect()
}

/// Returns whether `a` and `b` may be fragments of one word. Space-delimited words overlap only if they are equal.
fn are_overlapping(a: &str, b: &str) -> bool {
    if a.starts_with(|first| Script::from_char(first) == Script::Spaced) {
        return a == b;
    }
    let overlaps_start = |first: &str, second: &str| {
        // One shared kana is usually a coincidence, but one shared kanji rarely is.
        let is_significant = |end: &str| {
            end.chars().nth(1).is_some() || end.starts_with(|c| Script::from_char(c) == Script::Han)
        };
        let mut suffixes = first.char_indices().map(|(offset, _)| &first[offset..]);
        first.contains(second) || suffixes.any(|end| is_significant(end) && second.starts_with(end))
    };
    overlaps_start(a, b) || overlaps_start(b, a)
}
