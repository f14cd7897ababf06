//! A crash of the page's worker: its likely cause and its error message.

use idokoro_areas::Lang;
use serde::{Deserialize, Serialize};

use crate::{Localize, tr};

/// A worker crash, as it is reported to the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crash {
    /// The name of the file that was being read, if any.
    pub file_name: Option<String>,
    /// The likely cause.
    pub cause: CrashCause,
}

/// The likely cause of a worker crash.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CrashCause {
    /// The worker's code could not be downloaded or instantiated.
    NotLoaded,
    /// An allocation failed.
    OutOfMemory,
    /// Any other cause, such as a panic.
    Unknown,
}

impl CrashCause {
    /// Infers the cause from the worker's last state and the `message` of its uncaught error.
    ///
    /// `heap_bytes` is `None` if its code was never instantiated. `is_logic_error` is true after a panic other than a
    /// capacity overflow.
    pub fn infer_from_state(heap_bytes: Option<f64>, is_logic_error: bool, message: &str) -> Self {
        /// Below this heap size, only an implausibly large request can exceed the 4 GiB address space.
        const LARGE_HEAP_BYTES: f64 = 1e9;
        let message = message.to_ascii_lowercase();
        match heap_bytes {
            _ if message.contains("out of memory") || message.contains("allocation failed") => {
                Self::OutOfMemory
            }
            None => Self::NotLoaded,
            // A failed allocation aborts without a panic or a message.
            Some(LARGE_HEAP_BYTES..) if !is_logic_error => Self::OutOfMemory,
            Some(_) => Self::Unknown,
        }
    }
}

impl Localize for Crash {
    fn localize(&self, lang: Lang) -> String {
        match (self.cause, &self.file_name) {
            (CrashCause::NotLoaded, _) => tr!(
                lang,
                "The code for the computation could not be loaded. The network may be down, or the site may have been updated.",
                "計算用のプログラムを読み込めませんでした。ネットワークに接続されていないか、サイトが更新された可能性があります。"
            ),
            (CrashCause::OutOfMemory, Some(file)) => tr!(
                lang,
                "The computation ran out of memory while reading {file}. A tab has at most 4 GB.",
                "{file} の読み込み中にメモリが不足しました。タブで使えるメモリは最大4 GBです。"
            ),
            (CrashCause::OutOfMemory, None) => tr!(
                lang,
                "The computation ran out of memory. A tab has at most 4 GB.",
                "計算中にメモリが不足しました。タブで使えるメモリは最大4 GBです。"
            ),
            (CrashCause::Unknown, Some(file)) => tr!(
                lang,
                "The computation stopped while reading {file}. The file may be damaged: export it again, or save it in another format.",
                "{file} の読み込み中に計算が停止しました。ファイルが壊れている可能性があります。書き出し直すか、別の形式で保存してください。"
            ),
            (CrashCause::Unknown, None) => tr!(
                lang,
                "The computation stopped because of an internal error.",
                "内部エラーにより計算が停止しました。"
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CrashCause::*;
    use super::*;

    #[test]
    fn infers_out_of_memory_only_with_evidence() {
        for (heap_bytes, is_logic_error, message, expected) in [
            (Some(5e7), true, "RuntimeError: unreachable", Unknown),
            (Some(5e7), false, "RuntimeError: unreachable", Unknown),
            (Some(3e9), true, "RuntimeError: unreachable", Unknown),
            (Some(3e9), false, "RuntimeError: unreachable", OutOfMemory),
            (Some(5e7), false, "RangeError: Array buffer allocation failed", OutOfMemory),
            (None, false, "NetworkError", NotLoaded),
        ] {
            let cause = CrashCause::infer_from_state(heap_bytes, is_logic_error, message);
            let crash = Crash { file_name: Some("edges.parquet".into()), cause };
            assert_eq!(crash.cause, expected, "{heap_bytes:?}, {message}");
            assert_eq!(crash.localize(Lang::En).contains("edges.parquet"), expected != NotLoaded);
        }
    }
}
