//! Brings a line in another currency into its claim's.

use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::words as t;
use portal_model::{ClaimLine, Currency, Entry, Money, Working};

use crate::{portal::support_contact, typed_numbers};

/// Uses the rate as it was entered, and rounds once.
pub fn convert(line: &mut ClaimLine, from: Currency, home: Currency, settings: &Settings) -> Result<()> {
    let Entry { charged, rate, inverse_rate, .. } = &line.entry;
    let given = [("charged", charged), ("rate", rate), ("inverse_rate", inverse_rate)];
    let given: Vec<_> = given.into_iter().filter_map(|(field, text)| Some((field, text.as_deref()?))).collect();
    let (field, text) = match given[..] {
        [] if from == home => return Ok(()),
        [(field, _), ..] if from == home => return Err(Error::invalid(field, t::needs_no_conversion(home.code()))),
        [only] => only,
        [] if line.is_allowance() => {
            return Err(Error::invalid("rate", t::rates_in_other_currency(from.code(), support_contact(settings)))
                .for_programs(format!(
                    "These rates are in {from}. Give a rate, or ask an admin to add a scheme in {home} to \
                     config/portal.toml."
                )));
        }
        [] => return Err(Error::invalid("charged", t::give_charged_or_rate(from.code(), home.code()))),
        [_, (field, _), ..] => return Err(Error::invalid(field, t::give_one_conversion())),
    };
    let foreign = from.minor(line.total);
    let rate = typed_numbers::positive(field, text)?;
    let (exact, working) = match field {
        "charged" => (Some(typed_numbers::money(field, text, home)?.major()), Working::AsCharged { foreign }),
        "rate" => (foreign.major().checked_mul(rate), Working::TimesRate { foreign, rate }),
        _ => (foreign.major().checked_div(rate), Working::DividedByRate { foreign, rate }),
    };
    let total = exact.and_then(|exact| Money::rounded(exact, home));
    line.total = total.ok_or_else(|| Error::invalid(field, t::line_too_large()))?.minor;
    line.working.push(working);
    Ok(())
}
