//! The filter that both tasks apply to a posts file. It rejects bots' posts and duplicate rows.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use idokoro_engine::{ProgressSink, Stage};
use idokoro_formats::cells;
use idokoro_formats::times::{self, TimeForm};
use idokoro_schema::{
    ColumnRole, FileReport, IdKind, InputConfig, InputKind, JobError, Reason, RowDiagnostic,
};

use super::Fields;
use crate::read::files::{FileProvider, open_optional_reader};

pub(crate) struct PostFilter {
    bots: HashSet<String>,
    /// Lowercase substrings of the client names that identify bots.
    bot_clients: Vec<String>,
    /// The 64-bit hash of each post so far. Among 100 million posts, the probability of any collision is 1 in 3,700.
    seen: HashSet<u64>,
}

impl PostFilter {
    /// Creates the filter. Also returns the import report of the bot list, if one is given.
    pub async fn new(
        setup: &InputConfig,
        files: &impl FileProvider,
        sink: &impl ProgressSink,
    ) -> Result<(Self, Option<FileReport>), JobError> {
        let parts = setup.labelling.bot_clients.iter().filter(|part| !part.is_empty());
        let bot_clients = parts.map(|part| part.to_lowercase()).collect();
        let mut filter = Self { bots: HashSet::default(), bot_clients, seen: HashSet::default() };
        let Some(mut reader) = open_optional_reader(setup, InputKind::Bots, files)? else {
            return Ok((filter, None));
        };
        let read_future = reader.for_each_row(Stage::ReadingPosts, sink, |fields, log| {
            filter.bots.insert(fields.parse_id(ColumnRole::User)?.into_owned());
            log.kept += 1;
            Ok(())
        });
        read_future.await?;
        Ok((filter, Some(reader.finish())))
    }

    /// Applies both checks. `user` is empty for a post without an author.
    pub(super) fn check_post(&mut self, user: &str, fields: &Fields) -> Result<(), RowDiagnostic> {
        self.check_for_bot(user, fields)?;
        self.check_for_duplicate(user, fields)
    }

    pub(super) fn check_for_bot(&self, user: &str, fields: &Fields) -> Result<(), RowDiagnostic> {
        if self.bots.contains(user) {
            return Err(Reason::Bot.with_id(IdKind::User, user));
        }
        let client = fields.get(ColumnRole::Client).to_lowercase();
        // Tweetbot was a client for human users.
        let is_false_positive = |part: &str| part == "bot" && client.starts_with("tweetbot");
        let is_bot = self.bot_clients.iter().any(|part| client.contains(part) && !is_false_positive(part));
        if is_bot { Err(Reason::Bot.with_value(fields.get(ColumnRole::Client))) } else { Ok(()) }
    }

    /// Rejects a duplicate post, identified by its id or else by its time and text. Rows with neither are always
    /// kept, because identical ones may be distinct posts.
    pub(super) fn check_for_duplicate(&mut self, user: &str, fields: &Fields) -> Result<(), RowDiagnostic> {
        use ColumnRole::*;
        let content @ [id, time, text, ..] =
            [Post, Time, Text, Date, Home, Lat, Lon].map(|role| fields.get(role));
        let is_identified = !id.is_empty()
            || !time.is_empty() && !text.is_empty() && (!user.is_empty() || is_distinctive(fields));
        if is_identified && !self.seen.insert(FixedState::default().hash_one((user, content))) {
            return Err(Reason::RepeatedPost.with_id(IdKind::Post, id));
        }
        Ok(())
    }
}

/// Whether two different people are unlikely to have produced a row that has a time and a text but no author.
fn is_distinctive(fields: &Fields) -> bool {
    const MIN_TEXT_CHARS: usize = 20;
    let has_coordinates = !cells::is_missing(fields.get(ColumnRole::Lat));
    (has_coordinates || fields.get(ColumnRole::Text).chars().count() >= MIN_TEXT_CHARS)
        && times::parse_time(fields.get(ColumnRole::Time)).is_none_or(|time| time.form != TimeForm::DateOnly)
}
