//! `import people`: adds, changes and deactivates employees, so that the portal matches the file.

mod changes;
mod columns;
mod contested;
mod guards;
mod leaver_columns;
mod managers;
mod plan;
mod record;
mod returns;
mod status;

use std::collections::HashMap;

use contested::Contest;
use plan::Planned;
use portal_frontend::words as t;

use super::{ATTEMPTS, Job, Report, report::listed, table::Table};
use crate::{
    lifecycle::{self, Consequences},
    people::{Employee, store},
    portal::Operation,
    profile,
};

type ById<'a> = HashMap<&'a str, &'a Employee>;

pub async fn import(job: &mut Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    columns::find(table, report);
    leaver_columns::ask(table, report);
    if report.is_stopped() {
        return Ok(());
    }
    let unplanned = report.clone();
    for _ in 0..ATTEMPTS {
        *report = unplanned.clone();
        match attempt(job, table, report).await? {
            Some(changed_meanwhile) => job.everyone = changed_meanwhile,
            None => return Ok(()),
        }
    }
    report.stop(t::portal_keeps_changing());
    Ok(())
}

/// Plans and applies. If the stored people have changed in between, it applies nothing and gives them.
async fn attempt(job: &Job<'_>, table: &Table, report: &mut Report) -> anyhow::Result<Option<Vec<Employee>>> {
    let (db, today) = (&job.import.portal.db, job.import.actor.today);
    let before: ById = job.everyone.iter().map(|it| (it.id.as_str(), it)).collect();
    let mut after = plan::everyone(job, table, &before, report);
    guards::ask_about_reused_ids(db, table, &before, &mut after, report).await?;
    if !job.sees_pay {
        guards::keep_what_leads_to_pay(job, table, &before, &mut after, report).await?;
    }
    guards::ask_about_leavers(db, &before, &after, today, report).await?;
    let contests = contested::ask(&before, &mut after, report);
    changes::summarise(&before, &after, today, report);

    let Some(op) = job.begin(report).await? else { return Ok(None) };
    if let Some(stored) = Some(store::all(&op).await?).filter(|stored| *stored != job.everyone) {
        return Ok(Some(stored));
    }
    job.remember(&op, table, report).await?;
    if report.has_changes {
        let Consequences { signed_out, moved_requests } = save(&op, &table.grid.file_name, &before, after).await?;
        for Contest { request, field, was_replaced } in contests {
            profile::note_contest(&op, &request, field, was_replaced).await?;
        }
        report.summary.extend((!signed_out.is_empty()).then(|| t::signed_out_for_email(listed(signed_out.iter()))));
        report.summary.extend((moved_requests > 0).then(|| t::requests_moved(moved_requests)));
    }
    job.commit(op, table, report).await.map(|()| None)
}

/// Those whom the file lists or changes are marked as coming from it, today.
async fn save(
    op: &Operation<'_>,
    source: &str,
    before: &ById<'_>,
    mut after: Vec<Planned<'_>>,
) -> anyhow::Result<Consequences> {
    let mut records = Vec::new();
    for Planned { employee, row } in &mut after {
        let old = before.get(employee.id.as_str()).copied();
        if row.is_some() || old != Some(&*employee) {
            employee.source = source.into();
            employee.as_of = op.actor.today;
        }
        if old != Some(&*employee) {
            records.push((old, &*employee));
        }
    }
    lifecycle::apply(op, &records).await
}
