//! What a row says beside its balance. A cell that cannot be read is left out, and does not hold up the balance.

use portal_frontend::{Phrase, words as t};
use portal_model::LeaveFigures;

use crate::import::{
    Report,
    cells::{Dates, Numbers},
    file::Row,
    report::quoted,
    table::Table,
};

const AMOUNTS: [&str; 4] = ["used", "booked", "carried_over", "expiring"];

pub struct Figures<'a> {
    table: &'a Table,
    numbers: Numbers,
    expiries: Dates<'a>,
    /// The row and the column of the first such cell.
    unread: Option<(u32, usize)>,
}

impl<'a> Figures<'a> {
    pub fn new(table: &'a Table, expiries: Dates<'a>, report: &mut Report) -> Self {
        let columns: Vec<_> = AMOUNTS.iter().chain(&["balance"]).filter_map(|field| table.field(field)).collect();
        Self { table, numbers: Numbers::settle(&columns, true, table, table.rows(), report), expiries, unread: None }
    }

    pub fn read(&mut self, row: Row) -> LeaveFigures {
        let mut note = |column| _ = self.unread.get_or_insert((row.number, column));
        let [used, booked, carried_over, expiring] = AMOUNTS.map(|field| {
            let column = self.table.field(field)?;
            Some(self.numbers.read(row, column).map_err(|_| note(column)).ok()??.abs().normalize())
        });
        let expiry = self.table.field("expires_on");
        let expires_on =
            expiry.and_then(|column| self.expiries.read(row.cell(column)).map_err(|_| note(column)).ok()?);
        LeaveFigures { used, booked, carried_over, expiring, expires_on }
    }

    pub fn note(self) -> Option<Phrase> {
        self.unread.map(|(row, column)| t::figures_left_out(row, quoted(self.table.header(Some(column)))))
    }
}
