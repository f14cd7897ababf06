//! Six short interactive lessons. The engine computes all of their content on demand.

mod celebrities;
mod clues;
mod estimators;
mod exposure;
mod metrics;
mod propagation;
mod resources;
mod toy_network;

use std::cell::OnceCell;

use idokoro_areas::{Atlas, Formula, Lang};
use idokoro_engine::setting::{ParseSettingError, SettingValue};
use idokoro_engine::synth::{Network, Settings};
use idokoro_engine::{Data, ProgressSink, Report};
use idokoro_schema::JobError;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::clues::Clue;
pub use self::resources::LessonResources;
pub use self::toy_network::ToyNetwork;
use crate::{ReportItem, terms};

/// One of the lessons, in teaching order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, VariantArray)]
pub enum Lesson {
    /// The four estimators, on a network of ten users.
    #[default]
    Estimators,
    /// How follows of celebrities make followees less informative than followers.
    Celebrities,
    /// Precision, coverage and error distance.
    Metrics,
    /// Label propagation, iteration by iteration.
    Propagation,
    /// What links reveal about a user, and confidence thresholds.
    Exposure,
    /// What words, mentions and a profile reveal about a user.
    Clues,
}

impl Lesson {
    /// Returns the lesson's 1-based number.
    pub fn to_number(self) -> usize {
        self as usize + 1
    }
}

/// A lesson is serialized as its 1-based number.
impl SettingValue for Lesson {
    fn parse_text(text: &str) -> Result<Self, ParseSettingError> {
        let index = usize::parse_text(text)?.checked_sub(1);
        index.and_then(|position| Self::VARIANTS.get(position).copied()).ok_or(ParseSettingError::NotAChoice)
    }

    fn to_text(&self) -> String {
        self.to_number().to_text()
    }
}

terms!(Lesson {
    Estimators: "Four estimators", "四つの推定法";
    Celebrities: "Followers and followees", "フォロワーとフォロー先";
    Metrics: "Precision, coverage and error", "適合率・カバー率・誤差";
    Propagation: "Label propagation", "ラベル伝搬";
    Exposure: "What friends reveal", "友人から分かること";
    Clues: "What posts give away", "投稿から分かること";
});

/// The state of a lesson's controls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LessonSettings {
    /// The displayed lesson.
    pub lesson: Lesson,
    /// The position of each slider, or `None` for its default.
    pub sliders: [Option<usize>; 2],
    /// The editable network of lesson 1.
    pub network: ToyNetwork,
    /// The enabled clues of lesson 6.
    pub clues: Vec<Clue>,
}

/// A slider with a fixed list of values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SliderState {
    /// The label of the control.
    pub name: String,
    /// The text of each value, in order.
    pub labels: Vec<String>,
    /// The index in `labels` of the selected value.
    pub position: usize,
}

impl LessonSettings {
    /// Returns the slider at `index` and its selected element of `values`.
    fn build_slider<T: Copy>(
        &self,
        index: usize,
        name: String,
        values: &[T],
        default_position: usize,
        label: impl Fn(T) -> String,
    ) -> (SliderState, T) {
        let position = self.sliders[index].unwrap_or(default_position).min(values.len() - 1);
        (
            SliderState { name, labels: values.iter().copied().map(label).collect(), position },
            values[position],
        )
    }
}

/// The content of a lesson for given settings, in one language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonPage {
    /// The opening paragraph.
    pub introduction: String,
    /// The sliders, of which there are at most two.
    pub sliders: Vec<SliderState>,
    /// The sentence that states the result of the current settings.
    pub finding: String,
    /// The SVG markup of the lesson's diagram, if it has one.
    pub diagram: Option<String>,
    /// The tables and charts.
    pub items: Vec<ReportItem>,
    /// The question for the student.
    pub exercise: String,
    /// The model answer to `exercise`.
    pub answer: String,
}

/// Caches the datasets and evaluations that are slow to compute, across changes of the settings.
#[derive(Default)]
pub struct LessonCache {
    dataset: OnceCell<Data>,
    exposure: OnceCell<Report>,
    clues: clues::Experiment,
}

/// Returns the generator settings of the synthetic network that lessons 2, 3 and 5 use.
fn create_dataset_settings() -> Settings {
    Settings { users: 4000, labelled: 1.0, ..Settings::new_sample() }
}

impl LessonCache {
    /// Builds the page of `settings.lesson`, reporting to `progress`.
    pub async fn build_page(
        &self,
        settings: &LessonSettings,
        lang: Lang,
        resources: &impl LessonResources,
        progress: &impl ProgressSink,
    ) -> Result<LessonPage, JobError> {
        match settings.lesson {
            Lesson::Estimators => estimators::build_page(settings, lang, progress).await,
            Lesson::Celebrities => celebrities::build_page(settings, lang, progress).await,
            Lesson::Metrics => {
                metrics::build_page(settings, self.get_dataset(progress).await?, lang, progress).await
            }
            Lesson::Propagation => {
                let dictionary = resources.load_dictionary().await?;
                propagation::build_page(settings, &dictionary, lang, progress).await
            }
            Lesson::Exposure => {
                let report = get_or_try_init(&self.exposure, async || {
                    exposure::evaluate_model(self.get_dataset(progress).await?, progress).await
                });
                Ok(exposure::build_page(settings, report.await?, lang))
            }
            Lesson::Clues => self.clues.build_page(settings, lang, resources, progress).await,
        }
    }

    async fn get_dataset(&self, progress: &impl ProgressSink) -> Result<Data, JobError> {
        get_or_try_init(&self.dataset, async || generate_dataset(create_dataset_settings(), progress).await)
            .await
            .cloned()
    }
}

async fn get_or_try_init<T>(
    cell: &OnceCell<T>,
    init: impl AsyncFnOnce() -> Result<T, JobError>,
) -> Result<&T, JobError> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    // Boxed, since these futures are large and the worker's stack is small.
    let value = Box::pin(init()).await?;
    Ok(cell.get_or_init(|| value))
}

async fn generate_dataset(settings: Settings, progress: &impl ProgressSink) -> Result<Data, JobError> {
    let builder = Network::generate_graph(&settings, progress).await?.to_builder(&Atlas::get_japan());
    Ok(builder.build(Atlas::get_japan(), Formula::Hubeny, false).0.into())
}
