//! Public holidays, from the two tables that `write_holidays.py` generates.
//!
//! A row of `holidays.tsv` has a country, its regions, an English and a German name, and dates. No regions means all,
//! and the region `-` is for people whose own is not known. A row of `regions.tsv` has a country, a code and its names.

use std::{ops::RangeInclusive, sync::LazyLock};

use chrono::NaiveDate;

pub const YEARS: RangeInclusive<i32> = 2025..=2035;

pub struct PublicHoliday {
    country: &'static str,
    regions: &'static str,
    pub english: &'static str,
    pub german: Option<&'static str>,
    pub days: Vec<NaiveDate>,
}

static HOLIDAYS: LazyLock<Vec<PublicHoliday>> = LazyLock::new(|| {
    let holiday = |row: &'static str| {
        let [country, regions, english, german, days] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        let days = days.split(' ').filter_map(|day| day.parse().ok()).collect();
        Some(PublicHoliday { country, regions, english, german: (!german.is_empty()).then_some(german), days })
    };
    include_str!("../holidays.tsv").lines().filter_map(holiday).collect()
});

/// Empty for a country that the table lacks.
pub fn of<'a>(country: &'a str, region: Option<&'a str>) -> impl Iterator<Item = &'static PublicHoliday> + 'a {
    let holds_there = move |it: &&PublicHoliday| {
        it.regions.is_empty() || it.regions.split(',').any(|code| code == region.unwrap_or("-"))
    };
    let start = HOLIDAYS.partition_point(|it| it.country < country);
    HOLIDAYS[start..].iter().take_while(move |it| it.country == country).filter(holds_there)
}

/// The code and the names of each of a country's regions.
pub fn regions(country: &str) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let rows =
        include_str!("../regions.tsv").lines().filter_map(move |row| row.strip_prefix(country)?.strip_prefix('\t'));
    rows.filter_map(|row| {
        let mut cells = row.split('\t');
        Some((cells.next()?, cells))
    })
}
