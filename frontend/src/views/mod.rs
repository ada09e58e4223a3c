//! One struct for each widget: a tool's output schema, its result and its template's context.

mod approvals;
mod claim;
mod contact;
mod directory;
mod documents;
mod entered;
mod estimate;
mod expenses;
mod handbook;
mod home;
mod my_info;
mod pay_change;
mod payroll;
mod payslip;
mod repayments;
mod request;
mod status;
mod team;
mod time_off;
mod travel;

pub use approvals::*;
pub use claim::*;
pub use directory::*;
pub use documents::*;
pub use estimate::*;
pub use expenses::*;
pub use handbook::*;
pub use home::*;
use mcp_app_words::Phrase;
pub use my_info::*;
pub use pay_change::*;
pub use payroll::*;
pub use payslip::*;
pub use repayments::*;
pub use request::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
pub use status::*;
pub use team::*;
pub use time_off::*;
pub use travel::*;

/// Where a list stands. Ask for the next page by its number.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Paging {
    pub page: u32,
    pub has_more: bool,
}

/// The files in `samples/` are results from the demo company, which the backend's tests keep current.
fn samples<V: DeserializeOwned>(json: &str) -> Vec<V> {
    serde_json::from_str(json).unwrap_or_default()
}

/// A result from before facts were sent has only their English.
fn worded_or(fact: Option<Phrase>, english: impl ToString) -> Phrase {
    fact.unwrap_or_else(|| Phrase::verbatim(english))
}

fn is_false(value: &bool) -> bool {
    !value
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// A decimal as the reader writes it.
fn figure(amount: &str) -> Phrase {
    amount.parse::<rust_decimal::Decimal>().map_or_else(|_| Phrase::verbatim(amount), crate::spelling::number)
}

/// An export may have any unit, which is then shown as it is written.
fn unit_name(amount: &str, unit: &str) -> Phrase {
    match (amount, unit) {
        ("1", "days") => crate::words::unit_day(),
        ("1", "hours") => crate::words::unit_hour(),
        (_, "days") => crate::words::unit_days(),
        (_, "hours") => crate::words::unit_hours(),
        (_, other) => Phrase::verbatim(other),
    }
}

fn initials(name: &str) -> String {
    let mut firsts = name.split_whitespace().filter_map(|word| word.chars().find(|letter| letter.is_alphanumeric()));
    firsts.next().into_iter().chain(firsts.next_back()).flat_map(char::to_uppercase).collect()
}

/// The parts that are present, with dots between.
fn dotted(parts: &[&Option<String>]) -> String {
    parts.iter().filter_map(|part| part.as_deref()).collect::<Vec<_>>().join(" · ")
}
