//! Implements `idokoro homes label`, which derives home labels from geotagged posts.

use idokoro::Disk;
use idokoro_engine::Task;
use idokoro_pipeline::{export, label_users, load_atlas};
use idokoro_report::number::{format_count, pluralize};
use idokoro_report::{ChangedSettings, tr};

use crate::args::LabelArgs;
use crate::console::Console;
use crate::destinations::{PathKind, validate_outputs};
use crate::error::CliError;
use crate::output::write_import_notes;
use crate::pseudonyms;

pub async fn run_labelling(args: &LabelArgs, console: &Console) -> Result<(), CliError> {
    let (setup, disk, lang) = (args.to_input_config(), Disk::default(), console.lang);
    validate_outputs(
        &setup,
        &[
            (&args.out, PathKind::Sheet),
            (&args.output.import_report, PathKind::Sheet),
            (&args.output.pseudonym_key, PathKind::Key),
        ],
        lang,
    )?;
    let id_mode = pseudonyms::resolve_id_mode(&args.output, lang)?;
    let (atlas, areas_report) = load_atlas(&setup, &disk, console).await?;
    let mut derived = label_users(&setup, &atlas, &disk, console).await?;
    derived.files.extend(areas_report);

    console.report_files(&derived.files, id_mode);
    let (users, tied) = (format_count(derived.labels.len()), format_count(derived.count_ties()));
    console.print_message(&tr!(
        lang,
        "{users} {user_noun} labelled; {tied} by a tie, which goes to the lower code.",
        "{users}人にラベルを付与しました（うち{tied}人は同数のためコードが小さいエリア）。",
        user_noun = pluralize(&users, "user", "users")
    ));
    write_import_notes(&derived.files, &args.output, id_mode, console)?;
    let sheet = export::export_labels(&derived.labels, atlas.table(), id_mode, lang)
        .with_synthetic_flag(derived.is_synthetic);
    let options = ChangedSettings::from_setup(&setup, Task::Homes).format_options();
    console.write_sheet(sheet.with_changed_settings(&options), args.out.as_deref(), args.output.json)
}
