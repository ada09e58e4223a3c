//! What an import did, would do, or refused to do.

use std::{borrow::Borrow, fmt};

use portal_frontend::{Phrase, words as t};

use super::Options;

/// Far more than anyone reads, and few enough that a file of nothing but problems costs little memory.
pub const MOST_PROBLEMS: usize = 10_000;

#[derive(Default)]
pub struct Report {
    /// Each header, and what it became.
    pub columns: Vec<(String, Phrase)>,
    pub summary: Vec<Phrase>,
    pub notes: Vec<Phrase>,
    /// The text of a mapping file that gives this reading.
    pub mapping: Option<String>,
    pub has_changes: bool,
    /// Faults that no row can be left out to mend.
    stops: Vec<Phrase>,
    problems: Vec<(u32, Phrase)>,
    unlisted_problems: usize,
    is_dry_run: bool,
    skips_invalid: bool,
}

impl Report {
    pub(super) fn new(options: &Options) -> Self {
        Self { is_dry_run: options.dry_run, skips_invalid: options.skip_invalid, ..Self::default() }
    }

    pub(super) fn stop(&mut self, fault: Phrase) {
        self.stops.push(fault);
    }

    pub(super) fn is_stopped(&self) -> bool {
        !self.stops.is_empty()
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

    pub fn is_refused(&self) -> bool {
        self.is_stopped() || (!self.problems.is_empty() && !self.skips_invalid)
    }

    pub fn problems(&self) -> Vec<Phrase> {
        let mut problems = self.problems.clone();
        problems.sort_by_key(|(row, _)| *row);
        let rest = (self.unlisted_problems > 0).then(|| t::and_more(self.unlisted_problems));
        problems.into_iter().map(|(_, problem)| problem).chain(rest).chain(self.stops.iter().cloned()).collect()
    }

    pub fn verdict(&self) -> Phrase {
        let problems = t::count_problems(self.problem_count());
        let outcome = match () {
            () if self.is_stopped() => return t::nothing_imported(),
            () if self.is_refused() => return t::nothing_imported_for(problems),
            () if !self.has_changes => t::all_here_already(),
            () if self.is_dry_run => t::was_a_preview(),
            () => t::imported(),
        };
        Phrase::joined([outcome].into_iter().chain((!self.problems.is_empty()).then(|| t::left_out(problems))), " ")
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_dry_run && !self.columns.is_empty() {
            let width = self.columns.iter().map(|(header, _)| header.chars().count()).max().unwrap_or(0);
            writeln!(out, "Columns:")?;
            self.columns.iter().try_for_each(|(header, became)| writeln!(out, "  {header:width$}  ->  {became}"))?;
            if let Some(mapping) = &self.mapping {
                writeln!(
                    out,
                    "\nTo read it differently, save this as a file, edit it, and pass it with --mapping:\n\n{mapping}"
                )?;
            }
        }
        // The lists can run to pages, so the summary comes after them, where it stays on the screen.
        for (heading, lines) in [("Notes", &self.notes), ("Problems", &self.problems())] {
            if !lines.is_empty() {
                writeln!(out, "{heading}:\n  {}\n", Phrase::joined(lines, "\n  "))?;
            }
        }
        let mut summary = self.summary.iter().filter(|_| self.is_dry_run || !self.is_refused());
        summary.try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out, "{}", self.verdict())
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

pub(super) fn listed_phrases(items: impl ExactSizeIterator<Item = Phrase>) -> Phrase {
    const SHOWN: usize = 12;
    let rest = items.len().saturating_sub(SHOWN);
    let shown = Phrase::joined(items.take(SHOWN), ", ");
    if rest == 0 { shown } else { t::list_and_more(shown, rest) }
}
