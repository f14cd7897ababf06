//! The settings that messages refer to: a flag on the command line, or a control in the page.

use idokoro_areas::Lang;
use idokoro_schema::{ColumnRole, InputKind};

use super::Localize;
use crate::tr;

/// A setting that a message can tell the user to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The file format of an input.
    Format,
    /// The text encoding of an input.
    Encoding,
    /// The field delimiter of an input.
    Delimiter,
    /// The sheet of a workbook, or the file in an archive.
    Sheet,
    /// The column roles of one kind of input, with a role to use as an example.
    Columns(InputKind, ColumnRole),
    /// The column roles of any input.
    AnyColumns,
    /// Whether edges are undirected.
    Undirected,
    /// The area level.
    Level,
    /// The selection of the world atlas.
    World,
    /// The minimum number of geotagged posts for a label.
    MinPosts,
    /// The selection of k-fold validation.
    Folds,
}

/// The text is the control's label in the page.
impl Localize for Control {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Format => tr!(lang, "Format", "形式"),
            Self::Encoding => tr!(lang, "Encoding", "文字コード"),
            Self::Delimiter => tr!(lang, "Delimiter", "区切り文字"),
            Self::Sheet => tr!(lang, "Sheet or file", "シート・ファイル"),
            Self::Columns(..) | Self::AnyColumns => {
                tr!(lang, "the menus above the columns", "各列の上のメニュー")
            }
            Self::Undirected => tr!(lang, "Undirected", "無向"),
            Self::Level => tr!(lang, "Level", "粒度"),
            Self::World => tr!(lang, "Use the world", "世界の都市を使う"),
            Self::MinPosts => tr!(lang, "Least posts for a label", "ラベルに必要な投稿数"),
            Self::Folds => tr!(lang, "K-fold", "K分割"),
        }
    }
}

impl Control {
    /// Returns how a message refers to the setting: by its label in the page (the only WebAssembly build), or else by
    /// its flag.
    pub(crate) fn format_reference(self, lang: Lang) -> String {
        let label = self.localize(lang);
        match self {
            _ if !cfg!(target_family = "wasm") => self.format_flag(),
            Self::Columns(..) | Self::AnyColumns => label,
            _ => tr!(lang, "“{label}”", "「{label}」"),
        }
    }

    fn format_flag(self) -> String {
        let flag = match self {
            Self::Format => "--format",
            Self::Encoding => "--encoding",
            Self::Delimiter => "--delimiter",
            Self::Sheet => "--sheet",
            Self::Columns(kind, role) => {
                return format!("--{} {role}=…", kind.format_columns_option());
            }
            Self::AnyColumns => "--edge-columns, --label-columns, --post-columns",
            Self::Undirected => "--undirected",
            Self::Level => "--level city, --level prefecture",
            Self::World => "--atlas world",
            Self::MinPosts => "--min-posts",
            Self::Folds => "--validation kfold:10",
        };
        flag.into()
    }
}
