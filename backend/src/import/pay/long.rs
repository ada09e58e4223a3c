//! Finds the columns that make a pay file a long one, with a row for each line, where no header names them.

use std::collections::HashSet;

use portal_frontend::words as t;

use super::{layout::Meaning, rows, words::Words};
use crate::import::{
    Report,
    roster::PersonColumns,
    table::{Column, Table},
};

/// An amount, and perhaps a code, a quantity, a base and a rate.
const MOST_NUMBERS_IN_A_LINE: usize = 5;

pub fn find_columns(table: &mut Table, report: &mut Report) {
    if table.field("amount").is_none() && looks_long(table) {
        let may_be_amount = |at: &usize| !Words::of(table.header(Some(*at)), "").rule_out_a_line();
        let fullest =
            table.holding_numbers().into_iter().filter(may_be_amount).max_by_key(|at| table.values(*at).len());
        if let Some(column) = fullest {
            table.suggest(column, "amount", t::holds_line_amounts(), report);
        }
    }
    if table.field("amount").is_some() && table.field("kind").is_none() {
        let letters = |table: &Table, at: usize| {
            HashSet::<_>::from_iter(table.values(at)).into_iter().map(str::len).sum::<usize>()
        };
        table.need(
            "description",
            |table| table.holding_words().into_iter().max_by_key(|at| letters(table, *at)),
            report,
        );
    }
}

fn looks_long(table: &Table) -> bool {
    let is_line_or_total = |column: &Column| match column.target {
        Some(target) => Meaning::named(target).is_some_and(|meaning| meaning != Meaning::Ignored),
        None => Words::of(&column.header, "").is_net,
    };
    let people = PersonColumns::of(table);
    let rows = table.first_rows().count();
    let payslips: HashSet<_> = rows::dated(table).take(rows).map(|it| (people.cells(it.head), it.when)).collect();
    payslips.len() * 2 <= rows
        && !table.columns().iter().any(is_line_or_total)
        && table.holding_numbers().len() <= MOST_NUMBERS_IN_A_LINE
}
