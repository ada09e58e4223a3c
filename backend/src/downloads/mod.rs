//! A person's documents, and links to them, to receipts and to payment batches.

mod batch;
pub mod content;
mod links;
pub mod listing;
mod payslips;

pub use links::routes;
use mcp_app_kit::App;

use crate::portal::Portal;

pub fn tools(app: App<Portal>) -> App<Portal> {
    links::tools(listing::tools(app))
}
