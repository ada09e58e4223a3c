//! Which scheme prices a per diem or a drive. Nobody gets another country's unless they name it.

use std::collections::BTreeMap;

use mcp_app_kit::{Error, Result};
use portal_config::{
    Settings,
    rates::{MileageScheme, STANDARD_SCHEMES, Scheme},
};
use portal_frontend::{Phrase, words as t};
use portal_model::Currency;

use crate::spelling;

/// Whose allowance it is.
#[derive(Clone)]
pub struct Traveller {
    pub country: Option<String>,
    /// The one in which they are repaid.
    pub currency: Currency,
}

impl Traveller {
    /// Without a country on their record, they may use a scheme in their own currency, though only the company's usual one
    /// is chosen for them.
    pub fn may_use(&self, country: Option<&str>, currency: Currency) -> bool {
        match (country, &self.country) {
            (None, _) => true,
            (Some(country), Some(own)) => spelling::country(country) == Some(own),
            (Some(_), None) => currency == self.currency,
        }
    }
}

fn choose<'a, S>(
    schemes: &'a BTreeMap<String, S>,
    usual: &str,
    name: Option<&str>,
    traveller: &Traveller,
    facts: impl Fn(&S) -> (Option<&str>, Currency),
) -> Result<Option<(&'a String, &'a S)>> {
    if let Some(name) = name {
        let named = schemes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()));
        return named
            .map(Some)
            .ok_or_else(|| Error::invalid("scheme", t::choose_one_of(Phrase::joined(schemes.keys(), ", "))));
    }
    let rank = |(id, scheme): (&String, &S)| {
        let (country, currency) = facts(scheme);
        let is_own_countrys = country.is_some() && traveller.country.is_some();
        let is_companys = !STANDARD_SCHEMES.contains(&id.as_str());
        match (id == usual, is_own_countrys) {
            _ if !traveller.may_use(country, currency) => None,
            (is_usual, true) if is_companys => Some(u8::from(!is_usual)),
            (true, _) => Some(2),
            (false, true) => Some(3),
            (false, false) => country.is_none().then_some(4),
        }
    };
    Ok(schemes.iter().filter_map(|it| Some((rank(it)?, it))).min_by_key(|(rank, _)| *rank).map(|(_, it)| it))
}

pub fn mileage<'a>(
    settings: &'a Settings,
    name: Option<&str>,
    traveller: &Traveller,
) -> Result<Option<(&'a String, &'a MileageScheme)>> {
    choose(&settings.mileage, &settings.travel.mileage_scheme, name, traveller, |it| {
        (it.country.as_deref(), it.currency)
    })
}

pub fn per_diem<'a>(
    settings: &'a Settings,
    name: Option<&str>,
    traveller: &Traveller,
) -> Result<Option<(&'a String, &'a Scheme)>> {
    choose(&settings.schemes, &settings.travel.scheme, name, traveller, |it| (it.country.as_deref(), it.currency))
}
