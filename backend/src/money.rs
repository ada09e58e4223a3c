//! Between minor units, which are stored, and decimals, which people type.

use iso_currency::{Country, Currency};
use mcp_app_kit::{Error, Result};
use portal_frontend::Amount;
use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};

use crate::spelling;

/// Bounds each line, and each total of a payslip or a claim. It is large enough for any currency's pay, and 900,000
/// such totals still add up within 64 bits.
const MOST_MINOR_UNITS: u64 = 10_000_000_000_000;

pub fn currency(code: &str) -> Option<Currency> {
    Currency::from_code(&code.trim().to_uppercase()).filter(|currency| currency.exponent().is_some())
}

pub fn currency_of_country(country: &str) -> Option<Currency> {
    country.parse::<Country>().ok().map(Currency::from)
}

/// For a code that was checked before it was stored.
pub fn stored_currency(code: &str) -> Currency {
    Currency::from_code(code).unwrap_or(Currency::XXX)
}

fn decimals(currency: Currency) -> u32 {
    currency.exponent().unwrap_or(0).into()
}

pub fn amount(minor: i64, currency: &str) -> Amount {
    Amount::from_minor(minor, stored_currency(currency))
}

pub fn text(minor: i64, currency: Currency) -> String {
    Amount::from_minor(minor, currency).text(currency.code())
}

pub fn major(minor: i64, currency: Currency) -> Decimal {
    Decimal::new(minor, decimals(currency))
}

/// Refuses a fraction of a minor unit, which no payslip or receipt has.
pub fn exact(major: Decimal, currency: Currency) -> Result<i64, String> {
    if major.scale() > decimals(currency) && major.normalize().scale() > decimals(currency) {
        return Err(format!("has more decimals than {} does", currency.code()));
    }
    rounded(major, currency).ok_or_else(|| "is too large".into())
}

/// Rounds half away from zero. Done once for each line, at the end.
pub fn rounded(major: Decimal, currency: Currency) -> Option<i64> {
    let mut major = major.round_dp_with_strategy(decimals(currency), RoundingStrategy::MidpointAwayFromZero);
    major.rescale(decimals(currency));
    let is_scaled = major.scale() == decimals(currency);
    major.mantissa().to_i64().filter(|minor| is_scaled && is_within_limit(*minor))
}

pub fn is_within_limit(minor: i64) -> bool {
    minor.unsigned_abs() < MOST_MINOR_UNITS
}

/// A positive number from a tool's argument. The point is the decimal mark, and so is a comma that can be nothing else.
pub fn typed_number(field: &str, text: &str) -> Result<Decimal> {
    let mark = spelling::number::evidence(text).unwrap_or(portal_config::mapping::DecimalMark::Point);
    let is_unclear = spelling::number::is_ambiguous(text) && text.contains(',');
    match spelling::number::parse(text, mark) {
        Some(number) if number > Decimal::ZERO && !is_unclear => Ok(number),
        Some(_) if !is_unclear => Err(Error::invalid(field, "This must be more than zero.")),
        _ => Err(Error::invalid(field, "Write a number like 1234.50.")),
    }
}

/// For what seldom has three decimals: read with a point, 1.200 is a thousandth of what a German means by it.
pub fn typed_quantity(field: &str, text: &str) -> Result<Decimal> {
    if spelling::number::is_ambiguous(text) {
        return Err(Error::invalid(field, "Write a number like 1234.50, with no mark between thousands."));
    }
    typed_number(field, text)
}

pub fn typed_amount(field: &str, text: &str, currency: Currency) -> Result<i64> {
    if let Some(stated) = spelling::number::contradicting_sign(text, currency) {
        return Err(Error::invalid(field, format!("This says {stated}, but the currency is {}.", currency.code())));
    }
    let read = if decimals(currency) == 3 { typed_number } else { typed_quantity };
    exact(read(field, text)?, currency).map_err(|fault| Error::invalid(field, format!("This {fault}.")))
}

pub fn typed_currency(field: &str, code: &str) -> Result<Currency> {
    currency(code).ok_or_else(|| Error::invalid(field, "Give a currency code, such as USD or EUR."))
}
