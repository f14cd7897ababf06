//! Chooses the few outcomes that are scored for one case, which together cover every area.

use idokoro_areas::{AreaId, ParentId};

use super::prior::Prior;

/// The maximum number of outcomes of a case: single areas, the remainders of a few parents, and all other areas.
pub(super) const MAX_OUTCOME_COUNT: usize = 32;
const MAX_PARENT_COUNT: usize = 3;
const MAX_AREA_COUNT: usize = MAX_OUTCOME_COUNT - MAX_PARENT_COUNT - 1;

/// One value for every outcome, in an array so that operations on it vectorise.
pub(super) type Column = [f32; MAX_OUTCOME_COUNT];

#[derive(Clone, Default)]
pub(super) struct Outcomes {
    /// The areas that are single outcomes.
    pub areas: Vec<AreaId>,
    /// The parents whose other areas make one outcome each.
    pub parents: Vec<ParentId>,
    /// The prior probability of each outcome, and zero past the last.
    pub prior: Column,
}

impl Outcomes {
    /// Chooses the outcomes from `voted`, the areas that have votes, in descending order of votes.
    pub fn select_candidates(&mut self, voted: &[AreaId], prior: &Prior) {
        self.choose_areas(voted, prior);
        self.parents.clear();
        for &area in &self.areas {
            let parent = prior.areas[area].parent;
            if self.parents.len() < MAX_PARENT_COUNT && !self.parents.contains(&parent) {
                self.parents.push(parent);
            }
        }
        self.prior = self.compute_prior_shares(prior);
    }

    /// Returns the number of outcomes, including the last one for all other areas.
    pub fn len(&self) -> usize {
        self.areas.len() + self.parents.len() + 1
    }

    /// Returns the index of the outcome that contains `area`.
    pub fn find_outcome(&self, area: AreaId, prior: &Prior) -> usize {
        let listed = self.areas.iter().position(|&other| other == area);
        listed.unwrap_or_else(|| self.find_remainder(prior.areas[area].parent))
    }

    /// Returns a mask that is 1 for each outcome that contains an area of `parent`, and 0 for the others.
    pub fn create_parent_mask(&self, parent: ParentId, prior: &Prior) -> Column {
        let mut column = [0.0; MAX_OUTCOME_COUNT];
        for (is_in, &area) in column.iter_mut().zip(&self.areas) {
            *is_in = f32::from(prior.areas[area].parent == parent);
        }
        column[self.find_remainder(parent)] = 1.0;
        column
    }

    /// Returns the index of the outcome that contains the unlisted areas of `parent`.
    pub fn find_remainder(&self, parent: ParentId) -> usize {
        let listed = self.parents.iter().position(|&other| other == parent);
        self.areas.len() + listed.unwrap_or(self.parents.len())
    }

    /// Chooses the areas with the most votes, the large areas near the top ones, and the largest areas overall.
    fn choose_areas(&mut self, voted: &[AreaId], prior: &Prior) {
        /// This leaves ten slots for areas without votes.
        const MAX_VOTED_COUNT: usize = 18;
        const EXPANDED_AREA_COUNT: usize = 3;
        let (leading, trailing) = voted.split_at(voted.len().min(MAX_VOTED_COUNT));
        let nearby =
            leading.iter().take(EXPANDED_AREA_COUNT).flat_map(|&area| &prior.get_neighbourhood(area).nearby);
        let by_priority =
            leading.iter().chain(&prior.largest[..1]).chain(nearby).chain(trailing).chain(&prior.largest);
        self.areas.clear();
        for &area in by_priority {
            if self.areas.len() < MAX_AREA_COUNT && !self.areas.contains(&area) {
                self.areas.push(area);
            }
        }
    }

    fn compute_prior_shares(&self, prior: &Prior) -> Column {
        /// A smaller remainder is the rounding error of a parent whose areas are all listed.
        const MIN_REMAINDER: f32 = 1e-5;
        let (mut shares, mut in_parents) = ([0.0; MAX_OUTCOME_COUNT], 0.0);
        for &parent in &self.parents {
            shares[self.find_remainder(parent)] = prior.get_parent_share(parent);
            in_parents += prior.get_parent_share(parent);
        }
        shares[self.len() - 1] = 1.0 - in_parents;
        for (index, &area) in self.areas.iter().enumerate() {
            shares[index] = prior.get_share(area);
            shares[self.find_remainder(prior.areas[area].parent)] -= shares[index];
        }
        for remainder in &mut shares[self.areas.len()..] {
            if *remainder < MIN_REMAINDER {
                *remainder = 0.0;
            }
        }
        shares
    }
}
