//! An import's report as text. Only here do questions meet the names of options.

use std::fmt::{self, Write};

use portal_frontend::{Phrase, Worded, pages::Question};
use portal_model::{About, Topic};

use crate::import::{Report, listed_phrases};

/// Longer lists of answers are printed by their names alone.
const MOST_EXPLAINED_CHOICES: usize = 6;

pub struct Printed<'a>(pub &'a Report);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let report = self.0;
        if report.is_dry_run {
            write_columns(out, report)?;
        }
        // The lists can run to pages, so the summary comes after them, where it stays on the screen.
        for (heading, lines) in [("Notes", &report.notes), ("Problems", &report.problems())] {
            if !lines.is_empty() {
                writeln!(out, "{heading}:\n  {}\n", Phrase::joined(lines, "\n  "))?;
            }
        }
        write_questions(out, report)?;
        if report.is_dry_run || !report.is_refused() {
            for listing in &report.listings {
                let names = (!listing.entries.is_empty())
                    .then(|| format!(" ({})", listed_phrases(listing.entries.iter().map(Worded::words))));
                writeln!(out, "{}: {}{}", listing.heading, listing.entries.len(), names.unwrap_or_default())?;
            }
            report
                .summary
                .iter()
                .cloned()
                .chain(report.totals.iter().map(Worded::words))
                .try_for_each(|line| writeln!(out, "{line}"))?;
        }
        write!(out, "{}", report.verdict())?;
        let can_skip = report.is_faulty() && report.questions().iter().any(|it| it.topic.about == About::Problems);
        match () {
            () if report.waiting().iter().any(|it| it.proposal.is_some()) && !report.is_faulty() => {
                writeln!(out, " --accept takes each proposal.")
            }
            () if can_skip => writeln!(out, " Correct the data, or import the rest with --skip-invalid."),
            () => writeln!(out),
        }
    }
}

fn write_columns(out: &mut impl Write, report: &Report) -> fmt::Result {
    let Some(mapping) = &report.mapping else { return Ok(()) };
    let width = report.columns.iter().map(|column| column.name.chars().count()).max().unwrap_or(0);
    writeln!(out, "Columns:")?;
    for column in &report.columns {
        let meaning = if column.meaning == "ignore" { "not imported" } else { column.meaning };
        writeln!(
            out,
            "  {:width$}  ->  {}",
            column.name,
            column.remark.as_ref().map_or(meaning.into(), Phrase::to_string)
        )?;
    }
    writeln!(out, "\nTo read it differently, save this as a file, edit it, and pass it with --mapping:\n\n{mapping}")
}

fn write_questions(out: &mut impl Write, report: &Report) -> fmt::Result {
    let questions = report.questions();
    let is_unknown_person =
        |it: &Question| matches!(it.topic.about, About::Person | About::Number) && it.value().is_none();
    for question in questions.iter().filter(|it| it.is_open() && !report.waits_for(it)) {
        writeln!(out, "Accepted: {} {}", question.text, question.label_of(question.value().unwrap_or_default()))?;
    }
    for question in questions.iter().filter(|it| report.waits_for(it)) {
        write_question(out, question)?;
        writeln!(out, "  Answer with {}\n", how_to_answer(question))?;
    }
    if let Some(question) = questions.iter().find(|it| !it.is_required && is_unknown_person(it)) {
        writeln!(out, "To say who is meant, give their employee ID, as in {}\n", how_to_answer(question))?;
    }
    Ok(())
}

pub fn write_question(out: &mut impl Write, question: &Question) -> fmt::Result {
    writeln!(out, "Question: {}", question.text)?;
    question.evidence.iter().try_for_each(|fact| writeln!(out, "  {fact}"))?;
    if question.choices.len() > MOST_EXPLAINED_CHOICES {
        writeln!(out, "  One of: {}", Phrase::joined(question.choices.iter().map(|choice| &choice.value), ", "))?;
    } else {
        question.choices.iter().try_for_each(|choice| writeln!(out, "  [{}] {}", choice.value, choice.label))?;
    }
    if let Some(entry) = &question.entry {
        writeln!(out, "  [{}] {}", if entry.is_date { "YYYY-MM-DD" } else { "…" }, entry.label)?;
    }
    question.proposal.iter().try_for_each(|proposal| writeln!(out, "  Proposed: {proposal}"))
}

fn how_to_answer(Question { topic, choices, .. }: &Question) -> String {
    let Topic { about, .. } = topic;
    let by_name = format!("--answer '{}=ANSWER'", topic.to_string().replace('\'', r"'\''"));
    let by_option = match about {
        About::Sheet => "--sheet NAME",
        About::Source => "--source NAME",
        About::DateOrder => "--date-order dmy or mdy",
        About::DecimalMark => "--decimal-mark point or comma",
        About::Currency => "--currency CODE",
        About::Audience => return format!("--country CODE, --employer NAME, or {by_name}"),
        About::Names => "--confirm-names",
        About::ManyLeavers => "--allow-deactivations, or give --partial if the file is only part of the staff",
        About::PayDate if choices.is_empty() => "--pay-date YYYY-MM-DD",
        About::PayDate => return format!("--pay-date YYYY-MM-DD, or {by_name}"),
        About::ReusedId => return format!("--allow-renames, or {by_name}"),
        About::Overlap => {
            let option = |value: &str| match value {
                "extra" => "--off-cycle".to_owned(),
                "regular" => "--regular".to_owned(),
                run => format!("--replaces {run}"),
            };
            return choices.iter().map(|choice| option(&choice.value)).collect::<Vec<_>>().join(" or ");
        }
        _ => &by_name,
    };
    by_option.into()
}
