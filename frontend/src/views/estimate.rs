use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, Currency, DayWorking, PER_DIEM, RatePlace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{entered::Entered, worded_or};
use crate::{Worded, category, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/estimate.html")]
pub struct Estimate {
    /// The allowance for meals and incidentals.
    pub meals_total: Amount,
    /// The most that lodging may cost for all nights, before tax. Null if the scheme sets no cap.
    pub lodging_cap: Option<Amount>,
    /// Both together.
    pub total: Amount,
    pub currency: Currency,
    pub scheme: String,
    /// The id of a standard scheme that goes by its usual name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standard_scheme: Option<String>,
    pub destination: String,
    /// The place has no rate of its own.
    #[serde(default)]
    pub is_standard_rate: bool,
    pub days: Vec<EstimateDay>,
    pub sources: Vec<String>,
    /// Set where no allowance applies, and people claim what they spend.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Vec<Limit>>,
    #[serde(default)]
    #[schemars(skip)]
    pub entered: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Limit {
    pub category: String,
    /// A line above it is flagged.
    pub each_line: Amount,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EstimateDay {
    pub date: NaiveDate,
    pub meals: Amount,
    /// The cap for the night that follows.
    pub lodging: Option<Amount>,
    pub working: String,
    #[serde(default)]
    #[schemars(skip)]
    pub working_fact: Option<DayWorking>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub place: Option<RatePlace>,
}

impl Worded for EstimateDay {
    fn words(&self) -> Phrase {
        let with_place =
            |fact: &DayWorking| Phrase::joined(self.place.iter().map(Worded::words).chain([fact.words()]), " · ");
        worded_or(self.working_fact.as_ref().map(with_place), &self.working)
    }
}

impl Estimate {
    fn heading(&self) -> Phrase {
        worded_or(self.is_standard_rate.then(t::standard_rate), &self.destination)
    }

    /// Empty at the standard rate, which names no place.
    fn place(&self) -> &str {
        if self.is_standard_rate { "" } else { &self.destination }
    }

    fn form(&self) -> Entered<'_> {
        Entered(Some(&self.entered))
    }

    fn first_and_last_day(&self) -> (String, String) {
        let day = |priced: Option<&EstimateDay>, field| {
            priced.map_or_else(|| self.form().day(field).into(), |it| it.date.to_string())
        };
        (day(self.days.first(), "start"), day(self.days.last(), "end"))
    }

    fn total_as_typed(&self) -> String {
        if self.total.is_zero() { String::new() } else { self.total.to_string() }
    }

    /// The journey as the lines of a claim, in JSON.
    fn as_lines(&self) -> serde_json::Value {
        let line = self.entered.clone().into_iter().chain([("category".into(), PER_DIEM.into())]);
        vec![serde_json::Value::Object(line.collect())].into()
    }

    fn scheme_name(&self) -> Phrase {
        if self.limits.is_some() {
            return t::actual_costs();
        }
        worded_or(self.standard_scheme.as_ref().map(|id| crate::scheme_name(id, None)), &self.scheme)
    }
}

impl View for Estimate {
    const NAME: &str = "estimate";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/estimate.json"))
    }

    fn text(&self) -> String {
        let money = |amount: Amount| spelling::money(amount, self.currency);
        if let Some(limits) = &self.limits {
            let limits =
                limits.iter().map(|it| format!(" {}: up to {} a line.", category(&it.category), money(it.each_line)));
            return format!("{}: {}{}", self.destination, t::no_allowance_applies(), limits.collect::<String>());
        }
        let lodging = self.lodging_cap.map(|cap| format!(", and lodging up to {} in all, before tax", money(cap)));
        let days = t::count_days(self.days.len());
        let meals = money(self.meals_total);
        let mut lines = vec![format!(
            "{}, {days}: {meals} for meals{} ({}).",
            self.destination,
            lodging.unwrap_or_default(),
            self.scheme
        )];
        lines.extend(
            self.days
                .iter()
                .take(7)
                .map(|day| format!("{}: {}. {}", spelling::date(day.date), money(day.meals), day.working)),
        );
        lines.join("\n")
    }
}
