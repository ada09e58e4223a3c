//! The rows of a pay file that hold pay, each with the dates that apply to it.

use super::layout::Layout;
use crate::import::{
    entries::{self, Entry},
    roster::PersonColumns,
    sheet::Row,
    table::Table,
};

pub const DATE_FIELDS: [&str; 3] = ["pay_date", "period_start", "period_end"];

#[derive(Clone, Copy)]
pub struct Dated<'a> {
    pub row: Row<'a>,
    /// [`DATE_FIELDS`] as text: the row's own cells, or the lines above the table.
    pub dates: [&'a str; 3],
}

pub fn dated<'a>(table: &'a Table, layout: &Layout) -> impl Iterator<Item = Dated<'a>> {
    let columns = DATE_FIELDS.map(|field| table.field(field));
    let period = table.field("period");
    let people = PersonColumns::of(table);
    let is_journal = table.is_journal();
    let pays_somebody =
        move |row: Row| !people.names_nobody(row) && layout.money_columns().any(|column| !row.cell(column).is_empty());
    let mut above = [""; 3];
    let mut is_in_footer = false;
    table.entries().filter_map(move |(entry, row)| {
        match entry {
            Entry::Fact => match entries::fact(table, row)? {
                ("period", value) => [above[1], above[2]] = split_period(value),
                (field, value) => above[DATE_FIELDS.iter().position(|it| *it == field)?] = value,
            },
            // The nameless rows under a journal's totals must not continue its last employee.
            Entry::Total => is_in_footer = is_journal,
            Entry::Header => is_in_footer = false,
            Entry::Data if !is_in_footer || pays_somebody(row) => {
                is_in_footer = false;
                let [start, end] = period.map_or([above[1], above[2]], |column| split_period(row.cell(column)));
                let defaults = [above[0], start, end];
                let dates = [0, 1, 2].map(|at| columns[at].map_or(defaults[at], |column| row.cell(column)));
                return Some(Dated { row, dates });
            }
            Entry::Data | Entry::Remark => {}
        }
        None
    })
}

/// A period that is only a label, such as `January`, gives no dates.
fn split_period(text: &str) -> [&str; 2] {
    [" - ", " – ", "–", " to ", " bis "]
        .iter()
        .find_map(|between| text.split_once(between))
        .map_or(["", ""], |(start, end)| [start.trim(), end.trim()])
}
