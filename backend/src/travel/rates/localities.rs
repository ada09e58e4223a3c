//! Places with per diem rates of their own, as GSA's table and the tables for abroad list them.

use chrono::{Datelike, NaiveDate};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::spelling;

const STATES: &str = "AL Alabama,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,\
    DC District of Columbia,FL Florida,GA Georgia,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,\
    LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,\
    NE Nebraska,NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,\
    OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,\
    TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming";

/// The code of a continental state, from its code or name.
pub fn state_code(text: &str) -> Option<&'static str> {
    let key = spelling::key(text);
    let mut states = STATES.split(',').filter_map(|state| state.split_once(' '));
    states
        .find(|(code, name)| code.eq_ignore_ascii_case(&key) || name.replace(' ', "").eq_ignore_ascii_case(&key))
        .map(|(code, _)| code)
}

/// `Chicago, IL`, `Chicago IL` and `Chicago, Illinois, USA` alike.
pub fn split_destination(destination: &str) -> (&str, Option<&'static str>) {
    let text = match destination.rsplit_once(',') {
        Some((rest, country)) if spelling::country(country) == Some("US") => rest,
        _ => destination,
    };
    let with_state = text
        .rsplit_once(',')
        .or(text.trim().rsplit_once(' '))
        .and_then(|(place, state)| Some((place, state_code(state)?)));
    with_state.map_or((text, None), |(place, state)| (place, Some(state)))
}

/// One destination, as one state sees it: Washington's row also lists places in Virginia and Maryland.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Locality {
    /// As in `Chicago, IL`.
    pub name: String,
    /// Abroad, a row with none is the general rate of its country.
    pub cities: Vec<String>,
    pub counties: Vec<String>,
    pub seasons: Vec<Season>,
}

/// Month and day, both ends included. A season has no year and may wrap round New Year.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Season {
    pub from: (u32, u32),
    pub to: (u32, u32),
    pub lodging: Decimal,
    pub full_day: Decimal,
    /// Where the table gives it, and it is no share of the full day's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_day: Option<Decimal>,
}

impl Season {
    pub fn holds(&self, date: NaiveDate) -> bool {
        // A table that ends a season on 28 February means the end of that month.
        let day = if (date.month(), date.day()) == (2, 29) { (2, 28) } else { (date.month(), date.day()) };
        if self.from <= self.to { self.from <= day && day <= self.to } else { self.from <= day || day <= self.to }
    }
}

/// The same for `St. Louis` and `Saint Louis`, and for `Cook` and `Cook County`.
pub(super) fn place_key(name: &str) -> String {
    let words = spelling::words(name);
    let kept = words.split(' ').filter_map(|word| match word {
        "county" | "counties" | "parish" | "parishes" => None,
        "saint" => Some("st"),
        "ft" => Some("fort"),
        "mt" => Some("mount"),
        other => Some(other),
    });
    kept.collect()
}

/// The cities and counties that a row names, by state.
pub fn places_of(
    state: &'static str,
    destination: &str,
    defined_as: &str,
) -> Vec<(&'static str, Vec<String>, Vec<String>)> {
    let defined_as = defined_as.to_lowercase();
    let (own, elsewhere) = defined_as.split_once("(also").unwrap_or((&defined_as, ""));
    let own =
        [" less ", " excluding ", " except "].iter().fold(own, |text, cut| text.split(cut).next().unwrap_or(text));
    let mut cities: Vec<_> = destination.split('/').chain([destination]).map(place_key).collect();
    let mut counties = Vec::new();
    for part in own.split(['/', ',']).map(str::trim) {
        match part.strip_prefix("city of ").or(part.strip_prefix("city limits of ")).or(part.strip_suffix(" dc")) {
            Some(city) => cities.push(place_key(city)),
            None => counties.push(place_key(part)),
        }
    }
    // Read as "the cities of A, B and C, and the counties of D and E, in Virginia; and ...".
    let clauses = elsewhere.trim_end_matches(')').split(';').filter_map(|clause| {
        let (places, state) = clause.rsplit_once(" in ")?;
        let (cities, counties) = places.split_once("counties of").unwrap_or((places, ""));
        let names = |list: &str| {
            let names = list.split(',').flat_map(|part| part.split(" and ")).map(place_key);
            names.filter(|name| !name.is_empty() && name != "the").collect()
        };
        Some((state_code(state)?, names(cities.split_once("cities of").map_or("", |(_, list)| list)), names(counties)))
    });
    [(state, cities, counties)].into_iter().chain(clauses).collect()
}

/// The rows that list `place`. A city of that name comes before a county, unless `place` says that it is a county.
pub fn matching<'a>(localities: &'a [Locality], place: &str) -> Vec<&'a Locality> {
    let key = place_key(place);
    let says_county = [" county", " parish"].iter().any(|word| spelling::words(place).ends_with(word));
    let as_city = |locality: &&Locality| {
        !says_county && (locality.cities.contains(&key) || locality.cities.contains(&format!("{key}city")))
    };
    let cities: Vec<_> = localities.iter().filter(as_city).collect();
    if cities.is_empty() {
        localities.iter().filter(|locality| locality.counties.contains(&key)).collect()
    } else {
        cities
    }
}
