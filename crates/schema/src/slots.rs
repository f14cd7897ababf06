//! Decides which input slot each dropped file fills, and when the user has to be asked.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{InputConfig, InputKind};

/// An input of the web page to which a file can be assigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    /// The input file of this kind.
    Data(InputKind),
    /// The next free slot for a file of predictions.
    Predictions,
    /// The table of population by area.
    Population,
    /// A run record to replay.
    Record,
}

impl From<InputKind> for Slot {
    fn from(kind: InputKind) -> Self {
        if kind.is_predictions() { Self::Predictions } else { Self::Data(kind) }
    }
}

impl Slot {
    /// Returns the choices for a file whose slot another file also claims. Predictions can look exactly like labels.
    pub fn list_choices(self) -> Vec<Self> {
        if self == Self::Data(InputKind::Labels) { vec![self, Self::Predictions] } else { vec![self] }
    }
}

/// A dropped file, with the result of `detect_slots`.
pub struct DroppedFile {
    /// The base name of the file.
    pub name: String,
    /// The candidate slots of each table in the file. It is empty if the file could not be read.
    pub tables: Vec<Vec<Slot>>,
}

/// The destination of one table of a dropped file.
#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// The open run record assigns this kind to a file of that name. It replaces any loaded file.
    Recorded(InputKind),
    /// The only slot that the table fits. The user confirms it if that slot is filled.
    Detected(Slot),
    /// The user chooses among these slots.
    Ambiguous(Vec<Slot>),
}

impl Placement {
    fn get_slot(&self) -> Option<Slot> {
        match *self {
            Self::Recorded(kind) => Some(Slot::Data(kind)),
            Self::Detected(slot) => Some(slot),
            Self::Ambiguous(_) => None,
        }
    }
}

/// Returns the kinds that `record` gives to files named `file_name`, each with its recorded path.
fn find_recorded_files<'a>(record: Option<&'a InputConfig>, file_name: &str) -> Vec<(InputKind, &'a str)> {
    let files =
        record.into_iter().flat_map(InputConfig::iter_files).map(|(kind, spec)| (kind, spec.name.as_str()));
    // The command line records paths, and a browser gives base names.
    files.filter(|(_, path)| path.rsplit(['/', '\\']).next() == Some(file_name)).collect()
}

/// Returns each placement of `files`, with the index of its file. `record` is the setup of the open run record.
pub fn plan_placements(files: &[DroppedFile], record: Option<&InputConfig>) -> Vec<(usize, Placement)> {
    let recorded = files.iter().map(|file| find_recorded_files(record, &file.name)).collect_vec();
    let is_claimed = |kind: &InputKind| recorded.iter().flatten().any(|(other, _)| other == kind);
    let unclaimed = record
        .into_iter()
        .flat_map(InputConfig::iter_files)
        .map(|(kind, _)| kind)
        .filter(|kind| !is_claimed(kind));
    let unclaimed = unclaimed.collect_vec();

    let mut placements = Vec::new();
    for (index, (file, recorded)) in files.iter().zip(&recorded).enumerate() {
        let kinds = recorded.iter().map(|&(kind, _)| kind);
        if recorded.is_empty() {
            placements.extend(file.tables.iter().map(|slots| (index, assign_table(slots, &unclaimed))));
        } else if recorded.iter().map(|(_, path)| path).all_equal() {
            placements.extend(kinds.map(|kind| (index, Placement::Recorded(kind))));
        } else {
            placements.push((index, Placement::Ambiguous(kinds.map(Slot::Data).collect())));
        }
    }

    let slots = placements.iter().filter_map(|(_, placement)| placement.get_slot()).collect_vec();
    let is_contested =
        |&slot: &Slot| slot != Slot::Predictions && slots.iter().filter(|&&other| other == slot).count() > 1;
    for (_, placement) in &mut placements {
        if let Some(slot) = placement.get_slot().filter(is_contested) {
            *placement = Placement::Ambiguous(slot.list_choices());
        }
    }
    placements
}

/// Places a table that no record names. `unclaimed` holds the record's kinds that no dropped file matches by name.
fn assign_table(candidates: &[Slot], unclaimed: &[InputKind]) -> Placement {
    let matching = unclaimed.iter().filter(|&&kind| candidates.contains(&kind.into()));
    let matching = matching.map(|&kind| Slot::Data(kind)).collect_vec();
    match if matching.is_empty() { candidates } else { &matching } {
        &[slot] => Placement::Detected(slot),
        slots => Placement::Ambiguous(slots.to_vec()),
    }
}
