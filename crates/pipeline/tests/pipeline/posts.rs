//! Tests reading posts in the formats of common collection tools. The posts are fictitious.

use idokoro_engine::NoProgress;
use idokoro_engine::posts::PostData;
use idokoro_pipeline::load_posts;
use idokoro_schema::{ColumnRole, InputKind, JobError, ReadErrorKind, ReadOptions};
use itertools::Itertools;

use crate::harness::{MemoryFiles, describe_dataset};

/// The content of each file below: a geotagged post, and a repost one minute later.
const EXPECTED: &str = "1|7|1299822360|ご飯 & 茶|13101 2|7|1299822420||";

pub const FILES: [&str; 9] = [
    r#"{"statuses":[{"id_str":"1","user":{"id_str":"7","location":"那覇市"},"created_at":"Fri Mar 11 05:46:00 +0000 2011","text":"ご飯 &amp; 茶","coordinates":{"coordinates":[139.7528,35.6852]}},{"id_str":"2","user":{"id_str":"7"},"created_at":"Fri Mar 11 05:47:00 +0000 2011","text":"函館市","retweeted_status":{"id_str":"9"}}],"search_metadata":{}}"#,
    r#"{"data":[{"id":"1","author_id":"7","created_at":"2011-03-11T05:46:00.000Z","text":"ご飯 &amp; 茶","geo":{"coordinates":{"coordinates":[139.7528,35.6852]}}},{"id":"2","author_id":"7","created_at":"2011-03-11T05:47:00.000Z","text":"函館市","referenced_tweets":[{"type":"retweeted","id":"9"}]}]}"#,
    r#"{"_type":"snscrape.modules.twitter.Tweet","id":1,"user":{"id":7},"date":"2011-03-11T05:46:00+00:00","rawContent":"ご飯 &amp; 茶","coordinates":{"longitude":139.7528,"latitude":35.6852},"place":null}
{"_type":"snscrape.modules.twitter.Tweet","id":2,"user":{"id":7},"date":"2011-03-11T05:47:00+00:00","rawContent":"函館市","retweetedTweet":{"id":9}}"#,
    // These coordinates are corners of the places' bounding boxes.
    r#"{"id":1,"user":{"id":7},"date":"2011-03-11T05:46:00+00:00","content":"ご飯 &amp; 茶","renderedContent":"","coordinates":{"longitude":139.73,"latitude":35.669},"place":{"fullName":"東京都 千代田区","type":"city"}}
{"id":2,"user":{"id":7},"date":"2011-03-11T05:47:00+00:00","content":"RT @x: 函館市","renderedContent":"","coordinates":{"longitude":135.5,"latitude":34.7},"place":{"fullName":"日本","type":"country"}}"#,
    "id,referenced_tweets.retweeted.id,author_id,created_at,text,author.id,author.location,geo.coordinates.coordinates\n\
     1,,7,2011-03-11T05:46:00.000Z,ご飯 &amp; 茶\\n,7,那覇市,\"[139.7528, 35.6852]\"\n2,9,7,2011-03-11T05:47:00.000Z,函館市,7,那覇市,\n",
    "id,tweet_url,created_at,text,tweet_type,coordinates,place,user_id\n\
     1,u,Fri Mar 11 05:46:00 +0000 2011,ご飯 &amp; 茶,original,139.752800 35.685200,那覇市,7\n2,u,Fri Mar 11 05:47:00 +0000 2011,函館市,retweet,,,7\n",
    "user_id,status_id,created_at,text,is_retweet,geo_coords,coords_coords,location\n\
     x7,x1,2011-03-11 05:46:00,ご飯 &amp; 茶,FALSE,35.6852 139.7528,139.7528 35.6852,那覇市\nx7,x2,2011-03-11 05:47:00,函館市,TRUE,NA NA, ,那覇市\n",
    "post,user,created_at_utc,text,area\n1,7,2011-03-11 05:46,ご飯 &amp; 茶 RT @x: 函館市,13101\n2,7,20110311T0547,RT @x: 函館市,\n",
    r#"window.YTD.tweets.part0 = [ {
  "tweet" : { "id_str" : "1", "created_at" : "Fri Mar 11 05:46:00 +0000 2011", "full_text" : "ご飯 &amp; 茶",
    "coordinates" : { "type" : "Point", "coordinates" : [ "139.7528", "35.6852" ] } }
}, {
  "tweet" : { "id_str" : "2", "created_at" : "Fri Mar 11 05:47:00 +0000 2011", "full_text" : "RT @x: 函館市" }
} ]"#,
];

/// Loads `content` with the selected `columns`, and describes each post as `id|user|time|text|area`.
fn describe_posts(content: &str, columns: &[(ColumnRole, &str)]) -> Result<String, JobError> {
    let columns = columns.iter().map(|&(role, name)| (role, name.into())).collect();
    let inputs = MemoryFiles::default().with_file_and_choice(
        InputKind::Posts,
        content,
        ReadOptions { columns, ..ReadOptions::default() },
    );
    let PostData { corpus, labels, .. } =
        pollster::block_on(load_posts(&inputs.build_config(), &inputs, &NoProgress))?.data;
    let posts = corpus.iter_ids().map(|id| {
        let post = corpus.get_post(id);
        let user = post.author.map_or("", |author| corpus.authors.get_name(author));
        let time = post.time.map(|time| time.0.to_string()).unwrap_or_default();
        let area = labels.get(id).map_or("", |area| &corpus.atlas.table()[area].code);
        [&post.name, user, &time, &post.text, area].join("|")
    });
    Ok(posts.sorted().join(" "))
}

#[test]
fn every_tool_format_yields_same_posts() {
    for file in FILES {
        let expected =
            if file.starts_with("window") { EXPECTED.replace("|7|", "|me|") } else { EXPECTED.into() };
        assert_eq!(describe_posts(file, &[]), Ok(expected), "{file}");
    }
}

#[test]
fn selected_columns_override_detection_and_keep_reposts() {
    let select_columns =
        |id, place| [(ColumnRole::Post, id), (ColumnRole::Text, "text"), (ColumnRole::Home, place)];
    assert_eq!(
        describe_posts(FILES[0], &select_columns("id_str", "user.location")),
        Ok("1|||ご飯 & 茶|47201 2||||".into())
    );
    assert_eq!(
        describe_posts(FILES[4], &select_columns("id", "author.location")),
        Ok("1|||ご飯 & 茶|47201 2||||47201".into())
    );
    assert_eq!(
        describe_posts(FILES[6], &select_columns("status_id", "location")),
        Ok("1|||ご飯 & 茶|47201 2||||47201".into())
    );
    let Err(JobError::Read(error)) = describe_posts(FILES[0], &select_columns("id_str", "user.locatoin"))
    else {
        panic!("the file was read")
    };
    assert_eq!(error.cause, ReadErrorKind::NoSuchColumn("user.locatoin".into()));
}

#[test]
fn location_column_is_geotag_unless_it_is_profile_field() {
    for (file, geotags) in [
        ("user,location,text\na,那覇市,x\na,那覇市,y\nb,那覇市,z\n", 0),
        ("user,followers_count,location,text\na,3,那覇市,x\nb,4,那覇市,y\n", 0),
        ("user,home,text\na,那覇市,x\n", 0),
        ("user,followers_count,location,text\na,3,那覇市,x\na,3,函館市,y\nb,4,那覇市,z\n", 2),
        ("user,area,text\na,那覇市,x\na,那覇市,y\n", 2),
    ] {
        assert_eq!(
            describe_posts(file, &[]).map(|posts| posts.matches("47201").count()),
            Ok(geotags),
            "{file}"
        );
    }
}

#[test]
fn strips_only_quoted_text() {
    let posts = "post,text\n1,START @x 朝\n2,同感QT @x: 函館市\n3,a@b.jp R&D &lt;3\n";
    assert_eq!(describe_posts(posts, &[]), Ok("1|||START @x 朝| 2|||同感| 3|||a@b.jp R&D <3|".into()));
}

#[test]
fn reads_following_and_follower_archives() {
    for (name, expected) in [("following", "a=13101 b=27127 me>a"), ("follower", "a=13101 a>me b=27127")] {
        let file = format!(
            "window.YTD.{name}.part0 = [\n  {{\n \"{name}\" : {{ \"accountId\" : \"a\", \"userLink\" : \"\" }}\n }}\n]"
        );
        assert_eq!(
            describe_dataset(&MemoryFiles::with_baseline().with_file(InputKind::Edges, file).load_dataset()),
            expected
        );
    }
}
