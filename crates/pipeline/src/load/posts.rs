//! Loads the data of the posts task: posts, with any follow graph and home labels of their authors.

use idokoro_areas::Atlas;
use idokoro_engine::posts::{Corpus, CorpusBuilder, NewPost, PostData};
use idokoro_engine::{DatasetBuilder, ProgressSink, synth};
use idokoro_schema::{ColumnRole, ImportReport, InputConfig, InputKind, JobError, Source};

use super::homes::build_dataset;
use super::{ImportedData, build_disjoint_ids_error, start_import};
use crate::lookalikes::find_lookalike_ids;
use crate::read::edges::Edges;
use crate::read::files::{FileProvider, load_dictionary, open_optional_reader, open_reader};
use crate::read::labels::KnownHomes;
use crate::read::posts;
use crate::read::screening::PostFilter;
use crate::read::time_reader::TimeReader;

/// Reads or generates the posts that `setup` describes. Fails if edges or labels are given but match no author.
pub async fn load_posts(
    setup: &InputConfig,
    files: &impl FileProvider,
    sink: &impl ProgressSink,
) -> Result<ImportedData<PostData>, JobError> {
    let (atlas, mut import) = start_import(setup, files, sink).await?;
    let (builder, network, edges) = if let Source::SyntheticPosts { network, posts } = &setup.source {
        import.is_synthetic = true;
        let (builder, network) = generate_synthetic_data(network, posts, &atlas, sink).await?;
        (builder, Some(network), None)
    } else {
        let mut reader = open_reader(setup, InputKind::Posts, files)?;
        let edge_reader = open_optional_reader(setup, InputKind::Edges, files)?;
        let (screen, bots_report) = PostFilter::new(setup, files, sink).await?;
        if bots_report.is_some() {
            reader.require_column(ColumnRole::User)?;
        }
        let time_reader = TimeReader::new(&reader, setup, &atlas)?;
        let builder = posts::read_posts(&mut reader, &atlas, screen, time_reader, &mut import, sink).await?;
        reader.finish_into(&mut import);
        import.files.extend(bots_report);

        let (mut network, mut edges) = (None, None);
        if let Some(mut reader) = open_optional_reader(setup, InputKind::Labels, files)? {
            KnownHomes::read_labels(&mut reader, &atlas, sink)
                .await?
                .add_to_builder(|user| user, network.get_or_insert_default());
            reader.finish_into(&mut import);
        }
        if let Some(reader) = edge_reader {
            edges = Some(
                Edges::read_edges(reader, setup.reversed, false, network.get_or_insert_default(), sink)
                    .await?,
            );
        }
        (builder, network, edges)
    };

    let network = match network {
        Some(network) => Some(build_dataset(setup, atlas.clone(), network, edges, &mut import, sink).await?),
        None => None,
    };
    let dictionary =
        if builder.needs_dictionary(&atlas) { Some(load_dictionary(files, sink).await?) } else { None };
    let formula = setup.resolve_formula(&atlas);
    let data = builder.build(atlas, formula, dictionary.as_deref(), network, sink).await?;
    check_id_overlap(&data.corpus, &import)?;
    import.posts = Some(data.compute_stats());
    import.lookalikes.extend(find_lookalike_ids(&data.corpus.authors));
    Ok(ImportedData { data, import, derived_labels: Vec::new() })
}

async fn generate_synthetic_data(
    network: &synth::Settings,
    posts: &synth::PostSettings,
    atlas: &Atlas,
    sink: &impl ProgressSink,
) -> Result<(CorpusBuilder, DatasetBuilder), JobError> {
    network.validate_values()?;
    posts.validate_values(network.users)?;
    let (graph, mut builder) =
        (synth::Network::generate_graph(network, sink).await?, CorpusBuilder::default());
    for (row, post) in (1..).zip(synth::generate_posts(&graph, posts, network.seed, sink).await?) {
        let area = atlas.find_containing_area(post.area).filter(|_| post.is_geotagged);
        builder.add_post(
            row,
            NewPost { id: None, author: Some(post.author), time: Some(post.time), text: &post.text, area },
        );
    }
    Ok((builder, graph.to_builder(atlas)))
}

fn check_id_overlap(corpus: &Corpus, import: &ImportReport) -> Result<(), JobError> {
    let Some(network) = &corpus.network else { return Ok(()) };
    if corpus
        .authors
        .iter_ids()
        .any(|author| network.users.find_user(corpus.authors.get_name(author)).is_some())
    {
        return Ok(());
    }
    build_disjoint_ids_error(import, &[InputKind::Edges, InputKind::Labels], &[InputKind::Posts])
        .map_or(Ok(()), Err)
}
