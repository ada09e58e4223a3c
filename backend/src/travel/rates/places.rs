//! Says which country a destination is in, and which of a table's places it is, in English or in the table's language.

use std::{collections::HashMap, sync::LazyLock};

use mcp_app_kit::{Error, Result};
use portal_config::rates::CITIES;
use portal_frontend::words as t;

use super::localities::{place_key, split_destination};
use crate::spelling;

/// From the key of any of a city's names, to its country and the key of its first name.
static KNOWN: LazyLock<HashMap<String, (&str, String)>> = LazyLock::new(|| {
    let cities = CITIES.iter().flat_map(|(country, cities)| cities.iter().map(move |names| (country.as_str(), names)));
    let keyed = |(country, names): (&'static str, &'static String)| {
        let first = place_key(names.split('/').next().unwrap_or_default());
        names.split('/').map(move |name| (place_key(name), (country, first.clone())))
    };
    cities.flat_map(keyed).collect()
});

/// The same for `Rome` and `Rom`, for `Tokyo City` and `Tokio`, and for `Cardiff, Wales` and `Cardiff`.
pub fn key(name: &str) -> String {
    let town = name.split([',', '(']).next().unwrap_or(name);
    let own = place_key(town.split(" sowie ").next().unwrap_or(town));
    let known = KNOWN.get(&own).or_else(|| KNOWN.get(own.strip_suffix("city")?));
    known.map_or(own.clone(), |(_, first)| first.clone())
}

/// `None` where nothing says, and so it is taken to be at `home`. An error names `country`.
pub fn country_of(destination: &str, given: Option<&str>, home: Option<&str>) -> Result<Option<&'static str>> {
    if let Some(given) = given {
        return spelling::country(given).map(Some).ok_or_else(|| Error::invalid("country", t::give_country()));
    }
    let known = KNOWN.get(&key(destination)).map(|(country, _)| *country);
    let as_country = destination.rsplit_once(',').and_then(|(_, end)| spelling::country(end));
    let as_state = split_destination(destination).1.map(|_| "US");
    match (as_country, as_state) {
        // `DE` is Germany and Delaware, and `IL` is Israel and Illinois.
        (Some(one), Some(other)) if one != other => {
            let is_meant = |meant: Option<&str>| [one, other].into_iter().find(|it| Some(*it) == meant);
            is_meant(known).or(is_meant(home)).map(Some).ok_or_else(|| Error::invalid("country", t::give_country()))
        }
        (None, None) => Ok(known.or_else(|| spelling::country(destination).filter(|_| destination.trim().len() > 3))),
        _ => Ok(as_country.or(as_state)),
    }
}
