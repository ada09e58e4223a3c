//! Trips and expense claims, which are two kinds of request, and the rates that price them.

pub mod claim;
mod overview;
pub mod policy;
pub mod rates;
pub mod search;
mod tools;
mod trip;

pub use claim::Claims;
use portal_config::Settings;
use portal_model::EmployeeId;
use rates::schemes::Traveller;
pub use tools::tools;
pub use trip::Trips;

use crate::{db::Reader, payroll, people};

/// They are repaid in their record's currency, else their pay's, else their country's.
pub async fn traveller(db: &Reader, settings: &Settings, id: &EmployeeId) -> anyhow::Result<Traveller> {
    let person = people::store::get(db, id).await?;
    let own = match person.currency {
        Some(currency) => Some(currency),
        None => payroll::store::latest_currency(db, id).await?,
    };
    let currency = own.or(person.home_currency()).unwrap_or(settings.travel.currency);
    Ok(Traveller { country: person.country, currency })
}
