//! Messages for job and read errors, which state the cause and the remedy.

use idokoro_areas::{Lang, MAX_AREAS};
use idokoro_engine::DatasetBuilder;
use idokoro_engine::posts::CorpusBuilder;
use idokoro_schema::{InputKind, JobError, ReadError, ReadErrorKind, limits};

use super::Localize;
use super::controls::Control;
use super::import::format_reason_with_remedy;
use crate::number::{format_count, pluralize};
use crate::tr;

fn format_kind(kind: InputKind, lang: Lang) -> String {
    kind.localize(lang).to_lowercase()
}

/// Joins the first `MAX_NAME_COUNT` of `names`, of which there may be thousands.
fn join_truncated(names: &[String]) -> String {
    const MAX_NAME_COUNT: usize = 12;
    let ellipsis = if names.len() > MAX_NAME_COUNT { ", …" } else { "" };
    names[..names.len().min(MAX_NAME_COUNT)].join(", ") + ellipsis
}

impl Localize for JobError {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Read(error) => error.localize(lang),
            Self::Study(error) => error.localize(lang),
            Self::Record(error) => error.localize(lang),
            Self::NoDictionary => tr!(
                lang,
                "The dictionary of place names could not be loaded. Check the connection and run again.",
                "地名の辞書を読み込めませんでした。接続を確認して再実行してください。"
            ),
            Self::NoWorldAtlas => tr!(
                lang,
                "The atlas of the world could not be loaded. Check the connection and run again.",
                "世界の都市データを読み込めませんでした。接続を確認して再実行してください。"
            ),
            Self::UnknownTimeZone(name) => tr!(
                lang,
                "There is no time zone named “{name}”. Write an IANA name such as America/Chicago, or an offset such as -05:00.",
                "「{name}」というタイムゾーンはありません。Asia/Tokyo のようなIANAの名前か、+09:00 のような時差を指定してください。"
            ),
            Self::GridWithWorldAtlas => tr!(
                lang,
                "Grids cover only Japan. In the world, posts are placed by city: leave out --regions.",
                "メッシュは日本国内のみです。世界では都市単位で推定するため、--regions を外してください。"
            ),
            Self::MissingFile(kind) => {
                let kind = format_kind(*kind, lang);
                tr!(lang, "A file of {kind} is needed.", "{kind}のファイルが必要です。")
            }
            Self::NoMatchingIds { edges_file, edge_ids, labels_file, label_ids } => {
                let [edge_ids, label_ids] = [edge_ids, label_ids].map(|ids| ids.join(", "));
                tr!(
                    lang,
                    "No labelled user or author is in the graph. Ids in {edges_file} look like {edge_ids}, and those in {labels_file} like {label_ids}. Both files must write them the same way.",
                    "ラベル付きユーザーや投稿者がグラフに一人もいません。{edges_file} のIDは {edge_ids}、{labels_file} のIDは {label_ids} のような形です。両方のファイルで表記を揃えてください。"
                )
            }
            Self::TooManyRowsForXlsx => {
                let rows = format_count(limits::MAX_XLSX_ROWS);
                tr!(
                    lang,
                    "A sheet holds {rows} rows, and this has more. Use CSV or JSON Lines.",
                    "xlsxの上限（{rows}行）を超えています。CSVかJSON Linesを使ってください。"
                )
            }
            Self::CellTooLongForXlsx { row, column, start } => {
                let limit = format_count(limits::MAX_XLSX_CELL_CHARS);
                tr!(
                    lang,
                    "An xlsx cell holds {limit} characters, and the one in row {row}, column “{column}” has more. It starts with “{start}”. Use CSV or JSON Lines.",
                    "{row}行目の列「{column}」の値（「{start}」）が、xlsxのセルの上限（{limit}文字）を超えています。CSVかJSON Linesを使ってください。"
                )
            }
            Self::WriteFailed(detail) => tr!(
                lang,
                "The file could not be written: {detail}",
                "ファイルを書き出せませんでした：{detail}"
            ),
            Self::Cancelled => tr!(lang, "Cancelled.", "中止しました。"),
        }
    }
}

impl Localize for ReadError {
    fn localize(&self, lang: Lang) -> String {
        let (file, cause) = (&self.file, self.cause.localize(lang));
        match self.line {
            Some(line) => tr!(lang, "{file}, line {line}: {cause}", "{file} {line}行目：{cause}"),
            None => tr!(lang, "{file}: {cause}", "{file}：{cause}"),
        }
    }
}

impl Localize for ReadErrorKind {
    fn localize(&self, lang: Lang) -> String {
        match self {
            Self::Unreadable(detail) => {
                tr!(lang, "the file could not be read ({detail}).", "ファイルを読めません（{detail}）。")
            }
            Self::Empty => tr!(
                lang,
                "the file is empty, or has only comments.",
                "ファイルが空か、コメントしかありません。"
            ),
            Self::Binary => tr!(
                lang,
                "this is binary data, not a table. Save it as CSV, TSV, JSON, xlsx or Parquet. UTF-16 needs its byte order mark.",
                "表ではなくバイナリデータです。CSV、TSV、JSON、xlsx、Parquetのいずれかで保存してください（UTF-16にはBOMが必要です）。"
            ),
            Self::CorruptGzip => tr!(
                lang,
                "the gzip file is truncated or damaged. Fetch or pack it again.",
                "gzipファイルが途中で切れているか壊れています。取得または圧縮をやり直してください。"
            ),
            Self::CorruptWorkbook(detail) => tr!(
                lang,
                "this is not a readable Excel workbook ({detail}). Save it as xlsx or CSV.",
                "Excelのブックとして読めません（{detail}）。xlsxかCSVで保存してください。"
            ),
            Self::Markup => tr!(
                lang,
                "this is XML or HTML, and not of a format that can be read here.",
                "XMLまたはHTMLですが、ここで読める形式ではありません。"
            ),
            Self::Undecodable(encoding) => {
                let control = Control::Encoding.format_reference(lang);
                tr!(
                    lang,
                    "this line has bytes that are not {encoding}. Mend it, or set the file's encoding ({control}); a damaged character is then read as �.",
                    "この行に{encoding}として読めないバイトがあります。行を直すか、ファイルの文字コードを指定してください（{control}）。指定すると、壊れた文字は � として読みます。"
                )
            }
            Self::UnknownEncoding(label) => tr!(
                lang,
                "“{label}” is not a known encoding. Use one such as utf-8, shift_jis or euc-jp.",
                "「{label}」という文字コードはありません。utf-8、shift_jis、euc-jp などを指定してください。"
            ),
            Self::CorruptZip(detail) => tr!(
                lang,
                "the zip archive or workbook is truncated or damaged ({detail}).",
                "zipアーカイブまたはブックが途中で切れているか壊れています（{detail}）。"
            ),
            Self::UnsupportedZip => tr!(
                lang,
                "the zip archive has a password, or an unusual compression. Unpack it first.",
                "zipアーカイブにパスワードがあるか、圧縮方式が特殊です。先に展開してください。"
            ),
            Self::CorruptParquet(detail) => tr!(
                lang,
                "the Parquet file is truncated or damaged ({detail}).",
                "Parquetファイルが途中で切れているか壊れています（{detail}）。"
            ),
            Self::ParquetCodec(codec) => tr!(
                lang,
                "Parquet packed with {codec} cannot be read. Write it with snappy, zstd or gzip.",
                "{codec}で圧縮されたParquetは読めません。snappy、zstd、gzipのいずれかで書き出してください。"
            ),
            Self::ParquetTooLarge => {
                let (group, page) = (limits::MAX_BUFFERED_BYTES >> 30, limits::MAX_PARQUET_PAGE_BYTES >> 20);
                tr!(
                    lang,
                    "a row group is past the limit of {group} GiB, or a page past {page} MiB. Write smaller row groups.",
                    "行グループが上限の{group} GiBを、またはページが{page} MiBを超えています。行グループを小さくして書き出してください。"
                )
            }
            Self::TooLargeToBuffer => {
                let limit = limits::MAX_BUFFERED_BYTES >> 30;
                tr!(
                    lang,
                    "packed or piped, this format can have at most {limit} GiB. Give it as a file of its own.",
                    "この形式は、圧縮やパイプ経由では{limit} GiBまでです。単独のファイルとして指定してください。"
                )
            }
            Self::AmbiguousSheet(sheets) => {
                let (sheets, control) = (join_truncated(sheets), Control::Sheet.format_reference(lang));
                tr!(
                    lang,
                    "more than one sheet or file could be meant: {sheets}. Choose one ({control}).",
                    "どのシート・ファイルを読むか決められません：{sheets}。一つ選んでください（{control}）。"
                )
            }
            Self::NoSuchSheet { chosen, sheets } => {
                let sheets = join_truncated(sheets);
                tr!(
                    lang,
                    "there is no sheet or file “{chosen}” in it, only: {sheets}.",
                    "「{chosen}」というシート・ファイルはありません。あるのは {sheets} です。"
                )
            }
            Self::AmbiguousFormat([first, second]) => {
                let ([one, other], control) = (
                    [first, second].map(|format| format.localize(lang)),
                    Control::Format.format_reference(lang),
                );
                tr!(
                    lang,
                    "two formats fit: {one} ({first}) and {other} ({second}). Choose one ({control}).",
                    "{one}（{first}）とも{other}（{second}）とも読めます。どちらかを選んでください（{control}）。"
                )
            }
            Self::AmbiguousDelimiter(delimiters) => {
                let ([one, other], control) = (
                    delimiters.map(|delimiter| delimiter.localize(lang)),
                    Control::Delimiter.format_reference(lang),
                );
                tr!(
                    lang,
                    "this could be {one} or {other}. Choose the delimiter ({control}), or add a header.",
                    "{one}とも{other}とも読めます。区切り文字を選ぶか（{control}）、見出し行を付けてください。"
                )
            }
            Self::ShortHeader => {
                let control = Control::AnyColumns.format_reference(lang);
                tr!(
                    lang,
                    "the header has one cell fewer than the rows, and the first column may or may not be row numbers. Name every column, or choose the columns by number ({control}).",
                    "見出しが各行より1列少なく、先頭の列が行番号かどうか判別できません。すべての列に見出しを付けるか、列を番号で指定してください（{control}）。"
                )
            }
            Self::StrayQuote { rows } => {
                let rows = format_count(*rows);
                tr!(
                    lang,
                    "a stray quote opens here and swallows {rows} {row_noun}, up to the next quote. Remove it, or put the cell in quotes and double those within it.",
                    "この行の余分な引用符が、次の引用符までの{rows}行を一つのセルにしています。取り除くか、セル全体を引用符で囲み、中の引用符を二重にしてください。",
                    row_noun = pluralize(&rows, "row", "rows")
                )
            }
            Self::MostlyUnusable { lost, rows, reason, note } => {
                let ([lost, rows], reason, note) =
                    ([*lost, *rows].map(format_count), reason.localize(lang), note.localize(lang));
                let [format, delimiter, columns] = [Control::Format, Control::Delimiter, Control::AnyColumns]
                    .map(|control| control.format_reference(lang));
                tr!(
                    lang,
                    "read this way, most of the file is lost: {lost} of {rows} rows. On this line: {reason} {note}. Check the format ({format}), the delimiter ({delimiter}) and the columns ({columns}).",
                    "この読み方ではファイルの大半（{rows}行中{lost}行）が使えません。この行の理由：{reason} {note}。形式（{format}）、区切り文字（{delimiter}）、列（{columns}）を確認してください。"
                )
            }
            Self::JsonDocument => tr!(
                lang,
                "this is one JSON object, and not a list of rows. Write an array of objects, or one object on each line.",
                "ファイル全体が一つのJSONオブジェクトで、行の並びではありません。オブジェクトの配列か、1行に1オブジェクトの形式にしてください。"
            ),
            Self::InvalidGraph(format, text) => {
                let format = format.localize(lang);
                tr!(lang, "this cannot be read as {format}: {text}", "{format}として読めません：{text}")
            }
            Self::Truncated(format) => {
                let format = format.localize(lang);
                tr!(
                    lang,
                    "the {format} is cut short here. Save or copy it again.",
                    "{format}がここで途切れています。保存またはコピーをやり直してください。"
                )
            }
            Self::UndeclaredNode(id) => tr!(
                lang,
                "an edge has the node “{id}” before that node is declared. Put every node before the edges.",
                "宣言より前にノード「{id}」がエッジに現れます。すべてのノードをエッジより前に置いてください。"
            ),
            Self::RepeatedNodeLabel(label) => {
                let control = Control::AnyColumns.format_reference(lang);
                tr!(
                    lang,
                    "two nodes are called “{label}”, so labels cannot be the users' ids. Rename one, or choose the columns source_id and target_id, or id ({control}).",
                    "「{label}」という名前のノードが二つあり、名前をユーザーIDとして使えません。片方の名前を変えるか、source_id と target_id（または id）の列を選んでください（{control}）。"
                )
            }
            Self::MatrixWithoutIds => {
                let control = Control::Format.format_reference(lang);
                tr!(
                    lang,
                    "this looks like an adjacency matrix without ids. Add the users' ids as its first row and column. If it is an edge list, choose the format table ({control}).",
                    "IDのない隣接行列のようです。最初の行と列にユーザーIDを加えてください。エッジの一覧であれば、形式に「表」（table）を選んでください（{control}）。"
                )
            }
            Self::InvalidJson => tr!(
                lang,
                "the JSON is cut short or not valid here.",
                "JSONがここで途切れているか、文法に誤りがあります。"
            ),
            Self::InvalidBoundaries(detail) => tr!(
                lang,
                "this is not a GeoJSON feature collection, nor TopoJSON ({detail}).",
                "GeoJSONのFeatureCollectionとしてもTopoJSONとしても読めません（{detail}）。"
            ),
            Self::LineBreakInId => tr!(
                lang,
                "an id here runs over several lines. Remove the line break, or the stray quote that holds it.",
                "この行のIDが複数行にまたがっています。改行か、余分な引用符を取り除いてください。"
            ),
            Self::UnclosedQuote => tr!(
                lang,
                "a quote opens here and is not closed on this row.",
                "この行で始まった引用符が閉じられていません。"
            ),
            Self::LineTooLong => {
                let limit = limits::MAX_LINE_BYTES >> 20;
                tr!(
                    lang,
                    "the line is longer than the limit of {limit} MiB.",
                    "行の長さが上限の{limit} MiBを超えています。"
                )
            }
            Self::TooManyColumns => {
                let limit = format_count(limits::MAX_COLUMNS);
                tr!(
                    lang,
                    "the row has more than the limit of {limit} columns.",
                    "列数が上限の{limit}を超えています。"
                )
            }
            Self::TooDeep => {
                let limit = limits::MAX_NESTING_DEPTH;
                tr!(
                    lang,
                    "values are nested deeper than the limit of {limit} levels.",
                    "入れ子が上限の{limit}段を超えています。"
                )
            }
            Self::DecompressedTooLarge => {
                let (ratio, size) = (limits::MAX_COMPRESSION_RATIO, limits::MAX_DECOMPRESSED_BYTES >> 30);
                tr!(
                    lang,
                    "it unpacks past the limit of {ratio} times its size, or {size} GiB. If that is intended, unpack it first.",
                    "展開後のサイズが上限（元の{ratio}倍、または{size} GiB）を超えます。意図どおりなら先に展開してください。"
                )
            }
            Self::WorkbookTooLarge => {
                let limit = limits::MAX_WORKBOOK_BYTES >> 30;
                tr!(
                    lang,
                    "the workbook unpacks past the limit of {limit} GiB. Save the sheet as CSV.",
                    "ブックの展開後のサイズが上限の{limit} GiBを超えます。シートをCSVで保存してください。"
                )
            }
            Self::TooManyFollows => {
                let limit = format_count(DatasetBuilder::MAX_FOLLOWS);
                tr!(
                    lang,
                    "there are more than the limit of {limit} edges.",
                    "エッジ数が上限の{limit}を超えています。"
                )
            }
            Self::TooManyPosts => {
                let limit = format_count(CorpusBuilder::MAX_POSTS);
                tr!(
                    lang,
                    "there are more than the limit of {limit} posts.",
                    "投稿数が上限の{limit}件を超えています。"
                )
            }
            Self::UnreadableTimes(value) => tr!(
                lang,
                "most times, such as “{value}”, cannot be read for certain. Write the year first and in full, as in 2011-03-11 14:46, or use Unix seconds.",
                "「{value}」など、ほとんどの日時を確実には読めません。2011/3/11 14:46 のように4桁の年から書くか、Unix時間にしてください。"
            ),
            Self::TooLargeForBrowser => {
                let [follows, posts] =
                    [limits::MAX_BROWSER_FOLLOWS, limits::MAX_BROWSER_POSTS].map(format_count);
                tr!(
                    lang,
                    "a tab has room for {follows} follows or {posts} posts, and this file has more.",
                    "タブで扱えるのはフォロー{follows}件、投稿{posts}件までで、このファイルはそれを超えています。"
                )
            }
            Self::TooManyAreas => {
                let limit = format_count(MAX_AREAS);
                tr!(
                    lang,
                    "there are more than the limit of {limit} areas.",
                    "エリア数が上限の{limit}を超えています。"
                )
            }
            Self::WrongKind { expected, found } => {
                let [expected, found] = [*expected, *found].map(|kind| format_kind(kind, lang));
                tr!(
                    lang,
                    "the header is that of {found}, but {expected} are needed here. Is this the wrong file?",
                    "{expected}のファイルが必要ですが、見出しは{found}のものです。ファイルを取り違えていませんか。"
                )
            }
            Self::UnknownColumn { kind, role, first_row } => {
                let (name, row) = (role.localize(lang), first_row.join(" | "));
                let control = Control::Columns(*kind, *role).format_reference(lang);
                tr!(
                    lang,
                    "cannot tell which column is “{name}” in: {row}. Name it “{role}” in a header, or choose the columns ({control}).",
                    "「{name}」の列を判別できません（{row}）。見出しを「{role}」にするか、列を指定してください（{control}）。"
                )
            }
            Self::NoSuchColumn(column) => {
                tr!(lang, "there is no column “{column}”.", "「{column}」という列はありません。")
            }
            Self::Benchmark(error) => error.localize(lang),
            Self::ColumnUsedTwice => {
                tr!(lang, "one column was chosen for two roles.", "同じ列が二つの役割に指定されています。")
            }
            Self::SwappedCoordinates(value) => tr!(
                lang,
                "latitude and longitude look swapped ({value}). Swap the two columns or their names.",
                "緯度と経度が逆のようです（{value}）。二つの列か見出しを入れ替えてください。"
            ),
            Self::AmbiguousCodes { value, five, six } => {
                let [five, six] = [five, six].map(|place| format!("{} {}", place.code, place.name.get(lang)));
                tr!(
                    lang,
                    "{value} could be {five}, or a six-digit code without its zero, {six}. Nothing else in the column tells. Write the codes with all six digits, or use names.",
                    "{value} は {five} とも、先頭の0が落ちた6桁コード（{six}）とも読め、列の他の値からも判断できません。6桁のコードか名称で書いてください。"
                )
            }
            Self::NoPopulation => tr!(
                lang,
                "No population was found for the loaded areas. It needs a column of their codes or names, and one headed “population” or 総人口.",
                "読み込んだエリアの人口が見つかりません。コードか名称の列と、見出しが「総人口」または population の列が必要です。"
            ),
            Self::SeveralPopulations(code) => tr!(
                lang,
                "Area {code} has more than one population. Keep one year, and only the totals.",
                "エリア {code} の人口が複数あります。一つの年の総数だけを残してください。"
            ),
            Self::RepeatedAreaCode(code) => tr!(
                lang,
                "two different areas have the code {code}.",
                "コード {code} が別々のエリアに使われています。"
            ),
            Self::AreaMismatch { value, custom_areas } if custom_areas.is_empty() => {
                let control = Control::World.format_reference(lang);
                tr!(
                    lang,
                    "the places do not fit the loaded areas, which are the built-in Japan: “{value}” is not in it. For other places, use the world's cities ({control}) or add a file of areas.",
                    "場所が読み込み済みのエリア（内蔵の日本の市区町村）と合いません。「{value}」は該当しません。別の地域であれば、世界の都市を使うか（{control}）、エリアのファイルを追加してください。"
                )
            }
            Self::WorldAtlasMismatch(value) => tr!(
                lang,
                "the places do not fit the loaded areas, which are the world's cities: “{value}” is none of them. Write coordinates, names such as “Austin, TX” or GeoNames ids, or choose other areas.",
                "場所が読み込み済みのエリア（世界の都市）と合いません。「{value}」は該当しません。緯度経度、「Austin, TX」のような名前、GeoNamesのIDのいずれかで書くか、別のエリアを選んでください。"
            ),
            Self::AreaMismatch { value, custom_areas } => {
                let areas: Vec<_> = custom_areas
                    .iter()
                    .map(|area| format!("{} ({})", area.code, area.name.get(lang)))
                    .collect();
                let areas = areas.join(", ");
                tr!(
                    lang,
                    "the places do not fit the loaded areas: “{value}” is not in the file of areas, which has {areas} and the like.",
                    "場所が読み込み済みのエリアと合いません。「{value}」はエリアのファイル（{areas} など）に該当しません。"
                )
            }
            Self::NoUsableRows(None) => tr!(
                lang,
                "the file has a header but no rows of data.",
                "見出しだけで、データの行がありません。"
            ),
            Self::NoUsableRows(Some((reason, note))) => {
                let (reason, note) = (format_reason_with_remedy(*reason, lang), note.localize(lang));
                tr!(
                    lang,
                    "no row of the file can be used. On this line: {reason} {note}",
                    "使える行がありません。この行の理由：{reason} {note}"
                )
            }
        }
    }
}
