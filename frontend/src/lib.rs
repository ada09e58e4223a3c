//! What the portal looks like. This crate has no database and no secrets: it turns data into HTML.

mod chart;
mod facts;
pub mod pages;
pub mod spelling;
mod typed_text;
pub mod views;

/// A function for each message in `locales`. Its arguments come in the order in which the English names them.
pub mod words {
    include!(concat!(env!("OUT_DIR"), "/words.rs"));
}

pub use facts::{Worded, category, mileage_scheme_name, scheme_name};
use mcp_app_kit::Views;
pub use mcp_app_words::Phrase;
pub use typed_text::TypedText;

pub const STYLE: &str = include_str!("../assets/views.css");

/// Every view, for a frontend that runs apart from the backend.
pub fn views() -> Views {
    use views::*;
    Views::default()
        .with::<MyInfo>()
        .with::<Home>()
        .with::<Directory>()
        .with::<Handbook>()
        .with::<PolicyText>()
        .with::<TimeOff>()
        .with::<Team>()
        .with::<Payroll>()
        .with::<Payslip>()
        .with::<PayChange>()
        .with::<Documents>()
        .with::<Travel>()
        .with::<Estimate>()
        .with::<Request>()
        .with::<Approvals>()
        .with::<Repayments>()
        .with::<Expenses>()
        .styled(STYLE)
}
