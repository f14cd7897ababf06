//! Extracts evidence of homes from a dump of posts in one pass: interactions, profiles, words and geotags.
//!
//! Only a hash of each post is kept, to detect duplicates. Other memory use grows with the number of users and of
//! distinct user pairs.

mod accounts;
mod counter;
mod directory;
mod interactions;
mod links;
mod profiles;

use idokoro_areas::Atlas;
use idokoro_engine::homes::PostPlacesBuilder;
use idokoro_engine::{DatasetBuilder, ProgressSink, Stage};
use idokoro_schema::{ColumnRole, DumpStats, JobError, LINK_ROLES, Reason};
use jiff::tz::TimeZone;

use self::accounts::Accounts;
pub(crate) use self::directory::AccountDirectory;
use self::interactions::Interactions;
use self::links::Links;
pub(crate) use self::profiles::Profile;
use self::profiles::Profiles;
use super::geotags::Geotags;
use super::original_text::extract_original_text;
use super::screening::PostFilter;
use super::time_reader::TimeReader;
use super::{Fields, Reader, references};

/// The evidence collected from posts and profiles so far, keyed by unresolved ids and handles.
pub(crate) struct Dump {
    accounts: Accounts,
    interactions: Interactions,
    profiles: Profiles,
    has_links_or_words: bool,
    /// The collector of post texts, or `None` if no method uses them.
    pub texts: Option<PostPlacesBuilder>,
}

/// A dump whose handles have been resolved to ids.
pub(crate) struct ResolvedDump {
    /// The mapping from ids and handles to accounts.
    pub directory: AccountDirectory,
    /// The counts of authors and interactions.
    pub stats: DumpStats,
    /// The collector of post texts, or `None` if no method uses them.
    pub texts: Option<PostPlacesBuilder>,
    /// The latest profile of each user.
    pub profiles: Profiles,
}

impl Dump {
    /// `time_zone` orders a user's profiles if only some of their times state a zone.
    pub fn new(texts: Option<PostPlacesBuilder>, time_zone: TimeZone) -> Self {
        Self {
            accounts: Accounts::default(),
            interactions: Interactions::default(),
            profiles: Profiles::new(texts.is_some(), time_zone),
            has_links_or_words: false,
            texts,
        }
    }

    /// Reads all posts. The caller must log the geotagged rows, through the returned [`Geotags`].
    pub async fn read_posts<'g>(
        &mut self,
        reader: &mut Reader,
        mut screen: PostFilter,
        time_reader: &mut TimeReader,
        atlas: &'g Atlas,
        sink: &impl ProgressSink,
    ) -> Result<Geotags<'g>, JobError> {
        let mut geotags = Geotags::new(atlas, true);
        reader.accepts_profiles = true;
        let read_future = reader.for_each_row(Stage::ReadingPosts, sink, |fields, log| {
            if !fields.is_profile() {
                time_reader.observe_offset(fields);
            }
            let user = &*fields.parse_id(ColumnRole::User)?;
            screen.check_for_bot(user, fields)?;
            let handle = fields.get(ColumnRole::Handle);
            if fields.is_profile() {
                self.profiles.add_profile(self.accounts.add_listed(user, handle), fields, false);
                return Err(Reason::Profile.with_value("").into());
            }
            // A duplicate post may carry a different profile, so profiles are read before duplicates are rejected.
            let author = self.accounts.add_author(user, handle);
            let has_profile = self.profiles.add_profile(author, fields, false);
            screen.check_for_duplicate(user, fields)?;

            let links = Links::from_fields(fields);
            self.interactions.add_links(author, &links, &mut self.accounts);
            self.register_handles(fields);
            let has_text = !fields.get(ColumnRole::Text).is_empty();
            if let Some(texts) = &mut self.texts {
                texts.add_text(user, &extract_original_text(fields));
            }
            self.has_links_or_words |= !links.is_empty() || has_text && self.texts.is_some();
            match geotags.add_geotag(user, fields)? {
                true => {}
                false if has_text || has_profile || !links.is_empty() => log.kept += 1,
                false => return Err(Reason::NoGeotag.with_value("").into()),
            }
            Ok(())
        });
        read_future.await?;
        Ok(geotags)
    }

    /// Registers the id and handle pairs in link fields, even those that yield no link, as in a repost.
    fn register_handles(&mut self, fields: &Fields) {
        let named = LINK_ROLES.into_iter().flat_map(|role| references::parse_references(fields.get(role)));
        for account in named.filter(|account| !account.id.is_empty() && !account.handle.is_empty()) {
            self.accounts.add_target(&account);
        }
    }

    /// Reads a profiles file. Its profiles take precedence over those in posts.
    pub async fn read_profiles(
        &mut self,
        reader: &mut Reader,
        sink: &impl ProgressSink,
    ) -> Result<(), JobError> {
        self.profiles.read_file(reader, &mut self.accounts, sink).await
    }

    /// Registers a `user` from another file, so that mentions in posts can resolve to them.
    pub fn add_listed(&mut self, user: &str) {
        self.accounts.add_listed(user, "");
    }

    /// Returns whether any evidence other than geotags has been found.
    pub fn has_evidence(&self) -> bool {
        self.has_links_or_words || !self.profiles.is_empty()
    }

    /// Resolves handles to ids, and adds the authors and their interactions to `builder`.
    pub fn resolve_accounts(self, builder: &mut DatasetBuilder) -> ResolvedDump {
        let directory = AccountDirectory::new(self.accounts);
        let stats = self.interactions.add_to_builder(&directory, builder);
        ResolvedDump { directory, stats, texts: self.texts, profiles: self.profiles }
    }
}
