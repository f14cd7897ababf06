//! Stores the terms of each case, and the inverted index from terms to cases.

use crate::cases::CaseId;
use crate::ragged::Ragged;

/// The index of a term in its [`TermBags`].
pub(super) type TermId = u32;

/// The distinct terms of every user or post, without labels. Terms that occur in only one case, or in nearly all, are
/// omitted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TermBags {
    spellings: Ragged<u8>,
    /// The sorted terms of each case.
    terms: Ragged<TermId>,
    /// The sorted cases that contain each term.
    cases: Ragged<CaseId>,
    /// The author index of each case. It is empty if each case is a user.
    authors: Vec<u32>,
}

impl TermBags {
    pub(super) fn new(spellings: Ragged<u8>, terms: Ragged<TermId>) -> Self {
        let occurrences = (0..terms.len())
            .flat_map(|case| terms[case].iter().map(move |&term| (term as usize, CaseId(case as u32))));
        Self {
            cases: Ragged::from_grouped(spellings.len(), occurrences),
            spellings,
            terms,
            authors: Vec::new(),
        }
    }

    /// Sets the author index of each case to `authors`.
    pub fn with_authors(self, authors: Vec<u32>) -> Self {
        Self { authors, ..self }
    }

    pub(super) fn term_count(&self) -> usize {
        self.spellings.len()
    }

    pub(super) fn get_spelling(&self, term: TermId) -> &str {
        str::from_utf8(&self.spellings[term as usize]).expect("the bytes were copied from a str")
    }

    pub(super) fn get_terms(&self, case: CaseId) -> &[TermId] {
        &self.terms[case.index()]
    }

    pub(super) fn get_cases(&self, term: TermId) -> &[CaseId] {
        &self.cases[term as usize]
    }

    #[inline]
    pub(super) fn get_author(&self, case: CaseId) -> u32 {
        self.authors.get(case.index()).copied().unwrap_or(case.0)
    }
}
