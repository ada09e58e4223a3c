//! The portal's tools through the wire, on a real database. One binary, because each more would cost a link.

// Clippy exempts test functions, but not the helpers that they share.
#![allow(clippy::unwrap_used)]

mod access;
mod allowances;
mod approvals;
mod ask;
mod catalogue;
mod claims;
mod databases;
mod downloads;
mod first_run;
mod manual;
mod padding;
mod pay;
mod people;
mod repayment;
mod requests;
#[path = "../support/mod.rs"]
mod support;
