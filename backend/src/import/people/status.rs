//! What a row of a people file says of whether someone works here.

use std::collections::{BTreeSet, HashMap};

use portal_config::mapping::PRESETS;
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::About;

use crate::{
    import::{
        Report,
        answers::{ACTIVE, LEFT},
        file::Row,
        report::{listed, quoted},
        roster::PersonColumns,
        table::Table,
    },
    spelling::{self, date},
};

/// With more, the column is no status.
const MOST_WORDS: usize = 60;
/// What answers call a starred name, and an empty status cell.
const STAR: &str = "*";
const EMPTY: &str = "(empty)";

pub struct Statuses<'a> {
    /// Each column, and for each of its values whether that person is employed.
    columns: Vec<(usize, HashMap<&'a str, bool>)>,
    /// The row of each heading, and whether those under it have left.
    sections: Vec<(u32, bool)>,
    last_days: Vec<usize>,
    people: PersonColumns,
    star_means_left: bool,
}

pub fn distinct_values(table: &Table, column: usize) -> BTreeSet<&str> {
    let mut values = BTreeSet::new();
    for value in table.rows().map(|row| row.cell(column)).filter(|value| !spelling::is_placeholder(value)) {
        values.insert(value);
        if values.len() > MOST_WORDS {
            break;
        }
    }
    values
}

fn is_among(words: &[String], key: &str) -> bool {
    words.iter().any(|word| word.bytes().filter(|byte| *byte != b' ').eq(key.bytes()))
}

pub fn has_stem(words: &str, stems: &[String]) -> bool {
    stems.iter().any(|stem| format!(" {words} ").contains(&format!(" {stem}")))
}

pub fn truth(text: &str) -> Option<bool> {
    let key = spelling::key(text.strip_suffix(".0").unwrap_or(text));
    is_among(&PRESETS.statuses.yes, &key).then_some(true).or(is_among(&PRESETS.statuses.no, &key).then_some(false))
}

/// A reason may follow, as in `Active - Paid Leave` or `Terminated (Voluntary)`.
fn key_of(text: &str) -> String {
    spelling::key(text.split_once(" - ").or(text.split_once(" (")).map_or(text, |(status, _)| status))
}

pub fn known_word(text: &str) -> Option<bool> {
    let key = key_of(text);
    is_among(&PRESETS.statuses.active, &key).then_some(true).or(is_among(&PRESETS.statuses.left, &key).then_some(false))
}

fn is_neutral(text: &str) -> bool {
    is_among(&PRESETS.statuses.neutral, &spelling::key(text))
}

/// Whether it is a known word for someone who works here.
pub fn needs_no_question(text: &str) -> bool {
    is_neutral(text) || known_word(text) == Some(true)
}

/// Only a proposal.
pub fn likely(text: &str) -> Option<bool> {
    let (words, all) = (spelling::words(text), &PRESETS.statuses);
    let stems = [(&all.staying_stems, true), (&all.left_stems, false), (&all.active_stems, true)];
    let by_stem = || stems.into_iter().find(|(stems, _)| has_stem(&words, stems)).map(|(_, is_employed)| is_employed);
    truth(text).or(known_word(text)).or_else(by_stem)
}

fn answered(table: &Table, word: &str) -> Option<bool> {
    table
        .mapping
        .statuses
        .iter()
        .find(|(known, _)| known.to_lowercase() == word.to_lowercase())
        .map(|(_, answer)| answer != LEFT)
}

/// Whether the people in the rows that `subject` `applies` to are employed.
fn ask(
    table: &Table,
    subject: &str,
    text: Phrase,
    applies: impl Fn(Row) -> bool,
    likely: Option<bool>,
    report: &mut Report,
) -> Option<bool> {
    answered(table, subject).or_else(|| {
        let people = PersonColumns::of(table);
        let names: Vec<_> = table.rows().filter(|row| applies(*row)).map(|row| people.name(row)).collect();
        let question = Question::new(About::Status.of(subject), text)
            .evidence([listed(names.into_iter())])
            .choices([(ACTIVE, t::they_work_here()), (LEFT, t::they_have_left())])
            .proposing(likely.map(|is_employed| if is_employed { ACTIVE } else { LEFT }));
        report.ask(question).map(|answer| answer == ACTIVE)
    })
}

impl<'a> Statuses<'a> {
    /// By the words that need no question.
    pub fn known(table: &'a Table) -> Self {
        let read = |column: usize, yes_means_employed: bool| {
            let known = |word| truth(word).map(|is_yes| is_yes == yes_means_employed).or(known_word(word));
            let meaning = |word: &'a str| Some((word, answered(table, word).or_else(|| known(word))?));
            (column, distinct_values(table, column).into_iter().filter_map(meaning).collect())
        };
        let columns =
            table.all("status").map(|at| read(at, true)).chain(table.all("has_left").map(|at| read(at, false)));
        Self {
            columns: columns.collect(),
            sections: Vec::new(),
            last_days: table.all("end_date").collect(),
            people: PersonColumns::of(table),
            star_means_left: false,
        }
    }

    /// Asks about each other word, and about the other ways in which a file marks leavers.
    pub fn settle(table: &'a Table, report: &mut Report) -> Self {
        if let Some((word, answer)) =
            table.mapping.statuses.iter().find(|(_, answer)| ![ACTIVE, LEFT].contains(&answer.as_str()))
        {
            report.stop(t::unknown_meaning(quoted(word), quoted(answer), [ACTIVE, LEFT].join(", ")));
        }
        let known = Self::known(table);
        let mut statuses = Self::known(table);
        for (column, meanings) in &mut statuses.columns {
            known.settle_words(table, *column, meanings, report);
        }
        let people = known.people;
        if table.rows().any(|row| people.is_starred(row)) {
            statuses.star_means_left =
                ask(table, STAR, t::ask_star(), |row| people.is_starred(row), Some(false), report) == Some(false);
        }
        let headings: Vec<_> = table.sections().collect();
        for (at, (number, heading)) in headings.iter().enumerate() {
            let under = *number..headings.get(at + 1).map_or(u32::MAX, |(next, _)| *next);
            let have_left = likely(heading) == Some(false)
                && ask(
                    table,
                    heading,
                    t::ask_section(quoted(heading)),
                    |row| under.contains(&row.number),
                    Some(false),
                    report,
                ) == Some(false);
            statuses.sections.push((*number, have_left));
        }
        statuses
    }

    fn settle_words(
        &self,
        table: &'a Table,
        column: usize,
        meanings: &mut HashMap<&'a str, bool>,
        report: &mut Report,
    ) {
        let header = quoted(table.header(Some(column)));
        let words = distinct_values(table, column);
        if words.len() > MOST_WORDS {
            return report.stop(t::too_many_statuses(header, MOST_WORDS));
        }
        let gives_reasons = table.columns()[column].target == Some("has_left");
        // A word in an unknown language still shows its meaning by what other columns say of the same people.
        let others = Self {
            columns: self.columns.iter().filter(|(other, _)| *other != column).cloned().collect(),
            sections: Vec::new(),
            last_days: self.last_days.clone(),
            ..*self
        };
        let by_company = |word: &str| {
            let beside: BTreeSet<_> =
                table.rows().filter(|row| row.cell(column) == word).map(|row| others.shows_a_leaver(row)).collect();
            beside
                .first()
                .filter(|_| beside.len() == 1 && table.rows().any(|row| others.shows_a_leaver(row)))
                .map(|has_left| !has_left)
        };
        for &word in &words {
            if !meanings.contains_key(word) && !is_neutral(word) {
                let likely = likely(word).or(gives_reasons.then_some(false)).or_else(|| by_company(word));
                let answer = ask(
                    table,
                    word,
                    t::ask_status(quoted(word), &header),
                    |row| row.cell(column) == word,
                    likely,
                    report,
                );
                meanings.extend(answer.map(|is_employed| (word, is_employed)));
            }
        }
        // It may be a tick that is missing, or the lower half of a merged cell.
        let is_empty =
            |row: Row| row.cell(column).is_empty() && !self.people.names_nobody(row) && !self.shows_a_leaver(row);
        let are_ticks = !words.is_empty() && words.iter().all(|word| truth(word) == Some(true));
        if !gives_reasons
            && (are_ticks || meanings.values().any(|is_employed| !is_employed))
            && table.rows().any(is_empty)
        {
            let answer = ask(table, EMPTY, t::ask_empty_status(&header), is_empty, Some(!are_ticks), report);
            // An empty cell brings nobody back.
            meanings.extend((answer == Some(false)).then_some(("", false)));
        }
    }

    /// Whether the row says that its person is employed. One sign that they have left is enough.
    pub fn of(&self, row: Row) -> Option<bool> {
        let said = self.columns.iter().filter_map(|(column, meanings)| meanings.get(row.cell(*column)).copied());
        let section = self.sections[..self.sections.partition_point(|(number, _)| *number < row.number)].last();
        let is_marked =
            section.is_some_and(|(_, have_left)| *have_left) || (self.star_means_left && self.people.is_starred(row));
        said.chain(is_marked.then_some(false)).min()
    }

    pub fn has_last_day(&self, row: Row) -> bool {
        self.last_days.iter().any(|column| date::is_date(row.cell(*column)))
    }

    pub fn shows_a_leaver(&self, row: Row) -> bool {
        self.of(row) == Some(false) || self.has_last_day(row)
    }
}
