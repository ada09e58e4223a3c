//! A journey as it is typed, and as it is checked.

use chrono::{Datelike, NaiveDate, NaiveDateTime, TimeDelta};
use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::{MOST_JOURNEY_DAYS, MOST_STOPS, ProvidedMeal, Stop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{allowance::Journey, places};
use crate::spelling;

/// Nobody travels out, sleeps and travels back in less.
const SHORTEST_WITH_A_NIGHT: TimeDelta = TimeDelta::hours(8);

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Itinerary {
    /// us-gsa, de, hmrc or one of the company's own. Leave it out for that of the user's country.
    #[schemars(length(max = 40))]
    pub scheme: Option<String>,
    /// Where the traveller sleeps or works, as "Chicago, IL" or "Rome", or "standard" for a US place with no rate of
    /// its own. Needed unless `stops` are given.
    #[schemars(length(min = 1, max = 80))]
    pub destination: Option<String>,
    /// Of the destination, as a two-letter code. Always give it for a trip abroad. The scheme's by default.
    #[schemars(length(max = 60))]
    pub country: Option<String>,
    /// Local time of leaving, as 2027-02-01T08:00.
    #[schemars(length(max = 32))]
    pub start: String,
    /// Local time of return.
    #[schemars(length(max = 32))]
    pub end: String,
    /// False for a journey past midnight with no overnight stay.
    pub overnight: Option<bool>,
    #[schemars(length(max = 3 * MOST_JOURNEY_DAYS))]
    pub provided_meals: Option<Vec<ProvidedMeal>>,
    /// Each place in order, for a journey with several, or with an arrival after the day of leaving.
    #[schemars(length(max = MOST_STOPS))]
    pub stops: Option<Vec<Stop>>,
}

/// A stop that has been checked.
pub struct Visit<'a> {
    pub destination: &'a str,
    /// `None` at home.
    pub foreign_country: Option<&'static str>,
    pub arrives: NaiveDate,
    /// What the names of its fields start with.
    pub path: String,
}

pub fn date_and_time(text: &str) -> Option<NaiveDateTime> {
    let text = text.trim().replacen(' ', "T", 1);
    text.parse().or_else(|_| NaiveDateTime::parse_from_str(&text, "%Y-%m-%dT%H:%M")).ok()
}

/// A journey's start or end in the one spelling that a form's field can show.
pub fn respelt(text: &str) -> Option<String> {
    let timed = date_and_time(text).map(|moment| moment.format("%Y-%m-%dT%H:%M").to_string());
    timed.or_else(|| Some(text.trim().parse::<NaiveDate>().ok()?.to_string()))
}

impl Itinerary {
    /// On a trip of several days the hours change nothing, and dates alone will do, unless the scheme `counts_hours`.
    pub(super) fn journey(&self, counts_hours: bool) -> Result<Journey<'_>> {
        let may_omit_time =
            !counts_hours && self.overnight != Some(false) && self.start.get(..10) != self.end.get(..10);
        let moment = |field, text: &str, usual_hour| {
            let dated =
                || text.trim().parse::<NaiveDate>().ok().filter(|_| may_omit_time)?.and_hms_opt(usual_hour, 0, 0);
            let moment =
                date_and_time(text).or_else(dated).filter(|moment| spelling::date::YEARS.contains(&moment.year()));
            moment.ok_or_else(|| {
                Error::invalid(field, t::give_date_and_time())
                    .for_programs("Give the local date and time, like 2027-02-01T08:00, with no time zone.")
            })
        };
        let start = moment("start", &self.start, 8)?;
        let end = moment("end", &self.end, 18)?;
        let is_overnight = self.overnight.unwrap_or(end - start >= SHORTEST_WITH_A_NIGHT);
        let days = (end.date() - start.date()).num_days() + 1;
        let most = if self.overnight == Some(false) { 2 } else { MOST_JOURNEY_DAYS as i64 };
        if end <= start || days > most {
            return Err(Error::invalid("end", t::journey_span(most)));
        }
        let provided_meals = self.provided_meals.as_deref().unwrap_or_default();
        match provided_meals.iter().position(|meal| !(start.date()..=end.date()).contains(&meal.date)) {
            Some(at) => {
                let day = portal_frontend::spelling::date(provided_meals[at].date);
                Err(Error::invalid(format!("provided_meals.{at}.date"), t::meal_not_in_journey(day)))
            }
            None => Ok(Journey { start, end, is_overnight, provided_meals }),
        }
    }

    /// At least one. The destination is reached on the first day, unless it is among the stops.
    pub(super) fn visits(&self, journey: &Journey, home: Option<&str>) -> Result<Vec<Visit<'_>>> {
        let stops = self.stops.as_deref().unwrap_or_default();
        let is_a_stop = |name: &&str| stops.iter().any(|stop| places::key(&stop.destination) == places::key(name));
        let visit = |destination, country: &Option<String>, arrives, path: String| {
            let country = places::country_of(destination, country.as_deref(), home)
                .map_err(|error| Error::invalid(format!("{path}country"), error.for_people()))?;
            Ok::<_, Error>(Visit {
                destination,
                foreign_country: country.filter(|it| home.is_some_and(|home| home != *it)),
                arrives,
                path,
            })
        };
        let first = self.destination.as_deref().filter(|name| !is_a_stop(name));
        let mut visits = Vec::from_iter(
            first.map(|name| visit(name, &self.country, journey.start.date(), String::new())).transpose()?,
        );
        for (at, Stop { destination, country, arrival }) in stops.iter().enumerate() {
            let days = visits.last().map_or(journey.start.date(), |before| before.arrives)..=journey.end.date();
            let arrives =
                respelt(arrival).and_then(|text| text.get(..10)?.parse().ok()).filter(|day| days.contains(day));
            let arrives = arrives.ok_or_else(|| Error::invalid(format!("stops.{at}.arrival"), t::give_arrival()))?;
            let is_destination =
                self.destination.as_ref().is_some_and(|it| places::key(it) == places::key(destination));
            let country = if country.is_none() && is_destination { &self.country } else { country };
            visits.push(visit(destination, country, arrives, format!("stops.{at}."))?);
        }
        if visits.is_empty() { Err(Error::invalid("destination", t::required())) } else { Ok(visits) }
    }
}
