//! Tells a table's data from the titles, repeated headers, totals and footnotes around it.

use std::sync::LazyLock;

use chrono::NaiveDate;
use portal_config::mapping::PRESETS;

use super::{roster::PersonColumns, sheet::Row, table::Table};
use crate::spelling;

const FACTS: [&str; 5] = ["pay_date", "period", "period_start", "period_end", "as_of"];
static TOTAL_WORDS: LazyLock<Vec<String>> =
    LazyLock::new(|| PRESETS.totals.iter().map(|word| spelling::words(word)).collect());

#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Data,
    Header,
    Total,
    /// A line such as `Pay day, 12/31/2026`.
    Fact,
    /// A title or a footnote.
    Remark,
}

/// What each row of the table's sheet is.
pub fn classify(table: &Table) -> Vec<Entry> {
    let sheet = &table.sheet;
    let header = table.header_row();
    let people = PersonColumns::of(table);
    let last_full = (0..sheet.len()).rfind(|at| sheet.row(*at).filled().nth(1).is_some()).unwrap_or(0);
    let is_journal = table.is_journal();
    let entry = |at: usize| {
        let row = sheet.row(at);
        let (column, first) = row.filled().next().unwrap_or_default();
        let is_footnote = first.starts_with('#') || (at > last_full && first.contains(' '));
        match () {
            () if row.filled().eq(header.filled()) => Entry::Header,
            () if fact(table, row).is_some() => Entry::Fact,
            () if row.number < header.number || (row.width() == column + 1 && is_footnote) => Entry::Remark,
            () if is_total(people.cells(row), first, is_journal) => Entry::Total,
            () => Entry::Data,
        }
    };
    (0..sheet.len()).map(entry).collect()
}

/// The field that a row's label names, and its value.
pub fn fact<'a>(table: &Table, row: Row<'a>) -> Option<(&'static str, &'a str)> {
    let mut filled = row.filled().map(|(_, cell)| cell);
    let (label, value) = match (filled.next()?, filled.next(), filled.next()) {
        (label, Some(value), None) => (label, value),
        (only, None, _) => dated_title(only).or(only.split_once(':'))?,
        _ => return None,
    };
    // A bare "Date" above a table is as likely the day on which the report was run.
    let field = table.field_named(label).filter(|_| spelling::key(label) != "date")?;
    FACTS.into_iter().find(|fact| *fact == field).map(|fact| (fact, value.trim()))
}

/// `As of 11/30/2026`, which has no colon.
fn dated_title(title: &str) -> Option<(&str, &str)> {
    let is_date = |text| spelling::date::read(text, NaiveDate::default()).is_some();
    title.split_at_checked("as of ".len()).filter(|(label, date)| label.eq_ignore_ascii_case("as of ") && is_date(date))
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
