//! A person's own record, and their requests to change it.

mod change;
mod export;
mod tools;

pub use change::ProfileChanges;
pub use export::export_changes;
pub use tools::tools;
