//! Tests reading posts for the posts task, in common file layouts.

use idokoro_areas::CellSize;
use idokoro_engine::NoProgress;
use idokoro_engine::posts::PostData;
use idokoro_formats::times::format_japan_time;
use idokoro_pipeline::{ImportedData, load_posts};
use idokoro_schema::{InputConfig, InputKind, JobError, ReadErrorKind, Reason, RowStatus};
use itertools::Itertools;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;

use crate::harness::{MemoryFiles, list_diagnostics, read_xls};

fn load_post_file(content: impl AsRef<[u8]>) -> Result<ImportedData<PostData>, JobError> {
    let inputs = MemoryFiles::default().with_file(InputKind::Posts, content);
    pollster::block_on(load_posts(
        &InputConfig { grid: Some(CellSize::ONE_DEGREE), ..inputs.build_config() },
        &inputs,
        &NoProgress,
    ))
}

/// Loads `content`, and returns a one-line description of each post in file order.
fn describe_posts(content: impl AsRef<[u8]>) -> Vec<String> {
    let PostData { corpus, labels, .. } = load_post_file(content).expect("the posts can be read").data;
    let describe_post = |id| {
        let post = corpus.get_post(id);
        let (author, area) = (
            post.author.map(|author| corpus.authors.get_name(author)),
            labels.get(id).map(|area| &*corpus.atlas.table()[area].code),
        );
        let time = post.time.map(format_japan_time);
        [Some(&*post.name), author, time.as_deref().map(|time| &time[5..16]), area]
            .map(|part| part.unwrap_or("-"))
            .into_iter()
            .chain(corpus.iter_place_names(id))
            .join(" ")
    };
    corpus.iter_ids().sorted_by_key(|&post| corpus.get_post(post).row).map(describe_post).collect()
}

const EXPECTED_POSTS: [&str; 2] = ["1 a 03-11T14:46 N35E139 渋谷", "2 b 03-11T15:00 -"];

#[test]
fn common_layouts_yield_same_posts() {
    let tweets = [
        json!({ "id_str": "1", "user": { "id_str": "a" }, "created_at": "Fri Mar 11 05:46:00 +0000 2011", "text": "…", "extended_tweet": { "full_text": "渋谷なう" }, "coordinates": { "coordinates": [139.7, 35.66] } }),
        json!({ "data": { "id": "2", "author_id": "b", "created_at": "2011-03-11T06:00:00.000Z", "text": "こわい" } }),
    ];
    let japanese = "投稿ID,ユーザー,日付,時刻,市区町村,本文\r\n1,a,2011/3/11,14:46,渋谷区,\"渋谷なう,\r\nゆれた\"\r\n2,b,2011/3/11,15:00,,こわい\r\n";
    for content in [
        b"post,user,time,lat,lon,text\n1,a,1299822360,35.66,139.7,\xe6\xb8\x8b\xe8\xb0\xb7\n2,b,1299823200000,NA,NA,ok\n".to_vec(),
        "text\tid\tuser_id\tcreated_at\tlat\tlon\n#地震 渋谷なう\t1\ta\t2011-03-11 14:46\t35.66\t139.7\nこわい\t2\tb\t2011-03-11 15:00\t0\t0\n".into(),
        "user,datetime,area,tweet\na,2011/03/11 14:46,13113,渋谷にいる\nb,2011/03/11 15:00,,こわい\n".into(),
        encoding_rs::SHIFT_JIS.encode(japanese).0.into(),
        tweets.map(|tweet| format!("{tweet}\n")).concat().into(),
        build_workbook(),
        read_xls("posts"),
    ] {
        assert_eq!(describe_posts(&content), EXPECTED_POSTS, "{}", String::from_utf8_lossy(&content));
    }
}

fn build_workbook() -> Vec<u8> {
    let (mut workbook, format) = (Workbook::new(), Format::new().set_num_format("yyyy/m/d h:mm"));
    let sheet = workbook.add_worksheet();
    let rows = [["user", "area", "text", "time"], ["a", "13113", "渋谷なう", ""], ["b", "", "こわい", ""]];
    sheet.write_row_matrix(0, 0, rows).expect("the row is within the sheet limits");
    for (row, time) in (1..).zip(["2011-03-11T14:46:00", "2011-03-11T15:00:00"]) {
        let time = ExcelDateTime::parse_from_str(time).expect("the text is a valid time");
        sheet.write_datetime_with_format(row, 3, time, &format).expect("the row is within the sheet limits");
    }
    workbook.save_to_buffer().expect("writing to a Vec cannot fail")
}

#[test]
fn missing_column_does_not_affect_other_fields() {
    assert_eq!(describe_posts("id,text\nx,渋谷なう\n"), ["x - - - 渋谷"]);
    assert_eq!(describe_posts("user,time,area\na,2011-03-11 14:46,N35E139\n"), ["1 a 03-11T14:46 N35E139"]);
    assert_eq!(describe_posts("user,date,area\na,2011-03-11,13113\n"), ["1 a - N35E139"]);
}

#[test]
fn reports_status_of_every_row() {
    let rows = "post,user,time,lat,lon\n1,a,2011-03-11 14:46,35.6,139.7\n1,a,2011-03-11 14:46,35.6,139.7\n\
        2,a,yesterday,35.6,139.7\n3,a,1299822360,48.8,2.3\n4,a,1299822360,,\n4,b,1299822360,,\n";
    let import = load_post_file(rows).expect("the posts can be read").import;
    let file = &import.files[0];
    let expected = [
        (Reason::Header, vec![1]),
        (Reason::OutsideAreas, vec![5]),
        (Reason::RepeatedPost, vec![3]),
        (Reason::ConflictingPosts, vec![6, 7]),
        (Reason::UnreadableTime, vec![4]),
    ];
    assert_eq!(list_diagnostics(file), expected);
    assert_eq!(
        (file.count_rows(RowStatus::Kept), import.posts.map(|stats| stats.posts), import.zoneless_times),
        (2, Some(2), 1)
    );
}

#[test]
fn rejects_ambiguous_times_and_stray_quotes() {
    let get_error = |content: &str| match load_post_file(content) {
        Err(JobError::Read(error)) => (error.line, error.cause),
        other => panic!("expected a read error, got {:?}", other.map(|loaded| loaded.import)),
    };
    assert_eq!(
        get_error("user,time,area\na,3/4/2011 10:00,13113\n"),
        (Some(2), ReadErrorKind::UnreadableTimes("3/4/2011 10:00".into()))
    );
    assert_eq!(
        get_error("user\tarea\ttext\na\t13113\t\"ゆれた\nb\t13113\tこわい\"\n"),
        (Some(2), ReadErrorKind::StrayQuote { rows: 2 })
    );
}

#[test]
fn rows_without_an_author_are_merged_only_if_they_are_distinctive() {
    let count_posts = |row: &str| describe_posts(format!("time,lat,lon,text\n{row}\n{row}\n")).len();
    assert_eq!(count_posts("2011-03-11 14:46,35.66,139.7,quake"), 1);
    assert_eq!(count_posts("2011-03-11 14:46,,,the shelves in the kitchen fell"), 1);
    assert_eq!(count_posts("2011-03-11 14:46,,,quake"), 2);
    assert_eq!(count_posts("2011-03-11,35.66,139.7,quake"), 2);
}
