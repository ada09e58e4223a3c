//! `import absences`: who is away when. Notes and certificates are never read.

mod mirror;
mod rows;

use portal_frontend::{spelling::date, words as t};

use super::{
    Job, Report,
    leave::{WORDS_FOR_TYPE, bookings, rows_and_people},
    roster::Roster,
    sources,
    table::Table,
};
use crate::{payroll::runs, people::leave, spelling, time_off::absences};

pub async fn import(job: &Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    let db = &job.import.portal.db;
    let roster = Roster::new(&job.everyone);
    table.need_people(&roster, report);
    find_columns(table, report);
    let table = &*table;
    let Some((rows, payees)) = rows_and_people(db, table, &roster, report).await? else { return Ok(()) };
    let today = job.import.actor.today;
    let balances: Vec<_> = leave::types(db).await?.into_iter().map(|(name, _)| name).collect();
    let listed = rows::read(table, &rows, &payees, &balances, today, report);
    let deducts_bookings = bookings::of_stored_balances(db, report).await?;
    let source = sources::all(db).await?.into_iter().find(|source| source.name == job.source).map(|source| source.id);
    let stored = absences::of_source(db, source).await?;
    let (saved, removed) = mirror::changes(&listed, &stored, today, report);
    let days =
        listed.iter().map(|it| it.absence.first_day).min().zip(listed.iter().map(|it| it.absence.last_day).max());
    let standing = listed.iter().filter(|it| !it.is_cancelled).count();
    report
        .summary
        .extend(days.map(|(first, last)| t::absences_imported(standing, date(first), date(last), saved.len())));
    report.summary.extend((!removed.is_empty()).then(|| t::absences_removed(removed.len())));
    report.has_changes = !saved.is_empty() || !removed.is_empty() || deducts_bookings.is_some();
    let Some(op) = job.begin(report).await? else { return Ok(()) };
    runs::confirm_names(&op, &payees.newly_confirmed).await?;
    let source = job.remember(&op, table, report).await?;
    absences::change(&op, source, &saved, &removed).await?;
    if let Some(deducts_bookings) = deducts_bookings {
        bookings::settle_stored_balances(&op, deducts_bookings).await?;
    }
    job.commit(op, table, report).await
}

fn find_columns(table: &mut Table, report: &mut Report) {
    let likely_type = |it: &Table| it.first_headed(&it.holding_words(), &WORDS_FOR_TYPE);
    table.need("leave_type", likely_type, report);
    let dates = |it: &Table| it.holding(spelling::date::is_date);
    let headed = |it: &Table, words: &[&str]| it.first_headed(&dates(it), words);
    let likely_start =
        |it: &Table| headed(it, &["start", "from", "begin", "startdatum"]).or(dates(it).first().copied());
    table.need("first_day", likely_start, report);
    // A file with a row for each day has no last day.
    if table.field("last_day").is_none()
        && let Some(column) = headed(table, &["end", "to", "until", "enddatum"]).or(dates(table).first().copied())
        && !table.columns()[column].is_answered
    {
        table.suggest(column, "last_day", t::may_hold_last_days(), report);
    }
    let says_status = |it: &Table| it.first_headed(&it.holding_words(), &["status", "state", "approval"]);
    if let Some(column) = says_status(table).filter(|_| table.field("approval").is_none()) {
        table.suggest(column, "approval", t::may_hold_statuses(), report);
    }
}
