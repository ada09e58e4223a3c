//! What an import did, would do, or refused to do.

use std::fmt;

use super::Options;

/// Far more than anyone reads, and few enough that a file of nothing but problems costs little memory.
pub const MOST_PROBLEMS: usize = 10_000;

#[derive(Default)]
pub struct Report {
    /// Each header, and what it became.
    pub columns: Vec<(String, String)>,
    pub summary: Vec<String>,
    pub notes: Vec<String>,
    /// The text of a mapping file that gives this reading.
    pub mapping: Option<String>,
    pub has_changes: bool,
    /// Faults that no row can be left out to mend.
    stops: Vec<String>,
    problems: Vec<(u32, String)>,
    unlisted_problems: usize,
    is_dry_run: bool,
    skips_invalid: bool,
}

impl Report {
    pub(super) fn new(options: &Options) -> Self {
        Self { is_dry_run: options.dry_run, skips_invalid: options.skip_invalid, ..Self::default() }
    }

    pub(super) fn stop(&mut self, fault: impl Into<String>) {
        self.stops.push(fault.into());
    }

    pub(super) fn is_stopped(&self) -> bool {
        !self.stops.is_empty()
    }

    pub(super) fn problem(&mut self, row: u32, column: &str, fault: impl fmt::Display) {
        let place = if column.is_empty() { format!("Row {row}") } else { format!("Row {row}, {column}") };
        self.problem_at(row, &place, fault);
    }

    pub(super) fn problem_at(&mut self, order: u32, place: &str, fault: impl fmt::Display) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push((order, format!("{place}: {fault}")));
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

    pub fn problems(&self) -> Vec<String> {
        let mut problems = self.problems.clone();
        problems.sort_by_key(|(row, _)| *row);
        let rest = (self.unlisted_problems > 0).then(|| format!("And {} more.", self.unlisted_problems));
        problems.into_iter().map(|(_, problem)| problem).chain(rest).chain(self.stops.iter().cloned()).collect()
    }

    pub fn verdict(&self) -> String {
        let problems = counted(self.problem_count(), "problem", "problems");
        let skipped = if self.problems.is_empty() {
            String::new()
        } else {
            format!(" Anything with a problem was left out ({problems}).")
        };
        match () {
            () if self.is_stopped() => "Nothing was imported.".into(),
            () if self.is_refused() => {
                format!("Nothing was imported: {problems}. Correct the data, or import the rest with --skip-invalid.")
            }
            () if !self.has_changes => format!("Nothing changed: all of this is here already.{skipped}"),
            () if self.is_dry_run => format!("This was a preview: nothing was changed.{skipped}"),
            () => format!("Imported.{skipped}"),
        }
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
                writeln!(out, "{heading}:\n  {}\n", lines.join("\n  "))?;
            }
        }
        let mut summary = self.summary.iter().filter(|_| self.is_dry_run || !self.is_refused());
        summary.try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out, "{}", self.verdict())
    }
}

pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A cell's text in a message.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", crate::paging::clip(text, 60))
}

/// The first few, and how many more.
pub(super) fn listed(items: impl ExactSizeIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 12;
    let rest = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if rest == 0 { shown } else { format!("{shown} and {rest} more") }
}
