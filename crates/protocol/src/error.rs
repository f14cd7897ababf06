//! The error reply to a call.

use idokoro_areas::Lang;
use idokoro_report::{Crash, CrashCause, Localize, tr};
use idokoro_schema::{InputKind, JobError, ReadErrorKind};
use serde::{Deserialize, Serialize};

/// The reason that a call to the worker failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkerError {
    /// Reading the input, running the job or writing the output failed, or was cancelled.
    Job(JobError),
    /// The worker crashed or could not be loaded.
    Crashed(Crash),
    /// A result cannot be restored, because its files no longer have the content that it was computed from.
    FilesChanged,
    /// The worker does not hold the displayed result, which was computed by an earlier worker.
    ResultLost,
    /// A map was sent for rendering after a run on other areas had replaced its result.
    ResultReplaced,
    /// Every slot for a file of external predictions is filled.
    NoPredictionSlot,
}

impl WorkerError {
    /// Returns whether the worker ran out of memory, or a file is too large for a browser tab.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Crashed(crash) if crash.cause == CrashCause::OutOfMemory)
            || matches!(self, Self::Job(JobError::Read(error)) if error.cause == ReadErrorKind::TooLargeForBrowser)
    }
}

impl<T: Into<JobError>> From<T> for WorkerError {
    fn from(error: T) -> Self {
        Self::Job(error.into())
    }
}

impl Localize for WorkerError {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Job(error) => error.localize(lang),
            Self::Crashed(crash) => crash.localize(lang),
            Self::FilesChanged => tr!(
                lang,
                "The details behind this result cannot be restored, because its files have changed on disk. Choose them again and run.",
                "ディスク上のファイルが変更されたため、この結果の詳細を復元できません。ファイルを選び直して実行してください。"
            ),
            Self::NoPredictionSlot => {
                let max_count = InputKind::iter_prediction_kinds().len();
                tr!(
                    lang,
                    "Up to {max_count} files of answers can be compared. Remove one first.",
                    "比較できる回答のファイルは{max_count}個までです。先にいずれかを外してください。"
                )
            }
            Self::ResultReplaced => tr!(
                lang,
                "The map was not saved, because a new result replaced it. Save it again.",
                "新しい結果に置き換わったため、地図は保存されませんでした。もう一度保存してください。"
            ),
            Self::ResultLost => tr!(
                lang,
                "The details behind this result were lost when the computation stopped. Run it again.",
                "計算の停止により、この結果の詳細が失われました。もう一度実行してください。"
            ),
        }
    }
}
