//! The per diem tables for abroad: the German ministry's for a year, and the State Department's from a month on.

use std::collections::BTreeMap;

use chrono::{Datelike, Months, NaiveDate};
use portal_config::{mapping::DecimalMark, rates::ForeignTable};
use portal_frontend::{Phrase, pages::Question, spelling::date, words as t};
use portal_model::About;
use rust_decimal::Decimal;

use super::{
    column,
    gsa::{month_and_day, overlap},
};
use crate::{
    import::{Report, cells::cell, file::Row, report::quoted, table::Grid},
    spelling::{
        self,
        date::{Reading, YEARS},
        number,
    },
    travel::rates::{
        abroad::ALL_OTHERS,
        localities::{Locality, Season},
        places,
    },
};

pub const COUNTRY: &[&str] = &["country"];
pub const PART_DAY: &[&str] = &["partday"];
pub const SEASON_START: &[&str] = &["seasonstart", "seasonbegin"];
/// The State Department changes some rates each month, so its table is not trusted for long past its own year.
const SHORTEST_LIFE: Months = Months::new(3);

pub struct Places {
    pub table: ForeignTable,
    pub valid: (NaiveDate, NaiveDate),
    pub places: Vec<(String, Locality)>,
}

pub fn read(table: ForeignTable, grid: &Grid, today: NaiveDate, report: &mut Report) -> Option<Places> {
    let find = |keys: &[&str]| column(&grid.columns, keys);
    let [country, country_name, place] = [COUNTRY, &["countryname"], &["place", "location", "postname"]].map(find);
    let [full_day, part_day, lodging] =
        [&["fullday", "mealsincidentals", "mie", "meals"], PART_DAY, &["lodging"]].map(find);
    let [from, to] = [SEASON_START, &["seasonend"]].map(find);
    if [place, full_day, lodging].contains(&None) || from.is_some() != to.is_some() {
        report.stop(t::table_lacks_columns());
        return None;
    }
    let header = |at: Option<usize>| at.map_or("", |at| grid.columns[at].header.as_str());
    let entry = |row: Row| -> Result<_, (Option<usize>, Phrase)> {
        let amount = |at| {
            let text = cell(row, at);
            let amount = number::parse(text, number::evidence(text).unwrap_or(DecimalMark::Point));
            amount
                .filter(|it| *it >= Decimal::ZERO && !number::is_ambiguous(text))
                .map(|it| it.normalize())
                .ok_or_else(|| (at, t::not_a_rate(quoted(text))))
        };
        let day = |at| month_and_day(cell(row, at)).map_err(|fault| (at, fault));
        let code = match spelling::key(cell(row, country)).as_str() {
            "otherforeignlocalities" => ALL_OTHERS,
            _ => spelling::country(cell(row, country))
                .ok_or_else(|| (country, t::not_a_country(quoted(cell(row, country)))))?,
        };
        let is_general = ["", "other"].contains(&spelling::key(cell(row, place)).as_str());
        let name = cell(row, if is_general { country_name.or(country) } else { place });
        let cities = Vec::from_iter((!is_general).then(|| places::key(name)));
        let season = Season {
            from: day(from)?.unwrap_or((1, 1)),
            to: day(to)?.unwrap_or((12, 31)),
            lodging: amount(lodging)?,
            full_day: amount(full_day)?,
            part_day: part_day.map(|_| amount(part_day)).transpose()?,
        };
        Ok((code, Locality { name: name.into(), cities, counties: Vec::new(), seasons: Vec::new() }, season))
    };
    let mut found = BTreeMap::new();
    for row in grid.body().filter(|row| row.filled().count() > 1) {
        let Ok((code, locality, season)) =
            entry(row).map_err(|(at, fault)| report.problem(row.number, header(at), fault))
        else {
            continue;
        };
        let Locality { name, seasons, .. } = found.entry((code, locality.name.clone())).or_insert(locality);
        match seasons.iter().find(|other| overlap(other, &season)) {
            Some(same) if *same == season => {}
            Some(_) => report.problem(row.number, header(place), t::seasons_overlap(name.as_str())),
            None => seasons.push(season),
        }
    }
    if found.is_empty() {
        report.stop(t::no_destinations());
        return None;
    }
    let valid = match table {
        ForeignTable::Bmf => year_of(grid, report)?,
        ForeignTable::State => months_of(grid, today, report)?,
    };
    report.summary.push(t::destinations_valid(found.len(), date(valid.0), date(valid.1)));
    Some(Places { table, valid, places: found.into_iter().map(|((code, _), it)| (code.into(), it)).collect() })
}

/// The table does not say, so its file's name does, or else a person.
fn year_of(grid: &Grid, report: &mut Report) -> Option<(NaiveDate, NaiveDate)> {
    let as_year = |text: &str| text.parse().ok().filter(|year| YEARS.contains(year));
    let named: Vec<i32> = grid.file_name.split(|it: char| !it.is_ascii_digit()).filter_map(as_year).collect();
    let question = Question::new(About::Year, t::ask_year_of_table()).or_text(t::meaning_year());
    let typed =
        if let [only] = named[..] { report.offer(question.proposing(Some(only))) } else { report.ask(question) }?;
    let Some(year) = as_year(&typed) else {
        report.stop(t::not_a_year(typed));
        return None;
    };
    NaiveDate::from_ymd_opt(year, 1, 1).zip(NaiveDate::from_ymd_opt(year, 12, 31))
}

fn months_of(grid: &Grid, today: NaiveDate, report: &mut Report) -> Option<(NaiveDate, NaiveDate)> {
    let stated = column(&grid.columns, &["publication"]).and_then(|at| {
        grid.body().find_map(|row| match spelling::date::read(row.cell(at), today)? {
            Reading::Plain(day) => Some(day),
            _ => None,
        })
    });
    let ask =
        || report.ask(Question::new(About::Year, t::ask_month_of_table()).or_date(t::published_on()))?.parse().ok();
    let first = stated.or_else(ask)?.with_day(1)?;
    Some((first, NaiveDate::from_ymd_opt(first.year(), 12, 31)?.max((first + SHORTEST_LIFE).pred_opt()?)))
}
