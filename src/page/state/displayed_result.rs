//! The result that a tab displays.

use std::rc::Rc;
use std::sync::Arc;

use idokoro_areas::Lang;
use idokoro_engine::{Breakdown, Report, ResultRowId, Task, ValidationResult};
use idokoro_protocol::{DataVersion, Disclosure, RunSummary};
use idokoro_report::map::Geometry;
use idokoro_report::sample::{SampleMap, SampleResult, create_initial_job, create_sample_setup};
use idokoro_report::{ChangedSettings, ReportContext};

use super::basemap::Basemap;
use super::inputs::Inputs;

/// A result. It is replaced as a whole, so that no view sees parts of two runs.
#[derive(Clone)]
pub struct DisplayedResult {
    /// The inputs that produced the result. Captions and links use these, never the sidebar's.
    pub inputs: Rc<Inputs>,
    pub run: Arc<RunSummary>,
    pub changed_settings: Arc<ChangedSettings>,
    pub geometry: Arc<Geometry>,
    /// The details of the selected row. `None` if the result is a prediction.
    pub breakdown: Option<Arc<Breakdown>>,
}

impl DisplayedResult {
    /// Returns the stored evaluation of the sample, if `inputs` describe that evaluation.
    pub(super) fn load_precomputed(inputs: Rc<Inputs>) -> Option<Self> {
        if (inputs.to_input_config(), inputs.to_job())
            != (create_sample_setup(), create_initial_job(Task::Homes))
        {
            return None;
        }
        let (areas, geometry): SampleMap =
            postcard::from_bytes(include_bytes!("../../../static/sample/map.bin")).ok()?;
        let (import, report, breakdown): SampleResult =
            postcard::from_bytes(include_bytes!("../../../static/sample/result.bin")).ok()?;
        let data_version = DataVersion {
            checksum: 0,
            has_unlabelled_users: inputs.to_job().get_data_requirements().unlabelled_users,
        };
        let run = RunSummary { data_version, areas, import, report: Some(report), replayed: None };
        Some(Self {
            changed_settings: ChangedSettings::new(&inputs.to_input_config(), &inputs.to_job()).into(),
            inputs,
            run: run.into(),
            geometry: Arc::new(geometry),
            breakdown: Some(Arc::new(breakdown)),
        })
    }

    pub fn get_report(&self) -> Option<&Report> {
        self.run.report.as_ref()
    }

    /// Returns the id of the selected result row, or `None` for a prediction.
    pub fn get_selected_row(&self) -> Option<ResultRowId> {
        self.breakdown.as_ref().map(|breakdown| ResultRowId {
            validation_result: breakdown.result_index,
            variant: breakdown.variant,
        })
    }

    /// Returns the validation result that contains the selected row.
    pub fn get_selected_validation(&self) -> Option<&ValidationResult> {
        self.get_report()?.validation_results.get(self.get_selected_row()?.validation_result)
    }

    pub fn create_report_context(&self, lang: Lang, disclosure: Disclosure) -> Option<ReportContext<'_>> {
        Some(ReportContext::new(
            &self.run.areas,
            self.get_report()?,
            &self.changed_settings,
            self.breakdown.as_ref()?,
            disclosure.min_count,
            lang,
        ))
    }

    pub fn to_basemap(&self) -> Basemap {
        Basemap { areas: self.run.areas.clone(), geometry: self.geometry.clone() }
    }
}
