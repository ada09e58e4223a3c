//! Which scheme prices a per diem or a drive.

use std::collections::BTreeMap;

use mcp_app_kit::{Error, Result};
use portal_config::{
    Settings,
    rates::{MileageScheme, Scheme},
};

use portal_frontend::{Phrase, scheme_name, words as t};

use super::localities;
use crate::{portal::support_contact, spelling};

fn named<'a, S>(schemes: &'a BTreeMap<String, S>, name: &str) -> Result<(&'a String, &'a S)> {
    schemes
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
        .ok_or_else(|| Error::invalid("scheme", t::choose_one_of(Phrase::joined(schemes.keys(), ", "))))
}

fn is_of(country: Option<&str>, home: Option<&str>) -> bool {
    home.is_some() && country.and_then(spelling::country) == home
}

fn is_foreign(country: Option<&str>, home: Option<&str>) -> bool {
    country.is_some() && !is_of(country, home)
}

/// The usual scheme, unless that is another country's and the driver's own, `home`, has one.
pub fn mileage<'a>(
    settings: &'a Settings,
    name: Option<&str>,
    home: Option<&str>,
) -> Result<(&'a String, &'a MileageScheme)> {
    let chosen = named(&settings.mileage, name.unwrap_or(&settings.travel.mileage_scheme))?;
    let own = settings.mileage.iter().find(|(_, scheme)| is_of(scheme.country.as_deref(), home));
    Ok(own.filter(|_| name.is_none() && is_foreign(chosen.1.country.as_deref(), home)).unwrap_or(chosen))
}

/// The same rule, for a journey that is known to be within `home`.
pub fn per_diem<'a>(
    settings: &'a Settings,
    name: Option<&str>,
    home: Option<&str>,
    place: Place,
) -> Result<(&'a String, &'a Scheme)> {
    let usual = named(&settings.schemes, name.unwrap_or(&settings.travel.scheme))?;
    let own =
        settings.schemes.iter().find(|(_, it)| is_of(it.country.as_deref(), home) && place.lies_in(it) == Some(true));
    let chosen = own.filter(|_| name.is_none() && is_foreign(usual.1.country.as_deref(), home)).unwrap_or(usual);
    match &chosen.1.country {
        Some(own) if place.lies_in(chosen.1) == Some(false) => {
            let field = if place.country.is_some() { "country" } else { "destination" };
            let name = scheme_name(chosen.0, chosen.1.name.as_deref());
            Err(Error::invalid(field, t::scheme_of_other_country(&name, own, support_contact(settings))).for_programs(format!(
                "{name} has rates for {own} only. An admin can add a scheme for that country in config/portal.toml. If \
                 the destination ends in a region, end it with its country instead."
            )))
        }
        _ => Ok(chosen),
    }
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub destination: &'a str,
    pub country: Option<&'a str>,
}

impl Place<'_> {
    /// Without a country, the end of the destination may give one. `Berlin, DE` fits Germany and Delaware.
    fn lies_in(self, scheme: &Scheme) -> Option<bool> {
        let own = spelling::country(scheme.country.as_deref()?);
        if let Some(given) = self.country {
            return Some(spelling::country(given) == own);
        }
        let country = self.destination.rsplit_once(',').and_then(|(_, end)| spelling::country(end));
        let readings = [country, localities::split_destination(self.destination).1.map(|_| "US")];
        (readings != [None; 2]).then(|| readings.contains(&own))
    }
}
