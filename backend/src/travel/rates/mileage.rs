use portal_config::rates::MileageRate;
use rust_decimal::Decimal;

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
