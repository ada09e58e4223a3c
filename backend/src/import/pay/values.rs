//! Reads the dates, the currency and the amounts of one row of a pay file.

use std::collections::{BTreeSet, HashMap};

use chrono::{Datelike, NaiveDate};
use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, Money, NotMoney};

use super::{
    layout::{LINE_KINDS, Layout, Meaning, Wide},
    rows::{self, DATE_FIELDS, Dated},
};
use crate::{
    import::{
        Import, Report,
        cells::{Dates, Numbers, RowReader, cell, shortened},
        report::quoted,
        sheet::Row,
        table::Table,
    },
    people::Employee,
    spelling::{date::YEARS, number},
};

const LONGEST_DESCRIPTION: usize = 200;

pub type Period = (Option<NaiveDate>, Option<NaiveDate>);

/// A line of a payslip, or one of the provider's totals.
pub struct Figure<'a> {
    pub meaning: Meaning,
    pub description: &'a str,
    pub amount: i64,
    pub year_to_date: Option<i64>,
}

pub struct Values<'a, 'l> {
    table: &'a Table,
    layout: &'l Layout,
    given_pay_date: Option<NaiveDate>,
    date_columns: [Option<usize>; 3],
    dates: [Dates<'a>; 3],
    numbers: Numbers,
    has_net: bool,
    kind: Option<usize>,
    description: Option<usize>,
    year_to_date: Option<usize>,
    /// `None` also for a column that is empty throughout.
    currency: Option<usize>,
    /// By kind and description, which a large file repeats over and over.
    meanings: HashMap<(&'a str, &'a str), Option<Meaning>>,
    /// Each is reported at its first row only.
    pub unknown_kinds: BTreeSet<&'a str>,
}

impl<'a, 'l> Values<'a, 'l> {
    /// Settles how the file spells its dates and amounts, or stops the import.
    pub fn settle(import: &Import, table: &'a Table, layout: &'l Layout, report: &mut Report) -> Self {
        let [kind, description, year_to_date, currency] =
            ["kind", "description", "year_to_date", "currency"].map(|field| table.field(field));
        let date_columns = DATE_FIELDS.map(|field| table.field(field));
        let given_pay_date = import.options.pay_date;
        let rows = || rows::dated(table, layout);
        let [pay_dates, starts, ends] = &mut [0, 1, 2].map(|at| rows().map(move |it| (it.row.number, it.dates[at])));
        let dates = Dates::settle(
            [("Pay Date", pay_dates), ("Period Start", starts), ("Period End", ends)],
            table,
            import.actor.today,
            report,
        );
        let money_columns: Vec<_> = layout
            .money_columns()
            .chain(year_to_date)
            .chain(layout.wide.iter().filter_map(|it| it.year_to_date))
            .collect();
        let numbers = Numbers::settle(&money_columns, table, rows().map(|it| it.row), report);
        if given_pay_date.is_none() && date_columns[0].is_none() && rows().any(|it| it.dates[0].is_empty()) {
            report.stop(t::no_pay_date());
        }
        if let Some(code) = table.mapping.currency.as_deref().filter(|code| Currency::typed(code).is_none()) {
            report.stop(t::option_not_a_currency(quoted(code)));
        }
        let currency = currency.filter(|column| rows().any(|it| !it.row.cell(*column).is_empty()));
        let meanings = HashMap::new();
        Self {
            table,
            layout,
            given_pay_date,
            date_columns,
            dates,
            numbers,
            has_net: table.field("net").is_some(),
            kind,
            description,
            year_to_date,
            currency,
            meanings,
            unknown_kinds: BTreeSet::new(),
        }
    }

    pub fn spellings(&self) -> usize {
        self.meanings.len()
    }

    /// `head` is the row itself, or the one that it continues.
    pub fn pay_date(&self, reader: &mut RowReader, head: Dated) -> Option<NaiveDate> {
        reader.required(self.date_columns[0], |_| match (self.dates[0].read(head.dates[0])?, self.given_pay_date) {
            (Some(own), _) if own.year() < YEARS.start => {
                Err(t::year_too_short(quoted(head.dates[0]), own.to_string()))
            }
            (Some(own), Some(given)) if own != given => Err(t::other_pay_date(own.to_string(), given.to_string())),
            (own, given) => Ok(own.or(given)),
        })
    }

    pub fn period(&self, reader: &mut RowReader, head: Dated) -> Period {
        let [start, end] =
            [1, 2].map(|at| reader.optional(self.date_columns[at], |_| self.dates[at].read(head.dates[at])));
        if start.zip(end).is_some_and(|(start, end)| end < start) {
            reader.fault(self.date_columns[2], t::period_reversed());
        }
        (start, end)
    }

    pub fn currency(&self, reader: &mut RowReader, head: Row, employee: Option<&Employee>) -> Option<Currency> {
        let stated = Some(cell(head, self.currency)).filter(|text| !text.is_empty());
        reader.required(self.currency, |_| match (stated.or(self.table.mapping.currency.as_deref()), employee) {
            (Some(code), _) => Currency::typed(code).map(Some).ok_or_else(|| t::not_a_currency(quoted(code))),
            // The unknown person is the problem to report.
            (None, None) => Ok(Some(Currency::USD)),
            // Other rows give one, and a guess here could split a payslip in two.
            (None, Some(_)) if self.currency.is_some() => Ok(None),
            (None, Some(it)) => it.home_currency().map(Some).ok_or_else(t::no_currency),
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
        if let Some(column) = layout.amount.filter(|column| layout.wide.is_empty() || !row.cell(*column).is_empty()) {
            figures.extend(self.described_figure(reader, column, currency));
        }
        for &Wide { column, meaning, year_to_date } in &layout.wide {
            let mut read = |column| reader.optional(Some(column), |_| self.amount(row, column, currency));
            let amount = read(column);
            let year_to_date = year_to_date.and_then(read);
            let amount = match meaning {
                Meaning::Line(_) if year_to_date.is_some_and(|total| total != 0) => amount.or(Some(0)),
                Meaning::Line(_) => amount.filter(|amount| *amount != 0),
                _ => amount,
            };
            let description = column_label(self.table.header(Some(column)));
            figures.extend(amount.map(|amount| Figure { meaning, description, amount, year_to_date }));
        }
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
        let meaning = *self.meanings.entry((kind, label)).or_insert_with(|| layout.meaning_of(kind, label));
        if meaning.is_none() {
            self.refuse_kind(reader, if kind.is_empty() { label } else { kind });
        }
        if meaning == Some(Meaning::Ignored) {
            return None;
        }
        let year_to_date =
            self.year_to_date.and_then(|column| reader.optional(Some(column), |_| self.amount(row, column, currency)));
        // A component that was not paid this time may have its year to date alone.
        let amount =
            reader.required(Some(column), |_| Ok(self.amount(row, column, currency)?.or(year_to_date.map(|_| 0))));
        let description = if label.is_empty() { kind } else { label };
        Some(Figure { meaning: meaning?, description, amount: amount?, year_to_date })
    }

    fn refuse_kind(&mut self, reader: &mut RowReader, text: &'a str) {
        let column = self.kind.or(self.description);
        reader.is_sound = false;
        if text.is_empty() {
            reader.fault(column, t::cell_is_empty());
        } else if self.unknown_kinds.insert(text) {
            let fault = t::unknown_kind(quoted(text), LINE_KINDS.join(", "));
            reader.fault(column, fault);
        }
    }

    /// In minor units.
    fn amount(&self, row: Row, column: usize, currency: Option<Currency>) -> Result<Option<i64>, Phrase> {
        let Some(major) = self.numbers.read(row, column)? else { return Ok(None) };
        // Without a currency the row has a problem already.
        let Some(currency) = currency.filter(|_| !major.is_zero()) else { return Ok(Some(0)) };
        let text = row.cell(column);
        let in_header =
            || self.table.columns[column].currency.filter(|it| *it != currency).map(|it| it.code().to_owned());
        if let Some(sign) = number::contradicting_sign(text, currency).or_else(in_header) {
            return Err(t::cell_in_other_currency(quoted(text), &sign, currency.code()));
        }
        if major.scale() < currency.decimals() && number::scientific(text).is_some() {
            return Err(shortened(text));
        }
        // A formula's result has more decimals than its cell shows. The net then checks what is shown.
        let shown = (row.is_number(column) && self.has_net).then(|| Money::rounded(major, currency)).flatten();
        shown.map_or_else(|| Money::exact(major, currency), Ok).map(|money| Some(money.minor)).map_err(|fault| {
            match fault {
                NotMoney::TooManyDecimals => t::cell_too_many_decimals(quoted(text), currency.code()),
                NotMoney::TooLarge => t::cell_too_large(quoted(text)),
            }
        })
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
