//! What a form shows of a tool's earlier arguments: a claim's line, or an estimate's journey.

use chrono::NaiveDate;
use portal_model::{MOST_JOURNEY_DAYS, Meal, MealSource};
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, Default)]
pub(super) struct Entered<'a>(pub Option<&'a Map<String, Value>>);

pub(super) struct MealChoice {
    pub index: usize,
    pub meal: Meal,
    /// Each with the value that the form sends for it.
    pub sources: Vec<(MealSource, Value)>,
    pub chosen: Option<Value>,
}

impl<'a> Entered<'a> {
    fn get(self, field: &str) -> Option<&'a Value> {
        self.0?.get(field)
    }

    fn list(self, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.get(field).and_then(Value::as_array).into_iter().flatten()
    }

    pub fn text(self, field: &str) -> &'a str {
        self.get(field).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn text_or(self, field: &str, usual: &'a str) -> &'a str {
        self.get(field).and_then(Value::as_str).unwrap_or(usual)
    }

    pub fn has_any(self, fields: &str) -> bool {
        fields.split(' ').any(|field| !self.text(field).is_empty() || self.list(field).next().is_some())
    }

    pub fn joined(self, field: &str) -> String {
        self.list(field).filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
    }

    /// Those of a list, and then blank ones to fill in: one, or two if there are no others.
    pub fn rows(self, field: &str, most: usize) -> Vec<Self> {
        let rows: Vec<_> = self.list(field).map(|row| Self(row.as_object())).collect();
        let blanks = vec![Self(None); if rows.is_empty() { 2 } else { 1 }];
        rows.into_iter().chain(blanks).take(most).collect()
    }

    /// The date that a field starts with.
    pub fn day(self, field: &str) -> &'a str {
        self.text(field).get(..10).unwrap_or_default()
    }

    /// A journey of several days may have dates without times, which a field for both would blank.
    pub fn input_type(self, field: &str) -> &'static str {
        if self.text(field).len() == 10 { "date" } else { "datetime-local" }
    }

    pub fn overnight(self) -> Option<bool> {
        self.get("overnight")?.as_bool()
    }

    /// Who provided each meal of a journey's days. Schemes differ in whose meals they deduct.
    pub fn meal_choices(self) -> Vec<(NaiveDate, Vec<MealChoice>)> {
        let [first, last] = ["start", "end"].map(|field| self.day(field).parse::<NaiveDate>().ok());
        let days =
            first.iter().flat_map(NaiveDate::iter_days).take(MOST_JOURNEY_DAYS).take_while(|day| Some(*day) <= last);
        let choices = |(day_index, day): (usize, NaiveDate)| {
            let choice = |(meal_index, meal): (usize, &Meal)| {
                let known =
                    self.list("provided_meals").find(|it| it["date"] == day.to_string() && it["meal"] == meal.name());
                let value = |source| json!({ "date": day, "meal": meal, "source": source });
                let sources = MealSource::ALL.iter().map(|source| (*source, value(source))).collect();
                MealChoice { index: day_index * 3 + meal_index, meal: *meal, sources, chosen: known.cloned() }
            };
            (day, Meal::ALL.iter().enumerate().map(choice).collect())
        };
        days.enumerate().map(choices).collect()
    }
}
