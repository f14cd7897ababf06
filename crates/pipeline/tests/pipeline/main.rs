//! Integration tests of the readers and writers, through the entry points that the page and the command line use.

mod areas;
mod containers;
mod corpus;
mod corrupt_files;
mod dumps;
mod encodings;
mod exports;
mod formats;
mod graphs;
mod harness;
mod labelling;
mod layouts;
mod limits;
mod places;
mod population;
mod posts;
mod properties;
mod report;
mod slots;
mod time_zones;
