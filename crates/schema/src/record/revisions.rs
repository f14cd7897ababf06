//! Revision numbers of the components whose changes can alter a run's predictions.

use std::collections::BTreeMap;

use idokoro_areas::{BuiltIn, japan, world};
use idokoro_engine::{Job, Task, posts, synth};
use serde::{Deserialize, Serialize};

use crate::{InputConfig, Source};

/// The revision of the file reader. Increment it whenever a previously readable file yields different data.
const READER_REVISION: u32 = 4;

/// A component that all of a run's methods depend on. Each method also has its own revision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VersionedComponent {
    /// The reader of input files.
    Reader,
    /// The built-in atlas of Japan.
    Japan,
    /// The built-in atlas of the world.
    World,
    /// The dictionary that finds place names in text.
    Dictionary,
    /// The ordering of posts, and their splits.
    Corpus,
    /// The generator of synthetic follow graphs.
    GraphGenerator,
    /// The generator of synthetic posts.
    PostGenerator,
    /// The generator of synthetic dumps.
    DumpGenerator,
}

/// Returns the current revision of each component that `job` uses with its input configuration.
pub(super) fn collect_revisions(job: &Job, setup: &InputConfig) -> BTreeMap<VersionedComponent, u32> {
    let generates_posts = matches!(setup.source, Source::SyntheticPosts { .. });
    let generates_dump = matches!(setup.source, Source::SyntheticDump(_));
    let (is_on_posts, fits_a_prior) = (job.task == Task::Posts, job.get_data_requirements().post_places);
    let reads_text = is_on_posts || (fits_a_prior && setup.has_text());
    // With any other atlas, place names in text are still resolved through the built-in Japan.
    let uses_japan = setup.get_built_in_atlas() == Some(BuiltIn::Japan) || is_on_posts || fits_a_prior;
    let components = [
        (
            VersionedComponent::Reader,
            READER_REVISION,
            setup.source.get_network_settings().is_none() || generates_dump,
        ),
        (VersionedComponent::Japan, japan::REVISION, uses_japan),
        (VersionedComponent::World, world::REVISION, setup.get_built_in_atlas() == Some(BuiltIn::World)),
        (VersionedComponent::Dictionary, idokoro_text::REVISION, reads_text),
        (VersionedComponent::Corpus, posts::REVISION, is_on_posts),
        (
            VersionedComponent::GraphGenerator,
            synth::NETWORK_REVISION,
            setup.source.get_network_settings().is_some(),
        ),
        (VersionedComponent::PostGenerator, synth::POSTS_REVISION, generates_posts),
        (VersionedComponent::DumpGenerator, synth::DUMP_REVISION, generates_dump),
    ];
    components
        .into_iter()
        .filter(|&(.., is_used)| is_used)
        .map(|(component, revision, _)| (component, revision))
        .collect()
}
