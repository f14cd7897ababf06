//! Reads an edge list of follow relations.

use idokoro_engine::homes::DroppedEdges;
use idokoro_engine::{DatasetBuilder, Id, ProgressSink, Stage, Tie};
use idokoro_formats::cells;
use idokoro_schema::{
    ColumnRole, Direction, FileReport, IdKind, JobError, ReadErrorKind, Reason, RowDiagnostic, limits,
};

use super::{Fields, Reader, Rejection};

/// An edge list that has been read. Its duplicates are only detected when the graph is built.
pub(crate) struct Edges {
    /// The reader, whose log is completed by [`finish`](Self::finish).
    pub reader: Reader,
    tracker: EdgeTracker,
}

/// Tracks the edges that were added to the builder.
struct EdgeTracker {
    count: usize,
    /// The maximum edge count, and the error for exceeding it.
    limit: (usize, ReadErrorKind),
    /// The index and line number of the first edge in each run of consecutive lines.
    runs: Vec<(usize, u64)>,
    next_line: u64,
    /// The index, line number and diagnostic of each edge whose weight is not a number.
    invalid_weights: Vec<(usize, u64, RowDiagnostic)>,
}

impl EdgeTracker {
    #[inline]
    fn add_edge(&mut self, line: u64, [source, target]: [Id; 2], tie: Tie, builder: &mut DatasetBuilder) {
        if line != self.next_line {
            self.runs.push((self.count, line));
        }
        builder.add_follow_with_tie(source, target, tie);
        (self.count, self.next_line) = (self.count + 1, line + 1);
    }

    /// Adds the edge if both ids are plain and distinct and the limit allows it. Returns whether it was added.
    #[inline]
    fn try_add_plain_edge(
        &mut self,
        line: u64,
        [source, target]: [&str; 2],
        builder: &mut DatasetBuilder,
    ) -> bool {
        let ids = [Id::from(source), Id::from(target)];
        let is_plain = |id: Id, text| id.is_number() || cells::is_plain_id(text);
        let is_accepted = is_plain(ids[0], source)
            && is_plain(ids[1], target)
            && ids[0] != ids[1]
            && self.count < self.limit.0;
        if is_accepted {
            self.add_edge(line, ids, Tie::DEFAULT, builder);
        }
        is_accepted
    }

    /// Parses the weight of the edge that is about to be added. An invalid value is logged and gets the default.
    fn parse_weight(&mut self, fields: &Fields) -> f32 {
        let cell = fields.get(ColumnRole::Weight);
        // A decimal comma is accepted, except before three digits: `1,000` could be a thousand or one.
        let parse_decimal_comma = || {
            cell.split_once(',')
                .filter(|(_, fraction)| fraction.len() != 3)
                .and_then(|_| cell.replace(',', ".").parse().ok())
        };
        let weight =
            cell.parse::<f32>().ok().or_else(parse_decimal_comma).filter(|weight| weight.is_finite());
        if weight.is_none()
            && !cells::is_missing(cell)
            && self.invalid_weights.len() < limits::MAX_LISTED_ROWS
        {
            self.invalid_weights.push((self.count, fields.line(), Reason::UnreadableWeight.with_value(cell)));
        }
        weight.unwrap_or(Tie::DEFAULT.weight)
    }

    fn process_row(
        &mut self,
        fields: &Fields,
        [source, target]: [ColumnRole; 2],
        builder: &mut DatasetBuilder,
    ) -> Result<(), Rejection> {
        let direction = Direction::from_cell(fields.get(ColumnRole::Direction));
        if direction == Some(Direction::Node) && fields.get(ColumnRole::Target).is_empty() {
            let user = fields.parse_id(ColumnRole::Source)?;
            builder.add_author(&user);
            return Err(Reason::NodeWithoutEdges.with_id(IdKind::User, &user).into());
        }
        // A user whose edges are all rejected must still get a row in the predictions.
        match (fields.parse_id(source), fields.parse_id(target)) {
            (Ok(_), Ok(_)) if self.count >= self.limit.0 => Err(Rejection::Abort(self.limit.1.clone())),
            (Ok(source), Ok(target)) if source != target => {
                let tie = Tie {
                    weight: self.parse_weight(fields),
                    is_undirected: direction == Some(Direction::Undirected),
                };
                // An undirected edge is stored as two edges, and counts twice towards the limit.
                self.limit.0 -= usize::from(tie.is_undirected);
                self.add_edge(fields.line(), [Id::from(&*source), Id::from(&*target)], tie, builder);
                Ok(())
            }
            (Ok(user), Ok(_)) => {
                builder.add_author(&user);
                Err(Reason::SelfLoop.with_id(IdKind::User, &user).into())
            }
            (Ok(user), Err(Rejection::Skip(diagnostic))) | (Err(Rejection::Skip(diagnostic)), Ok(user))
                if matches!(diagnostic.reason, Reason::RoundedId | Reason::GarbledId) =>
            {
                builder.add_author(&user);
                Err(diagnostic.into())
            }
            (Err(rejection @ Rejection::Abort(_)), _) | (_, Err(rejection)) | (Err(rejection), _) => {
                Err(rejection)
            }
        }
    }
}

impl Edges {
    /// Reads all edges into `builder`. With `is_pruned`, only edges among its existing users have to be kept.
    pub async fn read_edges(
        mut reader: Reader,
        reversed: bool,
        is_pruned: bool,
        builder: &mut DatasetBuilder,
        sink: &impl ProgressSink,
    ) -> Result<Self, JobError> {
        /// The number of rows to read on the slow path after the fast path fails, so that it is not retried on every
        /// row.
        const SLOW_PATH_ROW_COUNT: usize = 256;
        let roles = if reversed {
            [ColumnRole::Target, ColumnRole::Source]
        } else {
            [ColumnRole::Source, ColumnRole::Target]
        };
        let browser_limit = if is_pruned { DatasetBuilder::MAX_FOLLOWS } else { limits::MAX_BROWSER_FOLLOWS };
        let limit = limits::select_platform_limit(
            browser_limit,
            (DatasetBuilder::MAX_FOLLOWS, ReadErrorKind::TooManyFollows),
        );
        let mut tracker =
            EdgeTracker { count: 0, limit, runs: Vec::new(), next_line: 0, invalid_weights: Vec::new() };
        let has_ties = reader.has_column(ColumnRole::Weight) || reader.has_column(ColumnRole::Direction);
        if is_pruned {
            builder.allow_pruning(limits::PRUNING_THRESHOLD_USERS);
        }
        loop {
            let fast_path_count = if has_ties {
                0
            } else {
                reader.read_plain_rows(roles, |line, ids| tracker.try_add_plain_edge(line, ids, builder))
            };
            let row_count =
                if fast_path_count > SLOW_PATH_ROW_COUNT as u64 { 1 } else { SLOW_PATH_ROW_COUNT };
            if !reader
                .read_batch(row_count, &mut |fields, _| tracker.process_row(fields, roles, builder))
                .map_err(|error| reader.wrap_error(error))?
            {
                break;
            }
            reader.report_progress(Stage::ReadingEdges, sink).await?;
        }
        if tracker.count == 0 {
            Err(reader.build_no_usable_rows_error())
        } else {
            Ok(Self { reader, tracker })
        }
    }

    /// Logs the edges that the graph builder dropped, and returns the file's report.
    pub fn finish(mut self, DroppedEdges { duplicate_indices, pruned_count }: &DroppedEdges) -> FileReport {
        let (log, runs) = (&mut self.reader.log, &self.tracker.runs);
        if *pruned_count > 0 {
            // After pruning, edge indexes no longer map to line numbers.
            log.record_unlisted_rows(Reason::UnlabelledEndpoint, *pruned_count);
            log.record_unlisted_rows(Reason::RepeatedEdge, duplicate_indices.len() as u64);
        }
        for &repeat in duplicate_indices.iter().filter(|_| *pruned_count == 0) {
            let (first, line) = runs[runs.partition_point(|&(first, _)| first <= repeat) - 1];
            log.record_row(line + (repeat - first) as u64, Reason::RepeatedEdge.with_value(""));
        }
        log.kept = (self.tracker.count - duplicate_indices.len()) as u64 - pruned_count;
        for (position, line, diagnostic) in self.tracker.invalid_weights {
            if *pruned_count == 0 && duplicate_indices.binary_search(&position).is_err() {
                log.record_row(line, diagnostic);
                log.kept -= 1;
            }
        }
        self.reader.finish()
    }
}
