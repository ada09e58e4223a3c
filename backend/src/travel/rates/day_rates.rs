//! The rate of one day at home. A missing rate is never made up from another year's.

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_config::{
    Settings,
    rates::{Scheme, Tier},
};
use portal_frontend::{Phrase, scheme_name, spelling::date, words as t};
use portal_model::{MissingRate, PER_DIEM, RatePlace};
use rust_decimal::Decimal;

use super::{
    Unpriced, entered,
    itinerary::Visit,
    localities::{self, Locality},
    store,
};
use crate::{db::Reader, portal::support_contact, spelling};

pub struct DayRate {
    /// `None` under a scheme that pays by the hour.
    pub tier: Option<Tier>,
    pub lodging: Option<Decimal>,
    pub source: String,
    pub place: RatePlace,
}

/// One scheme's rates.
pub struct Rates<'a> {
    pub db: &'a Reader,
    pub settings: &'a Settings,
    pub id: &'a str,
    pub scheme: &'a Scheme,
}

pub fn is_standard(destination: &str) -> bool {
    spelling::key(localities::split_destination(destination).0) == "standard"
}

pub fn choices<'a>(names: impl Iterator<Item = &'a str>) -> Phrase {
    t::choose_place(Phrase::joined(names.map(t::quoted), ", "))
}

impl Rates<'_> {
    fn name(&self) -> Phrase {
        scheme_name(self.id, self.scheme.name.as_deref())
    }

    pub fn missing(&self, country: Option<&str>, needs_table: bool, day: NaiveDate, error: Error) -> Unpriced {
        let (category, scheme) = (PER_DIEM.into(), self.id.into());
        Unpriced::Missing(
            Box::new(MissingRate { category, scheme, country: country.map(String::from), needs_table, day }),
            error,
        )
    }

    pub fn no_rate(&self, country: Option<&str>, day: NaiveDate) -> Unpriced {
        let place = country.map(|code| format!(" in {}", spelling::country_name(code))).unwrap_or_default();
        let error = Error::nothing_yet(t::no_per_diem_rate(date(day))).for_programs(format!(
            "{} has no rate for {}{place}. Finance can import its table or enter a rate. A claim can be saved, and its \
             line waits for that.",
            self.name(),
            date(day)
        ));
        self.missing(country, false, day, error)
    }

    fn rate(
        &self,
        full_day: Decimal,
        lodging: Option<Decimal>,
        source: String,
        place: RatePlace,
        day: NaiveDate,
    ) -> Result<DayRate, Unpriced> {
        match self.scheme.tier(full_day).cloned() {
            None if self.scheme.by_hours.is_empty() => Err(self.no_rate(None, day)),
            tier => Ok(DayRate { tier, lodging, source, place }),
        }
    }

    pub async fn standard(&self, day: NaiveDate) -> Result<DayRate, Unpriced> {
        if let Some(rate) = self.scheme.rate_on(day) {
            return self.rate(rate.full_day, rate.lodging, rate.source.clone(), RatePlace::Domestic, day);
        }
        let entered =
            entered::on(self.db, PER_DIEM, self.id, None, day).await?.ok_or_else(|| self.no_rate(None, day))?;
        self.rate(entered.rate, entered.lodging, entered.source, RatePlace::Domestic, day)
    }

    pub async fn at_home(&self, visit: &Visit<'_>, day: NaiveDate) -> Result<DayRate, Unpriced> {
        if !self.scheme.has_localities || is_standard(visit.destination) {
            return self.standard(day).await;
        }
        let contact = || support_contact(self.settings);
        let invalid = |words| Error::invalid(format!("{}destination", visit.path), words);
        let (place, Some(state)) = localities::split_destination(visit.destination) else {
            let for_programs = format!(
                "Give the place and its state, like \"Chicago, IL\", or \"standard\". {} covers the continental states. \
                 For a place abroad, give its country.",
                self.name()
            );
            return Err(invalid(t::give_place_and_state(self.name())).for_programs(for_programs).into());
        };
        let Some(listed) = store::localities(self.db, self.id, state, day).await? else {
            let error = Error::nothing_yet(t::no_table_of_places(date(day), contact())).for_programs(format!(
                "No table of places is loaded for {}. \
                 An admin can load GSA's for that year with `employee-portal import rates FILE`. \
                 If this place has no rate of its own, use the destination \"standard\".",
                date(day)
            ));
            return Err(self.missing(None, true, day, error));
        };
        let or_standard = |found: &[&Locality]| choices(found.iter().map(|it| it.name.as_str()).chain(["standard"]));
        let locality = match localities::matching(&listed.places, place)[..] {
            [only] => only,
            [] => {
                return Err(invalid(t::place_not_listed(or_standard(&listed.places.iter().collect::<Vec<_>>()))).into());
            }
            ref several => return Err(invalid(t::place_listed_twice(or_standard(several))).into()),
        };
        let season = locality.seasons.iter().find(|season| season.holds(day));
        let season = season.ok_or_else(|| Error::nothing_yet(t::no_season(&locality.name, date(day), contact())))?;
        let place = RatePlace::Listed { name: locality.name.clone() };
        self.rate(season.full_day, Some(season.lodging), format!("GSA: {}", locality.name), place, day)
    }
}
