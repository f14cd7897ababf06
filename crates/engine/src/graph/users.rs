//! Maps between the textual ids of users and dense integer indices.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::parallel;

/// The index of a user in [`Users`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UserId(pub(crate) u32);

impl UserId {
    /// Returns the id as a zero-based array index.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The textual id of every user. In a dataset the ids are sorted, so results do not depend on the row order of a
/// file.
#[derive(Debug)]
pub struct Users {
    text: String,
    /// Id `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
}

impl Default for Users {
    fn default() -> Self {
        Self { text: String::new(), bounds: vec![0] }
    }
}

impl Users {
    /// Returns the number of users.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Returns whether there are no users.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns every [`UserId`] in ascending order.
    pub fn iter_ids(&self) -> impl ExactSizeIterator<Item = UserId> + Clone + use<> {
        (0..self.len() as u32).map(UserId)
    }

    /// Returns the textual id of `user`.
    #[inline]
    pub fn get_name(&self, user: UserId) -> &str {
        &self.text[self.bounds[user.index()]..self.bounds[user.index() + 1]]
    }

    /// Returns the user whose textual id is `name`, by binary search. The ids must be sorted.
    pub fn find_user(&self, name: &str) -> Option<UserId> {
        let (mut low, mut high) = (0, self.len() as u32);
        while low < high {
            let middle = UserId(low.midpoint(high));
            match (get_digit_sort_key(self.get_name(middle)), self.get_name(middle))
                .cmp(&(get_digit_sort_key(name), name))
            {
                Ordering::Less => low = middle.0 + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => high = middle.0,
            }
        }
        None
    }

    /// Returns a pseudorandom number that depends only on `seed` and the textual id of `user`.
    pub(crate) fn hash_user(&self, user: UserId, seed: u64) -> u64 {
        xxh3_64_with_seed(self.get_name(user).as_bytes(), seed)
    }

    #[inline]
    pub(crate) fn push(&mut self, name: &str) -> UserId {
        self.text.push_str(name);
        self.bounds.push(self.text.len());
        UserId(self.len() as u32 - 1)
    }

    pub(crate) fn into_truncated(mut self, count: usize) -> Self {
        self.bounds.truncate(count + 1);
        self
    }

    /// Returns the ids sorted with numeric ids first, and the new [`UserId`] of each old one.
    pub(crate) fn to_sorted(&self) -> (Self, Vec<UserId>) {
        // The first 16 bytes, as an integer, decide most comparisons without reading the text.
        let sort_key = |user| {
            let (digits, name) = (get_digit_sort_key(self.get_name(user)), self.get_name(user).as_bytes());
            (
                digits,
                u128::from_be_bytes(std::array::from_fn(|index| name.get(index).copied().unwrap_or(0))),
                user,
            )
        };
        let mut order: Vec<_> = self.iter_ids().map(sort_key).collect();
        parallel::sort_by(&mut order, |a, b| {
            (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| self.get_name(a.2).cmp(self.get_name(b.2)))
        });

        let mut sorted = Self::default();
        let mut new_ids = vec![UserId(0); self.len()];
        for (.., user) in order {
            new_ids[user.index()] = sorted.push(self.get_name(user));
        }
        (sorted, new_ids)
    }
}

/// Returns a key that sorts numeric ids by digit count, and before all other ids.
fn get_digit_sort_key(name: &str) -> u32 {
    if name.bytes().all(|byte| byte.is_ascii_digit()) { name.len() as u32 } else { u32::MAX }
}
