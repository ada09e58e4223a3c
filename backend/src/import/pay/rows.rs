//! The rows of a pay file that hold pay, each with the person and the dates that apply to it.

use std::collections::HashSet;

use portal_model::Currency;

use crate::{
    import::{
        cells::cell,
        file::Row,
        roster::PersonColumns,
        table::{Entry, Table, currency_suffix},
    },
    spelling::{self, date, number},
};

pub const DATE_FIELDS: [&str; 3] = ["pay_date", "period_start", "period_end"];
const SUMMARY_WORDS: [&str; 7] =
    ["summary", "ytd", "year to date", "cumulative", "recap", "zusammenfassung", "kumuliert"];
const PAYING_WORDS: [&str; 7] = ["paid", "pay date", "pay day", "payday", "payment date", "check date", "zahltag"];
const END_WORDS: [&str; 5] = ["ending", "ended", "end", "to", "bis"];

#[derive(Clone, Copy)]
pub struct Dated<'a> {
    pub row: Row<'a>,
    /// The row that names its person and currency: itself, or in a journal the one that it continues.
    pub head: Row<'a>,
    pub when: When<'a>,
    /// From a heading such as `Germany (EUR)`.
    pub currency: Option<Currency>,
}

/// As text: from the row's own cells, or from the lines above it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct When<'a> {
    /// The [`DATE_FIELDS`].
    pub dates: [&'a str; 3],
    /// A month, and its year if that has a column of its own.
    pub month: [&'a str; 2],
}

/// The first heading that calls itself a summary, and whose first row is about somebody who has had a row before.
pub fn first_summary(table: &Table) -> Option<&str> {
    table.entries().find(|(entry, row)| *entry == Entry::Section && is_summary(*row))?;
    let people = PersonColumns::of(table);
    let mut seen = HashSet::new();
    let mut heading = None;
    table.entries().find_map(|(entry, row)| {
        match entry {
            Entry::Section => heading = Some(text_of(row)).filter(|_| is_summary(row)),
            Entry::Data if !people.names_nobody(row) => {
                let is_repeated = !seen.insert(people.cells(row));
                return heading.take().filter(|_| is_repeated);
            }
            _ => {}
        }
        None
    })
}

fn is_summary(heading: Row) -> bool {
    let words = spelling::words(text_of(heading));
    SUMMARY_WORDS.iter().any(|word| spelling::has_phrase(&words, word))
}

fn text_of(heading: Row<'_>) -> &str {
    heading.filled().last().map_or("", |(_, text)| text)
}

pub fn dated(table: &Table) -> impl Iterator<Item = Dated<'_>> {
    let columns = DATE_FIELDS.map(|field| table.field(field));
    let [period, month, year] = ["period", "month", "year"].map(|field| table.field(field));
    let people = PersonColumns::of(table);
    let is_journal = table.is_journal();
    let skips_summaries = table.mapping.skip_summaries == Some(true);
    let pays_somebody =
        move |row: Row| !people.names_nobody(row) && row.filled().any(|(_, cell)| number::loosely(cell).is_some());
    let mut above = When::default();
    let mut last: Option<Dated> = None;
    let mut seen = HashSet::new();
    let mut currency = None;
    let (mut is_in_footer, mut is_in_summary) = (false, false);
    table.entries().filter_map(move |(entry, row)| {
        // Somebody who has had no row before is no part of a summary, and ends it.
        if entry == Entry::Data && skips_summaries && !people.names_nobody(row) && seen.insert(people.cells(row)) {
            is_in_summary = false;
        }
        match entry {
            Entry::Data if !is_in_summary && (!is_in_footer || pays_somebody(row)) => {
                is_in_footer = false;
                let mut when = above;
                if let Some(column) = period {
                    when.set_period(row.cell(column));
                }
                when.dates = [0, 1, 2].map(|at| columns[at].map_or(when.dates[at], |column| row.cell(column)));
                when.month = month.map_or(when.month, |column| [row.cell(column), cell(row, year)]);
                last = Some(match last.filter(|_| is_journal && people.names_nobody(row)) {
                    Some(last) if ["", last.when.dates[0]].contains(&when.dates[0]) => Dated { row, ..last },
                    Some(last) => Dated { row, when, ..last },
                    None => Dated { row, head: row, when, currency },
                });
                return last;
            }
            Entry::Fact => match table.fact(row)? {
                ("period" | "month", value) => above.set_period(value),
                (field, value) => above.dates[DATE_FIELDS.iter().position(|it| *it == field)?] = value,
            },
            Entry::Section | Entry::Remark => {
                is_in_summary = entry == Entry::Section && skips_summaries && is_summary(row);
                currency = currency_suffix(text_of(row)).map(|(_, currency)| currency).or(currency);
                // Beside a column of pay dates, a title's dates are the report's and no payslip's.
                if columns[0].is_none() {
                    above.read_heading(text_of(row));
                }
            }
            // The nameless rows under a journal's totals must not continue its last employee.
            Entry::Total => is_in_footer = is_journal,
            Entry::Header => is_in_footer = false,
            Entry::Data | Entry::Erased => {}
        }
        None
    })
}

impl<'a> When<'a> {
    /// From a range of dates, or from a label such as `January 2027`.
    fn set_period(&mut self, text: &'a str) {
        let range = [" - ", " – ", "–", " to ", " bis "].iter().find_map(|between| text.split_once(between));
        [self.dates[1], self.dates[2]] = range.map_or(["", ""], |(start, end)| [start.trim(), end.trim()]);
        self.month = [if range.is_some() { "" } else { text }, ""];
    }

    /// From a heading such as `Month 7 (Ending 31 October 2026)`. One without a period changes nothing.
    fn read_heading(&mut self, text: &'a str) {
        let text = &text[..text.floor_char_boundary(200)];
        let words = spelling::words(text);
        let says_end = END_WORDS.iter().any(|word| spelling::has_phrase(&words, word));
        let (period, month) =
            match (&date::found_in(text, date::is_date)[..], &date::found_in(text, |it| date::month(it).is_some())[..])
            {
                ([start, end], _) if says_end || text.contains(['-', '–']) => ([*start, *end], ""),
                ([day], _) if PAYING_WORDS.iter().any(|word| spelling::has_phrase(&words, word)) => {
                    *self = Self { dates: [day, "", ""], ..Self::default() };
                    return;
                }
                ([end], _) if says_end => (["", *end], ""),
                ([], [month]) => (["", ""], *month),
                _ => return,
            };
        *self = Self { dates: [self.dates[0], period[0], period[1]], month: [month, ""] };
    }
}
