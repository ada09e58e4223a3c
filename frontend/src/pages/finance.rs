//! The admin pages for rates and for accounts.

use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{Accounts, Currency, DistanceUnit, MILEAGE, MissingRate};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::{category, mileage_scheme_name, scheme_name, spelling, words as t};

#[derive(Serialize, Deserialize)]
pub struct EnteredRate {
    pub id: i64,
    pub category: String,
    pub scheme: String,
    pub country: Option<String>,
    pub first_day: NaiveDate,
    pub last_day: NaiveDate,
    pub currency: Currency,
    pub unit: Option<DistanceUnit>,
    pub rate: Decimal,
    pub band_after: Option<Decimal>,
    pub band_rate: Option<Decimal>,
    pub part_day: Option<Decimal>,
    pub lodging: Option<Decimal>,
    pub source: String,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TypedRate {
    /// Its category and its id, with a space between.
    pub scheme: String,
    pub country: String,
    pub first_day: String,
    pub last_day: String,
    pub rate: String,
    pub band_after: String,
    pub band_rate: String,
    pub part_day: String,
    pub lodging: String,
    pub source: String,
}

#[derive(Serialize, Deserialize)]
pub struct AwaitedRate {
    /// With the first day that needs it.
    pub rate: MissingRate,
    pub last_day: NaiveDate,
    pub lines: usize,
}

#[derive(Serialize, Deserialize)]
pub struct SchemeChoice {
    pub category: String,
    pub id: String,
    pub name: Option<String>,
    pub currency: Currency,
    pub unit: Option<DistanceUnit>,
    /// The last day that has a shipped or a configured rate.
    pub until: Option<NaiveDate>,
}

#[derive(Serialize, Deserialize)]
pub struct KnownRates {
    pub awaited: Vec<AwaitedRate>,
    pub schemes: Vec<SchemeChoice>,
    pub entered: Vec<EnteredRate>,
    /// Each imported table's name, first day and last day.
    pub tables: Vec<(String, NaiveDate, NaiveDate)>,
    pub exchange: Option<(NaiveDate, NaiveDate)>,
}

#[derive(Template)]
#[template(path = "pages/rates.html")]
pub struct RatesPage {
    pub frame: Frame,
    pub known: KnownRates,
    /// What the form holds.
    pub typed: TypedRate,
    /// How many claims the rate that was just saved has priced.
    pub priced: Option<usize>,
    /// With the field that it is about.
    pub error: Option<(String, Phrase)>,
}

impl RatesPage {
    fn scheme(&self, category: &str, id: &str) -> Option<&SchemeChoice> {
        self.known.schemes.iter().find(|it| it.category == category && it.id == id)
    }

    fn name_of(&self, category: &str, id: &str, country: &Option<String>) -> Phrase {
        let own_name = self.scheme(category, id).and_then(|it| it.name.as_deref());
        match country {
            _ if category == MILEAGE => mileage_scheme_name(id),
            Some(country) => {
                Phrase::joined([scheme_name(&format!("{id} abroad"), own_name), Phrase::verbatim(country)], ": ")
            }
            None => scheme_name(id, own_name),
        }
    }

    /// The query that fills the form in for it.
    fn form_for(&self, AwaitedRate { rate, .. }: &AwaitedRate) -> [(&str, String); 3] {
        let (scheme, country) = match self.scheme(&rate.category, &rate.scheme) {
            Some(_) => (rate.scheme.as_str(), rate.country.clone().unwrap_or_default()),
            None => ("", rate.scheme.clone()),
        };
        [("scheme", format!("{} {scheme}", rate.category)), ("country", country), ("first_day", rate.day.to_string())]
    }

    fn table_name(&self, name: &str) -> Phrase {
        match name {
            "bmf" => t::scheme_german_abroad(),
            "state" => t::scheme_state(),
            scheme => scheme_name(scheme, None),
        }
    }

    fn error_in(&self, field: &str) -> Option<&Phrase> {
        self.error.as_ref().filter(|(own, _)| own == field).map(|(_, error)| error)
    }
}

#[derive(Serialize, Deserialize)]
pub struct KnownAccounts {
    pub employers: Vec<String>,
    pub employer: String,
    pub categories: Vec<String>,
    pub accounts: Accounts,
}

impl KnownAccounts {
    /// Proposes the travel accounts of one of DATEV's standard charts. The account for what is owed varies by company.
    pub fn fill_in(&mut self, chart: &str) {
        let [general, fares, per_diem, lodging, mileage] = match chart {
            "skr03" => ["4660", "4663", "4664", "4666", "4668"],
            "skr04" => ["6650", "6663", "6664", "6660", "6668"],
            _ => return,
        };
        let account = |category: &str| match category {
            "airfare" | "ground" => fares,
            "per_diem" => per_diem,
            "lodging" => lodging,
            "mileage" => mileage,
            _ => general,
        };
        self.accounts.by_category = self.categories.iter().map(|it| (it.clone(), account(it).into())).collect();
        for (rate, key) in [("19", "9"), ("7", "8")] {
            self.accounts.tax_codes.entry(rate.into()).or_insert(key.into());
        }
    }
}

#[derive(Template)]
#[template(path = "pages/accounts.html")]
pub struct AccountsPage {
    pub frame: Frame,
    pub known: KnownAccounts,
    pub is_saved: bool,
    pub error: Option<Phrase>,
}

impl AccountsPage {
    /// With blank rows to fill in.
    fn tax_codes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.known.accounts.tax_codes.iter().map(|(rate, code)| (rate.as_str(), code.as_str())).chain([("", ""); 2])
    }

    fn months(&self) -> impl Iterator<Item = (u32, Phrase, bool)> {
        let chosen = self.known.accounts.first_month.unwrap_or(1);
        (1..=12).filter_map(move |month| {
            Some((month, spelling::month(NaiveDate::from_ymd_opt(2000, month, 1)?), month == chosen))
        })
    }
}
