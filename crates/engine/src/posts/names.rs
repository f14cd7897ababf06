//! Extracts the place names of every post, as tf-idf vectors and as distributions from the gazetteer.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use idokoro_areas::{AreaId, Atlas, fold_name};
use idokoro_text::{Dictionary, ToponymMatches};
use itertools::Itertools;

use super::author_cap::find_excess_posts;
use super::post::Post;
use crate::cases::CaseId;
use crate::progress::{Cancelled, ProgressCounter, ProgressSink, Stage};
use crate::ragged::Ragged;
use crate::words::toponyms::{NameId, Toponyms, normalise_weights};

/// A place name without its suffix, in any spelling: 千葉 for 千葉県 and 千葉市 too, and 茅ケ崎 for 茅ヶ崎.
pub(super) type TermId = u32;
/// A sparse tf-idf vector of unit length, sorted by term.
pub(super) type Vector = [(TermId, f64)];

#[derive(Debug)]
pub(super) struct Mention {
    /// The byte range in the post's text.
    pub span: Range<usize>,
    term: TermId,
}

#[derive(Debug, Default)]
pub(super) struct PlaceNames {
    /// The place nouns of each post, which are the paper's features.
    pub mentions: Ragged<Mention>,
    /// The tf-idf vector of each post.
    pub vectors: Ragged<(TermId, f64)>,
    /// The byte ranges of each post's gazetteer names, including landmarks and romaji.
    pub toponym_spans: Ragged<Range<usize>>,
    /// The distribution over areas that the gazetteer gives each post. It is empty for a post without names.
    pub distributions: Ragged<(AreaId, f32)>,
    /// An estimate of each area's share of the posts that uses no label.
    pub sizes: Vec<f32>,
    /// The text of each term, indexed by `TermId`.
    pub terms: Vec<Box<str>>,
}

impl PlaceNames {
    /// Finds the place names in `posts` and resolves them in `atlas`. Without a `dictionary`, it finds none.
    pub async fn extract_from_posts<'a>(
        posts: &'a [Post],
        atlas: &Atlas,
        dictionary: Option<&'a Dictionary>,
        sink: &impl ProgressSink,
    ) -> Result<Self, Cancelled> {
        const POSTS_PER_CHUNK: usize = 256;
        let mut names = Self { sizes: normalise_weights(atlas.estimate_populations()), ..Self::default() };
        let Some(dictionary) = dictionary else { return Ok(names) };

        let counter = ProgressCounter::new(sink, Stage::FindingPlaceNames, posts.len() as u64);
        let (mut toponyms, mut named, mut term_ids) =
            (Toponyms::new(atlas), Ragged::default(), HashMap::default());
        let add_matches = |matches: Vec<ToponymMatches<'a, 'a>>| {
            for ToponymMatches { nouns, places } in matches {
                names.mentions.push(nouns.into_iter().map(|noun| {
                    let term = *term_ids.entry(fold_name(noun.to_stem())).or_insert_with(|| {
                        names.terms.push(noun.to_stem().into());
                        names.terms.len() as TermId - 1
                    });
                    Mention { span: noun.span, term }
                }));
                named.push(toponyms.intern_names(&places));
                names.toponym_spans.push(places.into_iter().map(|place| place.span));
            }
        };
        let find = |posts: &'a [Post]| {
            let mut finder = dictionary.create_finder();
            posts.iter().map(|post| finder.find_toponyms(&post.text)).collect()
        };
        counter.process_chunks(posts, POSTS_PER_CHUNK, find, add_matches).await?;
        names.vectors = names.compute_tf_idf();
        names.resolve_toponyms(posts, &toponyms, &named);
        Ok(names)
    }

    /// Returns the text of the term of `mention`.
    pub fn get_term(&self, mention: &Mention) -> &str {
        &self.terms[mention.term as usize]
    }

    /// Returns each post's vector: the term count times ln((1 + posts) / (1 + posts with the term)) + 1, as in
    /// scikit-learn.
    fn compute_tf_idf(&self) -> Ragged<(TermId, f64)> {
        let count_terms =
            |mentions: &[Mention]| mentions.iter().map(|mention| mention.term).sorted().dedup_with_count();
        let mut document_frequencies = vec![0.0; self.terms.len()];
        self.mentions
            .iter_lists()
            .flat_map(count_terms)
            .for_each(|(_, term)| document_frequencies[term as usize] += 1.0);
        let post_count = self.mentions.len() as f64;
        let idf = document_frequencies
            .iter()
            .map(|frequency| libm::log((1.0 + post_count) / (1.0 + frequency)) + 1.0)
            .collect_vec();

        let vector = |mentions| {
            let weights = count_terms(mentions)
                .map(|(count, term)| (term, count as f64 * idf[term as usize]))
                .collect_vec();
            let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
            weights.into_iter().map(move |(term, weight)| (term, weight / length))
        };
        self.mentions.iter_lists().map(vector).collect()
    }

    /// Resolves the names iteratively. Each pass updates the corpus's area shares, which disambiguate names such as
    /// 府中 in the next.
    fn resolve_toponyms(&mut self, posts: &[Post], toponyms: &Toponyms, named: &Ragged<NameId>) {
        /// The weight of the area sizes, as a number of posts.
        const SIZE_PRIOR_WEIGHT: f32 = 100.0;
        const ITERATION_COUNT: usize = 2;
        let resolve_with = |prior: &[f32]| -> Ragged<(AreaId, f32)> {
            let mut cache = HashMap::<&[NameId], Vec<_>>::default();
            let read = |names| {
                cache
                    .entry(names)
                    .or_insert_with(|| toponyms.compute_area_probabilities(names, prior))
                    .clone()
            };
            named.iter_lists().map(read).collect()
        };
        let pseudo_counts = self.sizes.iter().map(|share| share * SIZE_PRIOR_WEIGHT).collect_vec();
        let with_names = named.iter_lists().positions(|names| !names.is_empty());
        let mut counted = with_names.map(|index| CaseId(index as u32)).collect_vec();
        let excess: HashSet<_> = find_excess_posts(posts, &counted).into_iter().map(CaseId::index).collect();
        counted.retain(|post| !excess.contains(&post.index()));
        for _ in 0..ITERATION_COUNT {
            let mut sizes = pseudo_counts.clone();
            let distributions = resolve_with(&self.sizes);
            for &(area, share) in counted.iter().flat_map(|post| &distributions[post.index()]) {
                sizes[area.index()] += share;
            }
            self.sizes = normalise_weights(sizes);
        }
        self.distributions = resolve_with(&self.sizes);
    }
}

/// Returns the cosine similarity of `a` and `b`, which is zero exactly when they share no term.
pub(super) fn compute_cosine(a: &Vector, b: &Vector) -> f64 {
    let shared = a.iter().filter_map(|&(term, weight)| {
        Some(weight * b[b.binary_search_by_key(&term, |entry| entry.0).ok()?].1)
    });
    if a == b && !a.is_empty() { 1.0 } else { shared.fold(0.0, |sum, product| sum + product) }
}
