//! Writes simple tabular PDFs in any script, and reads and splits PDFs that others wrote.

mod copying;
mod fault;
mod limits;
mod reading;
mod writing;

pub use fault::Fault;
pub use reading::{Line, Pdf};
pub use writing::{Fonts, Row, Sheet, write};
