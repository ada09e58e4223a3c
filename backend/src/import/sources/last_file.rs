//! What a source knows of its latest file, and what that says of one that comes by itself.

use std::collections::HashSet;

use chrono::{DateTime, NaiveDate};
use portal_frontend::{pages::Question, spelling::date, words as t};
use portal_model::About;
use serde::{Deserialize, Serialize};

use crate::import::{Import, Kind, Report, answers::YES, roster::PersonColumns, table::Table};

/// When a file was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Age {
    /// The date in its name, which outranks the clock of whatever copied it.
    named_day: Option<NaiveDate>,
    made_at: i64,
}

impl Age {
    pub fn of(name: &str, made_at: i64) -> Self {
        let numbers: Vec<_> = name.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
        let starting_at = |at: usize| {
            let digits = match numbers[at..] {
                [year, month, day, ..] if [year, month, day].map(str::len) == [4, 2, 2] => [year, month, day].concat(),
                [year, month, ..] if [year, month].map(str::len) == [4, 2] => [year, month, "01"].concat(),
                _ => numbers[at].get(..8)?.into(),
            };
            NaiveDate::parse_from_str(&digits, "%Y%m%d").ok().filter(|_| digits.starts_with("20"))
        };
        Self { named_day: (0..numbers.len()).find_map(starting_at), made_at }
    }

    pub fn is_before(self, other: Self) -> bool {
        match self.named_day.zip(other.named_day) {
            Some((own, others)) if own != others => own < others,
            _ => self.made_at < other.made_at,
        }
    }

    /// For putting files in order.
    pub fn rank(self) -> (NaiveDate, i64) {
        let made_on = DateTime::from_timestamp(self.made_at, 0).unwrap_or_default().date_naive();
        (self.named_day.unwrap_or(made_on), self.made_at)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastFile {
    pub imported_on: NaiveDate,
    age: Age,
    /// `None` for a workbook, which cannot be opened once it is cut short.
    ends_its_line: Option<bool>,
    people: usize,
    /// In the file before, so that one small extra payment does not lower the mark.
    people_before: usize,
}

pub fn ends_its_line(bytes: &[u8]) -> Option<bool> {
    let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf");
    (!is_workbook).then_some(matches!(bytes, [.., b'\n' | b'\r'] | [.., b'\n', 0]))
}

impl LastFile {
    pub(in crate::import) fn of(import: &Import, table: &Table, before: Option<&Self>) -> Self {
        let (columns, mut above) = (PersonColumns::of(table), None);
        let named = table.rows().map(|row| columns.cells(row)).filter(|cells| above.replace(*cells) != Some(*cells));
        Self {
            imported_on: import.actor.today,
            age: Age::of(&table.grid.file_name, import.options.made_at.unwrap_or(import.actor.now.timestamp())),
            ends_its_line: table.ends_its_line,
            people: named.collect::<HashSet<_>>().len(),
            people_before: before.map_or(0, |it| it.people),
        }
    }

    /// Neither question has a proposal.
    pub(in crate::import) fn ask_about(&self, new: &Self, kind: Kind, report: &mut Report) {
        // Pay of an earlier date overwrites nothing, and pay of the same date is a question of its own.
        if kind != Kind::Pay && new.age.is_before(self.age) {
            let question = Question::new(About::Older, t::ask_older(date(self.imported_on)));
            report.ask(question.choices([(YES, t::import_older())]));
        }
        let usual = self.people.max(self.people_before);
        let is_like_last = new.people.abs_diff(self.people) * 10 <= self.people;
        let lists_everyone = matches!(kind, Kind::People | Kind::Pay | Kind::Leave);
        let has_fewer = lists_everyone && new.people * 10 < usual * 9 && usual - new.people > 1 && !is_like_last;
        let breaks_off = (self.ends_its_line, new.ends_its_line) == (Some(true), Some(false));
        if has_fewer || breaks_off {
            let evidence = [has_fewer.then(|| t::has_fewer_people(new.people, usual)), breaks_off.then(t::breaks_off)];
            let question = Question::new(About::CutShort, t::ask_cut_short()).evidence(evidence.into_iter().flatten());
            report.ask(question.choices([(YES, t::file_is_whole())]));
        }
    }
}
