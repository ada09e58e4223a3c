//! Gathers the rows of a pay file into payslips that are not yet checked.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use portal_frontend::{Phrase, words as t};
use portal_model::Currency;

use super::{
    currency::Currencies,
    dates::{PayDates, Period},
    layout::{Layout, Meaning},
    reconcile::MOST_LINES,
    rows,
    values::{Figure, Values},
};
use crate::{
    import::{
        Report,
        cells::{Numbers, RowReader},
        limits::{MOST_PAY_LINES, MOST_PAY_NAMES, MOST_PAYSLIPS},
        payees::Payees,
        table::Table,
    },
    payroll::{Line, ToDate, runs::NewDetail},
};

const MOST_DETAILS: usize = 40;

/// Pay date, payee and currency.
type SlipKey = (NaiveDate, usize, Currency);

/// One of the provider's own totals.
#[derive(Clone, Copy)]
pub struct Total {
    pub meaning: Meaning,
    pub row: u32,
    pub amount: i64,
    /// How many of the payslip's lines stand in or above its row.
    pub lines_above: u16,
}

#[derive(Default)]
pub struct DraftSlip<'a> {
    pub first_row: u32,
    pub period: Period,
    pub lines: Vec<Line<&'a str>>,
    pub totals: Vec<Total>,
    pub details: Vec<NewDetail<'a>>,
    /// How many of its amounts had more decimals than their currency.
    pub rounded_amounts: u32,
    pub to_date: ToDate,
    /// A row next to this payslip's that names nobody, and so may be one of its lines.
    pub stray_row: Option<u32>,
}

#[derive(Default)]
pub struct Drafts<'a> {
    /// Boxed, because a map that grows holds its old room and its new at once.
    pub slips: HashMap<SlipKey, Box<DraftSlip<'a>>>,
    /// Payees with a bad row, and its pay date if that could be read. A payslip is imported whole or not at all.
    pub spoiled: HashSet<(usize, Option<NaiveDate>)>,
    figure_count: usize,
    last_slip: Option<SlipKey>,
    last_length: usize,
    last_stray_row: Option<u32>,
}

impl<'a> Drafts<'a> {
    fn add(
        &mut self,
        key: SlipKey,
        row: u32,
        (start, end): Period,
        figures: &[Figure<'a>],
        details: impl Iterator<Item = NewDetail<'a>>,
    ) {
        // Payslips are mostly of one length, and growing each by doubling would waste up to half of its room.
        let fresh = || DraftSlip { first_row: row, lines: Vec::with_capacity(self.last_length), ..Default::default() };
        let slip = self.slips.entry(key).or_insert_with(|| Box::new(fresh()));
        slip.period = (slip.period.0.into_iter().chain(start).min(), slip.period.1.max(end));
        slip.stray_row = slip.stray_row.or(self.last_stray_row.take());
        let lines_above =
            (slip.lines.len() + figures.iter().filter(|it| matches!(it.meaning, Meaning::Line(_))).count()) as u16;
        for &Figure { meaning, description, amount, year_to_date, was_rounded } in figures {
            match meaning {
                Meaning::Line(kind) => slip.lines.push(Line { kind, description, amount, year_to_date }),
                _ => {
                    slip.totals.reserve_exact(usize::from(slip.totals.is_empty()));
                    slip.totals.push(Total { meaning, row, amount, lines_above });
                }
            }
            match meaning {
                Meaning::Gross => slip.to_date.gross = year_to_date.or(slip.to_date.gross),
                Meaning::Net => slip.to_date.net = year_to_date.or(slip.to_date.net),
                _ => {}
            }
            slip.rounded_amounts += u32::from(was_rounded);
        }
        for detail in details {
            if slip.details.len() < MOST_DETAILS && (!detail.line.is_empty() || !slip.details.contains(&detail)) {
                slip.details.push(detail);
                self.figure_count += 1;
            }
        }
        (self.last_slip, self.last_length) = (Some(key), slip.lines.len().min(MOST_LINES));
        self.figure_count += figures.len();
    }

    fn note_stray(&mut self, row: u32) {
        if let Some(slip) = self.last_slip.and_then(|key| self.slips.get_mut(&key)) {
            slip.stray_row.get_or_insert(row);
        }
        self.last_stray_row = Some(row);
    }
}

pub fn payslips<'a>(
    table: &'a Table,
    layout: &Layout,
    numbers: &Numbers,
    payees: &Payees<'a>,
    today: NaiveDate,
    report: &mut Report,
) -> Drafts<'a> {
    let countries: Vec<_> = payees.employees().filter_map(|it| it.country.as_deref()).collect();
    let dates = PayDates::settle(table, &countries, today, report);
    let currencies = Currencies::settle(table, payees, report);
    let mut values = Values::new(table, layout, numbers);
    let mut drafts = Drafts::default();
    if report.is_stopped() {
        return drafts;
    }
    let mut above = None;
    let mut figures = Vec::new();
    for dated @ rows::Dated { row, head, when, .. } in rows::dated(table) {
        let person = payees.columns.cells(head);
        let payee = above.filter(|(same, _)| *same == person).map_or_else(|| payees.index_of(head), |(_, payee)| payee);
        above = Some((person, payee));
        let mut reader = RowReader::new(table, row, report);
        let (pay_date, period) = dates.of(&mut reader, when);
        let currency = currencies.of(&mut reader, dated, payees.get(payee).as_ref().ok().copied());
        values.figures(&mut reader, currency, &mut figures);

        let is_stray = layout.amounts.is_some() && payees.columns.names_nobody(head);
        if is_stray {
            drafts.note_stray(row.number);
        }
        match (pay_date, currency) {
            (Some(date), Some(currency)) if reader.is_sound && !is_stray => {
                drafts.add((date, payee, currency), row.number, period, &figures, values.details(row))
            }
            _ => {
                if let Err((column, fault)) = payees.get(payee) {
                    reader.fault(*column, fault);
                }
                drafts.spoiled.insert((payee, pay_date));
            }
        }
        let counts = [
            (drafts.slips.len() + drafts.spoiled.len(), MOST_PAYSLIPS, t::limit_payslips as fn(usize) -> Phrase),
            (drafts.figure_count, MOST_PAY_LINES, t::limit_pay_lines),
            (values.spellings(), MOST_PAY_NAMES, t::limit_pay_names),
        ];
        if let Some((_, most, what)) = counts.into_iter().find(|(count, most, _)| count > most) {
            report.stop(t::too_large_file(what(most)));
            return Drafts::default();
        }
    }
    drafts
}
