//! Tests the engine's public interface with worked examples, naive reference implementations and property tests.

mod declared_locations;
mod fixtures;
mod interactions;
mod invariants;
mod landmarks;
mod learned;
mod many_areas;
mod naive;
mod pool_workers;
mod post_words;
mod posts;
mod propagation;
mod synthetic;
mod validation;
mod worked_examples;
