//! Rates that finance types in. Each fills a gap, and so holds only where no shipped, configured or imported one does.

use chrono::{Datelike, NaiveDate};
use mcp_app_kit::{Error, Result};
use portal_config::{Settings, rates::ForeignTable};
use portal_frontend::{
    Phrase,
    pages::{EnteredRate, TypedRate},
    words as t,
};
use portal_model::{Currency, DistanceUnit, MILEAGE, PER_DIEM};
use rust_decimal::Decimal;

use crate::{db::Reader, paging::clip, params, portal::Operation, spelling, typed_numbers};

/// Far above any country's in any currency, and low enough that no line can overflow.
const LARGEST: u32 = 100_000_000;

/// The latest entry wins, so that a mistyped one can be put right.
pub async fn on(
    db: &Reader,
    category: &str,
    scheme: &str,
    country: Option<&str>,
    day: NaiveDate,
) -> anyhow::Result<Option<EnteredRate>> {
    let sql = "SELECT * FROM entered_rates WHERE category = $1 AND scheme = $2 AND COALESCE(country, '') = $3
        AND first_day <= $4 AND last_day >= $4 ORDER BY id DESC LIMIT 1";
    db.optional(sql, &params![category, scheme, country.unwrap_or_default(), day]).await
}

pub async fn all(db: &Reader) -> anyhow::Result<Vec<EnteredRate>> {
    db.all("SELECT * FROM entered_rates ORDER BY id DESC", &[]).await
}

pub async fn remove(op: &Operation<'_>, id: i64) -> anyhow::Result<()> {
    op.execute("DELETE FROM entered_rates WHERE id = $1", &params![id]).await?;
    op.audit("rates.remove", &id.to_string()).await
}

pub async fn add(op: &Operation<'_>, typed: &TypedRate) -> Result<()> {
    let id = op.one("SELECT COALESCE(MAX(id), 0) + 1 FROM entered_rates", &[]).await?;
    let it = checked(op.settings, id, typed)?;
    let sql = "INSERT INTO entered_rates (id, category, scheme, country, first_day, last_day, currency, unit, rate,
        part_day, lodging, source, band_after, band_rate)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)";
    let values = params![
        id,
        it.category,
        it.scheme,
        it.country,
        it.first_day,
        it.last_day,
        it.currency,
        it.unit,
        it.rate,
        it.part_day,
        it.lodging,
        it.source,
        it.band_after,
        it.band_rate
    ];
    op.execute(sql, &values).await?;
    Ok(op.audit("rates.enter", &format!("{id} {} {}", it.category, it.scheme)).await?)
}

fn amount(field: &str, text: &str) -> Result<Option<Decimal>> {
    let amount = Some(text).filter(|it| !it.is_empty()).map(|it| typed_numbers::positive(field, it)).transpose()?;
    if amount > Some(LARGEST.into()) { Err(Error::invalid(field, t::too_large())) } else { Ok(amount) }
}

fn checked(settings: &Settings, id: i64, typed: &TypedRate) -> Result<EnteredRate> {
    let day = |field, text: &str| {
        let day = text.parse::<NaiveDate>().ok().filter(|day| spelling::date::YEARS.contains(&day.year()));
        day.ok_or_else(|| Error::invalid(field, t::give_first_and_last_day()))
    };
    let (first_day, last_day) = (day("first_day", &typed.first_day)?, day("last_day", &typed.last_day)?);
    if last_day < first_day {
        return Err(Error::invalid("last_day", t::give_first_and_last_day()));
    }
    let source = Some(clip(typed.source.trim(), 100))
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::invalid("source", t::say_where_rate_is_from()))?;
    let rate = amount("rate", &typed.rate)?.ok_or_else(|| Error::invalid("rate", t::write_a_number()))?;
    let (category, scheme) = typed.scheme.split_once(' ').unwrap_or_default();
    let country = || spelling::country(&typed.country).ok_or_else(|| Error::invalid("country", t::give_country()));
    let band_after = Some(&typed.band_after)
        .filter(|it| !it.is_empty())
        .map(|it| typed_numbers::quantity("band_after", it))
        .transpose()?;
    let band_rate = amount("band_rate", &typed.band_rate)?;
    if band_after.is_some() != band_rate.is_some() {
        return Err(Error::invalid("band_rate", t::give_whole_band()));
    }
    let mut entered = EnteredRate {
        id,
        category: category.into(),
        scheme: scheme.into(),
        country: None,
        first_day,
        last_day,
        currency: Currency::NONE,
        unit: None,
        rate,
        part_day: None,
        lodging: None,
        source,
        band_after,
        band_rate,
    };
    match (category, settings.mileage.get(scheme), settings.schemes.get(scheme)) {
        (MILEAGE, Some(known), _) => (entered.currency, entered.unit) = (known.currency, Some(known.unit)),
        (MILEAGE, None, _) => {
            entered.scheme = country()?.into();
            entered.currency =
                Currency::of_country(&entered.scheme).ok_or_else(|| Error::invalid("country", t::give_country()))?;
            entered.unit = Some(DistanceUnit::Kilometres);
        }
        (PER_DIEM, _, Some(known)) => {
            let home = known.country.as_deref().and_then(spelling::country);
            let foreign = (!typed.country.is_empty()).then(country).transpose()?.filter(|it| Some(*it) != home);
            let [part_day, lodging] = [amount("part_day", &typed.part_day)?, amount("lodging", &typed.lodging)?];
            let amounts = known.tiers.iter().map(|tier| tier.full_day.to_string());
            match (foreign, known.abroad.as_ref().map(|it| it.table)) {
                (Some(_), None) => return Err(Error::invalid("country", t::scheme_is_domestic())),
                (Some(_), Some(ForeignTable::Bmf)) if part_day.is_none() => {
                    return Err(Error::invalid("part_day", t::give_part_day()));
                }
                (None, _) if known.by_hours.is_empty() && known.tier(rate).is_none() => {
                    return Err(Error::invalid("rate", t::rate_must_be_a_tier(Phrase::joined(amounts, ", "))));
                }
                _ => {}
            }
            entered = EnteredRate {
                country: foreign.map(String::from),
                currency: known.currency,
                part_day,
                lodging,
                ..entered
            };
        }
        _ => return Err(Error::invalid("scheme", t::required())),
    }
    Ok(entered)
}
