//! A person's own record, and their requests to change it.

mod change;
mod export;
mod my_info;
mod tools;

pub use change::{ProfileChanges, note_contest};
pub use export::export_changes;
pub use tools::tools;
