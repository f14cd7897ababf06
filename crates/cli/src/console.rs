//! Terminal output: results go to standard output, progress and diagnostics to standard error.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use idokoro_areas::Lang;
use idokoro_engine::{Cancelled, Progress, ProgressSink};
use idokoro_pipeline::export::{Sheet, pseudonymize_lookalikes, pseudonymize_note};
use idokoro_report::items::format_synthetic_warning;
use idokoro_report::number::format_count;
use idokoro_report::{ItemBody, Localize, ReportItem, format_reason_with_remedy, summarize_import, tr};
use idokoro_schema::{FileReport, IdMode, ImportReport, JobError, Note, SheetFormat};
use indicatif::{ProgressBar, ProgressStyle};

use crate::disk;
use crate::error::CliError;

/// The maximum number of example rows printed for each finding.
const MAX_EXAMPLE_ROWS: usize = 5;
const BAR_STEPS: f64 = 1000.0;

pub struct Console {
    pub lang: Lang,
    bar: ProgressBar,
}

/// Replaces control characters other than newline, so that input data cannot inject escape sequences.
fn sanitize_text(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}")
}

impl Console {
    pub fn new(lang: Lang) -> Self {
        let style =
            ProgressStyle::with_template("{msg:28} {wide_bar} {percent:>3}%").expect("the template is valid");
        Self { lang, bar: ProgressBar::new(BAR_STEPS as u64).with_style(style) }
    }

    /// Prints `text` to standard error.
    pub fn print_message(&self, text: &str) {
        self.bar.finish_and_clear();
        // If standard error is closed, the write error cannot be reported anywhere.
        let _ = writeln!(io::stderr(), "{}", sanitize_text(text));
        self.bar.reset();
    }

    pub fn print_output(&self, text: &str) -> Result<(), CliError> {
        self.write_stdout(|out| writeln!(out, "{}", sanitize_text(text)))
    }

    pub fn write_stdout(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), CliError> {
        self.bar.finish_and_clear();
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => CliError::ClosedPipe,
            _ => JobError::from_write_error(error).into(),
        })
    }

    /// Writes `sheet` to the file `out`, or to standard output if it is `None`. `json` forces JSON Lines.
    pub fn write_sheet(&self, sheet: Sheet, out: Option<&Path>, json: bool) -> Result<(), CliError> {
        match out {
            Some(path) if json => Ok(disk::write_file(path, |out| sheet.write(SheetFormat::Jsonl, out))?),
            Some(path) => Ok(disk::write_sheet(path, sheet)?),
            None if json => self.write_stdout(|out| sheet.write_json_lines(out)),
            None => self.write_stdout(|out| sheet.write_plain_csv(out)),
        }
    }

    pub fn print_synthetic_warning(&self, import: &ImportReport) -> Result<(), CliError> {
        if import.is_synthetic { self.print_output(&format_synthetic_warning(self.lang)) } else { Ok(()) }
    }

    pub fn print_tables(&self, items: &[ReportItem]) -> Result<(), CliError> {
        items.iter().try_for_each(|ReportItem { title, note, body, .. }| match body {
            ItemBody::Table(table) => self.print_output(&format!("\n{title}\n{note}\n{}", table.to_text())),
            ItemBody::Chart(_) | ItemBody::Map(_) => Ok(()),
        })
    }

    pub fn report_files(&self, files: &[FileReport], id_mode: IdMode) {
        let lang = self.lang;
        for file in files {
            self.print_message(&format!(
                "{} ({}): {}",
                file.file,
                file.read_as.localize(lang),
                file.localize(lang)
            ));
            for (reason, finding) in &file.findings {
                self.print_message(&format!(
                    "  {} {}: {}",
                    format_count(finding.rows),
                    reason.get_status().localize(lang),
                    format_reason_with_remedy(*reason, lang)
                ));
                for note in finding.notes.iter().take(MAX_EXAMPLE_ROWS).filter(|_| !reason.is_layout()) {
                    let note = Note { value: pseudonymize_note(note, id_mode).into(), ..note.clone() };
                    let (line, note) = (note.line, note.localize(lang));
                    self.print_message(
                        tr!(lang, "    line {line} {note}", "    {line}行目 {note}").trim_end(),
                    );
                }
            }
        }
    }

    pub fn report_import(&self, import: &ImportReport, id_mode: IdMode) {
        let import = &ImportReport {
            lookalikes: pseudonymize_lookalikes(import, id_mode),
            ..import.with_note_limit(MAX_EXAMPLE_ROWS)
        };
        self.report_files(&import.files, id_mode);
        summarize_import(import, self.lang).iter().for_each(|sentence| self.print_message(sentence));
        if import.is_synthetic {
            self.print_message(&format_synthetic_warning(self.lang));
        }
    }
}

impl ProgressSink for Console {
    async fn report_progress(&self, progress: Progress) -> Result<(), Cancelled> {
        if !self.bar.is_hidden() {
            self.bar.set_message(progress.stage.localize(self.lang));
            self.bar.set_position((progress.fraction.unwrap_or(0.0) * BAR_STEPS) as u64);
        }
        Ok(())
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
