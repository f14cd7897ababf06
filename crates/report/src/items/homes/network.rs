//! Charts of the input network: the paper's Figure 2, and link probability against distance.

use idokoro_engine::homes::RelationProfile;
use idokoro_engine::{Decay, DecayBin, DecaySetting};

use crate::chart::{Axis, Series, Style};
use crate::items::errors::compute_bin_fractions;
use crate::items::{ItemBody, ReportContext, ReportItem};
use crate::number::format_significant;
use crate::{Chart, Localize, tr};

/// Builds the network charts. Returns none if the selected relation was not profiled.
pub fn build_items(context: &ReportContext) -> Vec<ReportItem> {
    let Some(profile) =
        context.report.network.iter().find(|profile| Some(profile.relation) == context.get_relation())
    else {
        return Vec::new();
    };
    let lang = context.lang;
    let build_relation_chart =
        |slug, title, x_title, y_title, points: &dyn Fn(&RelationProfile) -> Vec<[f64; 2]>| {
            let series = context.report.network.iter().map(|profile| {
                Series::new(
                    profile.relation.localize(lang),
                    profile.relation as usize,
                    Style::Line,
                    points(profile),
                )
            });
            let chart =
                Chart { x: Axis::new_log(x_title), y: Axis::new_linear(y_title), series: series.collect() };
            ReportItem::new(
                slug,
                title,
                tr!(lang, "Among labelled users.", "ラベル付きユーザー間のみ。"),
                ItemBody::Chart(chart),
            )
        };
    let cumulate_users = |profile: &RelationProfile, denominator: u64| {
        profile
            .mean_distances
            .iter_cumulative()
            .map(|(km, users)| [km, users as f64 / denominator.max(1) as f64])
            .collect()
    };
    vec![
        build_relation_chart(
            "figure-2a",
            tr!(
                lang,
                "Figure 2(a). Share of users whose neighbours are within k km on average",
                "図2(a) 隣接ユーザーとの平均距離がk km以内のユーザーの割合"
            ),
            "k (km)".into(),
            tr!(lang, "Share of users with a neighbour", "隣接ユーザーがいる人に占める割合"),
            &|profile| cumulate_users(profile, profile.mean_distances.total_count()),
        ),
        build_relation_chart(
            "figure-2b",
            tr!(
                lang,
                "Figure 2(b). Users whose neighbours are within k km on average",
                "図2(b) 隣接ユーザーとの平均距離がk km以内のユーザー数"
            ),
            "k (km)".into(),
            tr!(lang, "Users", "ユーザー数"),
            &|profile| cumulate_users(profile, 1),
        ),
        build_relation_chart(
            "figure-2c",
            tr!(
                lang,
                "Figure 2(c). Density of distances between neighbours",
                "図2(c) 隣接ユーザーとの距離の分布"
            ),
            tr!(lang, "Distance (km; at 1, the same area)", "距離（km、1は同一エリア）"),
            tr!(lang, "Share in each tenth of a decade", "割合（1桁を10等分）"),
            &|profile| compute_bin_fractions(&profile.distances),
        ),
        build_decay_chart(context, profile),
    ]
}

fn build_decay_chart(context: &ReportContext, profile: &RelationProfile) -> ReportItem {
    /// A logarithmic axis has no zero, so pairs of users in the same area are plotted at this distance.
    const SAME_AREA_KM: f64 = 0.1;
    let lang = context.lang;
    let compute_points = |probability: &dyn Fn(&DecayBin) -> f64| {
        profile.decay.0.iter().map(|bin| [bin.mean_km.max(SAME_AREA_KM), probability(bin)]).collect()
    };
    let curve = |name: String, colour, style, decay: Decay| {
        let [a, b, c] = [decay.a, decay.b, decay.c].map(format_significant);
        Series::new(
            format!("{name}: a = {a}, b = {b}, c = {c}"),
            colour,
            style,
            compute_points(&|bin| decay.compute_probability(bin.mean_km)),
        )
    };
    let fixed = match context.report.job.study.decay {
        DecaySetting::Fixed(decay) if decay != Decay::BACKSTROM => {
            curve(tr!(lang, "As set", "設定値"), 6, Style::DashedLine, decay)
        }
        _ => curve("Backstrom".into(), 6, Style::DashedLine, Decay::BACKSTROM),
    };
    let observed = Series::new(
        tr!(lang, "Observed", "観測値"),
        0,
        Style::Dots,
        compute_points(&DecayBin::compute_probability),
    );
    let fitted =
        profile.fitted.map(|decay| curve(tr!(lang, "Fitted", "当てはめ"), 1, Style::BoldLine, decay));
    let chart = Chart {
        x: Axis::new_log(tr!(lang, "Distance (km; at 0.1, the same area)", "距離（km、0.1は同一エリア）")),
        y: Axis::new_log(tr!(lang, "Probability of a link", "リンクの確率")),
        series: fitted.into_iter().chain([fixed, observed]).collect(),
    };
    let relation = profile.relation.localize(lang);
    ReportItem::new(
        "decay",
        tr!(lang, "Probability of a link against distance", "距離とリンクの確率"),
        tr!(
            lang,
            "{relation}. p = a (d + b)^c, with d in miles. This curve is fitted to all labelled users; a validation fits its own to training users only.",
            "{relation}。p = a (d + b)^c（dはマイル）。この曲線はラベル付きの全ユーザーに当てはめたもので、検証では学習ユーザーだけに当てはめ直します。"
        ),
        ItemBody::Chart(chart),
    )
}
