//! Reads users' known homes, which may be exact or coarse.

use std::rc::Rc;

use idokoro_areas::{AreaId, Atlas, LatLon};
use idokoro_engine::{DatasetBuilder, Id, Ids, ProgressSink, Stage, UserId, Users};
use idokoro_schema::{ColumnRole, IdKind, JobError, Reason};
use itertools::Itertools;

use super::Reader;
use super::places::{PlaceMatch, PlaceResolver, parse_coordinates};

/// The combined home location from all of a user's rows.
#[derive(Clone, Default)]
enum HomeConstraint {
    #[default]
    None,
    /// The intersection of the user's multi-area places, if no row gives a single area.
    Within(Rc<[AreaId]>),
    Exact(AreaId),
    Conflict,
}

impl HomeConstraint {
    /// Combines this with `place_match`. A single area overrides any wider place, so row order does not matter.
    fn merge_match(self, place_match: PlaceMatch) -> Self {
        match (self, place_match.area, place_match.within) {
            (Self::None | Self::Within(_), Some(area), _) => Self::Exact(area),
            (Self::Exact(earlier), Some(area), _) if earlier != area => Self::Conflict,
            (Self::None, None, Some(areas)) => Self::Within(areas),
            (Self::Within(earlier), None, Some(areas)) => Self::Within(
                areas.iter().copied().filter(|area| earlier.binary_search(area).is_ok()).collect(),
            ),
            (constraint, ..) => constraint,
        }
    }
}

/// The label data of one user.
#[derive(Clone, Default)]
struct UserLabel {
    constraint: HomeConstraint,
    /// The home's coordinates. If the rows give several, the southernmost.
    point: Option<LatLon>,
    /// The hash of the label's text, or `None` if it had only coordinates.
    text_hash: Option<u64>,
}

/// The contents of a labels file.
pub(crate) struct KnownHomes {
    users: Users,
    labels: Vec<UserLabel>,
}

impl KnownHomes {
    /// Reads the labels, and resolves them to areas of `atlas`. Fails if no user has a usable label.
    pub async fn read_labels(
        reader: &mut Reader,
        atlas: &Atlas,
        sink: &impl ProgressSink,
    ) -> Result<Self, JobError> {
        let mut places = PlaceResolver::new(atlas);
        let (mut ids, mut rows) = (Ids::default(), Vec::new());
        let read_future = reader.for_each_row(Stage::ReadingLabels, sink, |fields, _| {
            let (user, location) = (fields.parse_id(ColumnRole::User)?, places.parse_home(fields)?);
            ids.push(Id::from(&*user));
            let home_text = fields.get(ColumnRole::Home);
            rows.push((
                fields.line(),
                location,
                parse_coordinates(fields),
                (!home_text.is_empty()).then(|| hash_text(home_text)),
            ));
            Ok(())
        });
        read_future.await?;
        let matches = places.resolve_texts(&mut reader.log).map_err(|error| reader.wrap_error(error))?;

        let (users, row_users) = ids.to_interned();
        let mut labels = vec![UserLabel::default(); users.len()];
        for (&(_, location, point, text_hash), user) in rows.iter().zip(&row_users) {
            let label = &mut labels[user.index()];
            label.constraint =
                std::mem::take(&mut label.constraint).merge_match(location.get_match(&matches));
            let points = label.point.into_iter().chain(point);
            label.point = points.min_by(|a, b| a.lat.total_cmp(&b.lat).then(a.lon.total_cmp(&b.lon)));
            label.text_hash = label.text_hash.max(text_hash);
        }
        let homes = Self { users, labels };
        let rows = rows
            .into_iter()
            .zip(row_users)
            .map(|((line, location, ..), user)| (line, user, location.get_match(&matches)));
        homes.log_rows(rows, reader);
        if homes.iter_users().next().is_none() {
            return Err(places.build_no_usable_rows_error(reader));
        }
        reader.validate_place_column().map(|()| homes)
    }

    fn log_rows(&self, rows: impl Iterator<Item = (u64, UserId, PlaceMatch)>, reader: &mut Reader) {
        let mut is_used = vec![false; self.users.len()];
        for (line, user, place_match) in rows {
            let name = self.users.get_name(user);
            let mut check_duplicate = |diagnostic| {
                let is_repeat = std::mem::replace(&mut is_used[user.index()], true);
                if is_repeat { Some(Reason::RepeatedLabel.with_id(IdKind::User, name)) } else { diagnostic }
            };
            let diagnostic =
                match (&self.labels[user.index()].constraint, place_match.area, &place_match.within) {
                    (HomeConstraint::Conflict, Some(_), _) => {
                        Some(Reason::ConflictingLabels.with_id(IdKind::User, name))
                    }
                    (HomeConstraint::Within(areas), _, Some(_)) if areas.is_empty() => {
                        Some(Reason::ConflictingLabels.with_id(IdKind::User, name))
                    }
                    (HomeConstraint::Within(_), _, Some(_)) => {
                        check_duplicate(place_match.to_coarse_diagnostic())
                    }
                    (_, Some(_), _) => check_duplicate(place_match.diagnostic),
                    _ => place_match.diagnostic,
                };
            match diagnostic {
                Some(diagnostic) => reader.log.record_row(line, diagnostic),
                None => reader.log.kept += 1,
            }
        }
    }

    fn iter_usable_labels(&self) -> impl Iterator<Item = (&str, &UserLabel)> {
        let all = self.users.iter_ids().map(|user| self.users.get_name(user)).zip(&self.labels);
        all.filter(|(_, label)| match &label.constraint {
            HomeConstraint::Exact(_) => true,
            HomeConstraint::Within(areas) => !areas.is_empty(),
            HomeConstraint::None | HomeConstraint::Conflict => false,
        })
    }

    /// Iterates over the ids of the users who have a usable label.
    pub fn iter_users(&self) -> impl Iterator<Item = &str> {
        self.iter_usable_labels().map(|(user, _)| user)
    }

    /// Iterates over the users whose label is a text, each with its [`hash_text`].
    pub fn iter_text_hashes(&self) -> impl Iterator<Item = (&str, u64)> {
        self.iter_usable_labels().filter_map(|(user, label)| Some((user, label.text_hash?)))
    }

    /// Adds the labels to `builder`, mapping user ids through `resolve_id`. If two ids map to one, the label that
    /// already had that id wins.
    pub fn add_to_builder<'a>(
        &'a self,
        resolve_id: impl Fn(&'a str) -> &'a str,
        builder: &mut DatasetBuilder,
    ) {
        let (renamed, same): (Vec<_>, Vec<_>) =
            self.iter_usable_labels().partition(|&(user, _)| resolve_id(user) != user);
        for (user, label) in renamed.into_iter().sorted_by_key(|&(user, _)| user).chain(same) {
            match (&label.constraint, label.point) {
                (HomeConstraint::Exact(area), Some(point)) => {
                    builder.add_point_label(resolve_id(user), *area, point)
                }
                (HomeConstraint::Exact(area), None) => builder.add_label(resolve_id(user), *area),
                (HomeConstraint::Within(areas), _) => builder.add_coarse_label(resolve_id(user), areas),
                (HomeConstraint::None | HomeConstraint::Conflict, _) => {}
            }
        }
    }
}

/// Hashes `text`, so that a label can be compared with a profile's location without storing either.
pub(crate) fn hash_text(text: &str) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), text)
}
