//! The part of a request's view that only a claim has.

use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{Amount, MOST_JOURNEY_DAYS, Meal, MealSource, PayslipId, ReceiptId, RequestId, Working};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::worded_or;
use crate::{TypedText, Worded, words as t};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    pub trip_id: Option<RequestId>,
    pub lines: Vec<ClaimLine>,
    pub receipts: Vec<Receipt>,
    /// The payslip that paid it, for its owner.
    pub payslip_id: Option<PayslipId>,
    /// The categories that a new line may have, while the claim can be edited.
    pub categories: Vec<String>,
    pub distance_unit: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ClaimLine {
    pub date: NaiveDate,
    pub category: String,
    pub description: TypedText,
    /// In the claim's currency.
    pub total: Amount,
    pub working: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub working_facts: Vec<Working>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub per_diem: Option<PerDiemName>,
    /// The line's other arguments to `save_claim`, while the claim can be edited.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub entered: serde_json::Map<String, serde_json::Value>,
}

/// An approver must see the place that was priced, whatever the claimant calls the line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PerDiemName {
    pub note: Option<TypedText>,
    /// `None` at the standard rate.
    pub place: Option<TypedText>,
}

impl Worded for PerDiemName {
    fn words(&self) -> Phrase {
        let note = self.note.as_ref().map_or_else(t::category_per_diem, Phrase::verbatim);
        Phrase::joined([note, self.place.as_ref().map_or_else(t::standard_rate, Phrase::verbatim)], ", ")
    }
}

impl ClaimLine {
    pub(super) fn name(&self) -> Phrase {
        worded_or(self.per_diem.as_ref().map(Worded::words), &self.description)
    }

    pub(super) fn worked_out(&self) -> Option<Phrase> {
        let fact = (!self.working_facts.is_empty()).then(|| self.working_facts.words());
        self.working.as_ref().map(|english| worded_or(fact, english))
    }

    pub(super) fn entered(&self, field: &str) -> &str {
        self.entered.get(field).and_then(|value| value.as_str()).unwrap_or_default()
    }

    /// A journey of several days may have dates without times, which a field for both would blank.
    pub(super) fn input_type(&self, field: &str) -> &'static str {
        if self.entered(field).contains('T') { "datetime-local" } else { "date" }
    }

    /// What the form has no field for, and sends back as it is.
    pub(super) fn carried(&self) -> impl Iterator<Item = (&String, &serde_json::Value)> {
        let carried = ["scheme", "unit", "country", "overnight"];
        self.entered.iter().filter(move |(field, _)| carried.contains(&field.as_str()))
    }

    /// Who provided each meal of a per diem line's days. Schemes differ in whose meals they deduct.
    pub(super) fn meal_choices(&self) -> Vec<(NaiveDate, Vec<MealChoice>)> {
        let last: Option<NaiveDate> = self.entered("end").get(..10).and_then(|date| date.parse().ok());
        let provided = self.entered.get("provided_meals").and_then(|meals| meals.as_array());
        let days = self.date.iter_days().take(MOST_JOURNEY_DAYS).take_while(|day| Some(*day) <= last);
        let choices = |(day_index, day): (usize, NaiveDate)| {
            let choice = |(meal_index, meal): (usize, &Meal)| {
                let known = provided
                    .into_iter()
                    .flatten()
                    .find(|it| it["date"] == day.to_string() && it["meal"] == meal.name());
                let value = |source| serde_json::json!({ "date": day, "meal": meal, "source": source });
                let sources = MealSource::ALL.iter().map(|source| (*source, value(source))).collect();
                MealChoice { index: day_index * 3 + meal_index, meal: *meal, sources, chosen: known.cloned() }
            };
            (day, Meal::ALL.iter().enumerate().map(choice).collect())
        };
        days.enumerate().map(choices).collect()
    }
}

pub(super) struct MealChoice {
    pub index: usize,
    pub meal: Meal,
    /// Each with the value that the form sends for it.
    pub sources: Vec<(MealSource, serde_json::Value)>,
    pub chosen: Option<serde_json::Value>,
}

impl Claim {
    pub(super) fn offers(&self, category: &str) -> bool {
        self.categories.iter().any(|offered| offered == category)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub id: ReceiptId,
    pub name: TypedText,
    /// The line that it is for, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}
