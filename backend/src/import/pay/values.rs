//! Reads the amounts of one row of a pay file.

use std::collections::HashMap;

use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, Money, NotMoney, UNLISTED_LINE};

use super::layout::{Layout, Meaning, Wide};
use crate::{
    import::{
        cells::{Numbers, RowReader, cell, shortened},
        file::Row,
        report::quoted,
        table::Table,
    },
    payroll::runs::NewDetail,
    spelling::{self, number},
};

const LONGEST_DESCRIPTION: usize = 200;
const LONGEST_DETAIL: usize = 40;

/// A line of a payslip, or one of the provider's totals.
pub struct Figure<'a> {
    pub meaning: Meaning,
    pub description: &'a str,
    pub amount: i64,
    pub year_to_date: Option<i64>,
    /// Its cell has more decimals than its currency.
    pub was_rounded: bool,
}

pub struct Values<'a, 'l> {
    table: &'a Table,
    layout: &'l Layout,
    numbers: &'l Numbers,
    kind: Option<usize>,
    description: Option<usize>,
    year_to_date: Option<usize>,
    /// By kind and description, which a large file repeats over and over.
    meanings: HashMap<(&'a str, &'a str), Option<Meaning>>,
}

impl<'a, 'l> Values<'a, 'l> {
    pub fn new(table: &'a Table, layout: &'l Layout, numbers: &'l Numbers) -> Self {
        let [kind, description, year_to_date] = ["kind", "description", "year_to_date"].map(|field| table.field(field));
        Self { table, layout, numbers, kind, description, year_to_date, meanings: HashMap::new() }
    }

    pub fn spellings(&self) -> usize {
        self.meanings.len()
    }

    /// The row's hours, rates and tax codes. In a long file, hours and rates are those of the row's line.
    pub fn details(&self, row: Row<'a>) -> impl Iterator<Item = NewDetail<'a>> {
        self.layout.details.iter().filter_map(move |&at| {
            let (column, value) = (&self.table.columns()[at], row.cell(at));
            let is_tax_code = column.target == Some("tax_code");
            let is_nothing = spelling::is_placeholder(value) || (!is_tax_code && !number::is_nonzero(value));
            let line = if is_tax_code || self.layout.amounts.is_none() { "" } else { cell(row, self.description) };
            (!is_nothing && value.len() <= LONGEST_DETAIL).then_some(NewDetail { line, label: &column.header, value })
        })
    }

    /// Replaces the content of `figures`, so that a million rows share one allocation.
    pub fn figures(
        &mut self,
        reader: &mut RowReader<'a, '_>,
        currency: Option<Currency>,
        figures: &mut Vec<Figure<'a>>,
    ) {
        let row = reader.row;
        let layout = self.layout;
        figures.clear();
        if let Some(amounts) = layout.amounts {
            let (column, sign) = amounts.in_row(row);
            if amounts.has_both(row) {
                reader.fault(Some(column), t::line_has_two_amounts());
            }
            if layout.wide.is_empty() || !row.cell(column).is_empty() {
                // Such a line is read as negative, and turned with the others that are. A total keeps its sign.
                let signed = |it: Figure<'a>| {
                    if matches!(it.meaning, Meaning::Line(_)) { Figure { amount: it.amount * sign, ..it } } else { it }
                };
                figures.extend(self.described_figure(reader, column, currency).map(signed));
            }
        }
        for &Wide { column, meaning, year_to_date } in &layout.wide {
            let mut read = |column| reader.optional(Some(column), |_| self.amount(row, column, currency));
            let (amount, was_rounded) = read(column).unzip();
            let year_to_date = year_to_date.and_then(read).map(|(total, _)| total);
            let amount = match meaning {
                Meaning::Line(_) if year_to_date.is_some_and(|total| total != 0) => amount.or(Some(0)),
                Meaning::Line(_) => amount.filter(|amount| *amount != 0),
                _ => amount,
            };
            let description = column_label(self.table.header(Some(column)));
            let was_rounded = was_rounded == Some(true);
            figures.extend(amount.map(|amount| Figure { meaning, description, amount, year_to_date, was_rounded }));
        }
        for at in 0..figures.len() {
            let Meaning::AllOf(side) = figures[at].meaning else { continue };
            let listed = figures.iter().filter(|it| matches!(it.meaning, Meaning::Line(kind) if side.holds(kind)));
            let amount = figures[at].amount - listed.map(|it| it.amount).sum::<i64>();
            let meaning = if amount == 0 { Meaning::Ignored } else { Meaning::Line(side.kind_of_rest()) };
            figures[at] = Figure { meaning, description: UNLISTED_LINE, amount, year_to_date: None, ..figures[at] };
        }
        figures.retain(|figure| figure.meaning != Meaning::Ignored);
    }

    /// The amount in `column`, which the row's kind and description explain.
    fn described_figure(
        &mut self,
        reader: &mut RowReader<'a, '_>,
        column: usize,
        currency: Option<Currency>,
    ) -> Option<Figure<'a>> {
        let row = reader.row;
        let layout = self.layout;
        let kind = cell(row, self.kind);
        let label = cell(row, self.description);
        if label.len() > LONGEST_DESCRIPTION {
            reader.fault(self.description, t::too_many_bytes(LONGEST_DESCRIPTION));
        }
        let lines = &layout.lines;
        let meaning = *self
            .meanings
            .entry((kind, label))
            .or_insert_with(|| lines.answered(kind, label).or(lines.stated(kind, label)));
        let description = if label.is_empty() { kind } else { label };
        match meaning {
            Some(Meaning::Ignored) => return None,
            None if description.is_empty() => reader.fault(self.kind.or(self.description), t::cell_is_empty()),
            // A line without an amount was not asked about.
            None if row.cell(column).is_empty() => return None,
            None => reader.fault(self.kind.or(self.description), t::unknown_kind(quoted(description))),
            Some(_) => {}
        }
        let year_to_date =
            self.year_to_date.and_then(|column| reader.optional(Some(column), |_| self.amount(row, column, currency)));
        let year_to_date = year_to_date.map(|(total, _)| total);
        // A component that was not paid this time may have its year to date alone.
        let (amount, was_rounded) = reader
            .required(Some(column), |_| Ok(self.amount(row, column, currency)?.or(year_to_date.map(|_| (0, false)))))?;
        Some(Figure { meaning: meaning?, description, amount, year_to_date, was_rounded })
    }

    /// In minor units, and whether it had to be rounded to those.
    fn amount(&self, row: Row, column: usize, currency: Option<Currency>) -> Result<Option<(i64, bool)>, Phrase> {
        let Some(major) = self.numbers.read(row, column)? else { return Ok(None) };
        // Without a currency the row has a problem already.
        let Some(currency) = currency.filter(|_| !major.is_zero()) else { return Ok(Some((0, false))) };
        let text = row.cell(column);
        let in_header =
            || self.table.columns()[column].currency.filter(|it| *it != currency).map(|it| it.code().to_owned());
        if let Some(sign) = number::contradicting_sign(text, currency).or_else(in_header) {
            return Err(t::cell_in_other_currency(quoted(text), &sign, currency.code()));
        }
        if major.scale() < currency.decimals() && number::scientific(text).is_some() {
            return Err(shortened(text));
        }
        match Money::exact(major, currency) {
            Ok(money) => Ok(Some((money.minor, false))),
            // Some providers round only when they print. The net then checks what is shown.
            Err(NotMoney::TooManyDecimals) if self.layout.has_net => Money::rounded(major, currency)
                .map(|money| Some((money.minor, true)))
                .ok_or_else(|| t::cell_too_large(quoted(text))),
            Err(NotMoney::TooManyDecimals) => Err(t::cell_too_many_decimals(quoted(text), currency.code())),
            Err(NotMoney::TooLarge) => Err(t::cell_too_large(quoted(text))),
        }
    }
}

/// `Medicare (Employee)` as `Medicare`. Its kind already says whose it is.
fn column_label(header: &str) -> &str {
    let is_side = |side: &str| {
        ["employee", "employer"].iter().any(|it| side.trim_end_matches([')', '）']).eq_ignore_ascii_case(it))
    };
    header
        .rsplit_once(['(', '（'])
        .filter(|(label, side)| !label.is_empty() && is_side(side))
        .map_or(header, |(label, _)| label.trim_end())
}
