//! Finds the rate of each day of a journey, and prices it. A missing rate is an error and never another year's.

use anyhow::Context;
use chrono::{Datelike, NaiveDate, NaiveDateTime};
use mcp_app_kit::{Error, Result};
use portal_config::{Settings, rates::Scheme};
use portal_frontend::{
    Phrase, Worded, scheme_name,
    spelling::date,
    views::{Estimate, EstimateDay},
    words as t,
};
use portal_model::{EmployeeId, MOST_JOURNEY_DAYS, Money, ProvidedMeal};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    allowance::Journey,
    localities::{self, Locality},
    schemes::{self, Place},
    store,
};
use crate::{db::Reader, people, portal::support_contact, spelling};

#[derive(Deserialize, JsonSchema)]
pub struct Itinerary {
    /// us-gsa, de or one of the company's own. Leave it out for the usual one.
    #[schemars(length(max = 40))]
    pub scheme: Option<String>,
    /// Where the traveller sleeps or works, as "Chicago, IL", or "standard" for a place with no rate of its own.
    #[schemars(length(min = 1, max = 80))]
    pub destination: String,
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
}

pub struct Priced {
    pub shown: Estimate,
    pub meals_total: i64,
    pub lodging_cap: Option<i64>,
}

struct DayRate {
    full_day: Decimal,
    lodging: Option<Decimal>,
    source: String,
    /// The table's name for the place.
    locality: Option<String>,
}

/// One scheme's rates.
struct Rates<'a> {
    db: &'a Reader,
    settings: &'a Settings,
    id: &'a str,
    scheme: &'a Scheme,
}

pub async fn price(db: &Reader, settings: &Settings, itinerary: &Itinerary, traveller: &EmployeeId) -> Result<Priced> {
    let home = people::store::country_of(db, traveller).await?;
    let place = Place { destination: &itinerary.destination, country: itinerary.country.as_deref() };
    let (id, scheme) = schemes::per_diem(settings, itinerary.scheme.as_deref(), home.as_deref(), place)?;
    let rates = Rates { db, settings, id, scheme };
    let journey = journey(itinerary)?;
    let currency = scheme.currency;
    let minor = |amount| {
        let money = Money::rounded(amount, currency).with_context(|| format!("a rate of {id} is too large"));
        money.map(|money| money.minor)
    };

    let is_standard_rate = is_standard(&itinerary.destination);
    let mut destination =
        if is_standard_rate { t::standard_rate().to_string() } else { itinerary.destination.trim().into() };
    let mut days = Vec::new();
    let mut sources = Vec::new();
    let mut meals_total = 0;
    let mut lodging_cap = None;
    for date in journey.dates() {
        let rate = rates.on(&itinerary.destination, date).await?;
        let no_tier = || rates.missing(date, format!("{id} has no tier for {} a day", rate.full_day));
        let day = journey.allowance_on(date, scheme, scheme.tier(rate.full_day).ok_or_else(no_tier)?);
        let meals = minor(day.amount)?;
        let lodging = rate.lodging.map(minor).transpose()?;
        let night = lodging.filter(|_| journey.has_night_after(date));
        meals_total += meals;
        lodging_cap = lodging.map(|_| lodging_cap.unwrap_or(0) + night.unwrap_or(0)).or(lodging_cap);
        days.push(EstimateDay {
            date,
            meals: currency.amount(meals),
            lodging: night.map(|cap| currency.amount(cap)),
            working: day.working.words().to_string(),
            working_fact: Some(day.working),
        });
        destination = rate.locality.unwrap_or(destination);
        if !sources.contains(&rate.source) {
            sources.push(rate.source);
        }
    }
    let estimate = Estimate {
        meals_total: currency.amount(meals_total),
        lodging_cap: lodging_cap.map(|cap| currency.amount(cap)),
        total: currency.amount(meals_total + lodging_cap.unwrap_or(0)),
        currency,
        scheme: rates.name().to_string(),
        standard_scheme: scheme.name.is_none().then(|| id.clone()),
        destination,
        is_standard_rate,
        days,
        sources,
    };
    Ok(Priced { shown: estimate, meals_total, lodging_cap })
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

fn journey(itinerary: &Itinerary) -> Result<Journey<'_>> {
    let is_overnight = itinerary.overnight.unwrap_or(true);
    // On a trip of several days the hours change nothing, so dates alone will do.
    let may_omit_time = is_overnight && itinerary.start.get(..10) != itinerary.end.get(..10);
    let moment = |field, text: &str, usual_hour| {
        let dated = || text.trim().parse::<NaiveDate>().ok().filter(|_| may_omit_time)?.and_hms_opt(usual_hour, 0, 0);
        date_and_time(text).or_else(dated).filter(|moment| spelling::date::YEARS.contains(&moment.year())).ok_or_else(
            || {
                Error::invalid(field, t::give_date_and_time())
                    .for_programs("Give the local date and time, like 2027-02-01T08:00, with no time zone.")
            },
        )
    };
    let (start, end) = (moment("start", &itinerary.start, 8)?, moment("end", &itinerary.end, 18)?);
    let (days, most) =
        ((end.date() - start.date()).num_days() + 1, if is_overnight { MOST_JOURNEY_DAYS as i64 } else { 2 });
    if end <= start || days > most {
        return Err(Error::invalid("end", t::journey_span(most)));
    }
    let provided_meals = itinerary.provided_meals.as_deref().unwrap_or_default();
    match provided_meals.iter().position(|meal| !(start.date()..=end.date()).contains(&meal.date)) {
        Some(at) => Err(Error::invalid(format!("provided_meals.{at}.date"), t::day_not_in_journey())),
        None => Ok(Journey { start, end, is_overnight, provided_meals }),
    }
}

fn is_standard(destination: &str) -> bool {
    spelling::key(localities::split_destination(destination).0) == "standard"
}

impl Rates<'_> {
    fn name(&self) -> Phrase {
        scheme_name(self.id, self.scheme.name.as_deref())
    }

    fn missing(&self, day: NaiveDate, cause: String) -> Error {
        Error::nothing_yet(t::no_per_diem_rate(date(day), support_contact(self.settings)))
            .for_programs(format!("{cause}. An admin can add it under [schemes.{}] in config/portal.toml.", self.id))
    }

    async fn on(&self, destination: &str, day: NaiveDate) -> Result<DayRate> {
        if self.scheme.has_localities && !is_standard(destination) {
            return self.of_locality(destination, day).await;
        }
        let no_rate = || self.missing(day, format!("{} has no rate for {}", self.name(), date(day)));
        let rate = self.scheme.rate_on(day).ok_or_else(no_rate)?;
        Ok(DayRate { full_day: rate.full_day, lodging: rate.lodging, source: rate.source.clone(), locality: None })
    }

    async fn of_locality(&self, destination: &str, day: NaiveDate) -> Result<DayRate> {
        let contact = || support_contact(self.settings);
        let (place, Some(state)) = localities::split_destination(destination) else {
            return Err(Error::invalid("destination", t::give_place_and_state(self.name(), contact())).for_programs(format!(
                "Give the place and its state, like \"Chicago, IL\", or \"standard\". {} covers the continental states \
                 only. Elsewhere, give the place and its country, for which an admin can add a scheme in \
                 config/portal.toml.",
                self.name()
            )));
        };
        let Some(listed) = store::localities(self.db, self.id, state, day).await? else {
            return Err(Error::nothing_yet(t::no_table_of_places(date(day), contact())).for_programs(format!(
                "No table of places is loaded for {}. \
                 An admin can load GSA's for that year with `employee-portal import rates FILE`. \
                 If this place has no rate of its own, use the destination \"standard\".",
                date(day)
            )));
        };
        let locality = match localities::matching(&listed, place)[..] {
            [only] => only,
            [] => return Err(Error::invalid("destination", t::place_not_listed(choices(listed.iter())))),
            ref several => {
                return Err(Error::invalid("destination", t::place_listed_twice(choices(several.iter().copied()))));
            }
        };
        let season = locality.seasons.iter().find(|season| season.holds(day));
        let season = season.ok_or_else(|| Error::nothing_yet(t::no_season(&locality.name, date(day), contact())))?;
        Ok(DayRate {
            full_day: season.full_day,
            lodging: Some(season.lodging),
            source: format!("GSA: {}", locality.name),
            locality: Some(locality.name.clone()),
        })
    }
}

fn choices<'a>(localities: impl Iterator<Item = &'a Locality>) -> Phrase {
    let names = localities.map(|locality| locality.name.as_str()).chain(["standard"]);
    t::choose_place(Phrase::joined(names.map(t::quoted), ", "))
}
