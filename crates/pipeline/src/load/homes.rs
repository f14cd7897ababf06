//! Loads the dataset of the homes task: users, with any edges, labels, posts and profiles.

use std::sync::Arc;

use idokoro_areas::Atlas;
use idokoro_engine::homes::Dataset;
use idokoro_engine::{Channel, DataRequirements, DatasetBuilder, Progress, ProgressSink, Stage, synth};
use idokoro_schema::{ImportReport, InputConfig, InputKind, JobError, Source};

use super::evidence::{EvidenceSummary, Loader, Readers};
use super::{ImportedData, build_disjoint_ids_error, start_import};
use crate::lookalikes::find_lookalike_ids;
use crate::read::edges::Edges;
use crate::read::files::{FileProvider, open_optional_reader};
use crate::read::synthetic::open_sample_dump;

/// Reads or generates the dataset that `setup` describes, skipping optional data that `requirements` does not request.
///
/// Fails if there is no file of labels, posts or profiles, or if the files have no user in common.
pub async fn load_homes(
    setup: &InputConfig,
    requirements: DataRequirements,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<ImportedData<Dataset>, JobError> {
    let (atlas, mut import) = start_import(setup, files, sink).await?;
    let (mut builder, mut edges, mut outcome) = (DatasetBuilder::default(), None, EvidenceSummary::default());

    if let Source::Synthetic(settings) | Source::SyntheticPosts { network: settings, .. } = setup.source {
        settings.validate_values()?;
        builder = synth::Network::generate_graph(&settings, sink).await?.to_builder(&atlas);
        import.is_synthetic = true;
    } else {
        // All files are opened first, so that an invalid one fails before any long read.
        let open = |kind| open_optional_reader(setup, kind, files);
        let edge_reader = open(InputKind::Edges)?;
        let posts = match &setup.source {
            Source::SyntheticDump(settings) => Some(open_sample_dump(settings, sink).await?),
            _ => open(InputKind::Posts)?,
        };
        let readers =
            Readers { labels: open(InputKind::Labels)?, posts, profiles: open(InputKind::Profiles)? };
        if readers.labels.is_none() && readers.posts.is_none() && readers.profiles.is_none() {
            return Err(JobError::MissingFile(InputKind::Labels));
        }
        let loader = Loader {
            setup,
            atlas: &atlas,
            files,
            sink,
            requirements,
            builder: &mut builder,
            import: &mut import,
        };
        outcome = loader.read_evidence(readers).await?;
        if let Some(reader) = edge_reader {
            edges = Some(
                Edges::read_edges(reader, setup.reversed, !requirements.unlabelled_users, &mut builder, sink)
                    .await?,
            );
        }
    }

    let dataset = build_dataset(setup, atlas, builder, edges, &mut import, sink).await?;
    check_id_overlap(setup, &dataset, &import, &outcome)?;
    Ok(ImportedData { data: dataset, import, derived_labels: outcome.derived_labels })
}

/// Fails if no labelled user occurs in the edges or the posts.
fn check_id_overlap(
    setup: &InputConfig,
    dataset: &Dataset,
    import: &ImportReport,
    outcome: &EvidenceSummary,
) -> Result<(), JobError> {
    let graph = &dataset.network.graph;
    let is_linked = |user| !graph.get_links(user).is_empty();
    let connects_files = |user| {
        let channels = graph
            .get_links(user)
            .iter()
            .flat_map(|link| graph.get_channel_strengths(user, link.other_user()).iter_channels());
        let (follows, post_channels): (Vec<_>, Vec<_>) =
            channels.partition(|&(channel, _)| channel == Channel::Follow);
        !follows.is_empty() && (dataset.get_home(user).is_some() || !post_channels.is_empty())
    };
    let has_post_edges = import.dump.is_some_and(|dump| dump.link_count() > 0);
    let is_joined = match setup.get_file(InputKind::Edges) {
        // Edges derived from posts must not mask an edges file that uses a different id format.
        Some(_) if has_post_edges => dataset.network.iter_internal_users().any(connects_files),
        Some(_) => dataset.iter_labelled().any(is_linked),
        None => outcome.has_labelled_author || dataset.iter_labelled().any(is_linked),
    };
    if is_joined || dataset.iter_labelled().next().is_none() {
        return Ok(());
    }
    build_disjoint_ids_error(
        import,
        &[InputKind::Edges, InputKind::Posts],
        &[InputKind::Labels, InputKind::Posts],
    )
    .map_or(Ok(()), Err)
}

/// Builds the graph, and adds its statistics and dropped edges to `import`.
pub(super) async fn build_dataset(
    setup: &InputConfig,
    atlas: Arc<Atlas>,
    builder: DatasetBuilder,
    edges: Option<Edges>,
    import: &mut ImportReport,
    sink: &impl ProgressSink,
) -> Result<Dataset, JobError> {
    sink.report_progress(Progress { stage: Stage::Linking, fraction: None }).await?;
    let formula = setup.resolve_formula(&atlas);
    let (dataset, dropped) = builder.build(atlas, formula, setup.undirected);
    import.is_synthetic |= edges.as_ref().is_some_and(|edges| edges.reader.is_synthetic);
    import.files.extend(edges.map(|edges| edges.finish(&dropped)));
    import.files.sort_by_key(|report| report.kind);
    (import.graph_stats, import.lookalikes) =
        (Some(dataset.compute_stats()), find_lookalike_ids(&dataset.network.users));
    Ok(dataset)
}
