//! Keeps each user's latest profile, from a dump or from a profiles file.

use foldhash::HashMap;
use idokoro_engine::posts::UnixSeconds;
use idokoro_engine::{ProgressSink, Stage};
use idokoro_formats::{cells, times};
use idokoro_schema::{ColumnRole, IdKind, JobError, Reason};
use itertools::Itertools;
use jiff::tz::TimeZone;
use string_interner::symbol::SymbolU32;

use super::accounts::Accounts;
use super::directory::AccountDirectory;
use crate::read::{Fields, Reader};

/// The sort key for recency: whether the row is from a profiles file, its time, and its post id, which grows with
/// time.
type Recency = (bool, Option<UnixSeconds>, u64);

/// A user's profile. Ties in recency are broken by the text, so that the result is independent of row order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Profile {
    recency: Recency,
    /// The free-text location field. Empty if missing.
    pub location: Box<str>,
    /// The biography. Empty if missing or not retained.
    pub description: Box<str>,
}

pub(crate) struct Profiles {
    latest: HashMap<SymbolU32, Profile>,
    keeps_descriptions: bool,
    time_zone: TimeZone,
}

impl Profiles {
    /// Creates an empty collection. `time_zone` applies to times that state no zone.
    pub fn new(keeps_descriptions: bool, time_zone: TimeZone) -> Self {
        Self { latest: HashMap::default(), keeps_descriptions, time_zone }
    }

    /// Stores the row's profile if it is the latest for `user`. Returns `false` if the row has none.
    ///
    /// An empty profile replaces nothing, because most exports do not distinguish it from a missing one.
    pub(super) fn add_profile(&mut self, user: SymbolU32, fields: &Fields, is_profiles_file: bool) -> bool {
        let [location, description] = [ColumnRole::Location, ColumnRole::Description]
            .map(|role| Some(fields.get(role)).filter(|cell| !cells::is_missing(cell)).unwrap_or(""));
        if location.is_empty() && description.is_empty() {
            return false;
        }
        let time = [ColumnRole::Time, ColumnRole::Date]
            .into_iter()
            .find_map(|role| times::parse_time(fields.get(role)));
        let recency = (
            is_profiles_file,
            time.map(|time| time.to_unix_seconds(&self.time_zone)),
            fields.get(ColumnRole::Post).parse().unwrap_or(0),
        );
        let description = if self.keeps_descriptions { description } else { "" };
        let is_later = |existing: &Profile| {
            (recency, location, description) > (existing.recency, &*existing.location, &*existing.description)
        };
        if self.latest.get(&user).is_none_or(is_later) {
            self.latest.insert(
                user,
                Profile { recency, location: location.into(), description: description.into() },
            );
        }
        true
    }

    /// Reads a profiles file, and registers its users in `accounts`. Fails if it has no usable row.
    pub async fn read_file(
        &mut self,
        reader: &mut Reader,
        accounts: &mut Accounts,
        sink: &impl ProgressSink,
    ) -> Result<(), JobError> {
        let mut seen_users = foldhash::HashSet::default();
        let read_future = reader.for_each_row(Stage::ReadingLabels, sink, |fields, log| {
            let id = fields.parse_id(ColumnRole::User)?;
            let user = accounts.add_listed(&id, fields.get(ColumnRole::Handle));
            // A user with an empty profile must still get a row in the predictions.
            if !self.add_profile(user, fields, true) {
                let create_empty_profile =
                    || Profile { recency: Recency::default(), location: "".into(), description: "".into() };
                self.latest.entry(user).or_insert_with(create_empty_profile);
            }
            if !seen_users.insert(user) {
                return Err(Reason::RepeatedProfile.with_id(IdKind::User, &id).into());
            }
            log.kept += 1;
            Ok(())
        });
        read_future.await?;
        if seen_users.is_empty() { Err(reader.build_no_usable_rows_error()) } else { Ok(()) }
    }

    /// Returns whether no profile has been stored.
    pub fn is_empty(&self) -> bool {
        self.latest.is_empty()
    }

    /// Returns the latest profile of each account, with the account's dataset id.
    pub fn into_latest_by_user(self, directory: &AccountDirectory) -> impl Iterator<Item = (&str, Profile)> {
        let by_name = self.latest.into_iter();
        let by_account =
            by_name.map(|(name, profile)| (directory.find_account(name).unwrap_or(name), profile));
        let latest_first = by_account.sorted_unstable_by(|a, b| b.cmp(a));
        latest_first
            .dedup_by(|a, b| a.0 == b.0)
            .map(|(account, profile)| (directory.get_id(account), profile))
    }
}
