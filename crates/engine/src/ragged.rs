//! Provides a ragged array, which stores many short lists in one allocation.

use std::ops::Index;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ragged<T> {
    /// List `i` is `items[ends[i - 1]..ends[i]]`.
    ends: Vec<usize>,
    items: Vec<T>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T> Ragged<T> {
    /// Appends `list` as the last list.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len());
    }

    /// Returns the number of lists.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Returns the lists in order.
    pub fn iter_lists(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|list| &self[list])
    }

    /// Appends all lists of `other`.
    pub fn append(&mut self, other: Self) {
        let offset = self.items.len();
        self.ends.extend(other.ends.iter().map(|end| end + offset));
        self.items.extend(other.items);
    }
}

impl<T: Copy> Ragged<T> {
    /// Builds `list_count` lists from `(list index, item)` pairs with a stable counting sort, in linear time.
    pub fn from_grouped(list_count: usize, items: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut ends = vec![0; list_count];
        items.clone().for_each(|(list, _)| ends[list] += 1);
        // Convert the counts to start offsets. Filling a list then advances its offset to the list's end.
        let total = ends.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut sorted_items = items.clone().next().map_or_else(Vec::new, |(_, item)| vec![item; total]);
        items.for_each(|(list, item)| {
            sorted_items[ends[list]] = item;
            ends[list] += 1;
        });
        Self { ends, items: sorted_items }
    }
}

/// An out-of-range index returns an empty list.
impl<T> Index<usize> for Ragged<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        let Some(&end) = self.ends.get(list) else { return &[] };
        &self.items[list.checked_sub(1).map_or(0, |previous| self.ends[previous])..end]
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Ragged<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut ragged = Self::default();
        lists.into_iter().for_each(|list| ragged.push(list));
        ragged
    }
}
