//! The Leptos page of Idokoro, which estimates where social-media users live and where posts were sent.
//!
//! The page holds the user's settings and displays results. A worker, called through `idokoro_protocol`, reads the
//! files and computes the results.

pub mod page;
