//! Dated allowance rates. `rates.toml` explains each field.

use std::{collections::BTreeMap, sync::LazyLock};

use chrono::NaiveDate;
use portal_model::{Currency, DistanceUnit, MealSource};
use rust_decimal::Decimal;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scheme {
    /// A standard scheme has none, and is named in its reader's language.
    pub name: Option<String>,
    /// With none, the scheme holds everywhere.
    pub country: Option<String>,
    pub currency: Currency,
    #[serde(default)]
    pub has_localities: bool,
    pub day_trip_over_hours: u8,
    #[serde(default)]
    pub overnight_needs_those_hours: bool,
    pub deducted_meal_sources: Vec<MealSource>,
    #[serde(default)]
    pub tiers: Vec<Tier>,
    /// In place of tiers, shortest first.
    #[serde(default)]
    pub by_hours: Vec<HourlyRate>,
    pub rates: Vec<Rate>,
    pub abroad: Option<Abroad>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HourlyRate {
    pub hours: u8,
    pub amount: Decimal,
    pub evening: Decimal,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Abroad {
    pub table: ForeignTable,
    #[serde(default)]
    pub meals: Vec<[u16; 3]>,
    pub unlisted: Option<String>,
    pub in_flight: Option<String>,
    #[serde(default)]
    pub stand_ins: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ForeignTable {
    Bmf,
    State,
}

impl ForeignTable {
    /// What it is stored under.
    pub fn name(self) -> &'static str {
        if self == Self::Bmf { "bmf" } else { "state" }
    }
}

/// The ids in `rates.toml`. A company's own scheme for a country outranks these.
pub const STANDARD_SCHEMES: [&str; 5] = ["us-gsa", "irs", "de", "de-motorcycle", "hmrc"];

/// By country: `cities.toml`.
pub static CITIES: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| toml::from_str(include_str!("../cities.toml")).expect("the tests read it"));

/// How one full day's amount divides.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    pub full_day: Decimal,
    pub part_day: Decimal,
    pub breakfast: Decimal,
    pub lunch: Decimal,
    pub dinner: Decimal,
    pub floor: Decimal,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rate {
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub full_day: Decimal,
    pub lodging: Option<Decimal>,
    pub source: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MileageScheme {
    /// Whose staff it is for, and whose tax year the bands count over. With none, everyone's and the calendar year.
    pub country: Option<String>,
    pub currency: Currency,
    pub unit: DistanceUnit,
    pub rates: Vec<MileageRate>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MileageRate {
    pub from: NaiveDate,
    pub to: NaiveDate,
    pub rate: Decimal,
    #[serde(default)]
    pub bands: Vec<Band>,
    pub source: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    pub after: Decimal,
    pub rate: Decimal,
}

impl Scheme {
    /// The later entry wins, so that the company's own overrides a standard one.
    pub fn rate_on(&self, date: NaiveDate) -> Option<&Rate> {
        self.rates.iter().rfind(|rate| (rate.from..=rate.to).contains(&date))
    }

    pub fn tier(&self, full_day: Decimal) -> Option<&Tier> {
        self.tiers.iter().rfind(|tier| tier.full_day == full_day)
    }

    pub(crate) fn check(&self, name: &str) -> anyhow::Result<()> {
        match self.rates.iter().find(|rate| self.by_hours.is_empty() && self.tier(rate.full_day).is_none()) {
            Some(rate) => anyhow::bail!("schemes.{name} has a rate of {} a day, but no tier for it", rate.full_day),
            None => Ok(()),
        }
    }
}

impl MileageScheme {
    pub fn rate_on(&self, date: NaiveDate) -> Option<&MileageRate> {
        self.rates.iter().rfind(|rate| (rate.from..=rate.to).contains(&date))
    }
}
