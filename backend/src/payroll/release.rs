//! Shows a run to its employees, or hides it again. `repayment` does either together with what it means for claims.

use anyhow::bail;
use mcp_app_kit::Error;
use portal_frontend::{Worded, words as t};
use portal_model::{Currency, EmployeeId, LineKind, PayslipId, RunId, RunStatus};

use super::{
    Line,
    runs::{Run, get},
};
use crate::{db::Reader, params, portal::Operation};

/// Gives the run, unless it was released already.
pub async fn release(op: &Operation<'_>, id: RunId) -> anyhow::Result<Option<Run>> {
    let run = get(op, id).await?;
    if run.status == RunStatus::Released {
        return Ok(None);
    }
    if let Some(columns) = &run.blocked_by {
        bail!(Error::conflict(t::run_has_unmapped_money(id.0, columns)));
    }
    let rival_sql = "SELECT later.id FROM payslips AS own
        JOIN payslips AS theirs ON theirs.employee_id = own.employee_id AND theirs.pay_date = own.pay_date
        JOIN pay_runs AS later ON later.id = theirs.run_id
        WHERE own.run_id = $1 AND later.id > $1 AND later.kind = $2 AND later.status IN ('draft', 'released')
            AND (later.kind <> 'off_cycle' OR later.first_version = $3) LIMIT 1";
    let has_rival =
        run.status == RunStatus::Withdrawn && op.has_row(rival_sql, &params![id, run.kind, run.first_version]).await?;
    if run.status == RunStatus::Superseded || has_rival {
        bail!(Error::conflict(t::run_was_replaced(id.0)).for_programs(format!(
            "A later run has taken the place of run {id}. To go back, import its file with --replaces."
        )));
    }
    let sql = "UPDATE pay_runs SET status = 'superseded' WHERE first_version = $1 AND status = 'released'";
    op.execute(sql, &params![run.first_version]).await?;
    op.execute("UPDATE pay_runs SET status = 'released' WHERE id = $1", &params![id]).await?;
    op.audit("run.release", &id.to_string()).await?;
    Ok(Some(run))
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
    op.execute("UPDATE pay_runs SET status = 'withdrawn' WHERE id = $1", &params![id]).await?;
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
