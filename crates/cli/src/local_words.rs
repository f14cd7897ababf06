//! Writes the table and the map of the most local words of each area.

use idokoro_analysis::MinCount;
use idokoro_engine::{Data, DataRequirements};
use idokoro_pipeline::export;
use idokoro_report::items::{
    RenderContext, build_local_word_items, compute_word_extent, format_no_local_words,
};
use idokoro_report::map::Geometry;
use idokoro_report::{ChangedSettings, FigureOptions};
use idokoro_schema::{ImportReport, JobError};

use crate::args::RunOutputArgs;
use crate::console::Console;
use crate::disk::{write_bytes, write_sheet};

fn is_requested(output: &RunOutputArgs) -> bool {
    output.local_words.is_some() || output.word_map.is_some()
}

/// Returns `requirements`, extended with the text of users' posts if these outputs are requested.
pub fn extend_requirements(requirements: DataRequirements, output: &RunOutputArgs) -> DataRequirements {
    DataRequirements { post_places: requirements.post_places || is_requested(output), ..requirements }
}

pub async fn write_outputs(
    data: &Data,
    import: &ImportReport,
    changed_settings: &ChangedSettings,
    output: &RunOutputArgs,
    console: &Console,
) -> Result<(), JobError> {
    if !is_requested(output) {
        return Ok(());
    }
    let (words, areas) = (data.find_local_words(console).await?, data.get_atlas().table());
    let (min, lang, is_synthetic) = (MinCount(output.min_count), console.lang, import.is_synthetic);
    if words.filter_by_user_count(min.0).next().is_none() {
        console.print_message(&format_no_local_words(lang));
    }
    if let Some(path) = &output.local_words {
        let sheet = export::export_local_words(&words, areas, min, lang)
            .with_changed_settings(&changed_settings.format_options());
        write_sheet(path, sheet.with_synthetic_flag(is_synthetic))?;
    }
    let Some(path) = &output.word_map else { return Ok(()) };
    let geometry = &Geometry::from_case_counts(
        data.get_atlas(),
        &data.get_labels().counts().iter().map(|&count| count.into()).collect::<Vec<_>>(),
    );
    let render_context = RenderContext {
        lang,
        is_synthetic,
        changed_settings,
        geometry,
        view: compute_word_extent(&words, min, geometry).limit_aspect_ratio(),
    };
    let (map, _) = build_local_word_items(&words, areas, min, lang);
    write_bytes(path, FigureOptions::default().to_svg(map, render_context).unwrap_or_default())
}
