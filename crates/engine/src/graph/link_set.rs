//! Provides fast membership tests on a small set of links.

use super::links::Link;
use super::users::UserId;

const FILTER_BITS: usize = 4096;

/// A sorted slice of links, with a bit filter that rejects most non-members without a binary search.
pub(crate) struct LinkSet<'a> {
    links: &'a [Link],
    filter: [u64; FILTER_BITS / 64],
}

impl<'a> LinkSet<'a> {
    /// Builds the set from `links`, which must be sorted by the user at the other end.
    pub fn new(links: &'a [Link]) -> Self {
        let mut filter = [0; FILTER_BITS / 64];
        for bit in links.iter().map(|link| link.other_user().index() % FILTER_BITS) {
            filter[bit / 64] |= 1 << (bit % 64);
        }
        Self { links, filter }
    }

    /// Returns the number of links.
    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// Returns whether `user` is at the other end of any link.
    #[inline]
    pub fn contains_user(&self, user: UserId) -> bool {
        let bit = user.index() % FILTER_BITS;
        self.filter[bit / 64] >> (bit % 64) & 1 == 1
            && self.links.binary_search_by_key(&user, |link| link.other_user()).is_ok()
    }
}
