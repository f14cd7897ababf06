//! The posts that tie each case to a time and to a second place.

use idokoro_areas::AreaId;
use idokoro_engine::UserId;
use idokoro_engine::posts::{PostData, PostId, UnixSeconds};
use itertools::Itertools;

use crate::cases::Case;

/// One row of a file of posts, without its text.
#[derive(Clone, Copy, Debug)]
pub struct PostRow {
    /// The number of the row among the rows of data, from 1.
    pub number: u32,
    /// The author, in a prediction of homes. `None` for an author who is not among the users.
    pub user: Option<UserId>,
    /// The time of the post, or the start of its day if `is_date_only` is set.
    pub time: Option<UnixSeconds>,
    /// Whether the row has a date without a time of day.
    pub is_date_only: bool,
    /// The area of the geotag.
    pub area: Option<AreaId>,
}

/// One post, or a user who has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    /// The index of the case: the post itself, or its author.
    pub case_index: u32,
    /// The time of the post, or the start of its day if `is_date_only` is set. `None` if it has no date.
    pub time: Option<UnixSeconds>,
    /// Whether the post has a date without a time of day.
    pub is_date_only: bool,
    /// The place that the task does not estimate: a post's geotag for homes, and its author's home for posts.
    pub other_end: Option<AreaId>,
    /// Whether this is a post. It is false for the placeholder of a user without posts.
    pub is_post: bool,
}

/// Returns the visits of a prediction of homes.
pub(crate) fn collect_user_visits(cases: &[Case], rows: &[PostRow]) -> Vec<Visit> {
    let create_visit = |index: usize| Visit {
        case_index: index as u32,
        time: None,
        is_date_only: false,
        other_end: None,
        is_post: false,
    };
    let find_index = |user: UserId| cases.binary_search_by_key(&user.into(), |case| case.id).ok();
    let mut has_posted = vec![false; cases.len()];
    let mut visits = Vec::with_capacity(rows.len());
    for &PostRow { user, time, is_date_only, area, .. } in rows {
        let Some(index) = user.and_then(find_index) else { continue };
        has_posted[index] = true;
        visits.push(Visit { time, is_date_only, other_end: area, is_post: true, ..create_visit(index) });
    }
    visits.extend(has_posted.iter().positions(|&has_posted| !has_posted).map(create_visit));
    visits
}

/// Returns the visits of a prediction of posts. `rows` supplies the dates of posts that have no time of day.
pub(crate) fn collect_post_visits(data: &PostData, min_geotag_count: u32, rows: &[PostRow]) -> Vec<Visit> {
    let (corpus, homes) = (&data.corpus, data.find_author_homes(min_geotag_count));
    let find_date = |number: u32| rows[rows.binary_search_by_key(&number, |row| row.number).ok()?].time;
    let create_visit = |id: PostId| {
        let post = corpus.get_post(id);
        let time = post.time.or_else(|| find_date(post.row));
        Visit {
            case_index: id.index() as u32,
            time,
            is_date_only: time != post.time,
            other_end: post.author.and_then(|author| homes[author.index()]),
            is_post: true,
        }
    };
    corpus.iter_ids().map(create_visit).collect()
}
