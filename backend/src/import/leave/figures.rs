//! What a row says beside its balance. A cell that cannot be read is left out, and does not hold up the balance.

use portal_frontend::{Phrase, words as t};
use portal_model::{About, LeaveFigures};

use crate::import::{
    Job, Report,
    cells::{self, Dates, Numbers},
    file::Row,
    report::quoted,
    table::Table,
};

const AMOUNTS: [&str; 4] = ["used", "booked", "carried_over", "expiring"];

pub struct Figures<'a> {
    table: &'a Table,
    /// `None` while it is not known how they are spelt.
    numbers: Option<Numbers>,
    expiries: Option<Dates<'a>>,
    /// The row and the column of the first such cell.
    unread: Option<(u32, usize)>,
}

impl<'a> Figures<'a> {
    /// `as_of` are the balances' own dates, which may show the order of day and month.
    pub fn new(
        job: &Job,
        table: &'a Table,
        mut as_of: impl Iterator<Item = (u32, &'a str)>,
        countries: &[&str],
        report: &mut Report,
    ) -> Self {
        let mut aside = Report::new(job.import.options);
        let columns: Vec<_> = AMOUNTS.iter().chain(&["balance"]).filter_map(|field| table.field(field)).collect();
        let numbers = Numbers::settle(&columns, true, table, table.rows(), &mut aside);
        let expiry = table.field("expires_on");
        let mut texts = table.rows().map(|row| (row.number, cells::cell(row, expiry)));
        let groups = [("As Of", &mut as_of as _), (table.header(expiry), &mut texts as _)];
        let [_, expiries] = Dates::settle(groups, table, job.import.actor.today, countries, &mut aside);
        let mut is_settled = |about: About| {
            let asked = aside.questions().into_iter().find(|it| it.topic.about == about);
            asked.is_none_or(|it| report.offer(it.clone().proposing(None::<&str>)).is_some())
        };
        let (numbers, expiries) =
            (is_settled(About::DecimalMark).then_some(numbers), is_settled(About::DateOrder).then_some(expiries));
        Self { table, numbers, expiries, unread: None }
    }

    pub fn read(&mut self, row: Row) -> LeaveFigures {
        let mut unread = None;
        let filled = |field| self.table.field(field).filter(|column| !row.cell(*column).is_empty());
        let mut noted = |column| _ = unread.get_or_insert((row.number, column));
        let [used, booked, carried_over, expiring] = AMOUNTS.map(|field| {
            let column = filled(field)?;
            let amount = self.numbers.as_ref().and_then(|it| it.read(row, column).ok());
            Some(amount.ok_or_else(|| noted(column)).ok()??.abs().normalize())
        });
        let expires_on = filled("expires_on").and_then(|column| {
            self.expiries.as_ref().and_then(|it| it.read(row.cell(column)).ok()).ok_or_else(|| noted(column)).ok()?
        });
        self.unread = self.unread.or(unread);
        LeaveFigures { used, booked, carried_over, expiring, expires_on }
    }

    pub fn note(self) -> Option<Phrase> {
        self.unread.map(|(row, column)| t::figures_left_out(row, quoted(self.table.header(Some(column)))))
    }
}
