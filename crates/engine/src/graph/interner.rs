//! Interns user ids as consecutive integers, which is the largest cost of reading a graph.
//!
//! A general hash map has two serial cache misses per lookup. Here a short id is stored inline in its slot, and slots
//! are prefetched in batches.

use std::fmt::NumBuffer;
use std::hash::{BuildHasher, Hash};
use std::hint::black_box;

use foldhash::HashMap;
use foldhash::fast::RandomState;

use super::users::{UserId, Users};

/// A user id from an input file. An integer and its canonical decimal text are the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Id<'a> {
    /// The parsed value, or 0 unless `text` is the canonical decimal form of a positive integer.
    number: u64,
    text: &'a str,
}

impl<'a> From<&'a str> for Id<'a> {
    #[inline(always)]
    fn from(text: &'a str) -> Self {
        let digits = Some(text.as_bytes()).filter(|digits| matches!(digits, [b'1'..=b'9', ..]));
        Self {
            number: digits.and_then(|digits| atoi_simd::parse_pos::<u64, false>(digits).ok()).unwrap_or(0),
            text,
        }
    }
}

impl Id<'_> {
    /// Returns whether the id is a positive 64-bit integer in canonical decimal form.
    #[inline]
    pub fn is_number(self) -> bool {
        self.number != 0
    }
}

/// A compact sequence of user ids, which may contain duplicates.
#[derive(Debug, Default)]
pub struct Ids {
    /// The numeric value of each id. A 0 refers to the next entry of `texts`.
    numbers: Vec<u64>,
    texts: Users,
}

impl Ids {
    /// Appends `id` to the sequence.
    #[inline]
    pub fn push(&mut self, id: Id) {
        self.numbers.push(id.number);
        if !id.is_number() {
            self.texts.push(id.text);
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.numbers.len()
    }

    /// Returns the distinct ids in order of first appearance, and the index among them of each id in the sequence.
    pub fn to_interned(&self) -> (Users, Vec<UserId>) {
        let mut interner = Interner::default();
        let numbers = interner.intern_all(self);
        (interner.into_users(), numbers)
    }
}

/// An inline string of up to 20 bytes, such as a Twitter handle. Its bytes are inverted: UTF-8 has no 0xFF byte, so 0
/// can serve as padding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct PackedText {
    head: u128,
    tail: u32,
}

impl PackedText {
    #[inline]
    fn new(name: &[u8]) -> Option<Self> {
        // Use two overlapping reads, because a variable-length copy compiles to a function call.
        let (first, last) = name.first_chunk().zip(name.last_chunk()).unzip();
        let word = |bytes: Option<&[u8; 8]>| !u64::from_le_bytes(*bytes.unwrap_or(&[0xFF; 8]));
        let (head, tail) = match name.len() {
            1..8 => (name.iter().rfold(0, |head, &byte| head << 8 | u128::from(!byte)), 0),
            length @ 8..=16 => (u128::from(word(first)) | u128::from(word(last)) << (8 * (length - 8)), 0),
            length @ 17..=20 => {
                (!u128::from_le_bytes(*name.first_chunk()?), word(last) >> (8 * (24 - length)))
            }
            _ => return None,
        };
        Some(Self { head, tail: tail as u32 })
    }
}

/// A numeric id, aligned to 4 bytes so that a slot takes 12 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct NumericKey(u64);

/// A hash table with open addressing. The slot count is a power of two, and the default key marks an empty slot.
#[derive(Debug)]
struct OpenHashTable<K> {
    slots: Vec<(K, UserId)>,
    entry_count: usize,
    hasher: RandomState,
}

impl<K: Copy + Default + Eq + Hash> Default for OpenHashTable<K> {
    fn default() -> Self {
        Self { slots: vec![(K::default(), UserId(0)); 64], entry_count: 0, hasher: RandomState::default() }
    }
}

impl<K: Copy + Default + Eq + Hash> OpenHashTable<K> {
    #[inline]
    fn get_start_index(&self, key: K) -> usize {
        self.hasher.hash_one(key) as usize & (self.slots.len() - 1)
    }

    /// Loads the slots of `keys` into the cache. The reads are independent, so their cache misses overlap.
    #[inline]
    fn prefetch_slots(&self, keys: impl Iterator<Item = K>) {
        black_box(keys.fold(0, |all, key| all ^ self.slots[self.get_start_index(key)].1.0));
    }

    /// Returns the user for `key`, or `Err` with the index of the empty slot where `key` belongs.
    #[inline]
    fn find_slot(&self, key: K) -> Result<UserId, usize> {
        let mut index = self.get_start_index(key);
        loop {
            match self.slots[index] {
                (stored_key, user) if stored_key == key => return Ok(user),
                (stored_key, _) if stored_key == K::default() => return Err(index),
                _ => index = (index + 1) & (self.slots.len() - 1),
            }
        }
    }

    #[cold]
    fn insert(&mut self, key: K, empty_index: usize, user: UserId) -> UserId {
        (self.slots[empty_index], self.entry_count) = ((key, user), self.entry_count + 1);
        // A small table uses a low load factor to shorten probes, and a large one a higher factor to save memory.
        let max_load_eighths = if self.slots.len() * size_of::<K>() <= 8 << 20 { 3 } else { 5 };
        if 8 * self.entry_count > max_load_eighths * self.slots.len() {
            let doubled = vec![(K::default(), UserId(0)); 2 * self.slots.len()];
            let old_slots = std::mem::replace(&mut self.slots, doubled).into_iter();
            for (key, user) in old_slots.filter(|&(key, _)| key != K::default()) {
                if let Err(index) = self.find_slot(key) {
                    self.slots[index] = (key, user);
                }
            }
        }
        user
    }
}

/// Assigns consecutive numbers to ids in order of first appearance.
#[derive(Debug, Default)]
pub(crate) struct Interner {
    users: Users,
    numbers: OpenHashTable<NumericKey>,
    short: OpenHashTable<PackedText>,
    long: HashMap<Box<str>, UserId>,
    /// If set, a new id is not added and maps to [`Interner::UNKNOWN_USER`].
    pub is_closed: bool,
}

impl Interner {
    /// The sentinel for an id that first appears after the interner was closed.
    pub const UNKNOWN_USER: UserId = UserId(u32::MAX);

    /// Returns the number of distinct ids.
    pub fn len(&self) -> usize {
        self.users.len()
    }

    /// Interns each id of `ids` and returns their numbers in the same order.
    pub fn intern_all(&mut self, ids: &Ids) -> Vec<UserId> {
        const PREFETCH_BATCH_SIZE: usize = 256;
        let (mut users, mut texts) =
            (Vec::with_capacity(ids.len()), ids.texts.iter_ids().map(|text| ids.texts.get_name(text)));
        for numbers in ids.numbers.chunks(PREFETCH_BATCH_SIZE) {
            let text_count = numbers.iter().filter(|&&number| number == 0).count();
            self.short.prefetch_slots(
                texts.clone().take(text_count).filter_map(|text| PackedText::new(text.as_bytes())),
            );
            self.numbers.prefetch_slots(numbers.iter().map(|&number| NumericKey(number)));
            users.extend(numbers.iter().map(|&number| match number {
                0 => self.intern_text(texts.next().expect("each zero has a text")),
                _ => self.intern_number(number),
            }));
        }
        users
    }

    #[inline]
    fn intern_number(&mut self, number: u64) -> UserId {
        match self.numbers.find_slot(NumericKey(number)) {
            Ok(user) => user,
            Err(_) if self.is_closed => Self::UNKNOWN_USER,
            Err(empty_index) => self.numbers.insert(
                NumericKey(number),
                empty_index,
                self.users.push(number.format_into(&mut NumBuffer::new())),
            ),
        }
    }

    #[inline]
    fn intern_text(&mut self, text: &str) -> UserId {
        let Some(packed) = PackedText::new(text.as_bytes()) else { return self.intern_long(text) };
        match self.short.find_slot(packed) {
            Ok(user) => user,
            Err(_) if self.is_closed => Self::UNKNOWN_USER,
            Err(empty_index) => self.short.insert(packed, empty_index, self.users.push(text)),
        }
    }

    fn intern_long(&mut self, text: &str) -> UserId {
        match self.long.get(text) {
            Some(&user) => user,
            None if self.is_closed => Self::UNKNOWN_USER,
            None => *self.long.entry(text.into()).or_insert(self.users.push(text)),
        }
    }

    /// Returns the distinct ids in order of first appearance.
    pub fn into_users(self) -> Users {
        self.users
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        /// The alphabet is small, so ids often differ only in length or in one byte.
        #[test]
        fn interning_round_trips_and_deduplicates_ids(
            names in prop::collection::vec("a{0,22}[a\\x00あ]{0,2}a{0,9}|[+-]?[019]{1,23}[ a]?|1844674407370955161[4-7]", 0..400),
        ) {
            let mut given = Ids::default();
            names.iter().for_each(|name| given.push(name.as_str().into()));
            let (users, numbers) = given.to_interned();
            prop_assert_eq!(users.len(), names.iter().unique().count());
            prop_assert!(numbers.into_iter().map(|user| users.get_name(user)).eq(&names));
        }
    }
}
