//! Validates the output paths of a run before any long computation starts.

use std::fs;
use std::path::{Path, PathBuf};

use idokoro_areas::Lang;
use idokoro_report::items::is_item_file_name;
use idokoro_report::tr;
use idokoro_schema::InputConfig;

use crate::disk::{self, canonicalize_path, detect_sheet_format, is_geojson, make_write_error};
use crate::error::CliError;

/// The role of a path, which determines how it is validated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    Sheet,
    SheetOrGeoJson,
    AnyFile,
    /// A file that is read if it exists, and otherwise written.
    Key,
    /// A file that is only read, and that no output may replace.
    Input,
    /// A directory in which the run chooses the file names.
    Figures,
}

/// Rejects `outputs` that are not writable, or that would overwrite an input or each other.
pub fn validate_outputs(
    setup: &InputConfig,
    outputs: &[(&Option<PathBuf>, PathKind)],
    lang: Lang,
) -> Result<(), CliError> {
    let outputs = outputs.iter().filter_map(|(path, path_kind)| Some((path.as_deref()?, *path_kind)));
    let (directories, files): (Vec<_>, Vec<_>) =
        outputs.partition(|&(_, path_kind)| path_kind == PathKind::Figures);
    // Standard input may be redirected from a file.
    let inputs = setup.iter_files().map(|(_, spec)| if spec.name == "-" { "/dev/stdin" } else { &spec.name });
    let mut used_paths: Vec<_> = inputs.filter_map(|name| canonicalize_path(Path::new(name)).ok()).collect();

    for &(path, path_kind) in &files {
        validate_extension(path, path_kind, lang)?;
    }
    // Directories are created first, because the other outputs may be inside them.
    for (directory, _) in &directories {
        disk::create_directory(directory)?;
    }
    for (path, path_kind) in files {
        if path_kind != PathKind::Input && (path_kind != PathKind::Key || !path.exists()) {
            disk::check_writable(path)?;
        }
        let identity = canonicalize_path(path).map_err(|error| make_write_error(path, &error))?;
        if used_paths.contains(&identity) {
            let shown = path.display();
            return Err(CliError::Message(tr!(
                lang,
                "{shown} is an input or another output of this run. Choose another name.",
                "{shown} はこの実行の入力か別の出力です。別の名前にしてください。"
            )));
        }
        used_paths.push(identity);
    }
    directories
        .into_iter()
        .try_for_each(|(directory, _)| validate_figure_directory(directory, &used_paths, lang))
}

fn validate_extension(path: &Path, path_kind: PathKind, lang: Lang) -> Result<(), CliError> {
    let is_known = match path_kind {
        PathKind::Sheet => detect_sheet_format(path).is_some(),
        PathKind::SheetOrGeoJson => detect_sheet_format(path).is_some() || is_geojson(path),
        PathKind::AnyFile | PathKind::Key | PathKind::Input | PathKind::Figures => true,
    };
    let shown = path.display();
    is_known.ok_or_else(|| {
        CliError::Message(tr!(
            lang,
            "{shown}: end the name in .csv, .xlsx or .jsonl.",
            "{shown}：拡張子を .csv、.xlsx、.jsonl のいずれかにしてください。"
        ))
    })
}

/// Checks every file name that a figure could have, since the figures are known only after the run.
fn validate_figure_directory(directory: &Path, used_paths: &[PathBuf], lang: Lang) -> Result<(), CliError> {
    let present = fs::read_dir(directory).map_err(|error| make_write_error(directory, &error))?;
    let present = present.flatten().map(|entry| entry.file_name());
    let names = present.chain(used_paths.iter().filter_map(|path| path.file_name().map(Into::into)));
    let names = names.filter(|name| is_item_file_name(&name.to_string_lossy()));
    for path in names.chain(["results.csv".into()]).map(|name| directory.join(name)) {
        if canonicalize_path(&path).is_ok_and(|identity| used_paths.contains(&identity)) {
            let shown = path.display();
            return Err(CliError::Message(tr!(
                lang,
                "{shown} is an input or another output of this run, and --figures could overwrite it. Choose another folder.",
                "{shown} はこの実行の入力か別の出力で、--figures が上書きする恐れがあります。別のフォルダーを指定してください。"
            )));
        }
        disk::check_writable(&path)?;
    }
    Ok(())
}
