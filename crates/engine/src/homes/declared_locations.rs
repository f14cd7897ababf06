//! Stores the locations that profiles and coarse labels declare for users.

use foldhash::HashMap;
use idokoro_areas::AreaId;
use itertools::Itertools;

use crate::graph::{UserId, Users};
use crate::ragged::Ragged;

/// A place that a profile's location text may refer to.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfilePlace {
    /// The areas of the place: one area, or all areas of a city, a prefecture or a region.
    pub areas: Vec<AreaId>,
    /// The probability that the profile refers to this place. The values for one profile sum to at most 1.
    pub share: f32,
}

/// The index of a set of areas in [`DeclaredLocations`].
pub(super) type PlaceId = usize;

/// The location field of a profile.
#[derive(Debug)]
pub(super) struct Profile {
    /// The location text as the user wrote it.
    pub location: Box<str>,
    /// The candidate places, each with its probability.
    pub places: Box<[(PlaceId, f32)]>,
}

impl Profile {
    /// Returns the place whose probability is at least 0.75, if there is one.
    pub fn get_confident_place(&self) -> Option<PlaceId> {
        const MIN_PROBABILITY: f32 = 0.75;
        self.places.iter().find(|&&(_, share)| share >= MIN_PROBABILITY).map(|&(place, _)| place)
    }
}

/// All profiles and coarse labels. Identical values are stored once.
#[derive(Debug, Default)]
pub(crate) struct DeclaredLocations {
    /// The sorted areas of each place.
    places: Ragged<AreaId>,
    profiles: Vec<Profile>,
    /// The index in `profiles`, by user. This vector and the next are empty if no user has a value.
    profile_by_user: Vec<Option<u32>>,
    coarse_label_by_user: Vec<Option<u32>>,
}

impl DeclaredLocations {
    pub(super) fn iter_places(&self) -> impl Iterator<Item = &[AreaId]> {
        self.places.iter_lists()
    }

    /// Returns the sorted areas of `place`.
    pub(super) fn get_areas(&self, place: PlaceId) -> &[AreaId] {
        &self.places[place]
    }

    pub(super) fn get_profile(&self, user: UserId) -> Option<&Profile> {
        Some(&self.profiles[(*self.profile_by_user.get(user.index())?)? as usize])
    }

    /// Returns the multi-area place where `user` is known to live. A user with a coarse label is never tested.
    #[inline]
    pub(super) fn get_coarse_label(&self, user: UserId) -> Option<PlaceId> {
        Some((*self.coarse_label_by_user.get(user.index())?)? as usize)
    }
}

/// A builder for [`DeclaredLocations`] that is keyed by textual user id.
#[derive(Debug, Default)]
pub(super) struct DeclaredLocationsBuilder {
    locations: DeclaredLocations,
    place_ids: HashMap<Vec<AreaId>, PlaceId>,
    profile_ids: HashMap<Box<str>, u32>,
    profiles: Vec<(Box<str>, u32)>,
    coarse_labels: Vec<(Box<str>, u32)>,
}

impl DeclaredLocationsBuilder {
    /// Adds the profile of `user`. The same `location` must always have the same `places`.
    pub fn add_profile(&mut self, user: &str, location: &str, places: &[ProfilePlace]) {
        if !self.profile_ids.contains_key(location) {
            let places = places.iter().filter(|place| !place.areas.is_empty());
            let places = places.map(|place| (self.intern_place(&place.areas), place.share)).collect();
            self.profile_ids.insert(location.into(), self.locations.profiles.len() as u32);
            self.locations.profiles.push(Profile { location: location.into(), places });
        }
        self.profiles.push((user.into(), self.profile_ids[location]));
    }

    /// Records that `user` lives in one of `areas`. An empty slice is ignored.
    pub fn add_coarse_label(&mut self, user: &str, areas: &[AreaId]) {
        if !areas.is_empty() {
            let place = self.intern_place(areas) as u32;
            self.coarse_labels.push((user.into(), place));
        }
    }

    fn intern_place(&mut self, areas: &[AreaId]) -> PlaceId {
        let areas = areas.iter().copied().sorted_unstable().dedup().collect();
        *self.place_ids.entry(areas).or_insert_with_key(|areas| {
            self.locations.places.push(areas.iter().copied());
            self.locations.places.len() - 1
        })
    }

    /// Indexes the rows by `users`. A labelled user's coarse label is dropped, because it would leak into the test.
    pub fn build(self, users: &Users, is_labelled: impl Fn(UserId) -> bool) -> DeclaredLocations {
        let by_user = |rows: Vec<(Box<str>, u32)>, is_kept: &dyn Fn(UserId) -> bool| {
            let mut by_user = vec![None; if rows.is_empty() { 0 } else { users.len() }];
            for (name, value) in rows {
                if let Some(user) = users.find_user(&name).filter(|&user| is_kept(user)) {
                    by_user[user.index()] = Some(value);
                }
            }
            by_user
        };
        DeclaredLocations {
            profile_by_user: by_user(self.profiles, &|_| true),
            coarse_label_by_user: by_user(self.coarse_labels, &|user| !is_labelled(user)),
            ..self.locations
        }
    }
}
