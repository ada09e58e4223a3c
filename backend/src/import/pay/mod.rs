//! `import pay`: one run for each pay date in the file, whether it is laid out long, wide or as a journal.

mod columns;
mod layout;
mod payees;
mod read;
mod reconcile;
mod rows;
mod totals;
mod values;

use std::collections::BTreeMap;

use layout::Layout;
pub use layout::{LINE_KINDS, line_kind};
use mcp_app_kit::{Code, Error};
use portal_frontend::Worded;
use portal_frontend::{Phrase, words as t};
use portal_model::{RunKind, RunNote, RunStatus, Who};

use super::{Import, Report, limits::MOST_PAY_DATES, report::listed, table::Table};
use crate::{
    payroll::{
        placement::{Placement, place},
        runs::{self, NewRun},
    },
    people,
    portal::Operation,
    repayment,
};

pub async fn import(import: &Import<'_>, mut table: Table, report: &mut Report) -> anyhow::Result<()> {
    let Import { portal, options, .. } = import;
    let layout = Layout::of(&mut table, report);
    if report.is_stopped() {
        return Ok(());
    }
    let everyone = people::store::all(&portal.db).await?;
    let confirmed = runs::confirmed_names(&portal.db).await?;
    if everyone.is_empty() {
        report.stop(t::no_people_yet());
        return Ok(());
    }
    import.progress.set_message("Checking");
    let (reconcile::Checked { slips, unpaid }, newly_confirmed) = {
        let mut payees = payees::Payees::new(&table, &everyone, confirmed);
        let drafts = read::payslips(import, &table, &layout, &mut payees, report);
        let checked = reconcile::checked(drafts, &table, &layout, &payees, options.opening, report);
        let newly_confirmed = payees.confirmations(&checked.slips, options.confirm_names, report);
        (checked, newly_confirmed)
    };
    let mut by_date: BTreeMap<_, Vec<_>> = BTreeMap::new();
    slips.into_iter().for_each(|(date, slip)| by_date.entry(date).or_default().push(slip));
    unpaid.iter().filter(|_| options.replaces.is_some()).for_each(|(date, _)| _ = by_date.entry(*date).or_default());
    if by_date.is_empty() && !report.is_refused() {
        report.stop(t::no_pay_in_file());
    }
    if by_date.len() > MOST_PAY_DATES {
        report.stop(t::too_large_file(t::limit_pay_dates(MOST_PAY_DATES)));
        return Ok(());
    }
    if by_date.len() > 1 && options.replaces.is_some() {
        report.stop(t::replaces_one_date());
    }
    let kind = match (options.opening, options.off_cycle) {
        (true, _) => RunKind::Opening,
        (_, true) => RunKind::OffCycle,
        _ => RunKind::Regular,
    };
    let dates: Vec<_> = by_date.keys().copied().collect();
    // Hashed before the write lock is taken.
    let new_run = |(pay_date, slips)| NewRun {
        pay_date,
        kind,
        slips,
        unpaid: unpaid.iter().filter(|(date, _)| *date == pay_date).map(|(_, employee)| *employee).collect(),
        source: &table.source,
        dates_in_file: &dates,
        blocked_by: layout.unmapped_money.as_ref().map(Phrase::to_string),
    };
    let new_runs: Vec<_> = by_date.into_iter().map(new_run).map(|run| (run.fingerprint(), run)).collect();
    if report.is_refused() && !options.dry_run {
        return Ok(());
    }

    let op = import.begin().await?;
    report.has_changes = !newly_confirmed.is_empty();
    runs::confirm_names(&op, newly_confirmed).await?;
    for (fingerprint, run) in &new_runs {
        import.progress.set_message(format!("Writing {}", run.pay_date));
        match store(import, &op, run, fingerprint, report).await {
            Err(error) if error.downcast_ref::<Error>().is_some_and(|it| it.code == Code::Conflict) => {
                report.stop(Error::from(error).for_people())
            }
            stored => stored?,
        }
    }
    import.finish(op, "pay.import", &table.source, report).await
}

async fn store(
    import: &Import<'_>,
    op: &Operation<'_>,
    new: &NewRun<'_>,
    fingerprint: &str,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (run, state) = match place(op, new, fingerprint, import.options.replaces, import.options.regular).await? {
        Placement::Known(run) => {
            report
                .notes
                .extend((run.status == RunStatus::Superseded).then(|| t::replaced_by_correction(run.id.to_string())));
            (run, t::run_here_already())
        }
        Placement::New { corrects } => {
            report.has_changes = true;
            let run = runs::add(op, new, fingerprint, corrects.as_ref()).await?;
            let draft = corrects.filter(|old| old.status == RunStatus::Draft);
            report.notes.extend(draft.map(|old| t::replaces_draft(run.id.to_string(), old.id.to_string())));
            (run, t::run_is_new())
        }
        Placement::Unclear(others) if others.iter().all(|run| run.kind == RunKind::OffCycle) => {
            report.stop(t::overlaps_off_cycle(
                listed(others.iter().map(|run| run.id)),
                new.pay_date.to_string(),
                others[0].id.to_string(),
            ));
            return Ok(());
        }
        Placement::Unclear(others) => {
            report.stop(t::overlaps_run(
                new.pay_date.to_string(),
                listed(others.iter().map(|run| run.id)),
                others[0].id.to_string(),
            ));
            return Ok(());
        }
    };
    if import.options.release && run.status == RunStatus::Draft {
        report.has_changes = true;
        report.notes.extend(repayment::release_run(op, run.id).await?.iter().map(RunNote::words));
    }
    let run = runs::get(op, run.id).await?;
    report.summary.push(t::run_imported(
        run.id.to_string(),
        run.pay_date.to_string(),
        &state,
        status_in_sentence(run.status),
        run.shown().words(),
    ));
    report.summary.extend(totals::by_currency(&new.slips).map(|totals| indented(t::in_this_file(totals))));
    if run.can_be_released() && !import.options.dry_run {
        report.summary.push(indented(match import.actor.who {
            Who::Operator => Phrase::verbatim(format!("Nobody sees it until: employee-portal run release {}", run.id)),
            _ => t::hidden_until_released(),
        }));
    }
    Ok(())
}

fn indented(line: Phrase) -> Phrase {
    Phrase::joined([Phrase::verbatim("  "), line], "")
}

fn status_in_sentence(status: RunStatus) -> Phrase {
    match status {
        RunStatus::Draft => t::run_draft_in_sentence(),
        RunStatus::Released => t::run_released_in_sentence(),
        RunStatus::Superseded => t::run_superseded_in_sentence(),
        RunStatus::Withdrawn => t::run_withdrawn_in_sentence(),
    }
}
