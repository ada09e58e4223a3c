//! Tells a table's data from the titles, repeated headers, totals and footnotes around it.

use std::sync::LazyLock;

use portal_config::mapping::PRESETS;

use super::{Table, header::is_label};
use crate::{
    import::{file::Row, roster::PersonColumns},
    spelling,
};

const FACTS: [&str; 6] = ["pay_date", "period", "period_start", "period_end", "month", "as_of"];
static TOTAL_WORDS: LazyLock<Vec<String>> =
    LazyLock::new(|| PRESETS.totals.iter().map(|word| spelling::words(word)).collect());

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Data,
    Header,
    Total,
    /// A line such as `Pay day, 12/31/2026`.
    Fact,
    /// A heading over some of the rows, such as a department or a month.
    Section,
    /// A title or a footnote.
    Remark,
    /// It is about somebody whose data has been erased.
    Erased,
}

/// What each row of the table's sheet is.
pub fn classify(table: &Table) -> Vec<Entry> {
    let sheet = &table.grid.sheet;
    let headers: Vec<_> = table.grid.header_rows.clone().map(|at| sheet.row(at)).collect();
    let people = PersonColumns::of(table);
    let last_full = sheet.rows().rposition(|row| row.filled().nth(1).is_some()).unwrap_or(0);
    let is_journal = table.is_journal();
    let entry = |(at, row): (usize, Row)| {
        let (column, first) = row.filled().next().unwrap_or_default();
        let is_alone = row.width() == column + 1;
        let is_footnote = first.starts_with('#') || (at > last_full && first.contains(' '));
        let is_heading = is_alone || (first.ends_with(':') && row.filled().nth(2).is_none());
        match () {
            () if headers.iter().any(|header| row.filled().eq(header.filled())) => Entry::Header,
            () if table.fact(row).is_some() => Entry::Fact,
            () if at < table.grid.header_rows.start || (is_alone && is_footnote) => Entry::Remark,
            () if is_total(people.cells(row), first, is_journal) => Entry::Total,
            () if is_heading && at < last_full && table.columns().len() > 2 && is_label(first) => Entry::Section,
            () => Entry::Data,
        }
    };
    let mut entries: Vec<_> = sheet.rows().enumerate().map(entry).collect();
    if !table.erased.is_empty() {
        mark_erased(table, &people, &mut entries);
    }
    entries
}

fn mark_erased(table: &Table, people: &PersonColumns, entries: &mut [Entry]) {
    let (mut above, mut is_erased) = (None, false);
    for (entry, row) in entries.iter_mut().zip(table.grid.sheet.rows()).filter(|(entry, _)| **entry == Entry::Data) {
        let continues = table.is_journal() && people.names_nobody(row);
        if !continues && above.replace(people.cells(row)) != Some(people.cells(row)) {
            is_erased = table.erased.is_subject_of(row, people, table);
        }
        *entry = if is_erased { Entry::Erased } else { Entry::Data };
    }
}

impl Table {
    /// The field that a row's label names, and its value.
    pub fn fact<'a>(&self, row: Row<'a>) -> Option<(&'static str, &'a str)> {
        let mut filled = row.filled().map(|(_, cell)| cell);
        let (label, value) = match (filled.next()?, filled.next(), filled.next()) {
            (label, Some(value), None) => (label, value),
            (only, None, _) => dated_title(only).or(only.split_once(':'))?,
            _ => return None,
        };
        // A bare "Date" above a table is as likely the day on which the report was run.
        let field = self.field_named(label).filter(|_| spelling::key(label) != "date")?;
        FACTS.contains(&field).then_some((field, value.trim()))
    }
}

/// `As of 11/30/2026`, which has no colon.
fn dated_title(title: &str) -> Option<(&str, &str)> {
    title
        .split_at_checked("as of ".len())
        .filter(|(label, date)| label.eq_ignore_ascii_case("as of ") && spelling::date::is_date(date))
}

/// `person` holds the cells that say whom the row is about, the ID first.
fn is_total(person: [&str; 5], first_cell: &str, is_journal: bool) -> bool {
    let mut named = person.into_iter().filter(|cell| !cell.is_empty());
    // In a journal, rows without a name continue the person above, and one of them says "Totals".
    let Some(label) = named.next().or((!is_journal).then_some(first_cell)) else { return false };
    // Checked first, because it settles nearly every row cheaply.
    if label.ends_with(|letter: char| letter.is_ascii_digit()) && !label.contains(' ') {
        return false;
    }
    let words = spelling::words(label);
    let says_total = words.split(' ').any(|word| ["total", "totals", "subtotal", "zwischensumme"].contains(&word));
    let says_total = says_total || words.starts_with("summe ");
    match named.next() {
        None => says_total || TOTAL_WORDS.contains(&words),
        // "Sum" can be a family name or somebody's initials, but nobody's ID is "Total".
        Some(_) => says_total && !person[0].is_empty(),
    }
}
