//! What an import asks, and what it did, would do or refused to do.

use std::{borrow::Borrow, collections::BTreeMap, fmt};

use chrono::NaiveDate;
use portal_config::mapping::Mapping;
use portal_frontend::{
    Phrase, Worded,
    pages::{ControlTotals, Listing, PreviewColumn, Question, SamplePayslip},
    words as t,
};
use portal_model::{About, Topic};

use super::{
    Options,
    answers::{self, SKIP},
};
use crate::spelling;

/// Far more than anyone reads, and few enough that a file of nothing but problems costs little memory.
pub const MOST_PROBLEMS: usize = 10_000;

#[derive(Clone, Default)]
pub struct Report {
    pub columns: Vec<PreviewColumn>,
    pub summary: Vec<Phrase>,
    /// Who joins, changes and leaves.
    pub listings: Vec<Listing>,
    pub totals: Vec<ControlTotals>,
    pub payslip: Option<SamplePayslip>,
    /// The pay dates of the runs that would be drafts.
    pub releasable: Vec<NaiveDate>,
    pub notes: Vec<Phrase>,
    /// The text of a mapping file that gives this reading.
    pub mapping: Option<String>,
    /// The source that the file is from, unless it would start a new one.
    pub source: Option<String>,
    pub has_changes: bool,
    /// Whether it leaves out changes that only payroll may make.
    pub holds_back: bool,
    pub is_dry_run: bool,
    /// A digest of the plan, by which a page says which one it showed.
    pub plan: String,
    /// What this import was told about the layout, for its source to keep.
    pub(super) learnt: Mapping,
    questions: Vec<Question>,
    answers: BTreeMap<Topic, String>,
    accepts_proposals: bool,
    /// Faults that no row can be left out to mend.
    stops: Vec<Phrase>,
    problems: Vec<(u32, Phrase)>,
    unlisted_problems: usize,
}

impl Report {
    pub(super) fn new(options: &Options) -> Self {
        Self {
            is_dry_run: options.dry_run,
            accepts_proposals: options.accept,
            answers: options.all_answers(),
            learnt: options.layout(),
            ..Self::default()
        }
    }

    pub(super) fn answer_to(&self, topic: impl Into<Topic>) -> Option<&str> {
        self.answers.get(&topic.into()).map(String::as_str)
    }

    pub(super) fn disregard_answer_to(&mut self, about: About) {
        self.answers.remove(&about.into());
    }

    /// Gives the answer, or else the proposal, so that the plan can be worked out and shown with the question.
    /// An answer without a subject stands for every subject.
    pub(super) fn ask(&mut self, mut question: Question) -> Option<String> {
        if let Some(asked) = self.questions.iter().rfind(|asked| asked.topic == question.topic) {
            return asked.value().map(String::from);
        }
        let given = self.answer_to(question.topic.clone()).or(self.answer_to(question.topic.about));
        question.answer = given.filter(|answer| question.takes(answer)).map(String::from);
        let value = question.value().map(String::from);
        if let Some(value) = value.as_ref().filter(|_| question.is_required || question.answer.is_some()) {
            answers::remember(&mut self.learnt, &question.topic, value);
        }
        self.questions.push(question);
        value
    }

    /// Like [`Self::ask`], for a question that need not be answered.
    pub(super) fn offer(&mut self, question: Question) -> Option<String> {
        self.ask(Question { is_required: false, ..question })
    }

    pub fn questions(&self) -> Vec<&Question> {
        let mut questions: Vec<_> = self.questions.iter().collect();
        questions.sort_by_key(|question| question.topic.about);
        questions
    }

    /// Whether this question keeps the import from being applied.
    pub fn waits_for(&self, question: &Question) -> bool {
        question.is_open() && !(self.accepts_proposals && question.proposal.is_some())
    }

    pub fn waiting(&self) -> Vec<&Question> {
        self.questions().into_iter().filter(|question| self.waits_for(question)).collect()
    }

    pub(super) fn stop(&mut self, fault: Phrase) {
        self.stops.push(fault);
    }

    /// Whether the file cannot be read any further.
    pub(super) fn is_stopped(&self) -> bool {
        let is_needed_to_read = |it: &&Question| {
            matches!(
                it.topic.about,
                About::Field | About::DateOrder | About::DecimalMark | About::Currency | About::PayDate
            )
        };
        !self.stops.is_empty()
            || self.questions.iter().filter(is_needed_to_read).any(|it| it.is_required && it.value().is_none())
    }

    pub(super) fn problem(&mut self, row: u32, column: &str, fault: impl Borrow<Phrase>) {
        let fault = fault.borrow();
        self.problem_at(row, || if column.is_empty() { t::at_row(row, fault) } else { t::at_cell(row, column, fault) });
    }

    pub(super) fn problem_at(&mut self, order: u32, problem: impl FnOnce() -> Phrase) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push((order, problem()));
        } else {
            self.unlisted_problems += 1;
        }
    }

    pub(super) fn problem_count(&self) -> usize {
        self.problems.len() + self.unlisted_problems
    }

    pub(super) fn offer_to_skip_problems(&mut self) {
        if !self.problems.is_empty() && self.stops.is_empty() {
            let choices = [("stop", t::import_nothing()), (SKIP, t::import_the_rest())];
            self.offer(Question::new(About::Problems, t::ask_problems()).choices(choices).proposing(Some("stop")));
        }
    }

    /// Whether a fault of the file stands in the way, whatever the answers.
    pub fn is_faulty(&self) -> bool {
        !self.stops.is_empty() || (!self.problems.is_empty() && self.answer_to(About::Problems) != Some(SKIP))
    }

    pub fn is_refused(&self) -> bool {
        self.is_faulty() || self.questions.iter().any(|question| self.waits_for(question))
    }

    pub fn problems(&self) -> Vec<Phrase> {
        let mut problems = self.problems.clone();
        problems.sort_by_key(|(row, _)| *row);
        let rest = (self.unlisted_problems > 0).then(|| t::and_more(self.unlisted_problems));
        self.stops.iter().cloned().chain(problems.into_iter().map(|(_, problem)| problem)).chain(rest).collect()
    }

    /// A plan other than the one that was `seen` becomes a preview again.
    pub(super) fn end_plan(&mut self, seen: Option<&str>) {
        if self.is_dry_run || seen.is_some() {
            self.plan = self.digest();
        }
        self.is_dry_run |= seen.is_some_and(|seen| seen != self.plan);
    }

    /// The same for two plans that a person could not tell apart.
    fn digest(&self) -> String {
        let answers =
            self.questions.iter().filter(|it| it.is_required).map(|it| format!("{} {:?}", it.topic, it.value()));
        let people = self
            .listings
            .iter()
            .flat_map(|listing| listing.entries.iter().map(Worded::words).chain([listing.heading.clone()]));
        let shown = self
            .summary
            .iter()
            .cloned()
            .chain(people)
            .chain(self.totals.iter().map(Worded::words))
            .map(|it| it.to_string());
        spelling::digest(answers.chain(shown).chain([self.problem_count().to_string()]).collect::<Vec<_>>().join("\n"))
    }

    pub fn verdict(&self) -> Phrase {
        let problems = t::count_problems(self.problem_count());
        let outcome = match self.waiting().len() {
            _ if !self.stops.is_empty() => return t::nothing_imported(),
            waiting @ 1.. => return t::nothing_imported_for(t::count_questions(waiting)),
            _ if self.is_faulty() => return t::nothing_imported_for(problems),
            _ if !self.has_changes => t::all_here_already(),
            _ if self.is_dry_run => t::was_a_preview(),
            _ => t::imported(),
        };
        Phrase::joined([outcome].into_iter().chain((!self.problems.is_empty()).then(|| t::left_out(problems))), " ")
    }
}

/// A cell's text in a message.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", crate::paging::clip(text, 60))
}

/// The first few, and how many more.
pub(super) fn listed(items: impl ExactSizeIterator<Item = impl fmt::Display>) -> Phrase {
    listed_phrases(items.map(Phrase::verbatim))
}

pub fn listed_phrases(items: impl ExactSizeIterator<Item = Phrase>) -> Phrase {
    const SHOWN: usize = 12;
    let rest = items.len().saturating_sub(SHOWN);
    let shown = Phrase::joined(items.take(SHOWN), ", ");
    if rest == 0 { shown } else { t::list_and_more(shown, rest) }
}
