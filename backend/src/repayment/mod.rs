//! How approved claims get paid: in batches, or by the pay runs that name them.

pub mod batches;
pub mod files;
mod payslip_lines;
mod runs;
mod tools;

pub use runs::*;
pub use tools::tools;
