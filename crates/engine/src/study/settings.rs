//! The configuration of a run, from which the page and the command line get the same result.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::error_reference::ErrorReference;
use super::method::{Method, Variant};
use super::validation::Validation;
use crate::cases::SplitBy;
use crate::decay::{Decay, DecaySetting};
use crate::graph::Relation;
use crate::inference::{DecisionPolicy, DecisionRule, Evidence};
use crate::setting::Task::{self, Homes, Posts};
use crate::setting::{SettingGroup, SettingMetadata};
use crate::study::PropagationGraph;

const PROBABILITIES: SettingGroup = SettingGroup::Detail(["Probabilities", "確率"]);
const VOTE_LIMITS: SettingGroup = SettingGroup::Detail(["Majority vote", "多数決"]);
const DECAY: SettingGroup =
    SettingGroup::Detail(["Probability model: p = a (miles + b)^c", "確率モデル：p = a (マイル + b)^c"]);
const PROPAGATION: SettingGroup =
    SettingGroup::Detail(["Spatial propagation and total variation", "空間ラベル伝搬・全変動最小化"]);
const TIME_LINKS: SettingGroup = SettingGroup::Detail(["Time links", "時間のリンク"]);
const TUNED: SettingGroup = SettingGroup::Detail(["Left empty, each is tuned", "空欄の値は自動で調整"]);

crate::settings! {
    /// The settings of a run. The default is the homes paper's 4 × 4 table under leave-one-out.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    pub struct ExperimentConfig {
        /// The methods to run
        methods: Vec<Method> = Method::PAPER.into() => SettingMetadata::new("method", "Methods", "手法");
        /// Who counts as a neighbour
        relations: Vec<Relation> = Relation::VARIANTS.into()
            => SettingMetadata::new("relation", "Who counts as a neighbour", "隣接ユーザーとみなす関係").with_task(Homes);
        /// The weights of a time link against a text link
        alphas: Vec<f64> = ExperimentConfig::PAPER_ALPHAS.into() => SettingMetadata::new("alpha", "α", "α").with_task(Posts).with_range(0.0, 1e12);

        /// Any of loo, kfold:K, labelled:F and split:FILE. With learned, the default is kfold:10
        validations: Vec<Validation> = vec![Validation::LeaveOneOut]
            => SettingMetadata::new("validation", "Validation", "検証").with_task(Homes).with_group(SettingGroup::Validation);
        /// The share of the geotagged posts that trains
        labelled: f64 = 0.005 => SettingMetadata::new("labelled", "Share labelled", "ラベル率").with_task(Posts).with_group(SettingGroup::Validation);
        /// Draw that share of the posts, or of their users
        split_by: SplitBy = SplitBy::Post
            => SettingMetadata::new("split", "Drawn", "抽出の単位").with_task(Posts).with_group(SettingGroup::Validation);
        /// How many times to draw the splits
        repeats: u32 = 1 => SettingMetadata::new("repeats", "Repeats", "繰り返し回数").with_group(SettingGroup::Validation).with_range(1.0, 100.0);
        /// Measure errors to the centre of the true area, or to the point that the label came as
        errors_to: ErrorReference = ErrorReference::Centre
            => SettingMetadata::new("errors-to", "Errors are measured to", "誤差の基準").with_group(SettingGroup::Validation);
        /// Also measure accuracy against the share labelled
        sweep: bool = false => SettingMetadata::new("sweep", "Sweep the share", "ラベル率を掃引").with_group(SettingGroup::Validation);
        /// Also describe the network: degrees, distances and the decay of links
        network: bool = false => SettingMetadata::new("network", "Also describe the network", "ネットワークの統計も求める")
            .with_task(Homes).with_group(SettingGroup::Validation);
        /// Decides the splits and the random draws
        seed: u64 = 1 => SettingMetadata::new("seed", "Seed", "シード").with_group(SettingGroup::Sampling);

        /// Learned and fused answer with the likeliest area, the one of least expected distance, or by within:KM the one likeliest to be that near
        aim: DecisionRule = DecisionRule::Area => SettingMetadata::new("aim", "Answer", "回答").with_group(PROBABILITIES);
        /// They abstain when the answer's probability is lower, such as 0.6
        min_confidence: f64 = 0.0
            => SettingMetadata::new("min-confidence", "Least confidence", "確信度の下限").with_group(PROBABILITIES).with_range(0.0, 1.0);
        /// They leave out these kinds of evidence
        without: Vec<Evidence> = Vec::new() => SettingMetadata::new("without", "Evidence left out", "使わない手がかり");

        /// Majority vote abstains with fewer labelled neighbours
        min_neighbours: u32 = 0
            => SettingMetadata::new("min-neighbours", "Least neighbours", "隣接ユーザー数の下限").with_task(Homes).with_group(VOTE_LIMITS);
        /// Majority vote abstains with more labelled neighbours
        max_neighbours: Option<u32> = None
            => SettingMetadata::new("max-neighbours", "Most (empty: no limit)", "上限（空欄で無制限）").with_task(Homes).with_group(VOTE_LIMITS);
        /// Majority vote abstains if the winner has fewer votes
        min_votes: u32 = 0 => SettingMetadata::new("min-votes", "Least votes", "得票数の下限").with_task(Homes).with_group(VOTE_LIMITS);
        /// The probability model's constants A,B,C, for miles, or fit to fit them to the training users
        decay: DecaySetting = DecaySetting::Fixed(Decay::BACKSTROM)
            => SettingMetadata::new("decay", "Fit to the training users", "学習ユーザーに当てはめる").with_task(Homes).with_group(DECAY);
        /// The graph of spatial-propagation and total-variation: the chosen relation, or reciprocated mentions as published
        propagation_graph: PropagationGraph = PropagationGraph::Relation
            => SettingMetadata::new("propagation-graph", "Graph (reciprocated: as published)", "グラフ（reciprocated は原論文の相互メンション）")
                .with_task(Homes).with_group(PROPAGATION);

        /// Two posts of one user at most this many minutes apart have a time link
        window_minutes: u32 = 60
            => SettingMetadata::new("window", "Time window (minutes)", "時間のリンクの範囲（分）").with_task(Posts).with_group(TIME_LINKS);
        /// How far labels spread; tuned if not given
        lambda: Option<f64> = None => SettingMetadata::new("lambda", "λ", "λ").with_task(Posts).with_group(TUNED).with_range(0.001, 1000.0);
        /// The RBF kernel's γ; tuned if not given
        gamma: Option<f64> = None => SettingMetadata::new("gamma", "γ", "γ").with_task(Posts).with_group(TUNED).with_range(0.001, 20.0);
        /// The links that each post keeps; tuned if not given
        k: Option<u32> = None => SettingMetadata::new("k", "k", "k").with_task(Posts).with_group(TUNED).with_range(1.0, 100.0);
        /// The SVM's C; tuned if not given
        c: Option<f64> = None => SettingMetadata::new("c", "C", "C").with_task(Posts).with_group(TUNED).with_range(0.001, 1000.0);
    }
}

impl ExperimentConfig {
    /// The values of α in Table 1 of Ueda et al.
    pub const PAPER_ALPHAS: [f64; 4] = [0.0, 1.0, 10.0, 2_147_483_647.0];

    /// Returns the variants for `task`: each method on each relation, or at each α if it takes one.
    pub fn list_variants(&self, task: Task) -> Vec<Variant> {
        // Adding zero turns −0 into 0.
        let alphas = self.alphas.iter().map(|alpha| alpha + 0.0).unique_by(|alpha| alpha.to_bits());
        let mut variants = Vec::new();
        for &method in self.methods.iter().unique() {
            match task {
                Homes => variants
                    .extend(self.relations.iter().unique().map(|&relation| method.with_relation(relation))),
                Posts if method.get_info().takes_alpha => {
                    variants
                        .extend(alphas.clone().map(|alpha| Variant { alpha: Some(alpha), ..method.into() }));
                }
                Posts => variants.push(method.into()),
            }
        }
        variants
    }

    /// Returns the distinct validations of an evaluation of `task`.
    pub fn list_validations(&self, task: Task) -> Vec<Validation> {
        match task {
            Homes => self.validations.iter().copied().unique_by(Validation::to_string).collect(),
            Posts if self.validations.contains(&Validation::Fixed) => vec![Validation::Fixed],
            Posts => vec![Validation::Labelled(self.labelled)],
        }
    }

    /// Returns whether an evaluation of `task` has a random split, which `repeats` can repeat.
    pub fn has_random_splits(&self, task: Task) -> bool {
        self.sweep || self.list_validations(task).into_iter().any(Validation::is_random)
    }

    /// Returns whether leave-one-out is exact for `method` under the decay setting.
    pub fn can_leave_one_out(&self, method: Method) -> bool {
        (method.get_info().supports_leave_one_out)(self.decay)
    }

    /// Returns the decision rule and the confidence threshold of the methods that give probabilities.
    pub fn to_decision_policy(&self) -> DecisionPolicy {
        DecisionPolicy { rule: self.aim, min_probability: self.min_confidence }
    }

    /// Returns whether any limit on the neighbours or votes of majority vote is set.
    pub fn has_vote_limits(&self) -> bool {
        (self.min_neighbours, self.max_neighbours, self.min_votes) != (0, None, 0)
    }
}
