//! Reads typed values from cells. Date order and decimal mark are settled for a whole column before any is read.

use std::{borrow::Borrow, collections::HashMap, str::FromStr};

use chrono::NaiveDate;
use portal_config::mapping::{DateOrder, DecimalMark};
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::About;
use rust_decimal::Decimal;

use super::{Report, file::Row, report::quoted, table::Table};
use crate::spelling::{
    date::{self, Reading},
    number,
};

const LONGEST_TEXT: usize = 200;
const LONGEST_ID: usize = 64;
/// Later digits are the residue of binary arithmetic, as in `85.40000000000001`.
const MOST_DECIMALS: u32 = 6;
const FORMULA_ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];

/// Empty where the file has no such column.
pub fn cell(row: Row<'_>, column: Option<usize>) -> &str {
    column.map_or("", |column| row.cell(column))
}

pub fn text(cell: &str) -> Result<Option<String>, Phrase> {
    if cell.chars().count() > LONGEST_TEXT {
        return Err(t::too_many_characters(LONGEST_TEXT));
    }
    Ok((!cell.is_empty()).then(|| cell.into()))
}

/// An ID is text, so its zeros stay. What a spreadsheet added to it goes.
pub fn id(cell: &str) -> Result<&str, Phrase> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let cell = cell.strip_prefix('\'').unwrap_or(cell);
    match cell.split_once('.') {
        _ if cell.len() > LONGEST_ID => Err(t::too_many_characters(LONGEST_ID)),
        Some((whole, "0" | "00")) if is_digits(whole) => Ok(whole),
        _ if cell.contains('+') && number::is_scientific(cell) => Err(t::id_shortened(quoted(cell))),
        _ => Ok(cell),
    }
}

/// The fault of a number that has lost digits to its exponent.
pub fn shortened(cell: &str) -> Phrase {
    t::number_shortened(quoted(cell))
}

/// What the cells of one column show about its spelling.
struct Signs<'a, T> {
    proofs: Vec<(T, u32, &'a str)>,
    unclear: Option<(u32, &'a str)>,
}

impl<'a, T: Copy + PartialEq + FromStr> Signs<'a, T> {
    fn new() -> Self {
        Self { proofs: Vec::new(), unclear: None }
    }

    fn prove(&mut self, choice: T, row: u32, text: &'a str) {
        if self.proofs.iter().all(|(known, ..)| *known != choice) {
            self.proofs.push((choice, row, text));
        }
    }

    /// The choice that every column with a proof agrees on.
    fn shared(all: &[Self]) -> Option<T> {
        let mut choices = all.iter().flat_map(|signs| &signs.proofs).map(|(choice, ..)| *choice);
        choices.next().filter(|first| choices.all(|other| other == *first))
    }

    /// The admin's word, then the column's own cells, then `fallback`, then the answer to `question`.
    /// `None` if no cell needs a choice. `likely` gives the proposal for a cell that can be read two ways.
    fn settle(
        &self,
        header: &str,
        [given, fallback]: [Option<T>; 2],
        question: Question,
        likely: impl Fn(&str) -> Option<&'static str>,
        report: &mut Report,
    ) -> Option<T> {
        let question = match (given, &self.proofs[..], self.unclear) {
            (Some(_), ..) => return given,
            (_, [(choice, ..)], _) => return Some(*choice),
            (_, [(_, row, one), (_, other_row, other), ..], _) => {
                question.evidence([t::mixed_spellings(header, quoted(one), row, quoted(other), other_row)])
            }
            (_, [], Some((row, text))) if fallback.is_none() => {
                question.evidence([t::two_readings(row, header, quoted(text))]).proposing(likely(text))
            }
            _ => return fallback,
        };
        report.ask(question)?.parse().ok()
    }
}

/// The order that a date's own marks or the staff's countries suggest.
fn likely_order(text: &str, countries: &[&str]) -> Option<&'static str> {
    match countries.iter().filter(|country| **country == "US").count() {
        _ if text.contains('.') => Some("dmy"),
        _ if countries.is_empty() => None,
        0 => Some("dmy"),
        in_us => (in_us == countries.len()).then_some("mdy"),
    }
}

pub struct Dates<'a> {
    order: Option<DateOrder>,
    readings: HashMap<&'a str, Option<Reading>>,
}

impl<'a> Dates<'a> {
    /// One reader for each named group of `(row, text)`. A group that proves nothing follows the others.
    pub fn settle<const N: usize>(
        groups: [(&str, &mut dyn Iterator<Item = (u32, &'a str)>); N],
        table: &Table,
        today: NaiveDate,
        countries: &[&str],
        report: &mut Report,
    ) -> [Self; N] {
        let mut all_signs = Vec::new();
        let groups = groups.map(|(header, cells)| {
            let mut signs = Signs::new();
            let mut readings = HashMap::new();
            let mut last = "";
            for (row, text) in cells.filter(|(_, text)| std::mem::replace(&mut last, text) != *text) {
                match *readings.entry(text).or_insert_with(|| date::read(text, today)) {
                    Some(Reading::Proves(order, _)) => signs.prove(order, row, text),
                    Some(Reading::Either { .. }) => signs.unclear = signs.unclear.or(Some((row, text))),
                    _ => {}
                }
            }
            all_signs.push(signs);
            (header, readings, all_signs.len() - 1)
        });
        groups.map(|(header, readings, at)| {
            let known = [table.mapping.date_order, Signs::shared(&all_signs).or(table.usual.date_order)];
            let question = Question::new(About::DateOrder, t::ask_date_order())
                .choices([("dmy", t::day_first()), ("mdy", t::month_first())]);
            Self {
                order: all_signs[at].settle(header, known, question, |text| likely_order(text, countries), report),
                readings,
            }
        })
    }

    pub fn of_fields<const N: usize>(
        fields: [&str; N],
        table: &Table,
        rows: &[Row<'a>],
        today: NaiveDate,
        countries: &[&str],
        report: &mut Report,
    ) -> [Self; N] {
        let of_column = |column| rows.iter().map(move |row| (row.number, row.cell(column)));
        let mut cells = fields.map(|field| (table.header(table.field(field)), table.all(field).flat_map(of_column)));
        Self::settle(
            cells.each_mut().map(|(header, cells)| (*header, cells as &mut dyn Iterator<Item = _>)),
            table,
            today,
            countries,
            report,
        )
    }

    pub fn read(&self, text: &str) -> Result<Option<NaiveDate>, Phrase> {
        let reading = if text.is_empty() { Some(Reading::Blank) } else { self.readings.get(text).copied().flatten() };
        match reading.ok_or_else(|| t::not_a_date(quoted(text)))? {
            Reading::Blank => Ok(None),
            // While the order is still asked about, the plan goes on with the day first.
            reading => reading
                .in_order(self.order.or(reading.proved_order()).or(Some(DateOrder::Dmy)))
                .map(Some)
                .ok_or_else(|| t::wrong_date_order(quoted(text))),
        }
    }
}

/// The decimal mark of each numeric column.
pub struct Numbers(Vec<DecimalMark>);

impl Numbers {
    /// `has_thousandths` says whether a value here may have three decimals. If not, `1,234` is more likely a whole number.
    pub fn settle<'a>(
        columns: &[usize],
        has_thousandths: bool,
        table: &Table,
        rows: impl Iterator<Item = Row<'a>>,
        report: &mut Report,
    ) -> Self {
        let mut all_signs: Vec<_> = columns.iter().map(|_| Signs::new()).collect();
        for row in rows {
            for (column, signs) in columns.iter().zip(&mut all_signs).filter(|(column, _)| !row.is_number(**column)) {
                let text = row.cell(*column);
                match number::evidence(text) {
                    Some(mark) if signs.proofs.iter().any(|(known, ..)| *known == mark) => {}
                    Some(mark) if number::parse(text, mark).is_some() => signs.prove(mark, row.number, text),
                    None if signs.unclear.is_none() && number::is_ambiguous(text) => {
                        signs.unclear = Some((row.number, text))
                    }
                    _ => {}
                }
            }
        }
        let mut marks = vec![DecimalMark::Point; table.columns().len()];
        for (column, signs) in columns.iter().zip(&all_signs) {
            let header = table.header(Some(*column));
            let known = [table.mapping.decimal_mark, Signs::shared(&all_signs).or(table.usual.decimal_mark)];
            let choices = [("point", t::decimal_point()), ("comma", t::decimal_comma())];
            let question = Question::new(About::DecimalMark, t::ask_decimal_mark()).choices(choices);
            let likely = |text: &str| (!has_thousandths).then_some(if text.contains(',') { "point" } else { "comma" });
            marks[*column] = signs.settle(header, known, question, likely, report).unwrap_or(DecimalMark::Point);
        }
        Self(marks)
    }

    pub fn read(&self, row: Row, column: usize) -> Result<Option<Decimal>, Phrase> {
        let text = row.cell(column);
        let mark = if row.is_number(column) { DecimalMark::Point } else { self.0[column] };
        if text.is_empty() {
            return Ok(None);
        }
        let number = number::parse(text, mark).or_else(|| number::scientific(text));
        number.map(|number| Some(number.round_dp(MOST_DECIMALS))).ok_or_else(|| match () {
            () if number::is_scientific(text) => shortened(text),
            () if number::evidence(text).is_some_and(|own| number::parse(text, own).is_some()) => {
                t::wrong_decimal_mark(quoted(text))
            }
            () => t::not_a_number(quoted(text)),
        })
    }
}

/// Reads one row's cells, reporting each problem and noting that there was one.
pub struct RowReader<'a, 'r> {
    pub row: Row<'a>,
    pub is_sound: bool,
    table: &'a Table,
    report: &'r mut Report,
}

impl<'a, 'r> RowReader<'a, 'r> {
    pub fn new(table: &'a Table, row: Row<'a>, report: &'r mut Report) -> Self {
        Self { row, is_sound: table.check_width(row, report), table, report }
    }

    pub fn fault(&mut self, column: Option<usize>, fault: impl Borrow<Phrase>) {
        self.is_sound = false;
        self.report.problem(self.row.number, self.table.header(column), fault);
    }

    pub fn optional<T>(
        &mut self,
        column: Option<usize>,
        read: impl FnOnce(&'a str) -> Result<Option<T>, Phrase>,
    ) -> Option<T> {
        let text = cell(self.row, column);
        let is_error = text.starts_with('#') && FORMULA_ERRORS.contains(&text);
        let value = if is_error { Err(t::formula_error(text)) } else { read(text) };
        value.unwrap_or_else(|fault| {
            self.fault(column, fault);
            None
        })
    }

    pub fn required<T>(
        &mut self,
        column: Option<usize>,
        read: impl FnOnce(&'a str) -> Result<Option<T>, Phrase>,
    ) -> Option<T> {
        self.optional(column, |text| read(text)?.map(Some).ok_or_else(t::cell_is_empty))
    }
}
