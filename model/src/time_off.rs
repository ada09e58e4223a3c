//! Leave and days off.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// What an export says beside a balance, in the balance's unit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LeaveFigures {
    pub used: Option<Decimal>,
    pub booked: Option<Decimal>,
    pub carried_over: Option<Decimal>,
    pub expiring: Option<Decimal>,
    pub expires_on: Option<NaiveDate>,
}

named_enum! {
    /// Only a public holiday moves a pay day, since banks stay open when the company closes.
    DayKind { Company = "company", Public = "public", Working = "working" }
}

/// A day that the company adds to the public holidays, or takes from them. An empty country or region stands for all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CompanyDay {
    pub day: NaiveDate,
    pub country: String,
    pub region: String,
    pub kind: DayKind,
    pub name: String,
}
