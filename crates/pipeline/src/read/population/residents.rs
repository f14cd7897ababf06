//! Detects the resident count column of a population table, and its unit. The lists in this file are model-written.

use idokoro_formats::table::Row;
use idokoro_schema::make_excerpt;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::Header;

/// Keywords in the heading of the total population column, most reliable first.
const HEADINGS: &[&str] = &["総人口", "population", "総数", "計", "人口", "residents", "pop", "value", "値"];
/// Keywords in the headings of other numeric columns.
const OTHER_HEADINGS: &[&str] =
    &["密度", "増減", "率", "世帯", "面積", "コード", "男", "女", "code", "density", "male", "change"];
/// Each unit's spellings, without commas, and the number of people in it.
const UNITS: [(&[&str], f64); 6] = [
    (&["人", "person", "persons"], 1.0),
    (&["百人", "100人"], 1e2),
    (&["千人", "1000人", "thousand", "thousands", "'000", "000s", "'000s", "1000s"], 1e3),
    (&["万人", "10000人"], 1e4),
    (&["十万人"], 1e5),
    (&["百万人", "million", "millions"], 1e6),
];

pub(super) struct ResidentColumn {
    index: usize,
    /// The column's heading, or its number if it has none.
    pub heading: String,
    /// The units that the column's heading and the table's title state.
    heading_unit: Option<f64>,
    title_unit: Option<f64>,
}

impl ResidentColumn {
    /// Returns the column of `body` whose heading best matches total population, or else its only numeric column.
    pub fn detect(header: &Header, body: &[Row], place_index: usize) -> Option<Self> {
        let title_cells = header.rows.iter().flat_map(|row| row.cells().filter(|cell| is_title(cell, row)));
        let title_unit = title_cells.filter_map(find_unit).last();
        let describe_column = |index: usize| {
            // A row for the whole country may precede the first area.
            let iter_words = || header.list_cells(index).filter(|cell| parse_number(cell).is_none());
            let heading_unit = iter_words().filter_map(find_unit).last();
            Self { index, heading: iter_words().tail(3).join(" "), heading_unit, title_unit }
        };
        let holds_numbers = |column: &Self| {
            2 * body.iter().filter_map(|row| column.parse_residents(row)).count() > body.len()
        };
        let indexes = (0..body.first()?.len()).filter(|&index| index != place_index);
        let mut candidates = indexes.map(describe_column).filter(holds_numbers).collect_vec();
        let ranks = candidates
            .iter()
            .enumerate()
            .filter_map(|(position, column)| Some((column.rank_heading()?, position)));
        let best = ranks.min().map(|(_, position)| position).or((candidates.len() == 1).then_some(0))?;
        let column = candidates.swap_remove(best);
        let heading = if column.heading.is_empty() {
            (column.index + 1).to_string()
        } else {
            make_excerpt(&column.heading)
        };
        Some(Self { heading, ..column })
    }

    /// Returns the number of people in `row`. The unit is the heading's, or else the row's, or else the title's.
    pub fn parse_residents(&self, row: &Row) -> Option<u64> {
        let number = parse_number(row.get_cell(self.index))?;
        // A long-format table states its unit in a separate column, or in the name of the measure.
        let states_unit =
            |cell: &&str| cell.contains('人') || cell.to_lowercase().split(' ').all(is_unit_word);
        let find_row_unit = || row.cells().filter(states_unit).find_map(find_unit);
        let unit = self.heading_unit.or_else(find_row_unit).or(self.title_unit).unwrap_or(1.0);
        // A fraction of a person is a rate, or is in a unit that the table does not state.
        (unit > 1.0 || number.fract() == 0.0).then(|| (number * unit).round() as u64)
    }

    fn rank_heading(&self) -> Option<usize> {
        let heading = self.heading.to_lowercase().replace("男女", "");
        let is_other = OTHER_HEADINGS.iter().any(|word| heading.contains(word));
        HEADINGS.iter().position(|word| heading.contains(word)).filter(|_| !is_other)
    }
}

/// Whether `cell`, in a `row` above the table, applies to every column.
fn is_title(cell: &str, row: &Row) -> bool {
    let is_unit_label = |text: &str| text.trim_start_matches(['(', '（', '【', '[']).starts_with("単位");
    row.filled_count() == 1 || is_unit_label(cell) || row.get_cell(0).ends_with([':', '：'])
}

fn is_unit_word(word: &str) -> bool {
    UNITS.iter().any(|(spellings, _)| spellings.contains(&word))
}

fn parse_number(cell: &str) -> Option<f64> {
    let digits: String = cell.nfkc().filter(|&c| c != ',').collect();
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// Returns the number of people in the unit that `text` states, as in `人口【千人】` or `population_thousands`.
/// The unit must end a word, so `人口千人当たり` and `5万人以上の市` state none.
fn find_unit(text: &str) -> Option<f64> {
    let text = text.nfkc().collect::<String>().to_lowercase().replace(",000", "000");
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let words =
        [""].into_iter().chain(words.map(|word| word.rsplit("人口").next().unwrap_or(word))).tuple_windows();
    let units = words.filter_map(|(previous, word): (&str, &str)| {
        let is_quantity = previous == "per"
            || word.is_ascii() && parse_number(previous).is_some_and(|number| number < 1900.0);
        let word = word.trim_prefix("単位");
        UNITS.iter().find(|(spellings, _)| spellings.contains(&word) && !is_quantity).map(|&(_, unit)| unit)
    });
    // "Thousand persons" names two units.
    units.reduce(f64::max)
}
