//! A claim's lines: what was entered, and what each comes to.

use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Currency, EmployeeId, MissingRate, Money, PayslipId, RunId, Working};

/// The two categories that are worked out from rates. A company chooses the others.
pub const MILEAGE: &str = "mileage";
pub const PER_DIEM: &str = "per_diem";
/// The longest journey that an allowance is worked out for.
pub const MOST_JOURNEY_DAYS: usize = 92;
pub const MOST_STOPS: usize = 12;
pub const MOST_VAT_PARTS: usize = 4;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    #[schemars(length(min = 1, max = 80))]
    pub destination: String,
    #[schemars(length(max = 60))]
    pub country: Option<String>,
    /// Local date, or date and time.
    #[schemars(length(max = 32))]
    pub arrival: String,
}

// The part of a receipt that has one rate of VAT.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VatPart {
    /// With its VAT. The whole amount by default.
    #[schemars(length(max = 32))]
    pub gross: Option<String>,
    /// In percent, as "19".
    #[schemars(length(max = 16))]
    pub rate: String,
    /// If the receipt prints it.
    #[schemars(length(max = 32))]
    pub vat: Option<String>,
}

/// A part of a line whose VAT is posted apart, in minor units of the claim's currency.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vat {
    pub rate: Decimal,
    pub gross: i64,
    pub vat: i64,
}

/// What an approver has taken off a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reduction {
    pub claimed: i64,
    pub by: EmployeeId,
    /// What the line stood at before this approver, who can put a slip of their own right, and no one else's.
    pub before: i64,
    pub vat_before: Vec<Vat>,
    pub reason: String,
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
    /// What the receipt says, as "42.50"; negative for a refund. Not for mileage or per_diem.
    #[schemars(length(max = 32))]
    pub amount: Option<String>,
    /// Of `amount`; the user's own by default. For another, the ECB's rate applies unless you give charged, rate or
    /// inverse_rate. Never guess a rate.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MOST_STOPS))]
    pub stops: Option<Vec<Stop>>,
    /// From the receipt, by rate. Give `country` too if it is from abroad.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MOST_VAT_PARTS))]
    pub vat: Option<Vec<VatPart>>,
    /// The user's own by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 36))]
    pub cost_center: Option<String>,
    /// Who else was at a meal or an event.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 30), inner(length(max = 500)))]
    pub attendees: Option<Vec<String>>,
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
    /// Empty where there is none, or where it is foreign and so stays in the cost.
    pub vat: Vec<Vat>,
    pub reduction: Option<Reduction>,
}

impl ClaimLine {
    pub fn covers(&self, date: NaiveDate) -> bool {
        (self.date..=self.last_date).contains(&date)
    }

    /// The rate without which it has no amount yet. A line that an approver has refused needs none.
    pub fn awaited_rate(&self) -> Option<&MissingRate> {
        let awaited =
            self.working.iter().find_map(|it| if let Working::AwaitsRate(rate) = it { Some(rate) } else { None });
        awaited.filter(|_| self.reduction.is_none())
    }

    /// What it was converted from, if it was.
    pub fn foreign(&self) -> Option<Money> {
        match self.working.last()? {
            Working::AsCharged { foreign }
            | Working::TimesRate { foreign, .. }
            | Working::DividedByRate { foreign, .. }
            | Working::AtReferenceRate { foreign, .. } => Some(*foreign),
            _ => None,
        }
    }

    /// Before any approver reduced it.
    pub fn claimed(&self) -> i64 {
        self.reduction.as_ref().map_or(self.total, |it| it.claimed)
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
