//! Lesson 4: label propagation, round by round.

use idokoro_areas::{Atlas, Formula, Lang, Level};
use idokoro_engine::posts::{
    Corpus, CorpusBuilder, NewPost, PostData, PostId, PropagationSnapshot, UnixSeconds,
};
use idokoro_engine::{ExperimentConfig, ProgressSink};
use idokoro_schema::JobError;
use idokoro_text::Dictionary;
use itertools::Itertools;
use maud::{Html, html};

use super::{LessonPage, LessonSettings};
use crate::chart::PALETTE;
use crate::number::{MISSING_TEXT, format_exact, format_significant};
use crate::svg::{MUTED_COLOUR, SvgImage, TEXT_COLOUR, format_hex, render_legend, round_px};
use crate::table::TableCell;
use crate::{ItemBody, ReportItem, Table, tr};

/// Each post's author, minute, text, English translation, and geotag as a prefecture code (empty for none).
const POSTS: [(u8, u8, &str, &str, &str); 9] = [
    (0, 0, "札幌に着いた", "Arrived in Sapporo", "01000"),
    (0, 20, "ラーメンがおいしい", "Good ramen", ""),
    (0, 50, "京都のお土産をもらった", "Got a gift from Kyoto", ""),
    (0, 100, "外は寒い", "Cold outside", ""),
    (1, 0, "京都で紅葉を見る", "Autumn leaves in Kyoto", "26000"),
    (1, 55, "次は宇治へ", "On to Uji", ""),
    (2, 50, "宇治で写真を撮る", "Photos at Uji", ""),
    (2, 90, "そろそろ帰る", "Heading home", ""),
    (2, 170, "おやすみ", "Good night", ""),
];

pub(super) async fn build_page(
    settings: &LessonSettings,
    dictionary: &Dictionary,
    lang: Lang,
    progress: &impl ProgressSink,
) -> Result<LessonPage, JobError> {
    let (round_slider, round) = settings.build_slider(
        0,
        tr!(lang, "Round", "反復回数"),
        &[0, 1, 2, 3, 4, 5, 10, 30],
        1,
        |round| round.to_string(),
    );
    let name = tr!(lang, "α, the weight of a time link", "α（時間のリンクの重み）");
    let (alpha_slider, alpha) =
        settings.build_slider(1, name, &[0.0, 0.1, 1.0, 10.0, 1000.0], 3, format_exact);

    let (atlas, mut builder) =
        (Atlas::get_japan().merge_to_level(Level::Prefecture), CorpusBuilder::default());
    for (row, (author, minute, text, _, code)) in (1..).zip(POSTS) {
        let (time, area) = (Some(UnixSeconds(60 * i64::from(minute))), atlas.table().find_by_code(code));
        builder.add_post(row, NewPost { id: None, author: Some(&author.to_string()), time, text, area });
    }
    let data = builder.build(atlas, Formula::Hubeny, Some(dictionary), None, progress).await?;
    let study =
        ExperimentConfig { lambda: Some(4.0), gamma: Some(1.0), k: Some(10), ..ExperimentConfig::default() };
    let (corpus, rounds) =
        (&*data.corpus, PropagationSnapshot::run_iterations(round, &data, &study, alpha, progress).await?);
    let (reached, post_count) =
        (corpus.iter_ids().filter_map(|post| find_top_region(&rounds, post)).count(), POSTS.len());

    Ok(LessonPage {
        introduction: tr!(
            lang,
            "Three users wrote nine posts, one user to a row, and only posts 1 and 5 have a geotag. Posts are linked if they share a place name (dashed), or if one user sent them within an hour (solid). In each round, every post passes its scores along its links, and takes the region with the highest. α says how much a time link counts against a link by name.",
            "3人（1行に一人）の投稿が9件あり、位置情報があるのは1番と5番だけです。同じ地名を含む投稿どうし（破線）と、同じ人が1時間以内に送った投稿どうし（実線）をリンクで結びます。反復のたびに各投稿がリンクに沿ってスコアを伝え、最も高い地域を推定とします。αは、地名のリンクに対する時間のリンクの重みです。"
        ),
        sliders: vec![round_slider, alpha_slider],
        finding: tr!(
            lang,
            "After round {round}, a label has reached {reached} of the {post_count} posts.",
            "{round}回の反復で、{post_count}件中{reached}件にラベルが届いています。"
        ),
        diagram: Some(render_diagram(&data, &rounds, lang).into_string()),
        items: vec![ReportItem::new(
            "lesson-scores",
            tr!(lang, "Scores", "スコア"),
            String::new(),
            ItemBody::Table(build_score_table(corpus, &rounds, lang)),
        )],
        exercise: tr!(
            lang,
            "Go to round 30. Where is post 3 placed with α = 0, and where with α = 10? Which is more believable? Why does post 9 never get a region?",
            "反復回数を30にしてください。3番の投稿は、α = 0 と α = 10 でそれぞれどこと推定されますか。どちらがもっともらしいでしょうか。また、9番にいつまでも地域が付かないのはなぜでしょうか。"
        ),
        answer: tr!(
            lang,
            "With α = 0 only names count, and post 3 goes to Kyoto. With α = 10 it goes to Hokkaido, where its author was 50 minutes before: naming a place is not being there. Post 9 names no place and is 80 minutes after the one before it, so it has no link at all.",
            "α = 0 では地名だけが効くので京都府、α = 10 では50分前に本人がいた北海道になります。地名を書いたからといって、そこにいるとは限りません。9番は地名を含まず、直前の投稿から80分たっているため、リンクが一本もありません。"
        ),
    })
}

/// Returns the index of the region with the highest score for `post`, or `None` if no score is positive.
fn find_top_region(rounds: &PropagationSnapshot, post: PostId) -> Option<usize> {
    let scores = &rounds.scores[post.index()];
    scores.iter().copied().position_max_by(f64::total_cmp).filter(|&index| scores[index] > 0.0)
}

fn build_score_table(corpus: &Corpus, rounds: &PropagationSnapshot, lang: Lang) -> Table {
    let names =
        rounds.areas.iter().map(|&area| corpus.atlas.table()[area].name.get(lang).to_owned()).collect_vec();
    let rows = corpus.iter_ids().zip(POSTS).map(|(post, (.., text, translation, _))| {
        let text = TableCell {
            highlights: Some(Vec::new()),
            ..tr!(lang, "{text} ({translation})", "{text}").into()
        };
        let estimate = find_top_region(rounds, post).map_or(MISSING_TEXT, |index| &names[index]).to_owned();
        let scores = rounds.scores[post.index()]
            .iter()
            .map(|&score| TableCell::from_number(Some(score + 0.0), format_significant));
        [corpus.get_post(post).name.to_string().into(), estimate.into(), text]
            .into_iter()
            .chain(scores)
            .collect()
    });
    Table::new(
        [tr!(lang, "Post", "投稿"), tr!(lang, "Estimate", "推定"), tr!(lang, "Text", "本文")],
        names.clone(),
        rows,
    )
}

fn render_diagram(
    PostData { corpus, labels, .. }: &PostData,
    rounds: &PropagationSnapshot,
    lang: Lang,
) -> Html {
    let get_position = |post: PostId| {
        let (author, minute, ..) = POSTS[post.index()];
        [24.0 + 1.75 * f64::from(minute), 52.0 + 72.0 * f64::from(author)]
    };
    let max_weight = rounds.links.iter().map(|link| link.2).fold(0.0, f64::max);
    let swatches = rounds.areas.iter().zip(PALETTE).map(|(&area, colour)| {
        (
            html! { rect width="18" height="12" fill=(format_hex(colour)) fill-opacity="0.45" {} },
            corpus.atlas.table()[area].name.get(lang).to_owned(),
        )
    });
    let content = html! {
        @for &(from, to, weight) in &rounds.links {
            @let ([x0, y0], [x1, y1]) = (get_position(from), get_position(to));
            @let bend = (to.index() - from.index() - 1) as f64 * if y0 == y1 { 60.0 } else { 0.0 };
            path d={ "M" (x0) " " (y0) "Q" (x0.midpoint(x1)) " " (y0.midpoint(y1) - bend) " " (x1) " " (y1) } fill="none"
                stroke=(MUTED_COLOUR) stroke-width=(round_px(0.8 + 2.5 * weight / max_weight)) stroke-dasharray=[(y0 != y1).then_some("5 4")] {}
        }
        @for post in corpus.iter_ids() {
            @let ([x, y], has_label) = (get_position(post), labels.get(post).is_some());
            circle cx=(x) cy=(y) r="13" fill="#fff" stroke=(TEXT_COLOUR) stroke-width=(if has_label { 5.0 } else { 1.5 }) {}
            @if let Some(lane) = find_top_region(rounds, post) { circle cx=(x) cy=(y) r="13" fill=(format_hex(PALETTE[lane])) fill-opacity="0.45" {} }
            text x=(x) y=(y + 4.0) text-anchor="middle" { (corpus.get_post(post).name) }
        }
        g transform="translate(10 226)" { (render_legend(swatches, 330.0).content) }
    };
    SvgImage { width: 340.0, height: 246.0, content }.to_svg(&tr!(
        lang,
        "Nine posts and their links",
        "9件の投稿とリンク"
    ))
}
