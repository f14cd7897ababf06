//! Aggregates each user's geotags, and derives home labels from them.

use std::cmp::Reverse;
use std::rc::Rc;

use foldhash::HashMap;
use idokoro_areas::{AreaId, Atlas};
use idokoro_engine::homes::PostPlacesBuilder;
use idokoro_schema::{IdKind, JobError, Reason, RowDiagnostic};
use indexmap::IndexMap;
use itertools::Itertools;

use super::labelling::Label;
use super::places::{PlaceMatch, PlaceResolver, RowLocation};
use super::{Fields, Reader};
use crate::read::import_log::ImportLog;

/// A user's posts from one location. Only the first line number is kept, so memory does not grow with posts.
struct Visits {
    post_count: u64,
    first_line: u64,
}

pub(crate) struct Geotags<'a> {
    places: PlaceResolver<'a>,
    /// Whether a place that spans several areas is accepted as a coarse home.
    keeps_coarse: bool,
    users: IndexMap<Box<str>, HashMap<RowLocation, Visits>, foldhash::fast::RandomState>,
}

/// The homes derived from geotags.
#[derive(Default)]
pub(crate) struct DerivedHomes {
    /// The labels, sorted by user.
    pub labels: Vec<Label>,
    /// The users without a label whose geotags mostly name one multi-area place, with its areas.
    pub coarse: Vec<(Box<str>, Rc<[AreaId]>)>,
    /// Whether any geotag is in an area.
    pub has_geotags: bool,
}

impl<'a> Geotags<'a> {
    /// Creates an empty collection. `keeps_coarse` accepts a place that spans several areas as a coarse home.
    pub fn new(atlas: &'a Atlas, keeps_coarse: bool) -> Self {
        Self { places: PlaceResolver::new(atlas), keeps_coarse, users: IndexMap::default() }
    }

    /// Counts the geotag of a post by `user`. Returns `false` if the post has none.
    pub(super) fn add_geotag(&mut self, user: &str, fields: &Fields) -> Result<bool, RowDiagnostic> {
        let Some(location) = self.places.parse_geotag(fields)? else { return Ok(false) };
        let known = self.users.get_index_of(user);
        let index = known.unwrap_or_else(|| self.users.insert_full(user.into(), HashMap::default()).0);
        self.users[index]
            .entry(location)
            .or_insert(Visits { post_count: 0, first_line: fields.line() })
            .post_count += 1;
        Ok(true)
    }

    /// Resolves the geotags, logs their rows in `reader`, and adds them to `evidence`.
    ///
    /// If `min_posts` is given, derives a home for each user who has at least that many geotagged posts.
    pub fn derive_homes(
        &mut self,
        reader: &mut Reader,
        min_posts: Option<u32>,
        mut evidence: Option<&mut PostPlacesBuilder>,
    ) -> Result<DerivedHomes, JobError> {
        let matches = self.places.resolve_texts(&mut reader.log).map_err(|error| reader.wrap_error(error))?;
        let (min_count, mut homes) = (min_posts.map(u64::from), DerivedHomes::default());
        for (user, visits) in std::mem::take(&mut self.users) {
            let visits = visits.into_iter().map(|(location, visits)| (location.get_match(&matches), visits));
            let visits = visits.sorted_by_key(|(_, visits)| visits.first_line).collect_vec();
            let by_area = count_posts_by(&visits, |place_match| place_match.area);
            homes.has_geotags |= !by_area.is_empty();
            if let Some(evidence) = &mut evidence {
                by_area.iter().for_each(|&(area, posts)| evidence.add_geotags(&user, area, posts));
            }

            let label = min_count.and_then(|min_count| derive_label(&user, &by_area, min_count));
            let coarse = min_count
                .filter(|_| self.keeps_coarse && label.is_none())
                .and_then(|min_count| derive_coarse_home(&visits, min_count));
            let has_too_few = min_count.is_some() && label.is_none();
            log_rows(visits, has_too_few.then_some(&*user), coarse.as_ref(), &mut reader.log);
            homes.labels.extend(label);
            homes.coarse.extend(coarse.map(|areas| (user, areas)));
        }
        homes.labels.sort_by(|a, b| a.user.cmp(&b.user));
        Ok(homes)
    }

    /// Returns the error for a file with no usable rows.
    pub fn build_no_usable_rows_error(&self, reader: &Reader) -> JobError {
        self.places.build_no_usable_rows_error(reader)
    }
}

/// Returns the post count of each place, in descending order. Ties are ordered by ascending code.
fn count_posts_by<P: Ord + std::hash::Hash>(
    visits: &[(PlaceMatch, Visits)],
    get_place: impl Fn(&PlaceMatch) -> Option<P>,
) -> Vec<(P, u64)> {
    let posts =
        visits.iter().filter_map(|(place_match, visits)| Some((get_place(place_match)?, visits.post_count)));
    let sums = posts.into_grouping_map().sum().into_iter();
    sums.sorted_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0))).collect()
}

fn derive_label(user: &str, by_area: &[(AreaId, u64)], min_posts: u64) -> Option<Label> {
    let posts = by_area.iter().map(|&(_, posts)| posts).sum();
    let &(home, posts_at_home) = by_area.first().filter(|_| posts >= min_posts)?;
    let was_tied = by_area.get(1).is_some_and(|&(_, posts)| posts == posts_at_home);
    Some(Label { user: user.into(), home, posts, posts_at_home, was_tied })
}

/// Returns the areas of a multi-area place that has at least `min_posts` of the geotags, and a majority of them.
fn derive_coarse_home(visits: &[(PlaceMatch, Visits)], min_posts: u64) -> Option<Rc<[AreaId]>> {
    let total: u64 = visits.iter().map(|(_, visits)| visits.post_count).sum();
    let (areas, posts) =
        count_posts_by(visits, |place_match| place_match.within.clone()).into_iter().next()?;
    (posts >= min_posts && 2 * posts > total).then_some(areas)
}

/// Logs one user's geotagged rows. `user_below_min` is their id if they have too few posts for a label.
fn log_rows(
    visits: Vec<(PlaceMatch, Visits)>,
    user_below_min: Option<&str>,
    coarse_home: Option<&Rc<[AreaId]>>,
    log: &mut ImportLog,
) {
    for (place_match, visits) in visits {
        let diagnostic = match user_below_min {
            Some(user) if place_match.area.is_some() => Some(Reason::TooFewPosts.with_id(IdKind::User, user)),
            _ if coarse_home.is_some() && place_match.within.as_ref() == coarse_home => {
                place_match.to_coarse_diagnostic()
            }
            _ => place_match.diagnostic,
        };
        match diagnostic {
            None => log.kept += visits.post_count,
            Some(diagnostic) => {
                log.record_unlisted_rows(diagnostic.reason, visits.post_count - 1);
                log.record_row(visits.first_line, diagnostic);
            }
        }
    }
}
