//! What the portal does. Each area keeps its tools, its rules and its SQL in separate files.

mod approvals;
mod audit;
pub mod cli;
pub mod db;
pub mod demo;
mod documents;
pub mod import;
mod jobs;
mod money;
mod notify;
mod operations;
mod outside;
mod paging;
mod payroll;
mod people;
mod portal;
mod sign_in;
mod spelling;
mod spreadsheet;
mod tax_year;
mod travel;
mod web;

pub use portal::{Actor, Portal};
