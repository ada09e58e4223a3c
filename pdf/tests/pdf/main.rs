//! The crate through its public interface, on PDFs that the tests generate.

#![allow(clippy::unwrap_used)]

mod batch;
mod leaks;
mod limits;
mod reading;
mod refusals;
mod writing;
