//! A long pay file has a row for each line. This finds its columns where no header names them, and each row's amount.

use std::collections::HashSet;

use portal_frontend::words as t;

use super::{layout::Meaning, rows, words::Words};
use crate::{
    import::{
        Report,
        file::Row,
        roster::PersonColumns,
        table::{Column, Table},
    },
    spelling::{date, number},
};

/// Two amounts, and perhaps a code, a quantity, a base and a rate.
const MOST_NUMBERS_IN_A_LINE: usize = 6;

/// Where a row has its amount. Some files have one column for what is paid, and one for what is taken off.
#[derive(Clone, Copy)]
pub struct Amounts {
    pub column: usize,
    taken_off: Option<usize>,
}

impl Amounts {
    pub fn of(table: &Table) -> Option<Self> {
        Some(Self { column: table.field("amount")?, taken_off: table.field("amount_taken_off") })
    }

    /// The column, and the sign to read it with.
    pub fn in_row(self, row: Row) -> (usize, i64) {
        match self.taken_off {
            Some(column) if number::is_nonzero(row.cell(column)) && !number::is_nonzero(row.cell(self.column)) => {
                (column, -1)
            }
            _ => (self.column, 1),
        }
    }

    pub fn has_both(self, row: Row) -> bool {
        self.taken_off
            .is_some_and(|other| [other, self.column].iter().all(|column| number::is_nonzero(row.cell(*column))))
    }
}

pub fn find_columns(table: &mut Table, report: &mut Report) {
    if table.field("amount").is_none() && looks_long(table) {
        let mut columns = table.holding_numbers();
        columns.retain(|at| !Words::of(table.header(Some(*at)), "").rule_out_a_line());
        let has_decimals = |at: &usize| table.values(*at).iter().any(|value| value.contains(['.', ',']));
        if columns.iter().any(has_decimals) {
            columns.retain(has_decimals);
        }
        if columns.iter().filter(|at| date::month(table.header(Some(**at))).is_some()).count() > 1 {
            return report.stop(t::months_are_columns());
        }
        let filled = |at: usize| table.first_rows().filter(|row| number::is_nonzero(row.cell(at))).count();
        let take_turns =
            |pair: &&[usize]| table.first_rows().all(|row| !pair.iter().all(|at| number::is_nonzero(row.cell(*at))));
        let pair = columns.windows(2).rfind(|pair| take_turns(pair) && pair.iter().all(|at| filled(*at) > 0));
        match (pair, columns.iter().copied().max_by_key(|at| filled(*at))) {
            (Some(&[paid, taken_off]), _) => {
                table.suggest(paid, "amount", t::holds_line_amounts(), report);
                table.suggest(taken_off, "amount_taken_off", t::holds_other_amounts(), report);
            }
            (_, Some(column)) => table.suggest(column, "amount", t::holds_line_amounts(), report),
            _ => {}
        }
    }
    if table.field("amount").is_some() && table.field("kind").is_none() {
        table.need("description", likely_description, report);
    }
}

/// Of the columns whose words change from one of a person's rows to the next, the wordiest.
fn likely_description(table: &Table) -> Option<usize> {
    let people = PersonColumns::of(table);
    let pairs = || table.first_rows().zip(table.first_rows().skip(1));
    let is_same_person =
        |(one, next): &(Row, Row)| people.cells(*one) == people.cells(*next) || people.names_nobody(*next);
    let changes = |at: &usize| {
        pairs().filter(is_same_person).filter(|(one, next)| one.cell(*at) == next.cell(*at)).count() * 2
            <= pairs().filter(is_same_person).count()
    };
    let letters = |at: &usize| HashSet::<_>::from_iter(table.values(*at)).into_iter().map(str::len).sum::<usize>();
    table.holding_words().into_iter().filter(changes).max_by_key(letters)
}

fn looks_long(table: &Table) -> bool {
    let is_line_or_total = |column: &Column| match column.target {
        Some(target) => Meaning::named(target).is_some_and(|meaning| meaning != Meaning::Ignored),
        None => Words::of(&column.header, "").is_net,
    };
    let people = PersonColumns::of(table);
    let rows = table.first_rows().count();
    let payslips: HashSet<_> = rows::dated(table).take(rows).map(|it| (people.cells(it.head), it.when)).collect();
    let names_lines =
        table.field("description").or(table.field("kind")).or_else(|| likely_description(table)).is_some();
    payslips.len() * 2 <= rows
        && names_lines
        && !table.columns().iter().any(is_line_or_total)
        && table.holding_numbers().len() <= MOST_NUMBERS_IN_A_LINE
}
