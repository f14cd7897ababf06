//! Caps the number of one author's posts that count towards the statistics pooled over all authors.

use itertools::Itertools;

use super::post::{Post, PostId};

/// An author may always have this many posts.
const MIN_CAP: usize = 10;
/// An author may always have this multiple of the median author's posts, so that a file of few authors stays whole.
const MEDIAN_MULTIPLE: usize = 3;
/// Above those minimums, the cap is the number of retained posts divided by this.
const MIN_POSTS_PER_CAP: usize = 50;

/// Returns the members of `selected` that exceed their author's cap. `selected` is sorted and indexes `posts`.
///
/// The posts that remain are chosen by their keys, so the choice depends on neither labels nor row order.
pub(super) fn find_excess_posts(posts: &[Post], selected: &[PostId]) -> Vec<PostId> {
    let get_post = |id: &PostId| &posts[id.index()];
    let has_same_author =
        |a: &PostId, b: &PostId| get_post(a).author.is_some_and(|author| get_post(b).author == Some(author));
    let timelines = selected.chunk_by(has_same_author);
    let cap = compute_cap(timelines.clone().map(<[_]>::len).collect());
    let prolific = timelines.filter(|timeline| timeline.len() > cap);
    prolific
        .flat_map(|timeline| timeline.iter().copied().sorted_by_key(|id| get_post(id).key).skip(cap))
        .collect()
}

/// Returns the largest cap that the constants allow for authors with these `post_counts`.
fn compute_cap(mut post_counts: Vec<usize>) -> usize {
    post_counts.sort_unstable();
    let Some(&(mut cap)) = post_counts.last() else { return MIN_CAP };
    let floor = MIN_CAP.max(MEDIAN_MULTIPLE * post_counts[(post_counts.len() - 1) / 2]);
    loop {
        let remaining: usize = post_counts.iter().map(|&count| count.min(cap)).sum();
        let allowed = floor.max(remaining / MIN_POSTS_PER_CAP);
        if allowed >= cap {
            return cap;
        }
        cap = allowed;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn caps_only_dominant_authors() {
        let compute_with = |others: Vec<usize>, largest| compute_cap([others, vec![largest]].concat());
        assert_eq!(compute_with(vec![1; 4900], 20_000), 100);
        assert_eq!(compute_with(vec![1; 4900], 90), 90);
        assert_eq!(compute_with(vec![1; 30], 20_000), 10);
        assert_eq!(compute_with(vec![8000, 9000], 20_000), 20_000);
        assert_eq!(compute_with(Vec::new(), 20_000), 20_000);
    }
}
