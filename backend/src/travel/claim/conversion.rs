//! Brings a line in another currency into its claim's, and doubts a rate that is far from the others.

use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::words as t;
use portal_model::{ClaimLine, Currency, Entry, Flag, Money, Working};
use rust_decimal::{Decimal, prelude::ToPrimitive};

use crate::{db::Reader, portal::support_contact, travel::rates::exchange, typed_numbers};

const TOLERATED_PERCENT: u8 = 5;

/// Uses the rate as it was entered, or else the reference rate of the line's day, and rounds once.
pub async fn convert(
    db: &Reader,
    settings: &Settings,
    line: &mut ClaimLine,
    from: Currency,
    home: Currency,
) -> Result<()> {
    let Entry { charged, rate, inverse_rate, .. } = &line.entry;
    let given = [("charged", charged), ("rate", rate), ("inverse_rate", inverse_rate)];
    let given: Vec<_> = given.into_iter().filter_map(|(field, text)| Some((field, text.as_deref()?))).collect();
    let foreign = from.minor(line.total);
    let (field, exact, working) = match given[..] {
        [] if from == home => return Ok(()),
        [(field, _), ..] if from == home => return Err(Error::invalid(field, t::needs_no_conversion(home.code()))),
        [_, (field, _), ..] => return Err(Error::invalid(field, t::give_one_conversion())),
        [(field @ "charged", text)] => {
            let size = typed_numbers::signed_money(field, text, home)?.minor.abs();
            (field, Some(home.minor(if line.total < 0 { -size } else { size }).major()), Working::AsCharged { foreign })
        }
        [(field @ "rate", text)] => {
            let rate = typed_numbers::positive(field, text)?;
            (field, foreign.major().checked_mul(rate), Working::TimesRate { foreign, rate })
        }
        [(field, text)] => {
            let rate = typed_numbers::positive(field, text)?;
            (field, foreign.major().checked_div(rate), Working::DividedByRate { foreign, rate })
        }
        [] => match exchange::reference(db, from, home, line.date).await? {
            Some(it) => (
                "amount",
                it.convert(foreign),
                Working::AtReferenceRate { foreign, day: it.day, from: it.from, to: it.to },
            ),
            None if line.is_allowance() => {
                return Err(Error::invalid("rate", t::rates_in_other_currency(from.code(), support_contact(settings))));
            }
            None => return Err(Error::invalid("charged", t::give_charged_or_rate(from.code(), home.code()))),
        },
    };
    let total = exact.and_then(|exact| Money::rounded(exact, home));
    line.total = total.ok_or_else(|| Error::invalid(field, t::line_too_large()))?.minor;
    line.working.push(working);
    Ok(())
}

/// How far `claimed` is above `expected`, if that is more than is tolerated, and more than rounding explains.
fn percent_off(claimed: Money, expected: Decimal) -> Option<i64> {
    let difference = claimed.major().checked_sub(expected)?;
    let percent = difference.checked_div(expected)?.checked_mul(Decimal::ONE_HUNDRED)?;
    let is_off = percent.abs() > TOLERATED_PERCENT.into() && difference.abs() > claimed.currency.minor(1).major();
    is_off.then(|| percent.round().to_i64().unwrap_or(i64::MAX))
}

pub async fn doubts(db: &Reader, lines: &[ClaimLine], home: Currency) -> anyhow::Result<Vec<Flag>> {
    let converted: Vec<_> = (1..)
        .zip(lines)
        .filter_map(|(number, it)| Some((number, it, it.foreign()?, home.minor(it.claimed()))))
        .collect();
    let mut flags = Vec::new();
    for (at, &(line, it, foreign, claimed)) in converted.iter().enumerate() {
        if it.entry.states_conversion() {
            let expected =
                exchange::reference(db, foreign.currency, home, it.date).await?.and_then(|it| it.convert(foreign));
            let percent = expected.and_then(|expected| percent_off(claimed, expected));
            flags.extend(percent.map(|percent| Flag::OffReferenceRate { line, percent }));
        }
        let disagrees = |(_, other, other_foreign, other_claimed): &&(usize, &ClaimLine, Money, Money)| {
            // The larger line's rate has lost the least to rounding.
            let mut pair = [(foreign, claimed), (*other_foreign, *other_claimed)];
            pair.sort_by_key(|(foreign, _)| foreign.minor.abs());
            let [(small, small_claimed), (large, large_claimed)] = pair;
            let expected =
                large_claimed.major().checked_div(large.major()).and_then(|rate| rate.checked_mul(small.major()));
            small.currency == large.currency
                && (it.entry.states_conversion() || other.entry.states_conversion())
                && expected.is_some_and(|expected| percent_off(small_claimed, expected).is_some())
        };
        flags.extend(
            converted[..at].iter().find(disagrees).map(|(other, ..)| Flag::RatesDisagree { line, other: *other }),
        );
    }
    Ok(flags)
}
