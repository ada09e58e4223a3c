//! Places a file's runs among those that are here, asking where they overlap, and then stores them.

use mcp_app_kit::{Code, Error};
use portal_frontend::{
    Phrase, Worded,
    pages::{Question, SamplePayslip},
    spelling::{date, sum},
    words as t,
};
use portal_model::{About, RunId, RunKind, RunNote, RunStatus, Who};

use super::totals;
use crate::{
    import::{ATTEMPTS, Job, Report, payees::Payees, table::Table},
    payroll::{
        placement::{Overlap, Placement, Stance, place},
        runs::{self, NewRun, Origin},
        view,
    },
    portal::Operation,
    repayment,
};

/// A payslip with many lines shows most of how a file was read.
const SAMPLE_CHOSEN_FROM: usize = 50;

struct Placed<'a> {
    new: &'a NewRun<'a>,
    fingerprint: &'a str,
    kind: RunKind,
    placement: Placement,
}

pub async fn place_and_store(
    job: &Job<'_>,
    table: &Table,
    new_runs: &[NewRun<'_>],
    payees: &Payees<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let db = &job.import.portal.db;
    let fingerprints: Vec<_> = new_runs.iter().map(NewRun::fingerprint).collect();
    let before = report.clone();
    for _ in 0..ATTEMPTS {
        *report = before.clone();
        let basis = runs::statuses(db).await?;
        let mut placed = Vec::new();
        for (new, fingerprint) in new_runs.iter().zip(&fingerprints) {
            match settle(job, table, new, fingerprint, report).await {
                Err(error) if error.downcast_ref::<Error>().is_some_and(|it| it.code == Code::Conflict) => {
                    report.stop(Error::from(error).for_people())
                }
                settled => placed.extend(settled?),
            }
        }
        placed.iter().for_each(|run| summarise(job, run, report));
        if let Some(run) = placed.last().filter(|_| report.is_dry_run) {
            report.payslip = sample(job, table, run).await?;
        }
        let Some(op) = job.begin(report).await? else { return Ok(()) };
        if runs::statuses(&op).await? != basis {
            continue;
        }
        runs::confirm_names(&op, &payees.newly_confirmed).await?;
        let source = job.remember(&op, table, report).await?;
        report.summary.clear();
        for run in &placed {
            job.import.progress.set_message(format!("Writing {}", run.new.pay_date));
            let origin = Origin {
                kind: run.kind,
                fingerprint: run.fingerprint,
                source,
                employer: table.mapping.employer.as_deref(),
            };
            store(job, &op, run, origin, report).await?;
        }
        return job.commit(op, table, report).await;
    }
    report.stop(t::portal_keeps_changing());
    Ok(())
}

/// `None` while an overlap has neither an answer nor a proposal.
async fn settle<'a>(
    job: &Job<'_>,
    table: &Table,
    new: &'a NewRun<'a>,
    fingerprint: &'a str,
    report: &mut Report,
) -> anyhow::Result<Option<Placed<'a>>> {
    let (db, options) = (&job.import.portal.db, job.import.options);
    let mut stance = match (options.replaces, new.kind) {
        (Some(run), _) => Stance::Corrects(run),
        (_, RunKind::OffCycle) => Stance::Extra,
        _ if options.regular => Stance::Regular,
        _ => Stance::Unknown,
    };
    let mut placement = place(db, new, fingerprint, stance).await?;
    if let Placement::Unclear(overlaps) = &placement {
        stance = match report.ask(overlap_question(new, table.mapping.employer.as_ref(), overlaps)).as_deref() {
            None => return Ok(None),
            Some("extra") => Stance::Extra,
            Some("regular") => Stance::Regular,
            Some(run) => Stance::Corrects(run.parse()?),
        };
        placement = place(db, new, fingerprint, stance).await?;
    }
    if matches!(placement, Placement::New { corrects: None, .. }) && new.slips.is_empty() && !report.is_refused() {
        report.stop(t::no_pay_in_file());
    }
    let kind = if stance == Stance::Extra { RunKind::OffCycle } else { new.kind };
    Ok(Some(Placed { new, fingerprint, kind, placement }))
}

fn overlap_question(new: &NewRun, employer: Option<&String>, overlaps: &[Overlap]) -> Question {
    let are_all_extra = overlaps.iter().all(|it| it.run.kind == RunKind::OffCycle);
    let evidence = overlaps.iter().map(|it| match &it.in_other_currency {
        Some((employee, currency)) => {
            t::run_in_other_currency(it.run.id.0, employee.as_str(), it.net_before.currency.code(), currency.code())
        }
        None => t::overlap_evidence(it.run.id.0, it.people, sum(it.net_before), sum(it.net_now)),
    });
    let is_other_employers =
        |it: &Overlap| it.run.employer.as_ref().zip(employer).is_some_and(|(theirs, own)| theirs != own);
    let restated: Vec<_> = overlaps
        .iter()
        .filter(|it| it.is_restated && !is_other_employers(it) && (it.run.kind == new.kind || are_all_extra))
        .collect();
    let proposal = match restated[..] {
        _ if overlaps.iter().any(|it| it.in_other_currency.is_some()) => None,
        [only] => Some(only.run.id.to_string()),
        [] if new.kind == RunKind::Opening => Some(overlaps[0].run.id.to_string()),
        [] => Some(if are_all_extra { "regular" } else { "extra" }.into()),
        _ => None,
    };
    Question::new(About::Overlap.of(new.pay_date), t::ask_overlap(date(new.pay_date)))
        .evidence(evidence)
        .choices(overlaps.iter().map(|it| (it.run.id, t::it_corrects_run(it.run.id.0))))
        .choices((new.kind == RunKind::Regular).then(|| ("extra", t::it_is_an_extra_payment())))
        .choices(are_all_extra.then(|| ("regular", t::it_is_regular_beside())))
        .proposing(proposal)
}

fn summarise(job: &Job, Placed { new, kind, placement, .. }: &Placed, report: &mut Report) {
    let options = job.import.options;
    let (state, is_draft) = match placement {
        Placement::Known(run) => {
            report.notes.extend(match run.status {
                RunStatus::Superseded => Some(t::replaced_by_correction(run.id.0)),
                RunStatus::Withdrawn => Some(t::withdrawn_run_stays(run.id.0)),
                _ => None,
            });
            (t::here_already_as(run.id.0), run.status == RunStatus::Draft)
        }
        Placement::New { corrects: Some(old), .. } => (t::run_corrects(old.id.0), true),
        _ if *kind == RunKind::OffCycle => (t::run_off_cycle(), true),
        _ if *kind == RunKind::Opening => (t::run_opening(), true),
        _ => (t::run_is_new(), true),
    };
    report.has_changes |=
        !matches!(placement, Placement::Known(_)) || (is_draft && (options.release || options.release_on_pay_day));
    report.releasable.extend(is_draft.then_some(new.pay_date));
    report.summary.push(t::run_planned(date(new.pay_date), state));
    report.totals.extend(totals::by_currency(new));
}

async fn sample(job: &Job<'_>, table: &Table, run: &Placed<'_>) -> anyhow::Result<Option<SamplePayslip>> {
    let fullest = run.new.slips.iter().take(SAMPLE_CHOSEN_FROM).rev().max_by_key(|slip| slip.lines.len());
    let Some(slip) = fullest.filter(|_| run.kind != RunKind::Opening) else { return Ok(None) };
    let Some(owner) = job.everyone.iter().find(|it| it.id.as_str() == slip.employee) else { return Ok(None) };
    let in_place_of = match &run.placement {
        Placement::Known(run) => Some(run.id),
        Placement::New { corrects, .. } => corrects
            .as_ref()
            .map(|old| if old.status == RunStatus::Draft { old.replaces.unwrap_or(old.id) } else { old.id }),
        Placement::Unclear(_) => None,
    };
    let unreleased = slip.as_stored(run.new.pay_date, run.kind, table.mapping.employer.clone());
    let slip = view::preview(&job.import.portal.db, &owner.id, unreleased, in_place_of, job.import.actor.today).await?;
    Ok(Some(SamplePayslip { owner: owner.name.clone(), slip }))
}

async fn store(
    job: &Job<'_>,
    op: &Operation<'_>,
    placed: &Placed<'_>,
    origin: Origin<'_>,
    report: &mut Report,
) -> anyhow::Result<()> {
    let (run, state) = match &placed.placement {
        Placement::Known(run) => {
            report.has_changes |= runs::update_details(op, run.id, placed.new).await?;
            (run.clone(), t::run_here_already())
        }
        Placement::New { corrects, redates } => {
            let run = runs::add(op, placed.new, origin, corrects.as_ref(), *redates).await?;
            let draft = corrects.as_ref().filter(|old| old.status == RunStatus::Draft);
            report.notes.extend(draft.map(|old| t::replaces_draft(run.id.0, old.id.0)));
            (run, t::run_is_new())
        }
        Placement::Unclear(_) => anyhow::bail!("an overlap was answered and is still unclear"),
    };
    let is_new_and_automatic = job.releases_on_pay_day && matches!(placed.placement, Placement::New { .. });
    let notes = match job.import.options {
        _ if run.status != RunStatus::Draft => Vec::new(),
        options if options.release => repayment::release_run(op, run.id, false).await?,
        options if options.release_on_pay_day || is_new_and_automatic => {
            repayment::release_on_pay_day(op, run.id).await?
        }
        _ => Vec::new(),
    };
    report.notes.extend(notes.iter().map(RunNote::words));
    let run = runs::get(op, run.id).await?;
    report.summary.push(t::run_imported(
        run.id.0,
        date(run.pay_date),
        state,
        run.shown().status_in_sentence(),
        run.shown().words(),
    ));
    report.summary.extend((run.can_be_released() && !run.is_scheduled).then(|| how_to_release(job, run.id)));
    Ok(())
}

fn how_to_release(job: &Job, run: RunId) -> Phrase {
    match job.import.actor.who {
        Who::Operator => Phrase::verbatim(format!("Nobody sees it until: employee-portal run release {run}")),
        _ => t::hidden_until_released(),
    }
}
