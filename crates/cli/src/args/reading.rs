//! Options that override the detected format, encoding, delimiter and sheet of input files.

use std::fmt::Display;
use std::str::FromStr;

use clap::Args;
use idokoro_formats::find_encoding;
use idokoro_schema::{Delimiter, FileSpec, Format, InputConfig, InputKind, Source};
use strum::VariantArray;

/// An option value for one input file, as in `labels=shift_jis`, or for all if `kind` is `None`.
#[derive(Clone)]
pub(super) struct PerFile<T> {
    kind: Option<InputKind>,
    value: T,
}

impl<T> PerFile<T> {
    pub(super) fn parse(text: &str, parse_value: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let named =
            text.split_once('=').and_then(|(kind, value_text)| Some((Some(kind.parse().ok()?), value_text)));
        let (kind, text) = named.unwrap_or((None, text));
        Ok(Self { kind, value: parse_value(text)? })
    }
}

/// Returns the last of `values` for the file of `kind`, or else the last that applies to all files.
pub(super) fn find_file_value<T: Clone>(values: &[PerFile<T>], kind: InputKind) -> Option<T> {
    let find_last = |kind| values.iter().rfind(|entry| entry.kind == kind);
    find_last(Some(kind)).or(find_last(None)).map(|given| given.value.clone())
}

fn parse_variant<T: VariantArray + FromStr + Display>(text: &str) -> Result<PerFile<T>, String> {
    PerFile::parse(text, |name| {
        name.parse().map_err(|_| {
            format!("write one of: {}", T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
        })
    })
}

fn parse_encoding(text: &str) -> Result<PerFile<String>, String> {
    let name = |label: &str| find_encoding(label).map(|encoding| encoding.name().to_owned());
    PerFile::parse(text, |label| {
        name(label).ok_or("write an encoding such as utf-8, shift_jis or euc-jp".into())
    })
}

fn parse_sheet(text: &str) -> Result<PerFile<String>, String> {
    PerFile::parse(text, |name| Ok(name.into()))
}

#[derive(Args)]
#[command(
    next_help_heading = "Reading files (FILE is edges, labels, posts, profiles, areas, bots, split or answers-N; without it, all)"
)]
pub struct ReadingArgs {
    /// The format, where two fit: edges=table
    #[arg(long, value_name = "[FILE=]FORMAT", value_parser = parse_variant::<Format>)]
    format: Vec<PerFile<Format>>,
    /// The encoding of text: labels=shift_jis. A damaged character is then read as U+FFFD
    #[arg(long, value_name = "[FILE=]ENCODING", value_parser = parse_encoding)]
    encoding: Vec<PerFile<String>>,
    /// What separates cells: tab, semicolon, comma, bar, space or none, or the character itself
    #[arg(long, value_name = "[FILE=]DELIMITER", value_parser = parse_variant::<Delimiter>)]
    delimiter: Vec<PerFile<Delimiter>>,
    /// The sheet of a workbook, or the file in a zip archive: edges=Follows
    #[arg(long, value_name = "[FILE=]NAME", value_parser = parse_sheet)]
    sheet: Vec<PerFile<String>>,
}

impl ReadingArgs {
    /// Applies the overrides to each file of `setup`.
    pub fn apply_to(&self, mut setup: InputConfig) -> InputConfig {
        if let Source::Files(files) = &mut setup.source {
            for (&kind, FileSpec { choice, .. }) in files {
                choice.format = find_file_value(&self.format, kind);
                choice.encoding = find_file_value(&self.encoding, kind);
                choice.delimiter = find_file_value(&self.delimiter, kind);
                choice.sheet = find_file_value(&self.sheet, kind);
            }
        }
        setup
    }
}
