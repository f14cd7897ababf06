//! A table for display, and its rendering as HTML, plain text, Markdown and LaTeX.

use std::ops::Range;

use idokoro_engine::Mark;
use itertools::Itertools;
use maud::{Html, html};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};
use unicode_width::UnicodeWidthStr;

use crate::number::{self, MISSING_TEXT};

/// A table of formatted cells, with name columns followed by numeric columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub(crate) columns: Vec<String>,
    /// The number of leading columns that hold names. The others hold numbers.
    pub(crate) name_columns: usize,
    pub(crate) rows: Vec<Vec<TableCell>>,
    /// Whether the table is drawn as a compact grid with rotated column headings.
    pub(crate) is_matrix: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableCell {
    /// The displayed text.
    pub text: String,
    /// The unrounded value, for CSV.
    pub value: Option<f64>,
    /// The mark of a best value, with its significance.
    pub mark: Option<Mark>,
    /// Whether the value is quoted from a publication and was not measured in this run.
    pub is_quoted: bool,
    /// The intensity of the background, from 0 (none) to 5.
    pub shade: u8,
    /// The byte ranges to highlight, in order. `Some`, even if empty, also styles the cell as prose.
    pub highlights: Option<Vec<Range<usize>>>,
}

/// The content of a cell, without its formatting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RawCell<'a> {
    /// An unrounded number.
    Number(f64),
    /// A name or other text.
    Text(&'a str),
    /// An undefined or suppressed value.
    Missing,
}

impl TableCell {
    /// Creates a cell that displays `value` with `format`, or a dash for `None`.
    pub fn from_number(value: Option<f64>, format: impl FnOnce(f64) -> String) -> Self {
        Self { text: value.map_or_else(|| MISSING_TEXT.into(), format), value, ..Self::default() }
    }

    /// Creates a cell that displays `count` with thousands separators.
    pub fn from_count(count: Option<impl Into<f64>>) -> Self {
        Self::from_number(count.map(Into::into), number::format_count)
    }

    /// Splits the text at the bounds of the highlights, and returns each segment with whether it is highlighted.
    fn split_at_highlights(&self) -> impl Iterator<Item = (&str, bool)> {
        let span_offsets = self.highlights.iter().flatten().flat_map(|span| [span.start, span.end]);
        let offsets = [0].into_iter().chain(span_offsets).chain([self.text.len()]);
        offsets
            .tuple_windows()
            .zip([false, true].into_iter().cycle())
            .map(|((from, to), is_marked)| (&self.text[from..to], is_marked))
    }

    /// Creates a cell that displays a fraction with three decimals.
    pub fn from_fraction(share: Option<f64>) -> Self {
        Self::from_number(share, |share| format!("{share:.3}"))
    }
}

impl From<String> for TableCell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// Returns the asterisks for `mark`: one if significant, and two if also after Holm's adjustment.
pub fn get_significance_stars(mark: Mark) -> &'static str {
    match mark {
        Mark::Best => "",
        Mark::Significant => "*",
        Mark::SignificantAfterHolm => "**",
    }
}

/// A file format for tables. It displays as its file extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, VariantArray)]
pub enum TableFormat {
    /// Comma-separated values, unrounded.
    #[strum(to_string = "csv")]
    Csv,
    /// A Markdown pipe table.
    #[strum(to_string = "md")]
    Markdown,
    /// A LaTeX table that uses `booktabs`.
    #[strum(to_string = "tex")]
    Latex,
}

impl Table {
    pub(crate) fn new(
        name_headings: impl IntoIterator<Item = String>,
        number_headings: impl IntoIterator<Item = String>,
        rows: impl IntoIterator<Item = Vec<TableCell>>,
    ) -> Self {
        let mut columns = Vec::from_iter(name_headings);
        let name_columns = columns.len();
        columns.extend(number_headings);
        Self { columns, name_columns, rows: rows.into_iter().collect(), is_matrix: false }
    }

    /// Keeps only the columns at `indices`.
    pub(crate) fn with_columns(self, indices: &[usize]) -> Self {
        let rows = self.rows.iter().map(|row| indices.iter().map(|&column| row[column].clone()).collect());
        Self {
            columns: indices.iter().map(|&column| self.columns[column].clone()).collect(),
            name_columns: indices.iter().filter(|&&column| column < self.name_columns).count(),
            rows: rows.collect(),
            ..self
        }
    }

    /// Returns whether the table needs the full width of the page, which it does above five columns.
    pub fn is_wide(&self) -> bool {
        self.columns.len() > 5
    }

    /// Renders the table as an HTML `table` element.
    pub fn to_html(&self) -> Html {
        html! {
            table.data.matrix[self.is_matrix] {
                thead { tr { @for (index, name) in self.columns.iter().enumerate() {
                    th scope="col" .number[index >= self.name_columns] { span { (name) } }
                } } }
                tbody { @for row in &self.rows { tr { @for (index, entry) in row.iter().enumerate() {
                    @if index < self.name_columns {
                        th.prose[entry.highlights.is_some()] scope="row" {
                            @for (piece, is_marked) in entry.split_at_highlights() {
                                @if is_marked { mark { (piece) } } @else { (piece) }
                            }
                        }
                    } @else {
                        td.number.best[entry.mark.is_some()].quoted[entry.is_quoted]
                            data-shade=[(entry.shade > 0).then_some(entry.shade)] {
                            (entry.text) @if let Some(mark) = entry.mark { sup { (get_significance_stars(mark)) } }
                        }
                    }
                } } } }
            }
        }
    }

    /// Renders the table as plain text in aligned columns. The best values are in brackets.
    pub fn to_text(&self) -> String {
        let format_cell = |entry: &TableCell| match entry.mark {
            Some(mark) => format!("[{}{}]", entry.text, get_significance_stars(mark)),
            None => entry
                .split_at_highlights()
                .map(
                    |(piece, is_marked)| {
                        if is_marked { format!("【{piece}】") } else { piece.replace('\n', " ") }
                    },
                )
                .collect(),
        };
        let rows = self.rows.iter().map(|row| row.iter().map(format_cell).collect_vec());
        let lines = [self.columns.clone()].into_iter().chain(rows).collect_vec();
        let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let widths = (0..self.columns.len()).map(width).collect_vec();
        let pad = |(column, text): (usize, &String)| {
            let padding = " ".repeat(widths[column] - text.width());
            if column < self.name_columns { format!("{text}{padding}") } else { format!("{padding}{text}") }
        };
        lines.iter().map(|line| line.iter().enumerate().map(pad).join("  ").trim_end().to_owned()).join("\n")
    }

    /// Returns the column headings.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Iterates over the rows, with each number unrounded.
    pub fn iter_raw_rows(&self) -> impl Iterator<Item = impl Iterator<Item = RawCell<'_>>> {
        self.rows.iter().map(|row| {
            row.iter().map(|cell| match cell.value {
                Some(value) => RawCell::Number(value),
                None if cell.text == MISSING_TEXT => RawCell::Missing,
                None => RawCell::Text(&cell.text),
            })
        })
    }

    /// Renders the table as Markdown, with `title` above it and `note` below it.
    pub fn to_markdown(&self, title: &str, note: &str) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let entry = |entry: &TableCell| match (escape_markdown(&entry.text), entry.mark) {
            (text, Some(mark)) => format!("**{text}**{}", escape_markdown(get_significance_stars(mark))),
            (text, None) => text,
        };
        let header = line(self.columns.iter().map(|name| escape_markdown(name)).collect());
        let alignment = |column| if column < self.name_columns { ":--" } else { "--:" }.to_owned();
        let separator = line((0..self.columns.len()).map(alignment).collect());
        let body = self.rows.iter().map(|row| line(row.iter().map(entry).collect())).join("");
        format!("**{}**\n\n{header}{separator}{body}\n{}\n", escape_markdown(title), escape_markdown(note))
    }
}

fn escape_markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' | '!' | '@' | ':' => {
            format!("\\{c}")
        }
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
