//! What each of a claim's entries comes to in the claim's currency.

use chrono::{Datelike, NaiveDate};
use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::{Phrase, category, spelling::date, words as t};
use portal_model::{ClaimLine, Currency, DistanceUnit, EmployeeId, Entry, MILEAGE, Money, PER_DIEM, Working};
use rust_decimal::Decimal;

use super::{conversion::convert, store};
use crate::{
    db::Reader,
    people,
    portal::support_contact,
    spelling,
    tax_year::TaxCalendar,
    travel::rates::{mileage, per_diem, schemes},
    typed_numbers,
};

const LONGEST_DISTANCE: u32 = 100_000;

/// What is the same for all lines of one claim.
pub struct Pricing<'a> {
    pub db: &'a Reader,
    pub settings: &'a Settings,
    pub owner: &'a EmployeeId,
    pub currency: Currency,
    pub submission_order: Option<i64>,
}

impl Pricing<'_> {
    /// Works out the line that follows the `earlier` ones. An error names a field of the line.
    pub async fn line(&self, earlier: &[ClaimLine], mut entry: Entry) -> Result<ClaimLine> {
        let categories = &self.settings.travel.categories;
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
        convert(&mut line, currency, self.currency, self.settings)?;
        Ok(line)
    }

    fn expense(&self, mut line: ClaimLine) -> Result<(ClaimLine, Currency)> {
        let Entry { amount, currency, .. } = &line.entry;
        let currency =
            currency.as_deref().map_or(Ok(self.currency), |code| typed_numbers::currency("currency", code))?;
        line.total =
            typed_numbers::money("amount", amount.as_deref().ok_or_else(|| required("amount"))?, currency)?.minor;
        line.duplicate_key = format!("{currency} {}", line.total);
        Ok((line, currency))
    }

    async fn per_diem(&self, entry: Entry) -> Result<(ClaimLine, Currency)> {
        let itinerary = itinerary(&entry)?;
        let priced = per_diem::price(self.db, self.settings, &itinerary, self.owner).await?;
        let estimate = priced.shown;
        let mut line = blank(entry, estimate.days[0].date);
        line.last_date = estimate.days[estimate.days.len() - 1].date;
        line.place = Some(estimate.destination).filter(|_| !estimate.is_standard_rate);
        line.total = priced.meals_total;
        line.duplicate_key = if line.total > 0 { PER_DIEM } else { "no per diem" }.into();
        line.lodging_cap = priced.lodging_cap.filter(|_| estimate.currency == self.currency);
        line.entry.start = per_diem::respelt(&itinerary.start);
        line.entry.end = per_diem::respelt(&itinerary.end);
        let runs = estimate.days.chunk_by(|one, next| one.meals == next.meals);
        let days = runs.map(|run| (run.len(), run[0].meals.decimal())).collect();
        let time_of = |text| per_diem::date_and_time(text).map(|moment| moment.time());
        line.working.push(Working::PerDiem { times: time_of(&itinerary.start).zip(time_of(&itinerary.end)), days });
        Ok((line, estimate.currency))
    }

    async fn mileage(&self, mut line: ClaimLine, earlier: &[ClaimLine]) -> Result<(ClaimLine, Currency)> {
        let home = people::store::country_of(self.db, self.owner).await?;
        let (name, scheme) = schemes::mileage(self.settings, line.entry.scheme.as_deref(), home.as_deref())?;
        let rate = scheme.rate_on(line.date).ok_or_else(|| {
            let day = date(line.date);
            Error::invalid("date", t::no_mileage_rate(&day, support_contact(self.settings))).for_programs(format!(
                "There is no {name} mileage rate for {day}. An admin can add it under [mileage.{name}] in \
                 config/portal.toml."
            ))
        })?;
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
        let journey = spelling::key(line.description.as_deref().unwrap_or_default());
        line.duplicate_key = format!("{} {journey}", distance.normalize());
        line.working.push(Working::Mileage { unit: scheme.unit, stretches });
        line.distance = Some(distance);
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
    let (is_mileage, is_per_diem) = (entry.category == MILEAGE, entry.category == PER_DIEM);
    let strays = [
        ("amount", entry.amount.is_some() && (is_mileage || is_per_diem)),
        ("distance", entry.distance.is_some() && !is_mileage),
        ("provided_meals", entry.provided_meals.as_ref().is_some_and(|meals| !meals.is_empty()) && !is_per_diem),
    ];
    match strays.into_iter().find(|(_, is_stray)| *is_stray) {
        Some((field, _)) => Err(Error::invalid(field, t::leave_out_of_line(category(&entry.category)))),
        None => Ok(()),
    }
}

fn itinerary(entry: &Entry) -> Result<per_diem::Itinerary> {
    let Entry { scheme, destination, country, start, end, overnight, provided_meals, .. } = entry.clone();
    Ok(per_diem::Itinerary {
        destination: destination.ok_or_else(|| required("destination"))?,
        start: start.ok_or_else(|| required("start"))?,
        end: end.ok_or_else(|| required("end"))?,
        scheme,
        country,
        overnight,
        provided_meals,
    })
}
