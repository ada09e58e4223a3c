//! The rate for a drive, and what a distance comes to.

use chrono::NaiveDate;
use mcp_app_kit::Result;
use portal_config::{
    Settings,
    rates::{Band, MileageRate},
};
use portal_model::{Currency, DistanceUnit, MILEAGE};
use rust_decimal::Decimal;

use super::{
    entered,
    schemes::{self, Traveller},
};
use crate::db::Reader;

pub struct Terms {
    /// Or the driver's country, if that has none.
    pub scheme: String,
    /// Whose tax year the bands count over.
    pub country: Option<String>,
    pub currency: Currency,
    pub unit: DistanceUnit,
    pub rate: Option<MileageRate>,
}

/// Without their rate.
pub fn terms_of(settings: &Settings, name: Option<&str>, traveller: &Traveller) -> Result<Terms> {
    let (scheme, country, currency, unit) = match schemes::mileage(settings, name, traveller)? {
        Some((id, it)) => (id.clone(), it.country.clone(), it.currency, it.unit),
        None => (traveller.country.clone().unwrap_or_default(), None, traveller.currency, DistanceUnit::Kilometres),
    };
    Ok(Terms { scheme, country, currency, unit, rate: None })
}

pub async fn terms_on(
    db: &Reader,
    settings: &Settings,
    name: Option<&str>,
    traveller: &Traveller,
    day: NaiveDate,
) -> Result<Terms> {
    let terms = terms_of(settings, name, traveller)?;
    if let Some(rate) = settings.mileage.get(&terms.scheme).and_then(|scheme| scheme.rate_on(day)) {
        return Ok(Terms { rate: Some(rate.clone()), ..terms });
    }
    let Some(it) = entered::on(db, MILEAGE, &terms.scheme, None, day).await? else { return Ok(terms) };
    let bands = it.band_after.zip(it.band_rate).map(|(after, rate)| Band { after, rate }).into_iter().collect();
    let rate = MileageRate { from: it.first_day, to: it.last_day, rate: it.rate, bands, source: it.source };
    Ok(Terms { currency: it.currency, rate: Some(rate), ..terms })
}

/// The unrounded amount for `distance` after `so_far` in the same tax year, and the length and rate of its stretch
/// in each band.
pub fn price(rate: &MileageRate, so_far: Decimal, distance: Decimal) -> (Decimal, Vec<(Decimal, Decimal)>) {
    let mut bands: Vec<_> =
        rate.bands.iter().map(|band| (band.after, band.rate)).chain([(Decimal::ZERO, rate.rate)]).collect();
    bands.sort_unstable();
    let ends = bands.iter().skip(1).map(|(after, _)| *after).chain([Decimal::MAX]);
    let stretches =
        bands.iter().zip(ends).map(|((after, rate), end)| (end.min(so_far + distance) - so_far.max(*after), *rate));
    let stretches: Vec<_> = stretches.filter(|(length, _)| *length > Decimal::ZERO).collect();
    let amount = stretches.iter().map(|(length, rate)| length * rate).sum();
    (amount, stretches.into_iter().map(|(length, rate)| (length.normalize(), rate)).collect())
}

#[cfg(test)]
mod tests {
    use portal_config::{Layers, Settings};
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn splitting_a_journey_does_not_change_its_price() {
        let rate = Settings::new(&Layers::defaults(false)).unwrap().mileage["hmrc"].rates[0].clone();
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
        proptest!(config, |(so_far in 0..120_000i64, first in 1..50_000i64, second in 1..50_000i64)| {
            let amount = |so_far, distance| price(&rate, Decimal::new(so_far, 1), Decimal::new(distance, 1)).0;
            prop_assert_eq!(amount(so_far, first + second), amount(so_far, first) + amount(so_far + first, second));
        });
    }
}
