//! Screens the evidence of words and time. Nearly every post has both, so they count only if the labels show that
//! they predict areas.

use idokoro_areas::AreaId;
use itertools::Itertools;

use super::concurrent_posts::ConcurrentPosts;
use super::words::WordEvidence;
use crate::cases::Labels;
use crate::inference::{Evidence, Prior, SkillTest, SourceDistribution};
use crate::posts::corpus::Corpus;
use crate::posts::post::PostId;
use crate::progress::{Cancelled, ProgressCounter};
use crate::words::TermBags;

/// The number of folds in which authors are hidden.
const FOLD_COUNT: u64 = 5;
/// The maximum number of posts that are tested in one fold.
const MAX_POSTS_PER_FOLD: usize = 2000;

/// Returns the kinds of evidence that locate the posts of hidden authors no better than chance.
pub(super) async fn find_uninformative_evidence(
    corpus: &Corpus,
    bags: &TermBags,
    labels: &Labels,
    seed: u64,
    counter: &ProgressCounter<'_>,
) -> Result<Vec<Evidence>, Cancelled> {
    let (mut word_test, mut concurrent_test) = (SkillTest::default(), SkillTest::default());
    for fold in 0..FOLD_COUNT {
        let is_hidden = |&(post, _): &(PostId, AreaId)| corpus.hash_author(post, seed) % FOLD_COUNT == fold;
        let hidden = labels.entries().iter().copied().filter(is_hidden).collect_vec();
        let others = labels.exclude_cases(hidden.iter().map(|&(post, _)| post));
        let sample = hidden.iter().copied().step_by(1 + hidden.len() / MAX_POSTS_PER_FOLD).collect_vec();
        let prior = Prior::new(&corpus.atlas, &corpus.distances, others.counts(), &corpus.names.sizes);
        let test = |skill: &mut SkillTest, get_distribution: &dyn Fn(PostId) -> SourceDistribution| {
            for posts in sample.chunk_by(|a, b| corpus.get_author_key(a.0) == corpus.get_author_key(b.0)) {
                skill.add_cluster(posts.iter().map(|&(post, area)| (get_distribution(post), area)), |area| {
                    prior.get_share(area)
                });
            }
        };
        if !word_test.is_significant() {
            let words = WordEvidence::new(corpus, bags, &others, &others);
            test(&mut word_test, &|post| words.compute_distribution(post));
        }
        if !concurrent_test.is_significant() {
            let concurrent_posts = ConcurrentPosts::new(corpus, &others);
            test(&mut concurrent_test, &|post| concurrent_posts.compute_distribution(post, &prior));
        }
        counter.advance_by(0).await?;
    }
    let kinds = [
        (Evidence::Words, &word_test),
        (Evidence::RecentWords, &word_test),
        (Evidence::AllWords, &word_test),
        (Evidence::Crowd, &concurrent_test),
    ];
    Ok(kinds.into_iter().filter(|(_, skill)| !skill.is_significant()).map(|(kind, _)| kind).collect())
}
