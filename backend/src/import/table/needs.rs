//! Asks for the columns that an import needs and no header names, with a proposal from what the columns hold.

use std::collections::HashSet;

use portal_frontend::{
    Phrase,
    pages::{Question, meaning_words},
    words as t,
};
use portal_model::About;

use super::Table;
use crate::{
    import::{
        Report,
        answers::{NO, YES},
        file::Row,
        report::{listed, quoted},
        roster::{PersonColumns, Roster},
    },
    spelling::{self, date, number},
};

const WORDS_FOR_OTHER_PEOPLE: [&str; 8] =
    ["manager", "supervisor", "approver", "approved", "by", "reports", "vorgesetzter", "contact"];

impl Table {
    /// The unassigned columns in which most values pass `test`.
    pub fn holding(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        let passes = |at: &usize| {
            let values = self.values(*at);
            !self.columns()[*at].is_refused && values.iter().filter(|value| test(value)).count() * 2 > values.len()
        };
        self.unassigned().into_iter().filter(passes).collect()
    }

    pub fn holding_numbers(&self) -> Vec<usize> {
        self.holding(|value| number::loosely(value).is_some())
    }

    /// Every column that is mostly numbers, whatever it has been taken for. An empty one counts.
    pub fn holding_any_numbers(&self) -> Vec<usize> {
        let is_numeric = |at: &usize| {
            let values = self.values(*at).into_iter().filter(|value| !["#N/A", "NA", "na"].contains(value));
            values.map(|value| if number::loosely(value).is_some() { 1 } else { -1 }).sum::<i32>() >= 0
        };
        (0..self.columns().len()).filter(is_numeric).collect()
    }

    pub fn holding_words(&self) -> Vec<usize> {
        self.holding(|value| number::loosely(value).is_none() && !date::is_date(value) && date::month(value).is_none())
    }

    pub fn distinct_values(&self, column: usize) -> usize {
        self.values(column).into_iter().collect::<HashSet<_>>().len()
    }

    /// Of `columns`, the first whose header has one of `words`.
    pub fn first_headed(&self, columns: &[usize], words: &[&str]) -> Option<usize> {
        let has_word = |at: &usize| {
            words.iter().any(|word| {
                spelling::has_phrase(&spelling::words(&spelling::split_at_capitals(self.header(Some(*at)))), word)
            })
        };
        columns.iter().copied().find(has_word)
    }

    /// Asks which column is `field`, unless one is. `likely` gives the proposal.
    pub fn need(&mut self, field: &'static str, likely: impl FnOnce(&Self) -> Option<usize>, report: &mut Report) {
        if self.field(field).is_some() {
            return;
        }
        let can_be =
            |at: &usize| self.columns()[*at].target.is_none_or(|target| target == "email" && field == "employee_id");
        let candidates: Vec<_> = (0..self.columns().len()).filter(can_be).collect();
        let name = |at: usize| &self.columns()[at].name;
        let headers = listed(self.columns().iter().map(|column| quoted(&column.header)));
        let found = t::header_row_has(self.grid.sheet.row(self.grid.header_rows.start).number, headers);
        if candidates.is_empty() {
            return report.stop(Phrase::joined([t::column_missing(meaning_words(field)), found], " "));
        }
        let question = Question::new(About::Field.of(field), t::ask_field(meaning_words(field)))
            .evidence([found])
            .choices(candidates.iter().map(|at| (name(*at), Phrase::verbatim(name(*at)))))
            .proposing(likely(self).map(name));
        let answer = report.ask(question);
        let Some(chosen) = candidates.into_iter().find(|at| Some(name(*at)) == answer.as_ref()) else { return };
        if self.columns()[chosen].target.is_some() {
            report.learnt.fallback_id = answer;
            self.stand_in_id = Some(chosen);
        } else {
            report.learnt.columns.insert(name(chosen).clone(), field.into());
            self.assign(chosen, Some(field));
        }
    }

    /// Asks whether `column` is `field`, which the import could do without.
    pub fn suggest(&mut self, column: usize, field: &'static str, evidence: Phrase, report: &mut Report) {
        let question = self.question_about(column, t::ask_column(quoted(&self.columns()[column].name)));
        self.settle_column(column, question.evidence([evidence]).proposing(Some(field)), report);
    }

    /// Finds the columns that say whose pay or leave a row is.
    pub fn need_people(&mut self, roster: &Roster, report: &mut Report) {
        let people = PersonColumns::of(self);
        // Beside IDs, names matter only where they show that the IDs are another system's.
        let is_needed = |at: &usize| {
            let with_names = PersonColumns { name: Some(*at), ..people };
            let disagree = |row: &Row| {
                roster.by_id_in(*row, &with_names).is_err() && !roster.named_alike(row.cell(*at)).is_empty()
            };
            let are_own = self.first_headed(&[*at], &WORDS_FOR_OTHER_PEOPLE).is_none();
            are_own
                && if people.id.is_some() {
                    self.first_rows().any(|row| disagree(&row))
                } else {
                    people.email.is_none()
                }
        };
        if people.name_column().is_none()
            && let Some(column) =
                self.holding(|value| !roster.named_alike(value).is_empty()).into_iter().find(is_needed)
        {
            self.suggest(column, "name", t::holds_names(), report);
        }
        let people = PersonColumns::of(self);
        if people.id.or(people.email).is_none() {
            let agrees = |at: &usize| {
                let columns = PersonColumns { id: Some(*at), ..people };
                self.first_rows().filter(|row| roster.by_id_in(*row, &columns).is_ok()).count() * 2
                    > self.values(*at).len()
            };
            let ids = self.holding(|value| roster.by_id(value).is_ok()).into_iter().find(agrees);
            let addresses = self.holding(|value| roster.by_email(value).is_ok()).first().copied();
            match (ids, addresses) {
                (Some(column), _) => self.suggest(column, "employee_id", t::holds_ids(), report),
                (_, Some(column)) => self.suggest(column, "email", t::holds_addresses(), report),
                _ => {}
            }
        }
        if PersonColumns::of(self).name_column().or(self.field("email")).is_none() {
            let numbers =
                |table: &Self| table.holding(|value| !roster.with_payroll_number(value).is_empty()).first().copied();
            self.need("employee_id", numbers, report);
        }
        self.classify_rows();
        self.ask_about_nameless_rows(report);
    }

    fn ask_about_nameless_rows(&mut self, report: &mut Report) {
        let people = PersonColumns::of(self);
        let nameless: Vec<_> =
            self.first_rows().filter(|row| people.names_nobody(*row)).map(|row| row.number).collect();
        let is_usual = nameless.len() > 1 && nameless.len() * 3 >= self.first_rows().count();
        if is_usual && self.mapping.continuation_rows.is_none() && !report.is_stopped() {
            let question = Question::new(About::Continuation, t::ask_continuation())
                .evidence([t::rows_name_nobody(listed(nameless.into_iter()))])
                .choices([(YES, t::answer_yes()), (NO, t::answer_no())]);
            self.mapping.continuation_rows = Some(report.ask(question.proposing(Some(YES))).as_deref() == Some(YES));
            self.classify_rows();
        }
    }
}
