//! The report items that explain one post's estimate.

use idokoro_areas::{AreaId, AreaTable, Lang};
use idokoro_engine::Estimate;
use idokoro_engine::posts::{LinkedPost, PostExplanation, PostView};
use idokoro_schema::ResolvedTimeZone;
use itertools::Itertools;

use crate::items::local_words::build_word_evidence_table;
use crate::items::maps::build_evidence_map;
use crate::items::{ItemBody, ReportItem, confidence, format_area_name};
use crate::number::{MISSING_TEXT, format_percent};
use crate::table::TableCell;
use crate::{Localize, Table, tr};

/// Returns the map of the labels that support the estimate, and the tables of evidence.
pub fn explain_post(
    explanation: &PostExplanation,
    areas: &AreaTable,
    time_zone: &ResolvedTimeZone,
    lang: Lang,
) -> (ReportItem, Vec<ReportItem>) {
    let (PostExplanation { post, author, timeline, links, path, .. }, formatter) =
        (explanation, PostFormatter { areas, time_zone, lang });
    let fields = [
        (tr!(lang, "Text", "本文"), format_post_text(post)),
        (tr!(lang, "User", "ユーザー"), author.clone().unwrap_or_else(|| MISSING_TEXT.into()).into()),
        (formatter.format_time_heading(), formatter.format_time(post)),
        (tr!(lang, "Estimate", "推定"), formatter.format_estimate(post.estimate)),
        (tr!(lang, "Geotag", "位置情報"), formatter.format_area(post.truth)),
    ];
    let name = &post.name;
    let post_table = Table::new(
        [tr!(lang, "Post", "投稿"), name.clone()],
        [],
        fields.map(|(label, value)| vec![label.into(), value]),
    );
    let variant = explanation.variant.localize(lang);
    let mut tables = vec![ReportItem::new(
        "explain-post",
        tr!(lang, "Estimate for post {name}", "投稿 {name} の推定"),
        tr!(lang, "{variant}. Place names are marked.", "{variant}。地名を強調しています。"),
        ItemBody::Table(post_table),
    )];
    let confidence_tables = explanation.confidence.map(|confidence| {
        confidence::build_confidence_tables(confidence, &explanation.influences, areas, lang)
    });
    tables.extend(confidence_tables.into_iter().flatten());
    tables.extend(build_word_evidence_table(&explanation.words, lang));
    tables.extend((!links.is_empty()).then(|| {
        let title = tr!(lang, "The links that carried its label", "ラベルを伝えたリンク");
        let note =
            tr!(lang, "By their share of the winning score.", "選ばれた地域のスコアへの寄与が大きい順。");
        ReportItem::new("explain-links", title, note, ItemBody::Table(formatter.build_link_table(links)))
    }));
    tables.extend((!path.is_empty()).then(|| {
        let title = tr!(lang, "The strongest path to a label", "ラベルまでの最も強い経路");
        let note =
            tr!(lang, "Each post links to the one above it.", "各投稿は一つ上の投稿とリンクしています。");
        ReportItem::new("explain-path", title, note, ItemBody::Table(formatter.build_link_table(path)))
    }));
    tables.extend((!timeline.is_empty()).then(|| {
        let note =
            tr!(lang, "The posts around this one, which has the arrow.", "この投稿（矢印）の前後の投稿。");
        ReportItem::new(
            "explain-timeline",
            tr!(lang, "Its author's timeline", "投稿者のタイムライン"),
            note,
            ItemBody::Table(formatter.build_timeline_table(timeline, post)),
        )
    }));
    (build_label_map(explanation, areas, lang), tables)
}

fn format_post_text(post: &PostView) -> TableCell {
    TableCell { highlights: Some(post.place_names.clone()), ..post.text.clone().into() }
}

#[derive(Clone, Copy)]
struct PostFormatter<'a> {
    areas: &'a AreaTable,
    time_zone: &'a ResolvedTimeZone,
    lang: Lang,
}

impl PostFormatter<'_> {
    fn format_time_heading(self) -> String {
        let zone = self.time_zone.name();
        tr!(self.lang, "Time ({zone})", "日時（{zone}）")
    }

    fn format_time(self, post: &PostView) -> TableCell {
        post.time
            .and_then(|time| self.time_zone.format_time(time))
            .unwrap_or_else(|| MISSING_TEXT.into())
            .into()
    }

    fn format_area(self, area: Option<AreaId>) -> TableCell {
        area.map_or_else(|| MISSING_TEXT.into(), |area| format_area_name(self.areas, area, self.lang)).into()
    }

    fn format_estimate(self, estimate: Option<Estimate>) -> TableCell {
        match estimate {
            Some(Err(abstention)) => abstention.localize(self.lang).into(),
            _ => self.format_area(estimate.and_then(Result::ok)),
        }
    }

    fn format_headings(self) -> [String; 5] {
        let lang = self.lang;
        let [post, time, text] =
            [tr!(lang, "Post", "投稿"), self.format_time_heading(), tr!(lang, "Text", "本文")];
        [post, time, text, tr!(lang, "Training label", "学習に使われたラベル"), tr!(lang, "Estimate", "推定")]
    }

    fn build_row(self, post: &PostView) -> Vec<TableCell> {
        let label = self.format_area(post.truth.filter(|_| post.is_training));
        vec![
            post.name.clone().into(),
            self.format_time(post),
            format_post_text(post),
            label,
            self.format_estimate(post.estimate),
        ]
    }

    fn build_timeline_table(self, timeline: &[PostView], explained_post: &PostView) -> Table {
        let arrow =
            |post: &PostView| TableCell::from(if post.id == explained_post.id { "→" } else { "" }.to_owned());
        let rows = timeline.iter().map(|post| [vec![arrow(post)], self.build_row(post)].concat());
        Table::new([String::new()].into_iter().chain(self.format_headings()), [], rows)
    }

    fn build_link_table(self, links: &[LinkedPost]) -> Table {
        let lang = self.lang;
        let rows = links.iter().map(|linked| {
            let by_name = linked.link.shares_a_name.then(|| tr!(lang, "place name", "地名"));
            let by_time = linked
                .link
                .seconds_apart
                .map(|seconds| seconds / 60)
                .map(|minutes| tr!(lang, "{minutes} min", "{minutes}分差"));
            let link = by_name.into_iter().chain(by_time).join(" + ");
            [
                self.build_row(&linked.post),
                vec![link.into(), TableCell::from_number(Some(linked.link.share), format_percent)],
            ]
            .concat()
        });
        Table::new(
            self.format_headings().into_iter().chain([tr!(lang, "Link", "リンク")]),
            [tr!(lang, "Share", "寄与")],
            rows,
        )
    }
}

/// Builds the map of labels. Its lines start at the post's geotag or, without one, at its estimate.
fn build_label_map(explanation: &PostExplanation, areas: &AreaTable, lang: Lang) -> ReportItem {
    let mut counts = vec![0; areas.len()];
    explanation.iter_areas().for_each(|area| counts[area.index()] += 1);
    let title = tr!(
        lang,
        "Its estimate, and the labels and estimates around it",
        "この投稿の推定と、周辺の投稿のラベル・推定"
    );
    let origin = explanation.post.truth.or_else(|| explanation.post.estimate?.ok());
    let map = build_evidence_map(&title, areas, &counts, origin, lang);
    ReportItem::new("map-links", title, explanation.variant.localize(lang), map)
}
