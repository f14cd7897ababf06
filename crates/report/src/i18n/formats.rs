//! Describes the format, encoding, delimiter and columns with which a file was read.

use idokoro_areas::Lang;
use idokoro_schema::{Delimiter, Format, ResolvedFormat};
use itertools::Itertools;

use super::Localize;
use crate::{terms, tr};

terms!(Format {
    Table: "table", "表";
    Json: "JSON", "JSON";
    Parquet: "Parquet", "Parquet";
    Graphml: "GraphML", "GraphML";
    Gexf: "GEXF", "GEXF";
    Gml: "GML", "GML";
    Pajek: "Pajek", "Pajek";
    Lgl: "LGL", "LGL";
    Networkx: "networkx", "networkx";
    Nodexl: "NodeXL", "NodeXL";
    AdjacencyList: "adjacency list", "隣接リスト";
    AdjacencyMatrix: "adjacency matrix", "隣接行列";
    ArchiveFollows: "Twitter archive of follows", "Twitterアーカイブのフォロー";
    ArchiveTweets: "Twitter archive of posts", "Twitterアーカイブの投稿";
    Snscrape: "snscrape", "snscrape";
    TwarcCsv: "twarc CSV", "twarc CSV";
    Rtweet: "rtweet", "rtweet";
    Tweets: "Twitter JSON", "Twitter JSON";
    GeoJson: "GeoJSON", "GeoJSON";
    TopoJson: "TopoJSON", "TopoJSON";
});

terms!(Delimiter {
    Tab: "tab-separated", "タブ区切り";
    Semicolon: "semicolon-separated", "セミコロン区切り";
    Comma: "comma-separated", "カンマ区切り";
    Bar: "bar-separated", "縦棒区切り";
    Space: "space-separated", "空白区切り";
    None: "one column", "区切りなし";
});

/// The text is of the form `table, UTF-8, comma-separated; source = from, target = to`.
impl Localize for ResolvedFormat {
    fn localize(&self, lang: Lang) -> String {
        let comma = tr!(lang, ", ", "、");
        let parts = [
            Some(self.format.localize(lang)),
            self.sheet.as_ref().map(|sheet| tr!(lang, "“{sheet}”", "「{sheet}」")),
            self.encoding.clone(),
            self.delimiter.map(|delimiter| delimiter.localize(lang)),
        ];
        let file = parts.into_iter().flatten().join(&comma);
        let columns = self.columns.iter().map(|(role, column)| format!("{role} = {column}")).join(&comma);
        if columns.is_empty() { file } else { tr!(lang, "{file}; {columns}", "{file}；{columns}") }
    }
}
