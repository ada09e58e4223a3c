//! The portal's tools through the wire, on a real database.

mod abroad;
mod access;
mod allowances;
mod approvals;
mod ask;
mod catalogue;
mod claims;
mod databases;
mod downloads;
mod expense_search;
mod finance_desk;
mod first_run;
mod layers;
mod ledger;
mod letters;
mod lifecycle;
mod manual;
mod padding;
mod pay;
mod pay_changes;
mod people;
mod profile_changes;
mod repayment;
pub mod requests;
mod revisions;
mod year_to_date;
