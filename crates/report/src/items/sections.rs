//! Groups the report items of an evaluation into sections.

use idokoro_engine::Task;
use itertools::Itertools;
use strum::VariantArray;

use super::context::{MethodsSection, ReportContext};
use super::{ReportItem, confidence, homes, posts};
use crate::terms;

/// A group of related report items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Section {
    /// Maps of the true and predicted areas.
    Maps,
    /// Charts of error distances.
    Errors,
    /// Tables of all metrics, with confidence intervals.
    Measures,
    /// Charts of calibration and of precision against coverage.
    Confidence,
    /// Error analysis by neighbour count and by area. Homes only.
    Failures,
    /// Matrices of p-values. Homes only.
    Significance,
    /// Charts of distances in the input network. Homes only.
    Network,
    /// The paper's tables and figures, beside its published values.
    Paper,
}

terms!(Section {
    Maps: "Maps", "地図";
    Errors: "Error distances", "誤差距離";
    Measures: "All measures", "指標の詳細";
    Confidence: "Confidence", "確信度";
    Failures: "Where it fails", "誤りの分析";
    Significance: "Significance", "有意差検定";
    Network: "Network", "ネットワーク";
    Paper: "Against the paper", "論文との比較";
});

impl ReportContext<'_> {
    /// Builds the items of `section`. The list is empty if the experiment did not measure what the section displays.
    pub fn build_items(&self, section: Section) -> Vec<ReportItem> {
        let variant = self.get_variant();
        match (section, self.get_task()) {
            (Section::Maps, _) => self.build_maps().build_all_maps(),
            (Section::Errors, _) => self
                .build_error_chart()
                .into_iter()
                .chain([self.build_recall_chart(self.get_relation(), Some(variant))])
                .collect(),
            (Section::Confidence, _) => {
                confidence::build_items(self.get_calibration(), &self.format_subject(), self.lang)
            }
            (Section::Measures, Task::Homes) => homes::results::build_items(self),
            (Section::Measures, Task::Posts) => posts::results::build_items(self),
            (Section::Paper, Task::Homes) => homes::paper::build_items(self),
            (Section::Paper, Task::Posts) => vec![posts::results::build_paper_table(self)],
            (Section::Failures, Task::Homes) => homes::failures::build_items(self),
            (Section::Significance, Task::Homes) => homes::significance::build_items(self),
            (Section::Network, Task::Homes) => homes::network::build_items(self),
            (Section::Failures | Section::Significance | Section::Network, Task::Posts) => Vec::new(),
        }
    }

    /// Builds every non-empty section, for a document. Results and significance tests are included for every trial.
    pub fn build_all_items(&self) -> Vec<(Section, Vec<ReportItem>)> {
        let build_section = |section| {
            if !matches!(section, Section::Measures | Section::Significance) {
                return self.build_items(section);
            }
            let contexts = self
                .report
                .validation_results
                .iter()
                .map(|validation_result| Self { validation_result, ..*self });
            let trial_items = contexts.flat_map(|context| {
                let results = (section == Section::Measures).then(|| context.build_results_table());
                results.into_iter().chain(context.build_items(section))
            });
            trial_items.unique_by(|item| item.slug.clone()).collect()
        };
        let sections = Section::VARIANTS.iter().map(|&section| (section, build_section(section)));
        sections.filter(|(_, items)| !items.is_empty()).collect()
    }

    /// Builds the title, methods and references of the report.
    pub fn build_methods_section(&self) -> MethodsSection {
        match self.get_task() {
            Task::Homes => homes::methods_section::build_methods_section(self.report, self.lang),
            Task::Posts => posts::methods_section::build_methods_section(self.report, self.lang),
        }
    }
}
