//! What a row of a people file says of whether someone works here.

use std::collections::{BTreeSet, HashMap};

use portal_config::mapping::PRESETS;
use portal_frontend::{pages::Question, words as t};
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
    spelling,
};

/// With more, the column is no status.
const MOST_WORDS: usize = 60;
const STAR: &str = "*";

pub struct Statuses<'a> {
    /// Each column, and for each of its values whether that person is employed.
    columns: Vec<(usize, HashMap<&'a str, bool>)>,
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
pub fn known_word(text: &str) -> Option<bool> {
    let key = spelling::key(text.split_once(" - ").or(text.split_once(" (")).map_or(text, |(status, _)| status));
    is_among(&PRESETS.statuses.active, &key).then_some(true).or(is_among(&PRESETS.statuses.left, &key).then_some(false))
}

/// Only a proposal.
pub fn likely(text: &str) -> Option<bool> {
    let words = spelling::words(text);
    let is_fixed_term = words.contains("fixed term") || words.contains("long term") || words.contains("short term");
    let by_stem = match () {
        () if has_stem(&words, &PRESETS.statuses.left_stems) && !is_fixed_term => Some(false),
        () => (is_fixed_term || has_stem(&words, &PRESETS.statuses.active_stems)).then_some(true),
    };
    truth(text).or(known_word(text)).or(by_stem)
}

impl<'a> Statuses<'a> {
    /// By the words that need no question.
    pub fn known(table: &'a Table) -> Self {
        let answered: HashMap<_, _> =
            table.mapping.statuses.iter().map(|(word, answer)| (word.to_lowercase(), answer != LEFT)).collect();
        let read = |column: usize, yes_means_employed: bool| {
            let meaning = |word: &'a str| {
                let known = || truth(word).map(|is_yes| is_yes == yes_means_employed).or(known_word(word));
                Some((word, answered.get(&word.to_lowercase()).copied().or_else(known)?))
            };
            (column, distinct_values(table, column).into_iter().filter_map(meaning).collect())
        };
        let columns =
            table.all("status").map(|at| read(at, true)).chain(table.all("has_left").map(|at| read(at, false)));
        Self {
            columns: columns.collect(),
            people: PersonColumns::of(table),
            star_means_left: answered.get(STAR) == Some(&false),
        }
    }

    /// Asks about each other word.
    pub fn settle(table: &'a Table, report: &mut Report) -> Self {
        if let Some((word, answer)) =
            table.mapping.statuses.iter().find(|(_, answer)| ![ACTIVE, LEFT].contains(&answer.as_str()))
        {
            report.stop(t::unknown_meaning(quoted(word), quoted(answer), [ACTIVE, LEFT].join(", ")));
        }
        let mut statuses = Self::known(table);
        let people = statuses.people;
        let ask = |subject: &str,
                   text,
                   applies: &dyn Fn(Row) -> bool,
                   is_likely_employed: Option<bool>,
                   report: &mut Report| {
            let names: Vec<_> = table.rows().filter(|row| applies(*row)).map(|row| people.name(row)).collect();
            let question = Question::new(About::Status.of(subject), text).evidence([listed(names.into_iter())]);
            let question = question.choices([(ACTIVE, t::they_work_here()), (LEFT, t::they_have_left())]);
            report
                .ask(question.proposing(is_likely_employed.map(|is_employed| if is_employed { ACTIVE } else { LEFT })))
                .map(|answer| answer == ACTIVE)
        };
        for (column, meanings) in &mut statuses.columns {
            let header = quoted(table.header(Some(*column)));
            let words = distinct_values(table, *column);
            if words.len() > MOST_WORDS {
                report.stop(t::too_many_statuses(header, MOST_WORDS));
                continue;
            }
            for word in words {
                if !meanings.contains_key(word) {
                    let answer = ask(
                        word,
                        t::ask_status(quoted(word), &header),
                        &|row| row.cell(*column) == word,
                        likely(word),
                        report,
                    );
                    meanings.extend(answer.map(|is_employed| (word, is_employed)));
                }
            }
        }
        if !table.mapping.statuses.contains_key(STAR) && table.rows().any(|row| people.is_starred(row)) {
            statuses.star_means_left =
                ask(STAR, t::ask_star(), &|row| people.is_starred(row), Some(false), report) == Some(false);
        }
        statuses
    }

    /// Whether the row says that its person is employed. One column that says they have left is enough.
    pub fn of(&self, row: Row) -> Option<bool> {
        let said = self.columns.iter().filter_map(|(column, meanings)| meanings.get(row.cell(*column)).copied());
        said.chain((self.star_means_left && self.people.is_starred(row)).then_some(false)).min()
    }
}
