//! Per diem, mileage and exchange rates: which rate holds, and what it comes to.

pub mod abroad;
mod allowance;
mod day_rates;
pub mod entered;
pub mod exchange;
pub mod itinerary;
pub mod localities;
pub mod mileage;
pub mod per_diem;
pub mod places;
pub mod schemes;
pub mod store;

use mcp_app_kit::Error;
use portal_model::MissingRate;

/// Why something has no price.
pub enum Unpriced {
    Refused(Error),
    /// A claim's line waits for it. An estimate gives the error.
    Missing(Box<MissingRate>, Error),
    /// The traveller has no per diem there, and claims what they spend.
    NoAllowance,
}

impl<E: Into<Error>> From<E> for Unpriced {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}
