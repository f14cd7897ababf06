//! Formats a synthetic dump of posts as a table, for `idokoro synth` and the web page's sample.

use idokoro_areas::Atlas;
use idokoro_engine::synth::{Dump, DumpedPost, Network, Settings};
use idokoro_engine::{Progress, ProgressSink, Stage};
use idokoro_formats::times::format_japan_time;
use idokoro_schema::{Input, InputKind, JobError, ReadOptions, SYNTHETIC_MARK};

use crate::read::Reader;

/// The tab-separated header for the rows of [`format_dump_rows`].
pub const DUMP_HEADER: &str =
    "post\tuser_id\tscreen_name\ttime\tin_reply_to_user_id\tarea\tuser_location\tuser_description\ttext";

/// Returns the first `post_count` posts of `dump` as tab-separated rows without line breaks.
pub fn format_dump_rows<'a>(dump: &'a Dump, post_count: u32) -> impl Iterator<Item = String> + 'a {
    let japan = Atlas::get_japan();
    (1..=post_count).zip(dump.generate_posts()).map(move |(id, post)| {
        let DumpedPost { author, handle, profile, time, reply_to, text, geotag } = post;
        let area = geotag.map_or("", |area| &japan.table()[area].code);
        let (id, time, reply_to) = (id.to_string(), format_japan_time(time), reply_to.unwrap_or(""));
        [&id, author, &handle, &time, reply_to, area, &profile.location, profile.description, &text]
            .join("\t")
    })
}

/// Generates a sample dump from `settings`, and opens it with the same reader as a user's file.
pub(crate) async fn open_sample_dump(
    settings: &Settings,
    sink: &impl ProgressSink,
) -> Result<Reader, JobError> {
    const POSTS_PER_USER: u32 = 20;
    /// The sample is held in memory, and opening a link generates it without confirmation.
    const MAX_POST_COUNT: u32 = 200_000;
    settings.validate_values()?;
    let network = Network::generate_graph(settings, sink).await?;
    sink.report_progress(Progress { stage: Stage::Generating, fraction: None }).await?;
    let mut text = format!("# {SYNTHETIC_MARK}\n{DUMP_HEADER}\n");
    for row in format_dump_rows(
        &Dump::new(&network, settings.seed),
        (POSTS_PER_USER * settings.users).min(MAX_POST_COUNT),
    ) {
        text.extend([&row, "\n"]);
    }
    Reader::open(Input::from_bytes("dump.tsv", text), InputKind::Posts, &ReadOptions::default())
}
