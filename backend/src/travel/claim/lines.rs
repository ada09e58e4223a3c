//! What each of a claim's entries comes to in the claim's currency.

use chrono::{Datelike, NaiveDate};
use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::{Phrase, category, words as t};
use portal_model::{
    ClaimLine, Currency, DistanceUnit, EmployeeId, Entry, MILEAGE, MissingRate, Money, PER_DIEM, Working,
};
use rust_decimal::Decimal;

use super::{conversion::convert, store, vat};
use crate::{
    db::Reader,
    portal::support_contact,
    spelling,
    tax_year::TaxCalendar,
    travel::rates::{
        Unpriced,
        itinerary::{Itinerary, date_and_time, respelt},
        mileage, per_diem,
        schemes::Traveller,
    },
    typed_numbers,
};

const LONGEST_DISTANCE: u32 = 100_000;

/// What is the same for all lines of one claim.
pub struct Pricing<'a> {
    pub db: &'a Reader,
    pub settings: &'a Settings,
    pub categories: Vec<String>,
    pub owner: &'a EmployeeId,
    /// With the claim's currency.
    pub traveller: Traveller,
    pub submission_order: Option<i64>,
}

impl Pricing<'_> {
    /// Works out the line that follows the `earlier` ones. An error names a field of the line.
    pub async fn line(&self, earlier: &[ClaimLine], mut entry: Entry) -> Result<ClaimLine> {
        let categories = &self.categories;
        let known = categories.iter().find(|known| spelling::key(known) == spelling::key(&entry.category));
        let unknown = || {
            Error::invalid("category", t::choose_one_of(Phrase::joined(categories.iter().map(category), ", ")))
                .for_programs(t::choose_one_of(categories.join(", ")).to_string())
        };
        entry.category = known.ok_or_else(unknown)?.clone();
        refuse_strays(&entry)?;
        let (mut line, currency) = match entry.category.as_str() {
            PER_DIEM => self.per_diem(entry).await?,
            MILEAGE => self.mileage(dated(entry)?, earlier).await?,
            _ => self.expense(dated(entry)?)?,
        };
        if line.awaited_rate().is_none() {
            convert(self.db, self.settings, &mut line, currency, self.traveller.currency).await?;
        }
        Ok(line)
    }

    /// Whether its claimant chose a scheme that is not for their country.
    pub fn names_foreign_scheme(&self, Entry { scheme, category, .. }: &Entry) -> bool {
        let is_named = |id: &String| scheme.as_ref().is_some_and(|name| id.eq_ignore_ascii_case(name.trim()));
        let facts = match category.as_str() {
            MILEAGE => {
                self.settings.mileage.iter().find(|(id, _)| is_named(id)).map(|(_, it)| (&it.country, it.currency))
            }
            PER_DIEM => {
                self.settings.schemes.iter().find(|(id, _)| is_named(id)).map(|(_, it)| (&it.country, it.currency))
            }
            _ => None,
        };
        facts.is_some_and(|(country, currency)| !self.traveller.may_use(country.as_deref(), currency))
    }

    fn expense(&self, mut line: ClaimLine) -> Result<(ClaimLine, Currency)> {
        let Entry { amount, currency, country, vat, .. } = &line.entry;
        let home = self.traveller.currency;
        let currency = currency.as_deref().map_or(Ok(home), |code| typed_numbers::currency("currency", code))?;
        let total =
            typed_numbers::signed_money("amount", amount.as_deref().ok_or_else(|| required("amount"))?, currency)?;
        let known = |text| spelling::country(text).ok_or_else(|| Error::invalid("country", t::give_country()));
        let countries = country.as_deref().map(known).transpose()?.zip(self.traveller.country.as_deref());
        let parts = vat::of(vat.as_deref().unwrap_or_default(), total)?;
        if currency == home && countries.is_none_or(|(spent_in, own)| spent_in == own) {
            line.vat = parts;
        }
        line.total = total.minor;
        line.duplicate_key = format!("{currency} {}", line.total);
        Ok((line, currency))
    }

    async fn per_diem(&self, entry: Entry) -> Result<(ClaimLine, Currency)> {
        let itinerary = itinerary(&entry)?;
        let priced = match per_diem::price(self.db, self.settings, &itinerary, &self.traveller).await {
            Ok(priced) => Ok(priced),
            Err(Unpriced::Missing(rate, _)) => Err(*rate),
            Err(Unpriced::Refused(error)) => return Err(error),
            Err(Unpriced::NoAllowance) => return Err(Error::invalid("destination", t::claim_actual_costs())),
        };
        let (start, end) = (respelt(&itinerary.start), respelt(&itinerary.end));
        let day = |text: &Option<String>| text.as_ref().and_then(|it| it.get(..10)?.parse().ok()).unwrap_or_default();
        let mut line = ClaimLine { last_date: day(&end), ..blank(entry, day(&start)) };
        (line.entry.start, line.entry.end) = (start, end);
        line.duplicate_key = PER_DIEM.into();
        let per_diem::Priced { shown: estimate, meals_total, lodging_cap } = match priced {
            Ok(priced) => priced,
            Err(rate) => {
                let (places, is_standard) = per_diem::places_named(&itinerary);
                line.place = Some(places).filter(|_| !is_standard);
                line.working.push(Working::AwaitsRate(rate));
                return Ok((line, self.traveller.currency));
            }
        };
        line.place = Some(estimate.destination).filter(|_| !estimate.is_standard_rate);
        line.total = meals_total;
        if line.total == 0 {
            line.duplicate_key = "no per diem".into();
        }
        line.lodging_cap = lodging_cap.filter(|_| estimate.currency == self.traveller.currency);
        let mut places: Vec<_> = estimate.days.iter().filter_map(|day| day.place.clone()).collect();
        places.dedup();
        line.working.extend((!places.is_empty()).then_some(Working::RatesOf { places }));
        let runs = estimate.days.chunk_by(|one, next| one.meals == next.meals);
        let days = runs.map(|run| (run.len(), run[0].meals.decimal())).collect();
        let time_of = |text| date_and_time(text).map(|moment| moment.time());
        line.working.push(Working::PerDiem { times: time_of(&itinerary.start).zip(time_of(&itinerary.end)), days });
        Ok((line, estimate.currency))
    }

    async fn mileage(&self, mut line: ClaimLine, earlier: &[ClaimLine]) -> Result<(ClaimLine, Currency)> {
        let scheme =
            mileage::terms_on(self.db, self.settings, line.entry.scheme.as_deref(), &self.traveller, line.date).await?;
        let too_far = || Error::invalid("distance", t::too_far());
        let typed =
            typed_numbers::quantity("distance", line.entry.distance.as_deref().ok_or_else(|| required("distance"))?)?;
        if typed > LONGEST_DISTANCE.into() {
            return Err(too_far());
        }
        let kilometres_in_a_mile = Decimal::new(1_609_344, 6);
        let distance = match (line.entry.unit, scheme.unit) {
            (Some(DistanceUnit::Kilometres), DistanceUnit::Miles) => (typed / kilometres_in_a_mile).round_dp(2),
            (Some(DistanceUnit::Miles), DistanceUnit::Kilometres) => (typed * kilometres_in_a_mile).round_dp(2),
            _ => typed,
        };
        let journey = spelling::key(line.description.as_deref().unwrap_or_default());
        line.duplicate_key = format!("{} {journey}", distance.normalize());
        line.distance = Some(distance);
        let Some(rate) = &scheme.rate else {
            if scheme.scheme.is_empty() {
                return Err(Error::invalid("distance", t::record_lacks_country(support_contact(self.settings))));
            }
            let (category, day) = (MILEAGE.into(), line.date);
            let missing = MissingRate { category, scheme: scheme.scheme, country: None, needs_table: false, day };
            line.working.push(Working::AwaitsRate(missing));
            return Ok((line, scheme.currency));
        };

        let calendar = TaxCalendar::of(scheme.country.as_deref(), "");
        let year = calendar.year_of(line.date);
        let by_year = self.settings.travel.opening_distance.get(self.owner.as_str());
        let opening = by_year.and_then(|years| years.get(&year.to_string())).copied().unwrap_or_default();
        let in_this_claim: Decimal =
            earlier.iter().filter(|it| calendar.year_of(it.date) == year).filter_map(|it| it.distance).sum();
        let days = calendar.start(year)..calendar.start(year + 1);
        let submitted = store::distance_submitted_before(self.db, self.owner, self.submission_order, days).await?;
        let (amount, stretches) = mileage::price(rate, opening + submitted + in_this_claim, distance);

        line.total = Money::rounded(amount, scheme.currency).ok_or_else(too_far)?.minor;
        line.working.push(Working::Mileage { unit: scheme.unit, stretches });
        Ok((line, scheme.currency))
    }
}

fn blank(entry: Entry, date: NaiveDate) -> ClaimLine {
    ClaimLine {
        description: entry.description.as_deref().map(str::trim).filter(|text| !text.is_empty()).map(String::from),
        entry,
        date,
        last_date: date,
        place: None,
        total: 0,
        working: Vec::new(),
        distance: None,
        lodging_cap: None,
        duplicate_key: String::new(),
        vat: Vec::new(),
        reduction: None,
    }
}

/// Every line but a per diem needs a date and a description.
fn dated(entry: Entry) -> Result<ClaimLine> {
    let date = entry.date.filter(|date| spelling::date::YEARS.contains(&date.year()));
    let line = blank(entry, date.ok_or_else(|| Error::invalid("date", t::give_expense_date()))?);
    if line.description.is_some() { Ok(line) } else { Err(required("description")) }
}

fn required(field: &str) -> Error {
    Error::invalid(field, t::required())
}

/// An argument that the category does not use would otherwise be dropped unseen.
fn refuse_strays(entry: &Entry) -> Result<()> {
    let is_mileage = entry.category == MILEAGE;
    let is_per_diem = entry.category == PER_DIEM;
    let strays = [
        ("amount", entry.amount.is_some() && (is_mileage || is_per_diem)),
        ("vat", entry.vat.as_ref().is_some_and(|parts| !parts.is_empty()) && (is_mileage || is_per_diem)),
        ("stops", entry.stops.as_ref().is_some_and(|stops| !stops.is_empty()) && !is_per_diem),
        ("distance", entry.distance.is_some() && !is_mileage),
        ("provided_meals", entry.provided_meals.as_ref().is_some_and(|meals| !meals.is_empty()) && !is_per_diem),
    ];
    match strays.into_iter().find(|(_, is_stray)| *is_stray) {
        Some((field, _)) => Err(Error::invalid(field, t::leave_out_of_line(category(&entry.category)))),
        None => Ok(()),
    }
}

fn itinerary(entry: &Entry) -> Result<Itinerary> {
    let Entry { scheme, destination, country, start, end, overnight, provided_meals, stops, .. } = entry.clone();
    Ok(Itinerary {
        destination,
        stops,
        start: start.ok_or_else(|| required("start"))?,
        end: end.ok_or_else(|| required("end"))?,
        scheme,
        country,
        overnight,
        provided_meals,
    })
}
