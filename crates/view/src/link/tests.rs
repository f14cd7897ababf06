use idokoro_engine::Method;
use idokoro_engine::posts::UnixSeconds;
use idokoro_engine::setting::{SettingValue, ValueKind};
use idokoro_report::items::{MapMode, MapSubject};
use idokoro_report::lessons::Lesson;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::*;
use crate::{Panel, Zoom};

fn parse_link(fragment: &str) -> (Link, Vec<String>) {
    Link::parse_fragment(fragment, Lang::En)
}

fn list_choices<T: SettingValue>() -> String {
    let ValueKind::OneOf(names) = T::get_kind() else { panic!("the type is not an enum") };
    names.join(" ")
}

#[test]
fn enum_values_keep_their_released_spellings() {
    assert_eq!(list_choices::<Tab>(), "homes posts learn privacy");
    assert_eq!(list_choices::<EmbedPart>(), "controls map results plots details");
    assert_eq!(
        list_choices::<Panel>(),
        "failures measures confidence significance head-to-head network paper explain predict words import export"
    );
    assert_eq!(list_choices::<MapSubject>(), "homes posts visitors");
    let lessons = [
        Lesson::Estimators,
        Lesson::Celebrities,
        Lesson::Metrics,
        Lesson::Propagation,
        Lesson::Exposure,
        Lesson::Clues,
    ];
    assert_eq!(lessons.map(|lesson| lesson.to_text()), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(list_choices::<MapMode>(), "side-by-side difference accuracy");
}

#[test]
fn default_link_of_each_tab_round_trips() {
    for &tab in Tab::VARIANTS {
        let fragment = Link::default_for(tab, Lang::Ja).to_fragment();
        let (link, ignored) = parse_link(&fragment);
        assert_eq!((link.to_fragment(), ignored), (fragment, Vec::new()));
    }
}

#[test]
fn lists_invalid_settings_and_applies_the_others() {
    let (link, ignored) = parse_link("v=9&seed=abc&%3Cb%3E=red&users=99999999&sure=2&level=city&level=ward");
    assert_eq!(ignored, ["v=9", "seed=abc", "<b>=red", "users=99999999", "sure=2"]);
    assert_eq!(link.form.setup.level, idokoro_areas::Level::City);
    assert!(link.form.sample == Form::default_for(Tab::Homes).sample);
}

#[test]
fn version_1_link_gets_the_defaults_of_its_release() {
    let (link, _) = parse_link("tab=homes&panel=predict");
    assert_eq!((&link.form.study.methods[..], link.is_prediction), (&Method::PAPER[..], true));
    let (link, _) = parse_link("v=2&tab=homes&panel=predict");
    assert!(link.form.study.methods.contains(&Method::MOST_COMMON) && !link.is_prediction);
}

#[test]
fn probability_threshold_defaults_to_the_minimum_confidence() {
    let get_threshold = |fragment| parse_link(fragment).0.view_state.map_options.selection.min_probability;
    assert_eq!(get_threshold("v=2&min-confidence=0.4"), 0.4);
    assert_eq!(get_threshold("v=2&min-confidence=0.4&sure=0.7"), 0.7);
}

#[test]
fn cleared_view_state_holds_no_area_time_or_zoom() {
    let mut state = ViewState::default_for(Tab::Homes);
    state.view_options.panel = Panel::Words;
    let expected = state.clone();
    (state.view_options.area, state.map_options.area) = (Some("13113".into()), Some("27127".into()));
    (state.map_options.time, state.zoom) = (Some(UnixSeconds(1)), Zoom::parse_text("2,0.5,0.5").ok());
    assert!(state.clear_private_fields() == expected);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn any_area_code_survives_escaping(code in "x[a-z &=#%+?/,\"<渋谷]{0,12}x") {
        let mut link = Link::default_for(Tab::Homes, Lang::En);
        link.view_state.view_options.area = Some(code.clone());
        let (parsed, ignored) = parse_link(&link.to_fragment());
        prop_assert_eq!((parsed.view_state.view_options.area, ignored), (Some(code), Vec::new()));
    }

    #[test]
    fn parsed_link_formats_to_a_valid_link(fragment in "((tab|v|seed|zoom|row|users|embed|x)=(posts|learn|map|[0-9.,%-]{0,6})&){0,6}") {
        let written = parse_link(&fragment).0.to_fragment();
        let (link, ignored) = parse_link(&written);
        prop_assert_eq!((link.to_fragment(), ignored), (written, Vec::new()));
    }
}
