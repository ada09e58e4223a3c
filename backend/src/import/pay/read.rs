//! Gathers the rows of a pay file into payslips that are not yet checked.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use portal_model::Currency;

use super::{
    layout::{Layout, Meaning},
    payees::Payees,
    reconcile::MOST_LINES,
    rows::{self, Dated},
    values::{Figure, Period, Values},
};
use crate::{
    import::{
        Import, Report,
        cells::RowReader,
        limits::{MOST_PAY_LINES, MOST_PAY_NAMES, MOST_PAYSLIPS, too_large},
        table::Table,
    },
    payroll::{Line, ToDate},
};

/// Pay date, payee and currency.
type SlipKey = (NaiveDate, usize, Currency);

#[derive(Default)]
pub struct DraftSlip<'a> {
    pub first_row: u32,
    pub period: Period,
    pub lines: Vec<Line<&'a str>>,
    /// The provider's own totals: what each is, its row, and its amount.
    pub totals: Vec<(Meaning, u32, i64)>,
    pub to_date: ToDate,
    /// A row next to this payslip's that names nobody, and so may be one of its lines.
    pub stray_row: Option<u32>,
}

#[derive(Default)]
pub struct Drafts<'a> {
    pub slips: HashMap<SlipKey, DraftSlip<'a>>,
    /// Payees with a bad row, and its pay date if that could be read. A payslip is imported whole or not at all.
    pub spoiled: HashSet<(usize, Option<NaiveDate>)>,
    figure_count: usize,
    last_slip: Option<SlipKey>,
    last_length: usize,
    last_stray_row: Option<u32>,
}

impl<'a> Drafts<'a> {
    fn add(&mut self, key: SlipKey, row: u32, (start, end): Period, figures: &[Figure<'a>]) {
        // Payslips are mostly of one length, and growing each by doubling would waste up to half of its room.
        let fresh = || DraftSlip { first_row: row, lines: Vec::with_capacity(self.last_length), ..Default::default() };
        let slip = self.slips.entry(key).or_insert_with(fresh);
        slip.period = (slip.period.0.into_iter().chain(start).min(), slip.period.1.max(end));
        slip.stray_row = slip.stray_row.or(self.last_stray_row.take());
        for &Figure { meaning, description, amount, year_to_date } in figures {
            match meaning {
                Meaning::Line(kind) => slip.lines.push(Line { kind, description, amount, year_to_date }),
                total => slip.totals.push((total, row, amount)),
            }
            match meaning {
                Meaning::Gross => slip.to_date.gross = year_to_date.or(slip.to_date.gross),
                Meaning::Net => slip.to_date.net = year_to_date.or(slip.to_date.net),
                _ => {}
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
    import: &Import,
    table: &'a Table,
    layout: &Layout,
    payees: &mut Payees<'a>,
    report: &mut Report,
) -> Drafts<'a> {
    let (mut values, mut drafts) = (Values::settle(import, table, layout, report), Drafts::default());
    if report.is_stopped() {
        return drafts;
    }
    let (mut above, mut figures) = (None, Vec::new());
    for own in rows::dated(table, layout) {
        let (head, payee) = head_and_payee(own, above, table, payees);
        above = Some((head, payee));
        let mut reader = RowReader::new(table, own.row, report);
        let (pay_date, period) = (values.pay_date(&mut reader, head), values.period(&mut reader, head));
        let currency = values.currency(&mut reader, head.row, payees.get(payee).as_ref().ok().copied());
        values.figures(&mut reader, currency, &mut figures);

        let is_stray = layout.amount.is_some() && payees.columns.names_nobody(head.row);
        if is_stray {
            drafts.note_stray(own.row.number);
        }
        match (pay_date, currency) {
            (Some(date), Some(currency)) if reader.is_sound && !is_stray => {
                drafts.add((date, payee, currency), own.row.number, period, &figures)
            }
            _ => {
                if let Err((column, fault)) = payees.get(payee) {
                    reader.fault(*column, fault);
                }
                drafts.spoiled.insert((payee, pay_date));
            }
        }
        let counts = [
            (drafts.slips.len() + drafts.spoiled.len(), MOST_PAYSLIPS, "payslips"),
            (drafts.figure_count, MOST_PAY_LINES, "lines of pay"),
            (payees.spellings() + values.spellings(), MOST_PAY_NAMES, "different people and names of lines"),
        ];
        if let Some((_, most, what)) = counts.into_iter().find(|(count, most, _)| count > most) {
            report.stop(too_large(most, what));
            return Drafts::default();
        }
    }
    table.offer_mapping(&Vec::from_iter(values.unknown_kinds), report);
    drafts
}

/// The row that gives `own` its person, dates and currency, and that person. `above` is the same for the row before.
fn head_and_payee<'a>(
    own: Dated<'a>,
    above: Option<(Dated<'a>, usize)>,
    table: &Table,
    payees: &mut Payees<'a>,
) -> (Dated<'a>, usize) {
    match above {
        Some((head, payee)) if table.is_journal() && payees.columns.names_nobody(own.row) => {
            let has_own_date = !["", head.dates[0]].contains(&own.dates[0]);
            (Dated { dates: if has_own_date { own.dates } else { head.dates }, ..head }, payee)
        }
        Some((head, payee)) if payees.columns.cells(head.row) == payees.columns.cells(own.row) => (own, payee),
        _ => (own, payees.index_of(own.row)),
    }
}
