//! The integration tests of `idokoro_areas`, in one binary so that the crate is linked once.

mod geometry;
mod japan;
mod names;
mod profiles;
mod world;
