//! What one day earns: `max(floor, the day's base - provided meals)`, or under some schemes an amount by its hours.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use portal_config::rates::{Scheme, Tier};
use portal_model::{DayPart, DayWorking, Meal, MealWorking, ProvidedMeal};
use rust_decimal::Decimal;

const EVENING: NaiveTime = NaiveTime::from_hms_opt(20, 0, 0).expect("it is a time");

/// In local time, with `start` before `end`.
pub struct Journey<'a> {
    pub start: NaiveDateTime,
    pub end: NaiveDateTime,
    /// False for a night's work or travel without a bed, which counts as one day trip.
    pub is_overnight: bool,
    pub provided_meals: &'a [ProvidedMeal],
}

pub struct Day {
    pub amount: Decimal,
    pub working: DayWorking,
}

impl Journey<'_> {
    pub fn dates(&self) -> impl Iterator<Item = NaiveDate> {
        self.start.date().iter_days().take_while(|date| *date <= self.end.date())
    }

    pub fn has_night_after(&self, date: NaiveDate) -> bool {
        self.is_overnight && date < self.end.date()
    }

    /// The date that a day trip counts on: of two, the one with more of its hours.
    fn main_date(&self) -> NaiveDate {
        let midnight = self.end.date().and_time(NaiveTime::MIN);
        if midnight - self.start > self.end - midnight { self.start.date() } else { self.end.date() }
    }

    pub fn is_day_trip(&self) -> bool {
        !self.has_night_after(self.start.date())
    }

    pub fn by_hours_on(&self, date: NaiveDate, scheme: &Scheme) -> Day {
        let nothing = |working| Day { amount: Decimal::ZERO, working };
        let midnight = date.and_time(NaiveTime::MIN);
        let (from, to) = match self.is_day_trip() {
            true if date != self.main_date() => return nothing(DayWorking::CountedWithOtherDay),
            true => (self.start, self.end),
            false => (self.start.max(midnight), self.end.min(midnight + TimeDelta::days(1))),
        };
        let hours = u8::try_from((to - from).num_hours()).unwrap_or(u8::MAX);
        let is_past_evening = to > from.date().and_time(EVENING);
        let is_provided = |meal: &Meal| {
            self.provided_meals.iter().any(|it| it.meal == *meal && (from.date()..=date).contains(&it.date))
        };
        if Meal::ALL.iter().all(is_provided) {
            return nothing(DayWorking::AllMealsProvided);
        }
        let rate = scheme.by_hours.iter().rfind(|rate| hours >= rate.hours);
        let amount = rate.map(|rate| if is_past_evening { rate.evening } else { rate.amount });
        Day { amount: amount.unwrap_or_default(), working: DayWorking::ByHours { hours, is_past_evening } }
    }

    pub fn allowance_on(&self, date: NaiveDate, scheme: &Scheme, tier: &Tier) -> Day {
        let nothing = |working| Day { amount: Decimal::ZERO, working };
        let is_day_trip = self.is_day_trip();
        let hours = scheme.day_trip_over_hours;
        if (is_day_trip || scheme.overnight_needs_those_hours)
            && self.end - self.start <= TimeDelta::hours(hours.into())
        {
            return nothing(DayWorking::TooShort { hours });
        }
        let (part, base) = match date {
            _ if is_day_trip && date != self.main_date() => return nothing(DayWorking::CountedWithOtherDay),
            _ if is_day_trip => (DayPart::DayTrip, tier.part_day),
            _ if date == self.start.date() => (DayPart::First, tier.part_day),
            _ if date == self.end.date() => (DayPart::Last, tier.part_day),
            _ => (DayPart::Full, tier.full_day),
        };
        let provided = |(meal, value): (Meal, Decimal)| {
            let meals = self.provided_meals.iter().filter(|it| it.meal == meal && (is_day_trip || it.date == date));
            let mut sources = meals.map(|it| it.source);
            match sources.clone().find(|source| scheme.deducted_meal_sources.contains(source)) {
                Some(source) => Some(MealWorking { meal, source, deducted: Some(value) }),
                None => sources.next().map(|source| MealWorking { meal, source, deducted: None }),
            }
        };
        let values = [(Meal::Breakfast, tier.breakfast), (Meal::Lunch, tier.lunch), (Meal::Dinner, tier.dinner)];
        let meals: Vec<_> = values.into_iter().filter_map(provided).collect();
        let left = base - meals.iter().filter_map(|meal| meal.deducted).sum::<Decimal>();
        let floor = Some(tier.floor).filter(|floor| left < *floor);
        Day { amount: floor.unwrap_or(left), working: DayWorking::Paid { part, base, meals, floor } }
    }
}

#[cfg(test)]
mod tests {
    use portal_config::{Layers, Settings};
    use portal_model::MealSource;
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    #[test]
    fn a_day_stays_within_its_rate_and_a_provided_meal_never_raises_it() {
        let schemes = Settings::new(&Layers::defaults(true)).unwrap().schemes;
        let meals = (
            0..5u64,
            select(vec![Meal::Breakfast, Meal::Lunch, Meal::Dinner]),
            select(vec![MealSource::Employer, MealSource::Hotel]),
        );
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(config, |(leaves in 0..1440i64, minutes in 1..6000i64, meals in vec(meals, 0..8))| {
            let start = NaiveDateTime::default() + TimeDelta::minutes(leaves);
            let provided = |(day, meal, source)| ProvidedMeal {
                date: start.date() + chrono::Days::new(day),
                meal,
                source,
            };
            let meals: Vec<_> = meals.into_iter().map(provided).collect();
            let unfed = Journey {
                start,
                end: start + TimeDelta::minutes(minutes),
                is_overnight: true,
                provided_meals: &[],
            };
            let fed = Journey { provided_meals: &meals, ..unfed };
            for (scheme, date) in schemes.values().filter(|it| it.by_hours.is_empty()).flat_map(|scheme| unfed.dates().map(move |date| (scheme, date))) {
                let tier = &scheme.tiers[0];
                let [with, without] = [&fed, &unfed].map(|journey| journey.allowance_on(date, scheme, tier).amount);
                prop_assert!(with <= without && without <= tier.full_day);
                prop_assert!(with >= tier.floor || without.is_zero());
            }
        });
    }
}
