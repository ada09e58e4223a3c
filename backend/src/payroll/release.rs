//! Shows a run to its employees, or hides it again. `repayment` does either together with what it means for claims.

use anyhow::bail;
use chrono::{Days, NaiveDate};
use mcp_app_kit::Error;
use portal_frontend::{Worded, words as t};
use portal_model::{Currency, EmployeeId, LineKind, News, PayslipId, RunId, RunKind, RunStatus};

use super::{
    Line,
    runs::{Run, get},
};
use crate::{
    db::Reader,
    jobs::{self, Kind},
    notify::{self, Notification, Subject},
    params,
    portal::Operation,
};

/// Older pay is history that is being imported, and nobody is told of it.
const NEWS_FOR: Days = Days::new(45);

/// Gives the run, unless it was released already. `was_paid_twice` is a person's word that its twin is other pay.
pub async fn release(op: &Operation<'_>, id: RunId, was_paid_twice: bool) -> anyhow::Result<Option<Run>> {
    let run = get(op, id).await?;
    if run.status == RunStatus::Released {
        return Ok(None);
    }
    check(op, &run, was_paid_twice).await?;
    let sql = "UPDATE pay_runs SET status = 'superseded' WHERE first_version = $1 AND status = 'released'";
    op.execute(sql, &params![run.first_version]).await?;
    op.execute("UPDATE pay_runs SET status = 'released', is_scheduled = 0 WHERE id = $1", &params![id]).await?;
    op.audit("run.release", &id.to_string()).await?;
    announce(op, &run).await?;
    Ok(Some(run))
}

/// A correction is news only to those whose payslip it changes.
async fn announce(op: &Operation<'_>, run: &Run) -> anyhow::Result<()> {
    if !notify::is_on(op.settings) || run.kind == RunKind::Opening || run.pay_date < op.actor.today - NEWS_FOR {
        return Ok(());
    }
    let sql =
        "SELECT DISTINCT employee_id FROM payslips AS new WHERE run_id = $1 AND NOT EXISTS (SELECT 1 FROM payslips
        WHERE employee_id = new.employee_id AND pay_date = new.pay_date AND run_id + 0 = $2 AND id = new.id)";
    let recipients = op.all(sql, &params![run.id, run.replaces]).await?;
    let subject = Subject::Payslip { pay_date: run.pay_date };
    notify::enqueue(op, Notification { news: News::Payslip, subject, recipients }).await
}

async fn check(db: &Reader, run: &Run, was_paid_twice: bool) -> anyhow::Result<()> {
    let id = run.id;
    if let Some(columns) = &run.blocked_by {
        bail!(Error::conflict(t::run_has_unmapped_money(id.0, columns)));
    }
    if run.status != RunStatus::Draft && has_successor(db, run).await? {
        bail!(Error::conflict(t::run_was_replaced(id.0)).for_programs(format!(
            "A later run has taken the place of run {id}. To go back to it, withdraw that one first."
        )));
    }
    if let Some((twin, date)) = twin_of(db, run).await?.filter(|_| !was_paid_twice) {
        bail!(Error::conflict(t::run_has_twin(twin.0, date.to_string())).for_programs(format!(
            "Run {twin} holds the same pay under {date}. Withdraw it first, or if both were paid, give --paid-twice."
        )));
    }
    Ok(())
}

/// Whether a later version of it is live, or later pay of its kind for one of its people and its date.
pub async fn has_successor(db: &Reader, run: &Run) -> anyhow::Result<bool> {
    let later_version =
        "SELECT 1 FROM pay_runs WHERE first_version = $2 AND id > $1 AND status IN ('draft', 'released')";
    let rival = "SELECT 1 FROM payslips AS own
        JOIN payslips AS theirs ON theirs.employee_id = own.employee_id AND theirs.pay_date = own.pay_date
        JOIN pay_runs AS later ON later.id = theirs.run_id
        WHERE own.run_id = $1 AND later.first_version <> $2 AND later.kind = $3 AND later.kind <> 'off_cycle'
            AND later.status IN ('draft', 'released') LIMIT 1";
    Ok(db.has_row(later_version, &params![run.id, run.first_version]).await?
        || db.has_row(rival, &params![run.id, run.first_version, run.kind]).await?)
}

/// A live run that holds the same pay under another date: one of the two was imported to correct the other's date.
pub async fn twin_of(db: &Reader, run: &Run) -> anyhow::Result<Option<(RunId, NaiveDate)>> {
    let recorded = "SELECT live.id, live.pay_date FROM pay_runs AS new JOIN pay_runs AS old ON old.id = new.redates
        JOIN pay_runs AS live ON live.first_version IN (new.first_version, old.first_version) AND live.first_version <> $1
        WHERE $1 IN (new.first_version, old.first_version) AND live.status IN ('draft', 'released') LIMIT 1";
    // The same net for the same period, or without periods, in the same month of a run that was imported later.
    let by_content = "SELECT live.id, live.pay_date FROM (SELECT * FROM payslips WHERE run_id = $1 LIMIT 20) AS own
        JOIN payslips AS theirs ON theirs.employee_id = own.employee_id AND theirs.pay_date <> own.pay_date
            AND theirs.net = own.net AND COALESCE(theirs.period_end, '') = COALESCE(own.period_end, '')
        JOIN pay_runs AS live ON live.id = theirs.run_id AND live.kind = $2 AND live.status IN ('draft', 'released')
        WHERE own.period_end IS NOT NULL OR (live.id > $1 AND SUBSTR(theirs.pay_date, 1, 7) = SUBSTR(own.pay_date, 1, 7))
        GROUP BY live.id, live.pay_date
        HAVING COUNT(*) * 2 > (SELECT COUNT(*) FROM (SELECT 1 FROM payslips WHERE run_id = $1 LIMIT 20) AS tried) LIMIT 1";
    match db.optional(recorded, &params![run.first_version]).await? {
        None if run.status != RunStatus::Draft && run.kind != RunKind::Opening => {
            db.optional(by_content, &params![run.id, run.kind]).await
        }
        twin => Ok(twin),
    }
}

/// Has a draft released when its pay date begins, or no longer.
pub async fn schedule(op: &Operation<'_>, run: &Run, is_scheduled: bool) -> anyhow::Result<()> {
    if run.status != RunStatus::Draft {
        bail!(Error::conflict(t::run_is_not_live(run.id.0, run.status.words())));
    }
    if is_scheduled {
        check(op, run, false).await?;
    }
    let due = is_scheduled.then(|| op.settings.time_zone.start_of(run.pay_date));
    op.execute("UPDATE pay_runs SET is_scheduled = $2 WHERE id = $1", &params![run.id, is_scheduled]).await?;
    jobs::schedule(op, Kind::Release, &run.id.to_string(), due).await?;
    op.audit(if is_scheduled { "run.schedule" } else { "run.unschedule" }, &run.id.to_string()).await
}

/// Hides a draft or released run, which can be released again until another takes its place. Gives it if anyone saw it.
pub async fn withdraw(op: &Operation<'_>, id: RunId) -> anyhow::Result<Option<Run>> {
    let run = get(op, id).await?;
    if !run.is_live() {
        bail!(
            Error::conflict(t::run_is_not_live(id.0, run.status.words()))
                .for_programs(format!("Run {id} is {} already.", run.status))
        );
    }
    op.execute("UPDATE pay_runs SET status = 'withdrawn', is_scheduled = 0 WHERE id = $1", &params![id]).await?;
    op.audit("run.withdraw", &id.to_string()).await?;
    Ok(Some(run).filter(|run| run.status == RunStatus::Released))
}

pub struct Reimbursement {
    pub employee: EmployeeId,
    pub payslip: PayslipId,
    pub currency: Currency,
    pub line: Line,
    pub is_released: bool,
}

/// The reimbursement lines of a run and of all its corrections, whatever their status.
pub async fn reimbursements_in_any_version(db: &Reader, first_version: RunId) -> anyhow::Result<Vec<Reimbursement>> {
    let sql =
        "SELECT status, employee_id, payslips.id, currency, lines FROM pay_runs JOIN payslips ON run_id = pay_runs.id
        WHERE first_version = $1 AND has_reimbursements = 1 ORDER BY run_id, employee_id";
    let slips: Vec<(RunStatus, EmployeeId, PayslipId, Currency, Vec<Line>)> =
        db.all(sql, &params![first_version]).await?;
    let mut found = Vec::new();
    for (status, employee, payslip, currency, lines) in slips {
        let is_released = status == RunStatus::Released;
        for line in lines.into_iter().filter(|line| line.kind == LineKind::Reimbursement && line.amount != 0) {
            found.push(Reimbursement {
                employee: employee.clone(),
                payslip: payslip.clone(),
                currency,
                line,
                is_released,
            });
        }
    }
    Ok(found)
}
