//! The ECB's daily or historical CSV: a row for each day, and a column for each currency.

use chrono::NaiveDate;
use portal_config::mapping::DecimalMark;
use portal_frontend::{spelling::date, words as t};
use portal_model::Currency;
use rust_decimal::Decimal;

use super::column;
use crate::{
    import::{Report, file::Row, report::quoted, table::Grid},
    spelling::{self, number},
    travel::rates::exchange::Quote,
};

pub fn read(grid: &Grid, today: NaiveDate, report: &mut Report) -> Vec<Quote> {
    let dates = column(&grid.columns, &["date"]).unwrap_or_default();
    let currencies: Vec<_> =
        (0..grid.columns.len()).filter_map(|at| Some((at, Currency::typed(&grid.columns[at].header)?))).collect();
    let cells = grid.body().flat_map(|row| currencies.iter().map(move |(at, _)| row.cell(*at)));
    let mark = cells.filter_map(number::evidence).next().unwrap_or(DecimalMark::Point);
    let reading = |row: Row| spelling::date::read(row.cell(dates), today);
    // A spreadsheet may have respelt the dates, and a wrong day would give a wrong rate unnoticed.
    let order = grid.body().find_map(|row| reading(row)?.proved_order());
    let mut quotes = Vec::new();
    for row in grid.body().filter(|row| currencies.iter().any(|(at, _)| !row.cell(*at).is_empty())) {
        let Some(day) = reading(row).and_then(|it| it.in_order(order)) else {
            report.problem(row.number, &grid.columns[dates].header, t::not_the_ecbs_date(quoted(row.cell(dates))));
            continue;
        };
        for &(at, currency) in currencies.iter().filter(|(at, _)| !spelling::is_placeholder(row.cell(*at))) {
            match number::parse(row.cell(at), mark).filter(|rate| *rate > Decimal::ZERO) {
                Some(rate) => quotes.push((currency, day, rate.normalize())),
                None => report.problem(row.number, currency.code(), t::not_a_rate(quoted(row.cell(at)))),
            }
        }
    }
    let days = || quotes.iter().map(|(_, day, _)| *day);
    match days().min().zip(days().max()) {
        Some((first, last)) => report.summary.push(t::exchange_rates_between(date(first), date(last))),
        None => report.stop(t::no_rows()),
    }
    quotes
}
