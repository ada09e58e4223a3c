//! Prices a journey day by day, each day at the rate of the place that its scheme's rules choose.

use anyhow::Context;
use chrono::NaiveDate;
use portal_config::travel::Policy;
use portal_config::{Settings, rates::ForeignTable};
use portal_frontend::{
    Worded, scheme_name,
    views::{Estimate, EstimateDay, Limit},
    words as t,
};
use portal_model::{Money, RatePlace};

use super::{
    Unpriced,
    allowance::Journey,
    day_rates::{DayRate, Rates, is_standard},
    itinerary::{Itinerary, Visit, respelt},
    schemes::{self, Traveller},
};
use crate::{db::Reader, spelling};

pub struct Priced {
    pub shown: Estimate,
    pub meals_total: i64,
    pub lodging_cap: Option<i64>,
}

impl Rates<'_> {
    async fn at(&self, visit: &Visit<'_>, day: NaiveDate) -> Result<DayRate, Unpriced> {
        match (visit.foreign_country, &self.scheme.abroad) {
            (None, _) => self.at_home(visit, day).await,
            (Some(country), Some(abroad)) => self.abroad(abroad, country, visit.destination, day).await,
            (Some(_), None) => Err(Unpriced::NoAllowance),
        }
    }

    /// A day takes the last place reached. Before the first, it takes that one.
    async fn on(&self, journey: &Journey<'_>, visits: &[Visit<'_>], day: NaiveDate) -> Result<DayRate, Unpriced> {
        let reached = &visits[..visits.partition_point(|visit| visit.arrives <= day || journey.is_day_trip())];
        let Some(german) = self.scheme.abroad.as_ref().filter(|it| it.table == ForeignTable::Bmf) else {
            return self.at(reached.last().unwrap_or(&visits[0]), day).await;
        };
        // In Germany, a day that comes back from abroad takes the last place of work there.
        let at_midnight =
            reached.partition_point(|visit| visit.arrives < day && !journey.is_day_trip()).saturating_sub(1);
        let last_abroad = reached[at_midnight..].iter().rfind(|visit| visit.foreign_country.is_some());
        let is_in_the_air = day > journey.start.date() && visits[0].foreign_country.is_some();
        match (last_abroad.or(reached.last()), german.in_flight.as_ref().filter(|_| is_in_the_air)) {
            (Some(visit), _) => self.at(visit, day).await,
            (None, None) => self.standard(day).await,
            (None, Some(country)) => {
                let rate = self.abroad(german, country, "", day).await?;
                let RatePlace::General { country: rate_of } = rate.place.clone() else { return Ok(rate) };
                Ok(DayRate { place: RatePlace::InFlight { rate_of }, ..rate })
            }
        }
    }
}

pub async fn price(
    db: &Reader,
    settings: &Settings,
    itinerary: &Itinerary,
    traveller: &Traveller,
) -> Result<Priced, Unpriced> {
    let chosen = schemes::per_diem(settings, itinerary.scheme.as_deref(), traveller)?;
    let journey = itinerary.journey(chosen.is_some_and(|(_, scheme)| !scheme.by_hours.is_empty()))?;
    let visits =
        itinerary.visits(&journey, chosen.and_then(|(_, scheme)| spelling::country(scheme.country.as_deref()?)))?;
    let (id, scheme) = chosen.ok_or(Unpriced::NoAllowance)?;
    let rates = Rates { db, settings, id, scheme };
    let currency = scheme.currency;
    let minor = |amount| {
        let money = Money::rounded(amount, currency).with_context(|| format!("a rate of {id} is too large"));
        money.map(|money| money.minor)
    };
    let is_abroad = visits.iter().any(|visit| visit.foreign_country.is_some());
    let names_places = is_abroad || visits.len() > 1;
    let mut shown = blank(itinerary, traveller);
    let mut meals_total = 0;
    let mut lodging_cap = None;
    for date in journey.dates() {
        let rate = rates.on(&journey, &visits, date).await?;
        let day = match &rate.tier {
            Some(tier) => journey.allowance_on(date, scheme, tier),
            None => journey.by_hours_on(date, scheme),
        };
        let meals = minor(day.amount)?;
        let lodging = rate.lodging.map(minor).transpose()?;
        let night = lodging.filter(|_| journey.has_night_after(date));
        meals_total += meals;
        lodging_cap = lodging.map(|_| lodging_cap.unwrap_or(0) + night.unwrap_or(0)).or(lodging_cap);
        if let (RatePlace::Listed { name }, false) = (&rate.place, names_places) {
            shown.destination.clone_from(name);
        }
        let day = EstimateDay {
            date,
            meals: currency.amount(meals),
            lodging: night.map(|cap| currency.amount(cap)),
            working: String::new(),
            working_fact: Some(day.working),
            place: Some(rate.place).filter(|_| names_places),
        };
        shown.days.push(EstimateDay { working: day.words().to_string(), ..day });
        if !shown.sources.contains(&rate.source) {
            shown.sources.push(rate.source);
        }
    }
    let id = if is_abroad { format!("{id} abroad") } else { id.clone() };
    let shown = Estimate {
        meals_total: currency.amount(meals_total),
        lodging_cap: lodging_cap.map(|cap| currency.amount(cap)),
        total: currency.amount(meals_total + lodging_cap.unwrap_or(0)),
        currency,
        scheme: scheme_name(&id, scheme.name.as_deref()).to_string(),
        standard_scheme: scheme.name.is_none().then_some(id),
        ..shown
    };
    Ok(Priced { shown, meals_total, lodging_cap })
}

/// For a journey on which people claim what they spend.
pub fn limits(policy: &Policy, itinerary: &Itinerary, traveller: &Traveller) -> Estimate {
    let amount = |major| Money::rounded(major, traveller.currency).map(Money::amount);
    let limits = policy.limits.iter().filter_map(|(category, by_currency)| {
        Some(Limit { category: category.clone(), each_line: amount(*by_currency.get(&traveller.currency)?)? })
    });
    Estimate { scheme: t::actual_costs().to_string(), limits: Some(limits.collect()), ..blank(itinerary, traveller) }
}

/// Its places as they were typed, and whether they are just the word for the standard rate.
pub fn places_named(itinerary: &Itinerary) -> (String, bool) {
    let stops = itinerary.stops.iter().flatten().map(|stop| stop.destination.trim());
    let first = itinerary.destination.as_deref().map(str::trim).filter(|name| stops.clone().all(|stop| stop != *name));
    let names: Vec<_> = first.into_iter().chain(stops).collect();
    (names.join(" – "), matches!(names[..], [only] if is_standard(only)))
}

fn blank(itinerary: &Itinerary, traveller: &Traveller) -> Estimate {
    let (names, is_standard_rate) = places_named(itinerary);
    let mut entered = serde_json::json!(itinerary).as_object().cloned().unwrap_or_default();
    entered.extend(
        [("start", &itinerary.start), ("end", &itinerary.end)].map(|(name, text)| (name.into(), respelt(text).into())),
    );
    entered.retain(|_, value| !value.is_null());
    let nothing = traveller.currency.amount(0);
    Estimate {
        meals_total: nothing,
        lodging_cap: None,
        total: nothing,
        currency: traveller.currency,
        scheme: String::new(),
        standard_scheme: None,
        destination: if is_standard_rate { t::standard_rate().to_string() } else { names },
        is_standard_rate,
        days: Vec::new(),
        sources: Vec::new(),
        limits: None,
        entered,
    }
}
