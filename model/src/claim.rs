//! A claim's lines: what was entered, and what each comes to.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Currency, PayslipId, RunId, Working};

/// The two categories that are worked out from rates. A company chooses the others.
pub const MILEAGE: &str = "mileage";
pub const PER_DIEM: &str = "per_diem";
/// The longest journey that an allowance is worked out for.
pub const MOST_JOURNEY_DAYS: usize = 92;

named_enum! {
    DistanceUnit { Miles = "mi", Kilometres = "km" }
}

named_enum! {
    Meal { Breakfast = "breakfast", Lunch = "lunch", Dinner = "dinner" }
}

named_enum! {
    MealSource { Employer = "employer", Conference = "conference", Hotel = "hotel", Carrier = "carrier" }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProvidedMeal {
    pub date: NaiveDate,
    pub meal: Meal,
    pub source: MealSource,
}

// A line as it was entered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// Needed on every line but per_diem.
    pub date: Option<NaiveDate>,
    /// By default airfare, lodging, meals, ground, mileage, per_diem or other.
    #[schemars(length(max = 40))]
    pub category: String,
    /// Needed on every line but per_diem.
    #[schemars(length(max = 160))]
    pub description: Option<String>,
    /// What the receipt says, as "42.50". Not for mileage or per_diem, which are worked out.
    #[schemars(length(max = 32))]
    pub amount: Option<String>,
    /// Of `amount`; the user's own by default. Another needs one of charged, rate and inverse_rate. Never guess a rate.
    #[schemars(length(max = 3))]
    pub currency: Option<String>,
    /// What the bank charged, in the user's currency.
    #[schemars(length(max = 32))]
    pub charged: Option<String>,
    /// How much of the user's currency one unit of `currency` cost.
    #[schemars(length(max = 32))]
    pub rate: Option<String>,
    /// How many units of `currency` one of the user's bought.
    #[schemars(length(max = 32))]
    pub inverse_rate: Option<String>,
    /// For mileage.
    #[schemars(length(max = 32))]
    pub distance: Option<String>,
    /// Of `distance`; the scheme's by default.
    pub unit: Option<DistanceUnit>,
    /// For mileage and per_diem. Leave it out for the usual one.
    #[schemars(length(max = 40))]
    pub scheme: Option<String>,
    /// For per_diem, this and the rest are as for estimate_trip.
    #[schemars(length(max = 80))]
    pub destination: Option<String>,
    #[schemars(length(max = 60))]
    pub country: Option<String>,
    #[schemars(length(max = 32))]
    pub start: Option<String>,
    #[schemars(length(max = 32))]
    pub end: Option<String>,
    pub overnight: Option<bool>,
    #[schemars(length(max = 3 * MOST_JOURNEY_DAYS))]
    pub provided_meals: Option<Vec<ProvidedMeal>>,
}

impl Entry {
    pub fn states_conversion(&self) -> bool {
        self.charged.is_some() || self.rate.is_some() || self.inverse_rate.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ClaimLine {
    pub entry: Entry,
    pub date: NaiveDate,
    /// Later than `date` for a per diem of several days.
    pub last_date: NaiveDate,
    /// Only a per diem may have none.
    pub description: Option<String>,
    /// The place that a per diem was priced for. `None` at the standard rate, and on other lines.
    pub place: Option<String>,
    /// In minor units of the claim's currency.
    pub total: i64,
    pub working: Vec<Working>,
    /// In the scheme's unit.
    pub distance: Option<Decimal>,
    /// For a per diem line's nights, where its scheme has a cap in the claim's currency.
    pub lodging_cap: Option<i64>,
    /// Equal on two lines of one day that are probably the same expense.
    pub duplicate_key: String,
}

impl ClaimLine {
    pub fn covers(&self, date: NaiveDate) -> bool {
        (self.date..=self.last_date).contains(&date)
    }

    pub fn is_allowance(&self) -> bool {
        [MILEAGE, PER_DIEM].contains(&self.entry.category.as_str())
    }
}

/// A reimbursement line on a payslip that names a claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PayslipMention {
    /// The first version of its run, which corrections share.
    pub run: RunId,
    pub payslip: PayslipId,
    pub amount: i64,
    /// The part of `amount` that the line's other claims ask for.
    pub for_others: i64,
    pub currency: Currency,
    /// False once its run is withdrawn, or a correction no longer has the line.
    pub stands: bool,
}
