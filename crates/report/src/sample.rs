//! The evaluation that the page displays before its worker has loaded.
//!
//! The result is stored in `static/sample`, so that building the page does not run the engine. `./x sample`
//! regenerates those files, and a test fails when they are out of date.

use std::sync::Arc;

use idokoro_areas::AreaTable;
use idokoro_engine::{Breakdown, Goal, Job, Method, Report, Task, synth};
use idokoro_schema::{ImportReport, InputConfig, Source};

use crate::map::Geometry;

/// The contents of `static/sample/map.bin`, in postcard format: Japan's areas and their coarse outlines.
pub type SampleMap = (Arc<AreaTable>, Geometry);

/// The contents of `static/sample/result.bin`, in postcard format: the sample's evaluation.
pub type SampleResult = (ImportReport, Report, Breakdown);

/// Returns the input configuration of the synthetic sample.
pub fn create_sample_setup() -> InputConfig {
    InputConfig::new(Source::Synthetic(synth::Settings::new_sample()))
}

/// Returns the job that the page opens with: the default evaluation of `task`, plus the `most-common` baseline.
pub fn create_initial_job(task: Task) -> Job {
    let mut job = Job::new(task, Goal::Evaluate);
    if !job.study.methods.contains(&Method::MOST_COMMON) {
        job.study.methods.push(Method::MOST_COMMON);
    }
    job
}
