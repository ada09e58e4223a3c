//! Links to payslips, tax forms, receipts and payment batches.

mod content;
mod links;

pub use links::{routes, tools};
