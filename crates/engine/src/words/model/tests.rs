//! Tests the word model on small labelled corpora.

use idokoro_areas::Atlas;
use itertools::Itertools;

use super::*;
use crate::words::TermBagsBuilder;

/// A corpus of labelled texts, followed by one unlabelled text, `target`, whose area is predicted.
struct TestCorpus {
    atlas: std::sync::Arc<Atlas>,
    bags: TermBags,
    labels: Labels,
    target: CaseId,
}

impl TestCorpus {
    fn new<'t>(labelled: impl IntoIterator<Item = (&'t str, &'t str)>, last: &'t str) -> Self {
        let (atlas, mut builder, mut areas) = (Atlas::get_japan(), TermBagsBuilder::default(), Vec::new());
        for (code, text) in labelled.into_iter().chain([("", last)]) {
            builder.add_text(areas.len(), text);
            areas.push(atlas.table().find_by_code(code));
        }
        let (bags, target) = (builder.build((0..areas.len()).map(Some)), CaseId(areas.len() as u32 - 1));
        Self { labels: Labels::new(areas, atlas.table().len()), atlas, bags, target }
    }

    fn build_model(&self) -> WordModel<'_> {
        WordModel::new(&self.bags, &self.labels, self.atlas.table())
    }

    fn find_area(&self, code: &str) -> AreaId {
        self.atlas.table().find_by_code(code).expect("the code is in the atlas")
    }

    fn predict_probability(&self, code: &str) -> f32 {
        let distribution = self.build_model().predict_areas(self.target);
        distribution.iter().find(|&&(area, _)| area == self.find_area(code)).map_or(0.0, |&(_, share)| share)
    }
}

const TOWNS: [(&str, &str); 4] = [
    ("01101", "today 時計台を見た"),
    ("13113", "today 交差点を見た"),
    ("27102", "today たこ焼きを見た"),
    ("47201", "today 美ら海水族館を見た"),
];

#[test]
fn local_word_probability_increases_with_label_count() {
    let [few, many] =
        [4, 40].map(|copies| TestCorpus::new(TOWNS.repeat(copies), "水族館").predict_probability("47201"));
    assert!(0.3 < few && few < many && many > 0.6, "{few}, {many}");
}

#[test]
fn ignores_ubiquitous_and_unique_words() {
    let texts = TestCorpus::new(TOWNS.repeat(20).into_iter().chain([("47201", "once")]), "today once を見た");
    assert_eq!(texts.build_model().predict_areas(texts.target), []);
}

#[test]
fn predicts_nothing_without_labels() {
    let texts = TestCorpus::new([("", "fog")], "fog");
    assert_eq!(texts.build_model().predict_areas(texts.target), []);
    assert_eq!(texts.build_model().find_top_words(texts.target, texts.find_area("47201")), []);
}

#[test]
fn regional_word_favours_towns_that_never_used_it() {
    let okinawa = ["47201", "47205", "47207", "47208", "47209", "47210", "47211", "47212"];
    let elsewhere = [("01101", "hello"), ("13113", "hello")].repeat(20);
    let labelled =
        okinawa.map(|code| (code, "haisai")).into_iter().chain([("47213", "hello")]).chain(elsewhere);
    let texts = TestCorpus::new(labelled, "haisai");
    let (lift_in_okinawa, lift_in_tokyo) =
        (texts.predict_probability("47213"), texts.predict_probability("13113") / 20.0);
    assert!(lift_in_okinawa > 1.3 * lift_in_tokyo, "{lift_in_okinawa}, {lift_in_tokyo}");
}

#[test]
fn explanation_lists_each_whole_word_once() {
    let texts = TestCorpus::new(TOWNS.repeat(20), "today 海水族館と時計台");
    let words = |code| texts.build_model().find_top_words(texts.target, texts.find_area(code));
    assert_eq!(words("47201").iter().map(|word| &word.word).collect_vec(), ["海水族館"]);
    assert_eq!(words("01101").iter().map(|word| &word.word).collect_vec(), ["時計台"]);
}

#[test]
fn zone_scoring_matches_area_scoring() {
    let atlas = Atlas::get_japan();
    let words = ["north common", "east common", "middle", "west common", "south"];
    let labelled = atlas.table().iter().step_by(7).flat_map(|(id, area)| {
        vec![(area.code.as_str(), words[id.index() / 400]); 1 + id.index() * id.index() % 11]
    });
    let labelled = labelled.collect_vec();
    for text in ["south", "north middle common", "east west"] {
        let texts = TestCorpus::new(labelled.iter().copied(), text);
        let mut model = texts.build_model();
        let by_areas = model.predict_areas(texts.target);
        model.shares = Some(ZoneShares::new(&model.counts.zones, &texts.labels));
        let by_zones = model.predict_areas(texts.target);
        assert_eq!([by_areas.len(), by_zones.len()], [24; 2]);
        // Areas that tie may come in either order.
        let tie_key = |&(area, _): &(AreaId, f32)| (area.index() / 400, texts.labels.counts()[area.index()]);
        assert_eq!(tie_key(&by_areas[0]), tie_key(&by_zones[0]));
        assert!(by_areas.iter().zip(&by_zones).all(|(a, b)| (a.1 / b.1 - 1.0).abs() < 1e-3), "{text}");
    }
}
