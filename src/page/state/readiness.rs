//! Checks the preconditions for starting a run.

use idokoro_engine::Goal;
use idokoro_report::terms;
use idokoro_schema::{ColumnRole, InputKind};
use leptos::prelude::*;

use super::app::App;

/// The reason that a run cannot start.
#[derive(Clone, Copy, PartialEq)]
pub enum RunBlocker {
    InspectionPending,
    InvalidFields,
    UnresolvedColumns,
    MissingRecordFiles,
    RecordIsAnEvaluation,
    MissingPosts,
    MissingGeotags,
    MissingUserColumn,
    MissingHomeLabels,
    MissingEvidence,
}

terms!(RunBlocker {
    InspectionPending: "A file is being read.", "ファイルを読み込み中です。";
    InvalidFields: "A field needs correcting.", "修正が必要な入力欄があります。";
    UnresolvedColumns: "A file's columns need choosing, under Data.", "「データ」でファイルの列を指定してください。";
    MissingRecordFiles: "The record needs its files.", "記録のファイルが必要です。";
    RecordIsAnEvaluation: "The open record is of an evaluation.", "開いている記録は評価の記録です。";
    MissingPosts: "Add a file of posts.", "投稿のファイルを追加してください。";
    MissingGeotags: "To evaluate, some posts need a geotag.", "評価には位置情報のある投稿が必要です。";
    MissingUserColumn: "For homes, the posts need a column of users.", "居住地の推定には、投稿にユーザーの列が必要です。";
    MissingHomeLabels: "Add home labels, or posts with geotags.", "居住地ラベルか、位置情報のある投稿を追加してください。";
    MissingEvidence: "To evaluate, add posts or edges.", "評価には投稿かエッジを追加してください。";
});

impl App {
    pub fn can_run(self, goal: Goal) -> bool {
        self.find_blocker(goal).is_none()
    }

    pub fn find_blocker(self, goal: Goal) -> Option<RunBlocker> {
        let files = self.files.read();
        match self.record.get() {
            _ if !self.pending_inspections.read().is_empty() => Some(RunBlocker::InspectionPending),
            Some(record) if record.setup.iter_files().any(|(kind, _)| !files.contains_key(&kind)) => {
                Some(RunBlocker::MissingRecordFiles)
            }
            Some(record) => {
                (goal == Goal::Predict && record.job.goal != goal).then_some(RunBlocker::RecordIsAnEvaluation)
            }
            None if self.form_errors.has_errors() => Some(RunBlocker::InvalidFields),
            None if files.is_empty() => None,
            None if files.values().any(|selected| selected.preview.problem.is_some()) => {
                Some(RunBlocker::UnresolvedColumns)
            }
            None => self.find_missing_data(goal),
        }
    }

    fn find_missing_data(self, goal: Goal) -> Option<RunBlocker> {
        let files = self.files.read();
        let has = |kind| files.contains_key(&kind);
        let posts_have = |role| {
            files.get(&InputKind::Posts).is_some_and(|posts| posts.preview.columns.contains_key(&role))
        };
        let has_geotags = [ColumnRole::Lat, ColumnRole::Home, ColumnRole::Parent].into_iter().any(posts_have);
        let has_text = has(InputKind::Posts) || has(InputKind::Profiles);
        let is_evaluation = goal == Goal::Evaluate;
        let checks = match self.is_for_posts() {
            true => vec![
                (!has(InputKind::Posts), RunBlocker::MissingPosts),
                (is_evaluation && !has_geotags, RunBlocker::MissingGeotags),
            ],
            false => vec![
                (has(InputKind::Posts) && !posts_have(ColumnRole::User), RunBlocker::MissingUserColumn),
                (
                    !has(InputKind::Labels) && if is_evaluation { !has_geotags } else { !has_text },
                    RunBlocker::MissingHomeLabels,
                ),
                (is_evaluation && !has(InputKind::Edges) && !has_text, RunBlocker::MissingEvidence),
            ],
        };
        checks.into_iter().find_map(|(applies, blocker)| applies.then_some(blocker))
    }
}
