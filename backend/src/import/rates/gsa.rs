//! One fiscal year of GSA's table of places.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};

use portal_frontend::{Phrase, words as t};

use crate::{
    import::{
        Import, Job, Report,
        cells::{self, Dates, Numbers, RowReader, cell},
        report::quoted,
        table::Table,
    },
    spelling::{self, date::Reading},
    travel::rates::{
        localities::{self, Locality, Season},
        store,
    },
};

const SCHEME: &str = "us-gsa";

pub async fn import(job: &Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    let import = job.import;
    let named_year = adopt_dated_headers(table);
    for field in ["state", "destination", "lodging", "meals"] {
        table.need(field, |_| None, report);
    }
    if report.is_stopped() {
        return Ok(());
    }
    let (places, effective) = read(import, table, report);
    // The fiscal year runs from October to September, and is named for the year in which it ends.
    let years: Vec<_> =
        effective.iter().map(|date| date.year() + i32::from(date.month() >= 10)).chain(named_year).collect();
    let year = years.first().filter(|year| years.iter().all(|other| other == *year));
    let Some(valid) =
        year.and_then(|year| NaiveDate::from_ymd_opt(year - 1, 10, 1).zip(NaiveDate::from_ymd_opt(*year, 9, 30)))
    else {
        report.stop(t::one_fiscal_year());
        return Ok(());
    };
    report.has_changes = !store::has_localities(&import.portal.db, SCHEME, valid, &places).await?;
    let destinations = places.iter().filter(|(state, locality)| locality.name.ends_with(state)).count();
    report.summary.push(t::destinations_valid(destinations, valid.0.to_string(), valid.1.to_string()));
    if import.portal.settings.schemes.get(SCHEME).is_none_or(|scheme| scheme.rate_on(valid.0).is_none()) {
        report.notes.push(t::no_standard_rate(SCHEME));
    }
    let Some(op) = job.begin(report).await? else { return Ok(()) };
    store::replace_localities(&op, SCHEME, valid, &places).await?;
    report.summary.extend(super::price_waiting_lines(&op).await?);
    job.remember(&op, table, report).await?;
    job.commit(op, table, report).await
}

/// GSA's own workbook heads its rates `FY26 Lodging Rate` and `FY26 M&IE`.
fn adopt_dated_headers(table: &mut Table) -> Option<i32> {
    let mut year = None;
    for column in &mut table.grid.columns {
        let words = spelling::words(&column.header);
        let Some((digits, rest)) = words.strip_prefix("fy").and_then(|rest| rest.trim_start().split_once(' ')) else {
            continue;
        };
        let field = match () {
            () if rest.starts_with("lodging") => "lodging",
            () if rest.starts_with("m ie") || rest.starts_with("meals") => "meals",
            () => continue,
        };
        if *column.target.get_or_insert(field) == field {
            year = digits.parse::<i32>().ok().map(|year| 2000 + year % 100);
        }
    }
    year
}

/// A season's end has no year, as in `October 1`, unless a spreadsheet gave it one.
pub(super) fn month_and_day(text: &str) -> Result<Option<(u32, u32)>, Phrase> {
    let date = |text: &str| {
        if let Some(Reading::Plain(date)) = spelling::date::read(text, NaiveDate::default()) {
            Some(date)
        } else {
            None
        }
    };
    let found = date(&format!("{text} 2000")).or_else(|| date(text)).map(|date| (date.month(), date.day()));
    if text.is_empty() || found.is_some() { Ok(found) } else { Err(t::not_month_and_day(quoted(text))) }
}

/// Two stretches of a circle overlap only if one starts inside the other.
pub(super) fn overlap(one: &Season, other: &Season) -> bool {
    let starts_in = |inner: &Season, outer: &Season| {
        NaiveDate::from_ymd_opt(2000, inner.from.0, inner.from.1).is_some_and(|day| outer.holds(day))
    };
    starts_in(one, other) || starts_in(other, one)
}

fn read(import: &Import, table: &Table, report: &mut Report) -> (Vec<(String, Locality)>, Vec<NaiveDate>) {
    let fields = ["state", "destination", "county", "season_begin", "season_end", "lodging", "meals", "effective_date"];
    let [state, destination, county, begin, end, lodging, meals, effective] = fields.map(|field| table.field(field));
    let mut rows: Vec<_> = table.rows().collect();
    rows.retain(|row| {
        !(cell(*row, state).is_empty() && spelling::words(cell(*row, destination)).starts_with("standard"))
    });
    let [dates] = Dates::of_fields(["effective_date"], table, &rows, import.actor.today, &["US"], report);
    let numbers = Numbers::settle(
        &[lodging, meals].into_iter().flatten().collect::<Vec<_>>(),
        false,
        table,
        rows.iter().copied(),
        report,
    );
    let scheme = import.portal.settings.schemes.get(SCHEME);

    let mut places = BTreeMap::new();
    let mut effective_dates = Vec::new();
    for row in rows {
        let mut reader = RowReader::new(table, row, report);
        let code = reader
            .required(state, |text| localities::state_code(text).map(Some).ok_or_else(|| t::not_a_state(quoted(text))));
        let name = reader.required(destination, cells::text);
        let from = reader.optional(begin, month_and_day);
        let to = reader.optional(end, month_and_day);
        let [cap, full_day] =
            [lodging, meals].map(|column| reader.required(column, |_| numbers.read(row, column.unwrap_or_default())));
        effective_dates.extend(reader.optional(effective, |text| dates.read(text)));
        if reader.is_sound && from.is_some() != to.is_some() {
            reader.fault(begin, t::season_incomplete());
        }
        if cap.is_some_and(|cap| cap.is_sign_negative() || cap.is_zero()) {
            reader.fault(lodging, t::cell_not_positive());
        }
        if let Some(unknown) = full_day.filter(|amount| scheme.and_then(|scheme| scheme.tier(*amount)).is_none()) {
            reader.fault(meals, t::no_tier(unknown.to_string(), SCHEME));
        }
        let (true, Some(code), Some(name), Some(cap), Some(full_day)) = (reader.is_sound, code, name, cap, full_day)
        else {
            continue;
        };
        let season =
            Season { from: from.unwrap_or((1, 1)), to: to.unwrap_or((12, 31)), lodging: cap, full_day, part_day: None };
        let earlier = places.get(&(code, format!("{name}, {code}"))).map_or(&[][..], |it: &Locality| &it.seasons);
        if earlier.contains(&season) {
            continue;
        }
        if earlier.iter().any(|other| overlap(other, &season)) {
            reader.fault(begin.or(destination), t::seasons_overlap(&name));
            continue;
        }
        for (seen_from, cities, counties) in localities::places_of(code, &name, cell(row, county)) {
            let locality = Locality { name: format!("{name}, {code}"), cities, counties, seasons: Vec::new() };
            places.entry((seen_from, locality.name.clone())).or_insert(locality).seasons.push(season.clone());
        }
    }
    if places.is_empty() {
        report.stop(t::no_destinations());
    }
    (places.into_iter().map(|((state, _), locality)| (state.into(), locality)).collect(), effective_dates)
}
