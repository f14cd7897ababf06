//! Collects the terms of all posts of each user.

use foldhash::HashMap;

use crate::graph::Users;
use crate::words::{TermBags, TermBagsBuilder};

/// A builder of one bag of terms per user.
#[derive(Debug, Default)]
pub(super) struct UserWords {
    bag_by_user: HashMap<Box<str>, usize>,
    bags: TermBagsBuilder,
}

impl UserWords {
    /// Adds the terms of `text`, which must be normalised, to the bag of `user`.
    pub fn add_text(&mut self, user: &str, text: &str) {
        let (existing_index, next_index) = (self.bag_by_user.get(user).copied(), self.bag_by_user.len());
        let bag =
            existing_index.unwrap_or_else(|| *self.bag_by_user.entry(user.into()).or_insert(next_index));
        self.bags.add_text(bag, text);
    }

    /// Returns the ids of the users who have a bag.
    pub fn iter_users(&self) -> impl Iterator<Item = &str> {
        self.bag_by_user.keys().map(|user| &**user)
    }

    /// Returns the bags in the order of `users`.
    pub fn build(self, users: &Users) -> TermBags {
        self.bags.build(users.iter_ids().map(|user| self.bag_by_user.get(users.get_name(user)).copied()))
    }
}
