//! Trips and expense claims, which are two kinds of request, and the rates that price them.

pub mod claim;
mod overview;
pub mod rates;
mod tools;
mod trip;

pub use claim::Claims;
use portal_config::Settings;
use portal_model::{Currency, EmployeeId};
pub use tools::tools;
pub use trip::Trips;

use crate::{db::Reader, payroll, people};

/// The currency in which someone is repaid: their record's, else their pay's, else their country's.
async fn currency_of(db: &Reader, settings: &Settings, id: &EmployeeId) -> anyhow::Result<Currency> {
    let person = people::store::get(db, id).await?;
    let own = match person.currency {
        Some(currency) => Some(currency),
        None => payroll::store::latest_currency(db, id).await?,
    };
    Ok(own.or(person.home_currency()).unwrap_or(settings.travel.currency))
}
