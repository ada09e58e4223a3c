//! The VAT in a line, by its parts. What the parts leave over, such as a tip, has none.

use mcp_app_kit::{Error, Result};
use portal_frontend::{spelling::sum, words as t};
use portal_model::{Money, Vat, VatPart};
use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};

use crate::typed_numbers;

const HIGHEST_RATE: u8 = 50;

fn half_up(exact: Decimal) -> i64 {
    exact.round_dp_with_strategy(0, RoundingStrategy::MidpointAwayFromZero).to_i64().unwrap_or_default()
}

fn rate(field: &str, text: &str) -> Result<Decimal> {
    let typed = if typed_numbers::is_zero(text) {
        Decimal::ZERO
    } else {
        typed_numbers::positive(field, text.trim_end_matches(['%', ' ']))?
    };
    // 0.19 is a slip for 19: no country has a rate below one percent.
    let is_a_rate = typed.is_zero() || (Decimal::ONE..=HIGHEST_RATE.into()).contains(&typed);
    if is_a_rate { Ok(typed.normalize()) } else { Err(Error::invalid(field, t::give_vat_rate())) }
}

/// A part with no amount of its own takes what the others leave. An error names a field of the line.
pub fn of(parts: &[VatPart], total: Money) -> Result<Vec<Vat>> {
    let size = |at: usize, name: &str, text: &Option<String>| {
        text.as_deref().map(|text| typed_numbers::size(&format!("vat.{at}.{name}"), text, total.currency)).transpose()
    };
    let stated =
        parts.iter().enumerate().map(|(at, part)| size(at, "gross", &part.gross)).collect::<Result<Vec<_>>>()?;
    let mut left = Some(total.minor.abs() - stated.iter().flatten().sum::<i64>());
    if left < Some(0) {
        return Err(Error::invalid("vat.0.gross", t::vat_parts_exceed(sum(total))));
    }
    let read = |(at, part): (usize, &VatPart)| {
        let gross = stated[at]
            .or_else(|| left.take())
            .ok_or_else(|| Error::invalid(format!("vat.{at}.gross"), t::required()))?;
        let rate = rate(&format!("vat.{at}.rate"), &part.rate)?;
        let expected = half_up(Decimal::from(gross) * rate / (Decimal::ONE_HUNDRED + rate));
        let vat = size(at, "vat", &part.vat)?.unwrap_or(expected);
        // Sellers round item by item, which moves the VAT a little.
        if (vat - expected).abs() > (2 + gross / 200).min(expected) {
            return Err(Error::invalid(
                format!("vat.{at}.vat"),
                t::vat_does_not_fit(sum(total.currency.minor(expected))),
            ));
        }
        Ok(Vat { rate, gross: gross * total.minor.signum(), vat: vat * total.minor.signum() })
    };
    parts.iter().enumerate().map(read).collect()
}

/// The parts of a line that goes from `before`, which is above zero, to `after`. Parts that made up the whole still do.
pub fn scaled(parts: &[Vat], before: i64, after: i64) -> Vec<Vat> {
    let share = |amount: i64| half_up(Decimal::from(amount) / Decimal::from(before) * Decimal::from(after));
    let scale = |so_far: &mut i64, part: &Vat| {
        let gross = share(*so_far + part.gross) - share(*so_far);
        *so_far += part.gross;
        Some(Vat { rate: part.rate, gross, vat: share(part.vat).min(gross) })
    };
    parts.iter().scan(0, scale).filter(|part| part.gross != 0).collect()
}
