//! The integration tests of `idokoro_report`, in one binary so that the crate is linked once.

mod attacker;
mod evaluation_suppression;
mod items;
mod lessons;
mod prediction_suppression;
mod sample;
mod world_maps;
