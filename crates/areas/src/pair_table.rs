//! A cache for symmetric functions of two areas.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::AreaId;

/// Up to this area count, reading one entry computes and caches its whole row.
const MAX_AREAS_FOR_FULL_ROWS: usize = 2048;
/// Larger tables cache single entries in 16 MB of slots, enough for all pairs of 1,000 areas.
const SLOT_BITS: u32 = 21;

/// A function that returns the value for a fixed area paired with the area it is given.
pub trait Row: Fn(AreaId) -> f32 + Copy {}

impl<F: Fn(AreaId) -> f32 + Copy> Row for F {}

/// A symmetric matrix with one value per pair of areas, each computed when first read.
#[derive(Debug)]
pub struct PairTable {
    rows: Vec<OnceLock<Box<[f32]>>>,
    /// Each slot holds the key and the value of the last pair that hashed to it, or zero.
    slots: OnceLock<Box<[AtomicU64]>>,
}

impl PairTable {
    /// Creates an empty cache for `area_count` areas.
    pub fn new(area_count: usize) -> Self {
        Self { rows: (0..area_count).map(|_| OnceLock::new()).collect(), slots: OnceLock::new() }
    }

    /// Returns a function that reads the row of `from`, calling `compute_entry(to)` on a cache miss.
    ///
    /// The value must be symmetric in `from` and `to`.
    #[inline]
    pub fn get_lazy_row(&self, from: AreaId, compute_entry: impl Row) -> impl Row {
        let cached_row = match self.rows[from.index()].get() {
            Some(row) => row,
            None if self.rows.len() <= MAX_AREAS_FOR_FULL_ROWS => self.get_full_row(from, compute_entry),
            None => &[][..],
        };
        move |to| {
            cached_row.get(to.index()).copied().unwrap_or_else(|| self.get_entry(from, to, compute_entry))
        }
    }

    /// Returns the row of `from`, indexed by area. It caches the whole row, so use it for dense access.
    pub fn get_full_row(&self, from: AreaId, compute_entry: impl Fn(AreaId) -> f32) -> &[f32] {
        self.rows[from.index()].get_or_init(|| {
            let mirror_or_compute = |(to, row): (usize, &OnceLock<Box<[f32]>>)| {
                row.get().map_or_else(|| compute_entry(AreaId::new(to)), |row| row[from.index()])
            };
            self.rows.iter().enumerate().map(mirror_or_compute).collect()
        })
    }

    #[cold]
    fn get_entry(&self, from: AreaId, to: AreaId, compute_entry: impl Fn(AreaId) -> f32) -> f32 {
        /// Knuth's multiplicative hash.
        const HASH_MULTIPLIER: u32 = 0x9E37_79B1;
        if let Some(row) = self.rows[to.index()].get() {
            return row[from.index()];
        }
        let slots = self.slots.get_or_init(|| (0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect());
        let key = 1 + (from.min(to).index() << 16 | from.max(to).index()) as u32;
        let slot = &slots[(key.wrapping_mul(HASH_MULTIPLIER) >> (u32::BITS - SLOT_BITS)) as usize];
        let cached = slot.load(Ordering::Relaxed);
        if (cached >> 32) as u32 == key {
            return f32::from_bits(cached as u32);
        }
        let value = compute_entry(to);
        slot.store(u64::from(key) << 32 | u64::from(value.to_bits()), Ordering::Relaxed);
        value
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::MAX_AREAS;

    #[test]
    fn large_table_computes_only_requested_entry_once() {
        let (table, computed) = (PairTable::new(MAX_AREAS), Cell::new(0));
        let entry = |_| {
            computed.set(computed.get() + 1);
            2.5
        };
        let [a, b] = [0, MAX_AREAS - 1].map(AreaId::new);
        assert_eq!(
            [
                table.get_lazy_row(a, entry)(b),
                table.get_lazy_row(b, entry)(a),
                table.get_lazy_row(a, entry)(b)
            ],
            [2.5; 3]
        );
        assert_eq!(computed.get(), 1);
    }

    #[test]
    fn slot_collisions_return_correct_values() {
        let table = PairTable::new(MAX_AREAS);
        // There are more pairs than slots.
        for from in (0..MAX_AREAS).step_by(1000).map(AreaId::new) {
            let entry = |to: AreaId| (from.index() * to.index()) as f32;
            let row = table.get_lazy_row(from, entry);
            assert!((0..MAX_AREAS).map(AreaId::new).all(|to| row(to) == entry(to)));
        }
    }
}
