//! Tests the time zone in which a file's times are interpreted.

use idokoro_areas::BuiltIn;
use idokoro_engine::NoProgress;
use idokoro_engine::setting::SettingValue;
use idokoro_pipeline::load_posts;
use idokoro_schema::{InputConfig, InputKind};
use itertools::Itertools;
use jiff::Timestamp;

use crate::harness::MemoryFiles;

/// Loads one post for each of `times`, and returns the zone's name followed by each post's time in UTC.
fn load_times(atlas: BuiltIn, time_zone: &str, times: &[&str]) -> String {
    let rows = times.iter().map(|time| format!("a,{time},35.66,139.7\n")).join("");
    let files = MemoryFiles::default().with_file(InputKind::Posts, format!("user,time,lat,lon\n{rows}"));
    let setup = InputConfig {
        atlas,
        time_zone: SettingValue::parse_text(time_zone).expect("the zone is valid"),
        ..files.build_config()
    };
    let loaded = pollster::block_on(load_posts(&setup, &files, &NoProgress)).expect("the posts are valid");
    let corpus = &loaded.data.corpus;
    let times = corpus.iter_ids().map(|id| corpus.get_post(id)).sorted_by_key(|post| post.row).map(|post| {
        let timestamp = post.time.and_then(|time| Timestamp::from_second(time.0).ok());
        timestamp.map_or("none".into(), |timestamp| timestamp.strftime("%H:%M").to_string())
    });
    [loaded.import.get_time_zone_name()].into_iter().chain(times).join(" ")
}

#[test]
fn the_default_zone_depends_on_the_atlas_and_the_offsets() {
    let (local, central, eastern) = ("2024-07-04 12:00", "2024-07-04T12:00:00-05:00", "2024/7/4 12:00 EDT");
    assert_eq!(load_times(BuiltIn::Japan, "", &[local, central]), "Asia/Tokyo 03:00 17:00");
    assert_eq!(load_times(BuiltIn::World, "", &[local, central, "1720112400"]), "-05:00 17:00 17:00 17:00");
    assert_eq!(load_times(BuiltIn::World, "", &[central, eastern, local]), "UTC 17:00 16:00 12:00");
    assert_eq!(load_times(BuiltIn::World, "", &[local]), "UTC 12:00");
}

#[test]
fn a_named_zone_follows_daylight_saving_time() {
    let times = ["2024-01-04 12:00", "2024-07-04 12:00", "2024-03-10 02:30", "2024-11-03 01:30", "45477.5"];
    let expected = "America/Chicago 18:00 17:00 08:30 06:30 17:00";
    assert_eq!(load_times(BuiltIn::World, "America/Chicago", &times), expected);
}

#[test]
fn a_date_among_full_times_is_not_put_at_midnight() {
    let times = [&["2024-07-04"][..], &["2024-07-04 12:00"; 20]].concat();
    assert!(load_times(BuiltIn::Japan, "", &times).starts_with("Asia/Tokyo none 03:00"));
}
