//! Maps the id in a row to the labelled cases that it refers to.

use foldhash::HashMap;
use idokoro_engine::{CaseId, Data};
use idokoro_formats::cells::is_digits;
use idokoro_schema::{BenchmarkError, ColumnRole, IdKind, JobError, ReadErrorKind, Reason, make_excerpt};
use itertools::Itertools;

use crate::read::{Fields, Reader, Rejection};

pub(super) struct CaseIds<'a> {
    /// The role of the id column.
    role: ColumnRole,
    /// Whether the ids identify users or posts.
    pub kind: IdKind,
    cases: HashMap<&'a str, Vec<CaseId>>,
    /// The first few ids in the file, or `None` once any id has matched a case.
    unmatched_ids: Option<Vec<String>>,
}

const MAX_EXAMPLE_COUNT: usize = 3;

impl<'a> CaseIds<'a> {
    /// Indexes the labelled cases of `data` by id. In the posts task, a user id refers to all of that user's posts.
    pub fn new(data: &'a Data, reader: &Reader) -> Result<Self, JobError> {
        let role = match data {
            Data::Posts(_) if reader.has_column(ColumnRole::Post) => ColumnRole::Post,
            _ => reader.require_column(ColumnRole::User).map(|()| ColumnRole::User)?,
        };
        // A column with the heading `id`, or with no heading, holds case ids.
        let heading = &reader.describe_format().columns[&role];
        let has_user_ids =
            role == ColumnRole::User && !heading.eq_ignore_ascii_case("id") && !is_digits(heading);
        let get_id = |case| match data {
            Data::Posts(posts) if has_user_ids => {
                Some(posts.corpus.authors.get_name(posts.corpus.get_post(case).author?))
            }
            _ => Some(data.get_cases().get_name(case)),
        };
        let mut cases = HashMap::<_, Vec<_>>::default();
        for case in data.get_labels().iter_labelled() {
            if let Some(id) = get_id(case) {
                cases.entry(id).or_default().push(case);
            }
        }
        let kind = if matches!(data, Data::Posts(_)) && !has_user_ids { IdKind::Post } else { IdKind::User };
        Ok(Self { role, kind, cases, unmatched_ids: Some(Vec::new()) })
    }

    /// Returns the row's id, or rejects the row if the id matches no labelled case.
    pub fn read_id(&mut self, fields: &Fields) -> Result<&'a str, Rejection> {
        let id = fields.parse_id(self.role)?;
        let Some((&id, _)) = self.cases.get_key_value(&*id) else {
            if let Some(examples) =
                self.unmatched_ids.as_mut().filter(|listed| listed.len() < MAX_EXAMPLE_COUNT)
            {
                examples.push(make_excerpt(&id));
            }
            return Err(Reason::NoLabel.with_id(self.kind, &id).into());
        };
        self.unmatched_ids = None;
        Ok(id)
    }

    /// Returns the labelled cases that `id` refers to, which are none for an unknown id.
    pub fn get_cases(&self, id: &str) -> &[CaseId] {
        self.cases.get(id).map_or(&[], Vec::as_slice)
    }

    /// Fails if no row has matched a labelled case.
    pub fn check_id_overlap(&self, reader: &Reader) -> Result<(), JobError> {
        match &self.unmatched_ids {
            None => Ok(()),
            Some(given) if given.is_empty() => Err(reader.build_no_usable_rows_error()),
            Some(given) => {
                let labelled =
                    self.cases.keys().k_smallest(MAX_EXAMPLE_COUNT).map(|id| make_excerpt(id)).collect();
                Err(reader.wrap_error(
                    ReadErrorKind::Benchmark(BenchmarkError::DisjointIds { given: given.clone(), labelled })
                        .into(),
                ))
            }
        }
    }
}
