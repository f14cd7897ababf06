//! Tests the graph and the solver against the paper's formulas, computed with dense matrices.

use std::sync::LazyLock;

use idokoro_areas::{Atlas, Formula};
use idokoro_text::Dictionary;
use itertools::iproduct;
use pollster::block_on;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::posts::graph::LinkParameters;
use crate::posts::neighbours::Neighbours;
use crate::posts::{Corpus, CorpusBuilder, NewPost, PostData, UnixSeconds};
use crate::{ExperimentConfig, NoProgress, Stage};

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(Dictionary::load_built_in);
const NAMES: [&str; 5] = ["札幌", "仙台", "名古屋", "京都", "那覇"];

/// The author, the time in seconds, the indices of the names in the text, and the label.
type Row = (u32, i64, Vec<usize>, Option<usize>);
type Matrix = Vec<Vec<f64>>;

fn build_data(rows: impl IntoIterator<Item = Row>) -> PostData {
    let mut builder = CorpusBuilder::default();
    for (row, (author, second, names, label)) in (1..).zip(rows) {
        let text = names.iter().map(|&name| format!("{}に行く。", NAMES[name])).join("");
        let (time, area) = (Some(UnixSeconds(second)), label.map(AreaId::new));
        builder
            .add_post(row, NewPost { id: None, author: Some(&author.to_string()), time, text: &text, area });
    }
    block_on(builder.build(Atlas::get_japan(), Formula::Hubeny, Some(&DICTIONARY), None, &NoProgress))
        .expect("NoProgress never cancels")
}

fn build_graph(corpus: &Corpus, parameters: LinkParameters) -> PostGraph {
    let neighbours = block_on(Neighbours::search_corpus(
        corpus,
        parameters.k,
        60,
        1,
        &ProgressCounter::new(&NoProgress, Stage::Estimating, 1),
    ));
    PostGraph::new(corpus, &neighbours.expect("NoProgress never cancels"), parameters)
}

fn predict_all(propagation: &Propagation, corpus: &Corpus) -> (Vec<Estimate>, Convergence) {
    let targets = corpus.iter_ids().collect_vec();
    block_on(propagation.predict_areas(&targets, &ProgressCounter::new(&NoProgress, Stage::Estimating, 1)))
        .expect("NoProgress never cancels")
}

/// Computes S + αT for every pair of posts directly from the texts.
fn compute_dense_weights(corpus: &Corpus, gamma: f64, alpha: f64) -> Matrix {
    let count = |post, name: &str| corpus.get_post(post).text.matches(name).count() as f64;
    let idf = |name| {
        let posts_with = corpus.iter_ids().filter(|&post| count(post, name) > 0.0).count();
        ((1 + corpus.iter_ids().len()) as f64 / (1 + posts_with) as f64).ln() + 1.0
    };
    let vector = |post| {
        let weights = NAMES.map(|name| count(post, name) * idf(name));
        weights.map(|weight| weight / weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt())
    };
    let vectors = corpus.iter_ids().map(vector).collect_vec();
    let weight = |a: PostId, b: PostId| {
        let pairs = || vectors[a.index()].into_iter().zip(vectors[b.index()]);
        let squared_distance: f64 = pairs().map(|(x, y)| (x - y) * (x - y)).sum();
        let similarity =
            if pairs().any(|(x, y)| x * y > 0.0) { (-gamma * squared_distance).exp() } else { 0.0 };
        let [first, second] = [a, b].map(|post| corpus.get_post(post));
        let is_close = first.author == second.author
            && first.time.zip(second.time).is_some_and(|(x, y)| (x.0 - y.0).abs() <= 3600);
        f64::from(a != b) * (similarity + alpha * f64::from(is_close))
    };
    corpus.iter_ids().map(|a| corpus.iter_ids().map(|b| weight(a, b)).collect()).collect()
}

/// Computes (I + λL)⁻¹Y by Gaussian elimination, which on such a matrix keeps the relative accuracy of tiny entries.
fn solve_closed_form(weights: &Matrix, lambda: f64, labels: Matrix) -> Matrix {
    let (posts, degrees) = (weights.len(), weights.iter().map(|row| row.iter().sum::<f64>()).collect_vec());
    let entry = |a: usize, b: usize| {
        let normalised =
            if weights[a][b] > 0.0 { weights[a][b] / (degrees[a] * degrees[b]).sqrt() } else { 0.0 };
        f64::from(a == b) * (1.0 + lambda) - lambda * normalised
    };
    let mut rows = labels
        .into_iter()
        .enumerate()
        .map(|(a, y)| (0..posts).map(|b| entry(a, b)).chain(y).collect_vec())
        .collect_vec();
    for (pivot, other) in iproduct!(0..posts, 0..posts).filter(|(pivot, other)| pivot != other) {
        let factor = rows[other][pivot] / rows[pivot][pivot];
        rows[other] =
            rows[other].iter().zip(&rows[pivot]).map(|(value, above)| value - factor * above).collect();
        rows[other][pivot] = 0.0;
    }
    rows.iter()
        .enumerate()
        .map(|(post, row)| row[posts..].iter().map(|score| score / row[post]).collect())
        .collect()
}

fn generate_rows() -> impl Strategy<Value = Vec<Row>> {
    vec(
        (0..5_u32, 0..20_000_i64, vec(0..NAMES.len(), 0..3), prop::option::weighted(0.15, 0..11_usize)),
        2..28,
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn scores_and_areas_match_closed_form_at_every_alpha(
        rows in generate_rows(),
        gamma in 0.2..4.0_f64,
        lambda in prop::sample::select(vec![0.1, 1.0, 10.0, 100.0]),
    ) {
        let PostData { corpus, labels, .. } = build_data(rows);
        let areas = labels.rank_areas();
        for alpha in ExperimentConfig::PAPER_ALPHAS {
            let indicators = corpus.iter_ids().map(|post| areas.iter().map(|&area| f64::from(labels.get(post) == Some(area))).collect());
            let exact = solve_closed_form(&compute_dense_weights(&corpus, gamma, alpha), lambda, indicators.collect());
            let graph = build_graph(&corpus, LinkParameters { gamma: Some(gamma), alpha, k: 30 });
            let propagation = Propagation::new(&graph, &labels, lambda, TOLERANCE);
            let ((scores, _), (chosen, convergence)) = (propagation.compute_scores::<11>(&areas), predict_all(&propagation, &corpus));
            prop_assert!(convergence.is_reached());
            for (exact, (scores, chosen)) in exact.iter().zip(scores.iter().zip(chosen)) {
                let (total, best) = (exact.iter().sum::<f64>(), exact.iter().copied().fold(0.0, f64::max));
                prop_assert!(exact.iter().zip(scores).all(|(a, b)| (a - b).abs() <= 1e-4 * total), "{exact:?} {scores:?}");
                let near_best = areas.iter().zip(exact).filter(|&(_, &score)| score > 0.9999 * best).map(|(&area, _)| Ok(area));
                let allowed = near_best.chain((total == 0.0).then_some(Err(Abstention::NoLabelInReach))).collect_vec();
                prop_assert!(allowed.contains(&chosen), "α {alpha}: {chosen:?} for {exact:?}");
            }
        }
    }

    #[test]
    fn graph_keeps_top_k_links_and_is_symmetric(rows in generate_rows(), k in 1..5_usize, alpha in 0.0..2.0_f64) {
        let PostData { corpus, .. } = build_data(rows);
        let (graph, dense) = (build_graph(&corpus, LinkParameters { gamma: Some(1.0), alpha, k }), compute_dense_weights(&corpus, 1.0, alpha));
        for (post, row) in graph.rows.iter_lists().enumerate() {
            let heaviest = |weights: Vec<f64>| weights.into_iter().filter(|&weight| weight > 0.0).k_largest_by(k, f64::total_cmp);
            let kept = row.iter().map(|&(other, weight)| f64::from(weight) * graph.root_degrees[post] * graph.root_degrees[other.index()]);
            prop_assert!(heaviest(kept.collect()).zip_eq(heaviest(dense[post].clone())).all(|(a, b)| (a - b).abs() < 1e-5));
            prop_assert!(row.iter().all(|&(other, weight)| graph.rows[other.index()].contains(&(CaseId(post as u32), weight))));
        }
        prop_assert!(graph.rows.iter_lists().flatten().count() <= 2 * k * graph.len());
    }
}

#[test]
fn degree_stays_bounded_when_all_posts_share_one_name() {
    let PostData { corpus, .. } = build_data((0..20_000).map(|author| (author, 0, vec![0], None)));
    let graph = build_graph(&corpus, LinkParameters { gamma: Some(1.0), alpha: 0.0, k: 10 });
    let (min_degree, max_degree) =
        graph.rows.iter_lists().map(<[_]>::len).minmax().into_option().expect("there are posts");
    assert!(min_degree >= 10 && max_degree < 50, "{min_degree} to {max_degree}");
}

#[test]
fn degree_stays_bounded_when_one_author_posts_at_high_rate() {
    let PostData { corpus, .. } =
        build_data((0..50_000).map(|post| (0, post * 3600 / 50_000, Vec::new(), None)));
    let graph = build_graph(&corpus, LinkParameters { gamma: None, alpha: 1.0, k: 10 });
    assert!(graph.rows.iter_lists().all(|row| (10..=30).contains(&row.len())));
}

/// The scores underflow long before the end of the timeline.
#[test]
fn single_label_propagates_through_long_timeline() {
    let PostData { corpus, labels, .. } =
        build_data((0..50_000).map(|post| (0, post, Vec::new(), (post == 0).then_some(7))));
    let graph = build_graph(&corpus, LinkParameters { gamma: None, alpha: 1.0, k: 10 });
    let (chosen, convergence) = predict_all(&Propagation::new(&graph, &labels, 1.0, TOLERANCE), &corpus);
    assert!(convergence.is_reached());
    assert_eq!(
        chosen.into_iter().counts_by(Result::ok).into_iter().collect_vec(),
        [(Some(AreaId::new(7)), 50_000)]
    );
}
