//! Loads the evidence about users that is not in the edges file: labels, posts and profiles.

use foldhash::{HashMap, HashSet};
use idokoro_areas::{Atlas, ProfileReader, japan};
use idokoro_engine::homes::{PostPlacesBuilder, ProfilePlace};
use idokoro_engine::{DataRequirements, DatasetBuilder, ProgressSink};
use idokoro_schema::{ColumnRole, ImportReport, InputConfig, InputKind, JobError, ProfileStats};

use crate::Label;
use crate::read::Reader;
use crate::read::dump::{Dump, Profile, ResolvedDump};
use crate::read::files::{FileProvider, load_dictionary};
use crate::read::labels::{self, KnownHomes};
use crate::read::places::parse_position_in_text;
use crate::read::screening::PostFilter;
use crate::read::time_reader::TimeReader;

/// The readers of the evidence files. Each is `None` if its file was not given.
pub(super) struct Readers {
    /// The reader of the labels file.
    pub labels: Option<Reader>,
    /// The reader of the posts file.
    pub posts: Option<Reader>,
    /// The reader of the profiles file.
    pub profiles: Option<Reader>,
}

/// The inputs and outputs that are shared while the evidence files are read.
pub(super) struct Loader<'a, F, P> {
    /// The input configuration.
    pub setup: &'a InputConfig,
    /// The areas to which locations are resolved.
    pub atlas: &'a Atlas,
    /// The provider of input files and the dictionary.
    pub files: &'a F,
    /// The receiver of progress updates.
    pub sink: &'a P,
    /// The optional data that the job's methods require.
    pub requirements: DataRequirements,
    /// The builder that receives the users and their evidence.
    pub builder: &'a mut DatasetBuilder,
    /// The import report, which is extended for each file.
    pub import: &'a mut ImportReport,
}

/// The results of reading the evidence files that later loading steps need.
#[derive(Default)]
pub(super) struct EvidenceSummary {
    /// The home labels derived from geotags. Empty if a labels file was given.
    pub derived_labels: Vec<Label>,
    /// Whether any labelled user is the author of a post.
    pub has_labelled_author: bool,
}

impl<F: FileProvider, P: ProgressSink> Loader<'_, F, P> {
    /// Reads the labels, profiles and posts into `builder`. Without a labels file, derives labels from geotags.
    pub async fn read_evidence(
        mut self,
        Readers { labels, posts, profiles }: Readers,
    ) -> Result<EvidenceSummary, JobError> {
        let mut known_homes = None;
        if let Some(mut reader) = labels {
            known_homes = Some(KnownHomes::read_labels(&mut reader, self.atlas, self.sink).await?);
            reader.finish_into(self.import);
        }
        if posts.is_none() && profiles.is_none() {
            known_homes.iter().for_each(|known| known.add_to_builder(|user| user, self.builder));
            return Ok(EvidenceSummary::default());
        }

        let has_text = posts
            .iter()
            .chain(&profiles)
            .any(|file| file.has_column(ColumnRole::Text) || file.has_column(ColumnRole::Description));
        // All of the dictionary's places are in Japan.
        let covers_japan =
            || self.atlas.table().iter().any(|(_, area)| japan::is_in_bounding_box(area.centre));
        let texts = if self.requirements.post_places && has_text && covers_japan() {
            Some(PostPlacesBuilder::with_gazetteer(load_dictionary(self.files, self.sink).await?, self.atlas))
        } else {
            self.requirements.post_places.then(PostPlacesBuilder::default)
        };
        let mut dump = Dump::new(texts, self.import.get_time_zone());
        known_homes.iter().flat_map(KnownHomes::iter_users).for_each(|user| dump.add_listed(user));
        if let Some(mut reader) = profiles {
            dump.read_profiles(&mut reader, self.sink).await?;
            reader.finish_into(self.import);
        }
        let (has_posts, mut derived_labels) = (posts.is_some(), Vec::new());
        if let Some(reader) = posts {
            derived_labels = self.read_posts(reader, &mut dump, known_homes.is_none()).await?;
        }

        let ResolvedDump { directory, stats, mut texts, profiles } = dump.resolve_accounts(self.builder);
        self.import.dump = has_posts.then_some(stats);
        // An edges file uses the same ids as the labels, so handles are resolved to ids only if there is none.
        let joins_handles = self.setup.get_file(InputKind::Edges).is_none();
        let resolve_id = |user| if joins_handles { directory.resolve_id(user) } else { user };
        known_homes.iter().for_each(|known| known.add_to_builder(resolve_id, self.builder));
        let label_texts = known_homes
            .iter()
            .flat_map(KnownHomes::iter_text_hashes)
            .map(|(user, text)| (resolve_id(user), text));
        self.add_profiles(profiles.into_latest_by_user(&directory), &label_texts.collect(), texts.as_mut());
        texts.into_iter().for_each(|texts| self.builder.add_post_places(texts));
        let has_labelled_author = !derived_labels.is_empty()
            || known_homes
                .iter()
                .flat_map(KnownHomes::iter_users)
                .any(|user| directory.has_author(resolve_id(user)));
        Ok(EvidenceSummary { derived_labels, has_labelled_author })
    }

    async fn read_posts(
        &mut self,
        mut reader: Reader,
        dump: &mut Dump,
        derives_labels: bool,
    ) -> Result<Vec<Label>, JobError> {
        reader.require_column(ColumnRole::User)?;
        let (screen, bots_report) = PostFilter::new(self.setup, self.files, self.sink).await?;
        let mut time_reader = TimeReader::new(&reader, self.setup, self.atlas)?;
        let mut geotags =
            dump.read_posts(&mut reader, screen, &mut time_reader, self.atlas, self.sink).await?;
        self.import.zone = time_reader.into_time_zone();
        let min_posts = derives_labels.then_some(self.setup.labelling.min_posts);
        let homes = geotags.derive_homes(&mut reader, min_posts, dump.texts.as_mut())?;
        let has_homes = !homes.labels.is_empty() || !homes.coarse.is_empty();
        let uses_geotags = homes.has_geotags && self.requirements.post_places;
        let is_usable = has_homes || uses_geotags || dump.has_evidence();
        if derives_labels && !is_usable {
            reader.require_label_columns()?;
            return Err(geotags.build_no_usable_rows_error(&reader));
        }
        homes.labels.iter().for_each(|label| self.builder.add_geotag_label(&label.user, label.home));
        homes.coarse.iter().for_each(|(user, areas)| self.builder.add_coarse_label(user, areas));
        self.import.tied_homes =
            derives_labels.then(|| homes.labels.iter().filter(|label| label.was_tied).count());
        self.import.files.extend(bots_report);
        reader.finish_into(self.import);
        Ok(homes.labels)
    }

    /// Adds `profiles` to the dataset. `label_texts` holds each user whose label is a text, with that text's hash.
    fn add_profiles<'u>(
        &mut self,
        profiles: impl Iterator<Item = (&'u str, Profile)>,
        label_texts: &HashSet<(&str, u64)>,
        mut texts: Option<&mut PostPlacesBuilder>,
    ) {
        let (mut reader, mut stats) = (None, ProfileStats::default());
        let mut places_by_location = HashMap::<Box<str>, Vec<ProfilePlace>>::default();
        for (user, Profile { location, description, .. }) in profiles {
            self.builder.add_author(user);
            stats.profiles += 1;
            if let Some(texts) = &mut texts {
                texts.add_text(user, &description);
            }
            if location.is_empty() {
                continue;
            }
            let reader = reader.get_or_insert_with(|| ProfileReader::new(self.atlas));
            let places = places_by_location.entry(location.clone()).or_insert_with(|| {
                let places = match parse_position_in_text(&location) {
                    Some(position) => reader.locate_position(position),
                    None => reader.parse_location(&location),
                };
                places.into_iter().map(|(areas, share)| ProfilePlace { areas, share }).collect()
            });
            stats.with_location += 1;
            stats.understood += usize::from(!places.is_empty());
            // A profile from which the label was copied would leak that label, so it is not used as evidence.
            if label_texts.contains(&(user, labels::hash_text(&location))) {
                stats.used_as_labels += 1;
            } else {
                self.builder.add_profile(user, &location, places);
            }
        }
        self.import.profiles = (stats.profiles > 0).then_some(stats);
    }
}
