//! What the portal does. `docs/architecture.md` shows the layers, and a test holds each module to its own.

mod admin;
mod audit;
mod browser;
pub mod cli;
pub mod db;
pub mod demo;
mod documents;
mod downloads;
pub mod import;
mod jobs;
mod leavers;
mod ledger;
mod letters;
mod lifecycle;
mod notify;
mod paging;
mod payroll;
mod people;
mod portal;
mod profile;
mod public_fetch;
mod repayment;
mod requests;
mod sealing;
pub mod server;
mod sign_in;
mod spelling;
mod spreadsheet;
mod tax_year;
mod travel;
mod typed_numbers;
mod web;

pub use portal::Portal;
