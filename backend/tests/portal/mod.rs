//! The portal's tools through the wire, on a real database.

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
