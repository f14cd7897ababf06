//! Reads a table of population by area, in the layout of e-Stat or the resident register, or as two plain columns.

mod places;
mod residents;

use foldhash::HashMap;
use idokoro_areas::Atlas;
use idokoro_formats::table::{FileCursor, Row, RowKind, Table};
use idokoro_formats::{ReadRequest, decompress_file, open_table};
use idokoro_schema::{Input, InputKind, JobError, LineError, ReadErrorKind, ReadOptions};
use itertools::Itertools;

use self::places::PlaceColumn;
use self::residents::ResidentColumn;

/// The values that mark a total over all sexes, ages or nationalities in a long-format table. The list is
/// model-written.
const TOTAL_MARKERS: &[&str] = &["総数", "男女計", "計", "総人口", "total"];
/// The number of rows sampled to detect the columns.
const SAMPLE_ROW_COUNT: usize = 400;

/// The number of residents of each area, read from a population table.
#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    /// The heading of the column that was read, or its number.
    pub column: String,
    by_code: HashMap<String, u64>,
}

impl Population {
    /// Returns whether `input` looks like a population table: a heading names population, and none names a user, text
    /// or latitude.
    pub fn is_population_table(input: Input) -> bool {
        let Ok(table) = open_population_table(input) else { return false };
        let first_rows = table.sample.iter().take(30).flat_map(Row::cells);
        let names = table.column_names.iter().flatten().map(String::as_str);
        let cells = names.chain(first_rows).map(str::to_lowercase).collect_vec();
        let is_of_another_kind = |cell: &String| {
            ["user", "user_id", "text", "lat", "latitude", "緯度", "ユーザー", "本文"]
                .contains(&cell.as_str())
        };
        // A post may also contain 人口, so that word counts only if the table parses as a population table.
        !cells.iter().any(is_of_another_kind)
            && (cells.iter().any(|cell| cell == "population")
                || cells.iter().any(|cell| cell.contains("人口"))
                    && Self::from_table(table, &Atlas::get_japan()).is_ok())
    }

    /// Reads the rows of `input` that name an area of `atlas`, or a larger place that consists of its areas.
    pub fn from_input(input: Input, atlas: &Atlas) -> Result<Self, JobError> {
        let name = input.name.clone();
        open_population_table(input)
            .and_then(|table| Self::from_table(table, atlas.get_base_atlas()))
            .map_err(|it| it.into_job_error(&name))
    }

    /// Returns the population of each area of `atlas`, indexed by `AreaId`, or `None` if it is unknown or zero.
    ///
    /// An area that the table lacks gets the sum of its parts, if the table has them all.
    pub fn list_by_area(&self, atlas: &Atlas) -> Vec<Option<u64>> {
        let mut sums = vec![Some(0); atlas.table().len()];
        for (part, area) in atlas.get_base_atlas().table().iter() {
            if let Some(whole) = atlas.find_containing_area(part) {
                let sum = &mut sums[whole.index()];
                *sum = sum.zip(self.by_code.get(&area.code)).map(|(sum, part_count)| sum + part_count);
            }
        }
        let listed_counts = atlas.table().iter().map(|(_, area)| self.by_code.get(&area.code).copied());
        listed_counts
            .zip(sums)
            .map(|(listed, sum)| listed.or(sum).filter(|&residents| residents > 0))
            .collect()
    }

    fn from_table(mut table: Table, atlas: &Atlas) -> Result<Self, LineError> {
        let sample = table
            .sample
            .iter()
            .take(SAMPLE_ROW_COUNT)
            .filter(|row| !is_former_area(row))
            .cloned()
            .collect_vec();
        let names = table.column_names.clone().unwrap_or_default();
        let (places, header_row_count) =
            PlaceColumn::detect(&sample, &names, atlas).ok_or(ReadErrorKind::NoPopulation)?;
        let (header_rows, body) = sample.split_at(header_row_count);
        let numbers =
            ResidentColumn::detect(&Header { names: &names, rows: header_rows }, body, places.index)
                .ok_or(ReadErrorKind::NoPopulation)?;

        // For each code, keeps the rows with the most cells that mark a total.
        let mut best: HashMap<String, (usize, Vec<(u64, u64)>)> = HashMap::default();
        let mut row = Row::default();
        while table.read_row(&mut row)? {
            if row.kind != RowKind::Data || is_former_area(&row) {
                continue;
            }
            let Some((code, residents)) = places.find_code(&row).zip(numbers.parse_residents(&row)) else {
                continue;
            };
            let marker_count = row.cells().filter(|cell| is_total(cell)).count();
            let (max_marker_count, counts) = best.entry(code).or_default();
            if marker_count > *max_marker_count {
                (*max_marker_count, *counts) = (marker_count, Vec::new());
            }
            counts.extend((marker_count == *max_marker_count).then_some((row.line, residents)));
        }
        let mut by_code = HashMap::default();
        for (code, (_, counts)) in best.into_iter().sorted() {
            if let Some(&(line, _)) = counts.iter().find(|(_, residents)| *residents != counts[0].1) {
                return Err(ReadErrorKind::SeveralPopulations(code).at_line(line));
            }
            by_code.insert(code, counts[0].1);
        }
        Ok(Self { column: numbers.heading, by_code })
    }
}

fn open_population_table(input: Input) -> Result<Table, LineError> {
    let request =
        ReadRequest { kind: InputKind::Areas, file_name: &input.name, options: &ReadOptions::default() };
    open_table(decompress_file(&FileCursor::new(input.reader, input.size), request)?, request)
}

/// e-Stat may write a code before a name, as in `0_総数`.
fn is_total(cell: &str) -> bool {
    TOTAL_MARKERS.contains(&cell.rsplit('_').next().unwrap_or(cell).to_lowercase().as_str())
}

/// Whether `row` describes an area as it was before a merger. The census gives such a row its successor's code.
fn is_former_area(row: &Row) -> bool {
    row.cells().any(|cell| cell.contains("（旧") || cell.contains("(旧"))
}

/// The header rows above a table's first data row.
struct Header<'a> {
    /// The column names of a format that has no header row.
    names: &'a [String],
    rows: &'a [Row],
}

impl<'a> Header<'a> {
    /// Returns the non-empty cells above `column`, from the top. A title, which has a row to itself, is left out.
    fn list_cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        let cells =
            self.rows.iter().filter(|row| row.filled_count() > 1).map(move |row| row.get_cell(column));
        self.names.get(column).map(String::as_str).into_iter().chain(cells).filter(|cell| !cell.is_empty())
    }
}
