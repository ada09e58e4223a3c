//! Guards for a file that came by itself. It may do only what its source was set up for, and it shows an admin no more
//! than they could upload.

use portal_frontend::words as t;
use portal_model::{About, Who};

use super::{
    Job, Kind, Report,
    pay::Words,
    report::quoted,
    sources::{LastFile, Source},
    table::{IGNORE, Table},
};
use crate::spelling::{self, number};

const WORDS_FOR_PAY: [&str; 14] = [
    "salar",
    "salaire",
    "pay",
    "wage",
    "compensation",
    "bonus",
    "gross",
    "base",
    "rate",
    "gehalt",
    "lohn",
    "entgelt",
    "brutto",
    "vergutung",
];
/// Fields that are shown to others, and that are never an amount.
const SHOWN_AS_TEXT: [&str; 11] = [
    "name",
    "first_name",
    "last_name",
    "preferred_name",
    "job_title",
    "department",
    "location",
    "employer",
    "region",
    "leave_type",
    "unit",
];

pub fn guard(job: &Job, source: Option<&Source>, table: &Table, report: &mut Report) {
    if source.is_none() && job.import.actor.who == Who::Schedule {
        report.stop(t::first_file_needs_person());
    }
    if let Some(last) = source.and_then(|it| it.last_file.as_ref()) {
        last.ask_about(&LastFile::of(job.import, table, None), table.kind, report);
    }
    if !job.sees_pay
        && table.kind != Kind::Pay
        && let Some(column) = (0..table.columns().len()).find(|at| could_show_pay(job, table, *at))
    {
        report.stop(t::column_needs_payroll(quoted(table.header(Some(column)))));
    }
}

/// An HR system's report may hold salaries, and a column that is read as a job title is everyone's to see.
fn could_show_pay(job: &Job, table: &Table, at: usize) -> bool {
    let column = &table.columns()[at];
    let is_read = column.target.is_some_and(|target| ![IGNORE, "private"].contains(&target));
    let is_chosen_now = job.import.options.answers.iter().any(|(topic, answer)| match topic.about {
        About::Column => is_read && topic.subject == column.name,
        About::Field => *answer == column.name,
        _ => false,
    });
    let is_unusual = column.target.is_none() || table.field_named(&column.header) != column.target;
    let values = table.values(at);
    let is_numeric = values.iter().filter_map(|it| number::loosely(it)).count() * 2 > values.len();
    let header = spelling::key(&column.header).replace("payroll", "");
    let says_pay = WORDS_FOR_PAY.iter().any(|word| header.contains(word)) || Words::of(&column.header, "").is_net;
    let is_shown = column.target.is_some_and(|target| SHOWN_AS_TEXT.contains(&target));
    let is_suspect =
        is_shown || ((is_read || is_chosen_now) && says_pay) || (is_chosen_now && table.has_large_numbers(at));
    is_unusual && is_numeric && is_suspect
}
