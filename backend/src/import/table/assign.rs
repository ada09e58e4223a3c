//! Gives each column the meaning that an answer or a preset has for its header.

use portal_config::mapping::{Mapping, PRESETS};
use portal_frontend::{
    Phrase,
    pages::{Question, column_words, meaning_words},
    words as t,
};
use portal_model::{About, LineKind};

use super::{Column, IGNORE, Table, Usual, header_key};
use crate::import::{
    Kind, Report,
    report::{listed, quoted},
};

/// Any number of columns can be one of these.
const LISTS: [&str; 7] = [IGNORE, "balance_of_type", "address_part", "private", "hours", "rate", "tax_code"];
/// Several columns can be one of these if somebody says so.
const SHARED: [&str; 4] = ["net", "status", "has_left", "end_date"];
/// An answer outranks every preset.
const ANSWERED: usize = 0;

impl Table {
    /// Reads the columns by the answers `given` now, and those `remembered` from earlier files.
    pub fn read_as(&mut self, given: &Mapping, remembered: &Mapping, report: &mut Report) {
        let has =
            |header: &String| self.columns().iter().any(|column| header_key(&column.header) == header_key(header));
        let vendor = PRESETS.vendors.iter().find(|vendor| vendor.signature.iter().all(has));
        let mut earlier = remembered.clone().over(vendor.map(|vendor| vendor.mapping.clone()).unwrap_or_default());
        self.vendor = vendor.map(|vendor| vendor.name.as_str());
        self.usual = Usual { date_order: earlier.date_order.take(), decimal_mark: earlier.decimal_mark.take() };
        earlier.currency = self
            .columns()
            .iter()
            .find_map(|column| column.currency)
            .map(|it| it.code().to_owned())
            .or(earlier.currency);
        self.mapping = given.clone().over(earlier);
        if let Err(fault) = self.assign_columns(report) {
            report.stop(fault);
        }
    }

    pub fn note_absent_columns(&self, mapping: &Mapping, report: &mut Report) {
        let is_absent = |header: &String| {
            self.columns().iter().all(|it| it.name != *header && header_key(&it.header) != header_key(header))
        };
        let absent: Vec<_> = mapping
            .columns
            .iter()
            .filter(|(header, target)| !["", IGNORE].contains(&target.as_str()) && is_absent(header))
            .collect();
        if !absent.is_empty() {
            report.notes.push(t::mapping_names_absent(listed(absent.iter().map(|(header, _)| quoted(header)))));
        }
    }

    /// Everything that a column can be.
    pub fn meanings(&self) -> Vec<&'static str> {
        let mut meanings = Vec::new();
        let lines = LineKind::ALL.iter().map(|kind| kind.name()).filter(|_| self.kind == Kind::Pay);
        let fields = self.kind.vocabularies().into_iter().flat_map(|fields| fields.keys()).map(String::as_str);
        for meaning in [IGNORE].into_iter().chain(lines).chain(fields) {
            if !meanings.contains(&meaning) {
                meanings.push(meaning);
            }
        }
        meanings
    }

    /// Asks what a column is, with every meaning to choose from.
    pub fn question_about(&self, column: usize, text: Phrase) -> Question {
        let Column { name, .. } = &self.columns()[column];
        let choices = self.meanings().into_iter().map(|meaning| (meaning, column_words(self.kind.name(), meaning)));
        Question::new(About::Column.of(name), text).choices(choices)
    }

    /// Asks, and gives the column the answer or the proposal.
    pub fn settle_column(&mut self, column: usize, question: Question, report: &mut Report) {
        let answer = report.ask(question);
        self.assign(column, self.meanings().into_iter().find(|meaning| Some(*meaning) == answer.as_deref()));
    }

    /// Headers such as `Pension [EE]` and `Pension [ER]` share a key, and so each needs an answer of its own.
    pub fn answer_in<'a>(&self, mapping: &'a Mapping, column: &Column) -> Option<&'a str> {
        let (name, key) = (column.name.to_lowercase(), header_key(&column.header));
        let exact = mapping.columns.iter().find(|(header, _)| header.to_lowercase() == name);
        let alike = || mapping.columns.iter().find(|(header, _)| header_key(header) == key);
        let is_alone = || self.columns().iter().filter(|other| header_key(&other.header) == key).count() == 1;
        exact.or_else(|| alike().filter(|_| is_alone())).map(|(_, target)| target.as_str())
    }

    fn assign_columns(&mut self, report: &mut Report) -> Result<(), Phrase> {
        let meanings = self.meanings();
        let meaning = |target: &str| meanings.iter().copied().find(|meaning| *meaning == target);
        if let Some((header, target)) = self.mapping.columns.iter().find(|(_, target)| meaning(target).is_none()) {
            return Err(t::unknown_meaning(quoted(header), quoted(target), meanings.join(", ")));
        }
        let candidate = |column: &Column| {
            let answered = self.answer_in(&self.mapping, column).and_then(meaning).map(|target| (target, ANSWERED));
            let preset = self.fields.get(&header_key(&column.header)).map(|(field, rank)| (*field, rank + 1));
            answered.or(preset.filter(|(field, _)| !(column.is_refused && LISTS.contains(field))))
        };
        let candidates: Vec<_> = self.columns().iter().map(candidate).collect();
        for (at, candidate) in candidates.iter().enumerate() {
            self.grid.columns[at].is_answered = candidate.is_some_and(|(_, rank)| rank == ANSWERED);
            self.assign(at, None);
            let Some((target, rank)) = *candidate else { continue };
            let rivals = candidates
                .iter()
                .enumerate()
                .filter_map(|(other, it)| Some((it.filter(|it| it.0 == target)?.1, other)));
            let (best_rank, first) = rivals.min().unwrap_or((rank, at));
            let may_share = LISTS.contains(&target)
                || LineKind::named(target).is_some()
                || (SHARED.contains(&target) && rank == ANSWERED);
            if at == first || may_share {
                self.assign(at, Some(target));
            } else if rank == best_rank {
                let [own, earlier] = [at, first].map(|at| quoted(&self.columns()[at].name));
                let text = t::two_columns(earlier, own, meaning_words(target));
                if rank == ANSWERED {
                    return Err(text);
                }
                self.settle_column(at, self.question_about(at, text).proposing(Some(IGNORE)), report);
            }
        }
        // As somebody's ID it is only looked up, and an amount under such a header is no such number.
        let is_looked_up = |target: &str| {
            [IGNORE, "employee_id"].contains(&target) || (self.kind == Kind::Pay && !LISTS.contains(&target))
        };
        let is_kept_as_text = |it: &&Column| it.is_answered && it.target.is_some_and(|target| !is_looked_up(target));
        if let Some(column) = self.columns().iter().filter(is_kept_as_text).find(|it| it.is_refused) {
            return Err(t::column_is_refused(quoted(&column.header)));
        }
        let fallback = self.mapping.fallback_id.as_deref().map(header_key);
        self.stand_in_id = self.columns().iter().position(|column| Some(header_key(&column.header)) == fallback);
        if self.field("address").is_none() {
            self.grid
                .columns
                .iter_mut()
                .filter(|it| !it.is_answered)
                .for_each(|it| _ = it.target.take_if(|it| *it == "address_part"));
        }
        Ok(())
    }
}
