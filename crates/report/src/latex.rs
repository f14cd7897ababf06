//! Renders a table as LaTeX that fits the page.

use std::ops::Range;

use idokoro_engine::Mark;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::table::TableCell;
use crate::{Table, get_significance_stars};

/// The line width of a plain `article`. All widths are in characters of `\small` type.
const LINE_WIDTH: usize = 70;
const COLUMN_GAP: usize = 2;
/// Cells with longer text are wrapped.
const MAX_CELL_WIDTH: usize = 22;
/// A taller table may not fit on one page.
const MAX_FLOAT_LINE_COUNT: usize = 30;

impl Table {
    /// Renders the table with `title` and `note` as its caption.
    ///
    /// A table that is too wide for the page is split into several, which repeat the name columns. One that is too
    /// long for a page is a `longtable`; any other is a float, which also works in a two-column layout.
    pub fn to_latex(&self, title: &str, note: &str) -> String {
        let count_lines =
            |row: &Vec<TableCell>| row.iter().map(|entry| entry.text.width().div_ceil(MAX_CELL_WIDTH)).max();
        let is_long = self.rows.iter().filter_map(count_lines).sum::<usize>() > MAX_FLOAT_LINE_COUNT;
        let parts = self.split_columns();
        let tables = parts.iter().enumerate().map(|(index, number_columns)| {
            let caption = match parts.len() {
                1 => format!("{title}. {note}"),
                part_count => format!("{title} ({}/{part_count}). {note}", index + 1),
            };
            let columns = (0..self.name_columns).chain(number_columns.clone()).collect_vec();
            self.render_latex_part(&columns, &escape_latex(caption.trim()), is_long)
        });
        let tables = tables.collect_vec().join("\n");
        let packages = if is_long { "booktabs,longtable" } else { "booktabs" };
        // pdfLaTeX has glyphs only for Latin letters and their punctuation.
        let is_latin = tables.chars().all(|c| c < '\u{180}' || ('\u{2010}'..='\u{2026}').contains(&c));
        let engine = if is_latin { "" } else { " Its text needs an engine such as LuaLaTeX with luatexja." };
        format!("% Needs \\usepackage{{{packages}}}.{engine}\n{tables}")
    }

    /// Returns the width of `column` in characters. Its heading is wrapped to this width.
    fn measure_column(&self, column: usize) -> usize {
        let cell = |entry: &TableCell| {
            entry.text.width() + entry.mark.map_or(0, |mark| 1 + get_significance_stars(mark).len())
        };
        let cells = self.rows.iter().map(|row| cell(&row[column]).min(MAX_CELL_WIDTH));
        cells.chain(self.columns[column].split(' ').map(str::width)).max().unwrap_or(0)
    }

    /// Splits the numeric columns into ranges that each fit on a line beside the name columns.
    fn split_columns(&self) -> Vec<Range<usize>> {
        let width = |columns: Range<usize>| {
            columns.map(|column| self.measure_column(column) + COLUMN_GAP).sum::<usize>()
        };
        let available_width = LINE_WIDTH.saturating_sub(width(0..self.name_columns));
        let (mut parts, mut start) = (Vec::new(), self.name_columns);
        for column in self.name_columns + 1..self.columns.len() {
            if width(start..column + 1) > available_width {
                parts.push(start..column);
                start = column;
            }
        }
        parts.push(start..self.columns.len());
        parts
    }

    fn render_latex_part(&self, columns: &[usize], caption: &str, is_long: bool) -> String {
        // After \\, LaTeX would read a leading [ or * as part of that command.
        let line = |cell: &dyn Fn(usize) -> String| {
            format!("    {{}}{} \\\\\n", columns.iter().map(|&column| cell(column)).join(" & "))
        };
        let header = format!("    \\toprule\n{}    \\midrule\n", line(&|column| self.format_heading(column)));
        let body = self.rows.iter().map(|row| line(&|column| format_cell(&row[column]))).join("");
        let layout = columns.iter().map(|&column| self.format_column_type(column)).join("");
        let style = "\\small\\setlength{\\tabcolsep}{4pt}";
        if is_long {
            format!(
                "\\begingroup{style}\n  \\begin{{longtable}}{{{layout}}}\n    \\caption{{{caption}}} \\\\\n\
                 {header}    \\endfirsthead\n{header}    \\endhead\n    \\bottomrule\n    \\endfoot\n\
                 {body}  \\end{{longtable}}\n\\endgroup\n"
            )
        } else {
            format!(
                "\\begin{{table}}\n  \\centering{style}\n  \\caption{{{caption}}}\n  \\begin{{tabular}}{{{layout}}}\n\
                 {header}{body}    \\bottomrule\n  \\end{{tabular}}\n\\end{{table}}\n"
            )
        }
    }

    fn is_wrapped(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].text.width() > MAX_CELL_WIDTH)
    }

    fn format_column_type(&self, column: usize) -> String {
        match (self.is_wrapped(column), column < self.name_columns) {
            (true, _) => format!("p{{{}em}}", MAX_CELL_WIDTH / 2),
            (false, true) => "l".into(),
            (false, false) => "r".into(),
        }
    }

    /// Returns the heading of `column`, wrapped to the column's width.
    fn format_heading(&self, column: usize) -> String {
        let width = self.measure_column(column);
        let lines = self.columns[column].split(' ').map(String::from).coalesce(|line, word| {
            if line.width() + 1 + word.width() <= width {
                Ok(format!("{line} {word}"))
            } else {
                Err((line, word))
            }
        });
        let lines = lines.map(|line| escape_latex(&line)).collect_vec();
        if let [line] = lines.as_slice() {
            return line.clone();
        }
        let alignment = if column < self.name_columns { 'l' } else { 'r' };
        format!("\\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{}\\end{{tabular}}", lines.join("\\\\{}"))
    }
}

fn format_cell(entry: &TableCell) -> String {
    match (escape_latex(&entry.text), entry.mark) {
        (text, Some(Mark::Best)) => format!("\\textbf{{{text}}}"),
        (text, Some(mark)) => format!("\\textbf{{{text}}}$^{{{}}}$", get_significance_stars(mark)),
        (text, None) => text,
    }
}

fn escape_latex(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        _ if c.is_control() => " ".into(),
        _ => find_math_command(c).map_or(c.into(), |name| format!("$\\{name}$")),
    };
    text.chars().map(escape).collect()
}

/// Returns the command for `c`, if it is a symbol of Idokoro's messages that pdfLaTeX has only in math mode.
fn find_math_command(c: char) -> Option<&'static str> {
    Some(match c {
        'α' => "alpha",
        'γ' => "gamma",
        'λ' => "lambda",
        '↑' => "uparrow",
        '↓' => "downarrow",
        '→' => "rightarrow",
        '∞' => "infty",
        '≤' => "leq",
        '≥' => "geq",
        _ => return None,
    })
}
