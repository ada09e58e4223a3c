//! Numbers, amounts and currencies as people type them into a tool's arguments.

use mcp_app_kit::{Error, Result};
use portal_config::mapping::DecimalMark;
use portal_frontend::words as t;
use portal_model::{Currency, Money, NotMoney};
use rust_decimal::Decimal;

use crate::spelling::number;

/// The point is the decimal mark, and so is a comma that can be nothing else.
pub fn positive(field: &str, text: &str) -> Result<Decimal> {
    let is_unclear = number::is_ambiguous(text) && text.contains(',');
    match number::parse(text, number::evidence(text).unwrap_or(DecimalMark::Point)) {
        Some(number) if number > Decimal::ZERO && !is_unclear => Ok(number),
        Some(_) if !is_unclear => Err(Error::invalid(field, t::more_than_zero())),
        Some(_) => Err(Error::invalid(field, t::number_has_two_readings())),
        None => Err(Error::invalid(field, t::write_a_number())),
    }
}

/// For what seldom has three decimals: read with a point, 1.200 is a thousandth of what a German means by it.
pub fn quantity(field: &str, text: &str) -> Result<Decimal> {
    if number::is_ambiguous(text) {
        Err(Error::invalid(field, t::write_no_thousands_mark()))
    } else {
        positive(field, text)
    }
}

pub fn money(field: &str, text: &str, currency: Currency) -> Result<Money> {
    if let Some(stated) = number::contradicting_sign(text, currency) {
        return Err(Error::invalid(field, t::says_other_currency(stated, currency.code())));
    }
    let read = if currency.decimals() == 3 { positive } else { quantity };
    Money::exact(read(field, text)?, currency).map_err(|fault| match fault {
        NotMoney::TooManyDecimals => Error::invalid(field, t::too_many_decimals(currency.code())),
        NotMoney::TooLarge => Error::invalid(field, t::too_large()),
    })
}

/// For an amount that may be a refund.
pub fn signed_money(field: &str, text: &str, currency: Currency) -> Result<Money> {
    match text.trim().strip_prefix(['-', '−']) {
        Some(size) => Ok(currency.minor(-money(field, size, currency)?.minor)),
        None => money(field, text, currency),
    }
}

pub fn is_zero(text: &str) -> bool {
    text.contains('0') && text.trim().chars().all(|it| "0.,%".contains(it))
}

/// Without its sign, for a part of an amount that has one.
pub fn size(field: &str, text: &str, currency: Currency) -> Result<i64> {
    if is_zero(text) { Ok(0) } else { Ok(signed_money(field, text, currency)?.minor.abs()) }
}

pub fn currency(field: &str, code: &str) -> Result<Currency> {
    Currency::typed(code).ok_or_else(|| Error::invalid(field, t::give_currency_code()))
}
