//! An employee's released payslips. Nothing here reads a draft, superseded or withdrawn run.

use chrono::NaiveDate;
use portal_model::{Currency, EmployeeId, PayslipId, RunKind};
use serde::Deserialize;

use super::StoredPayslip;
use crate::{db::Reader, params};

/// Oldest first. On one date, the regular payslip comes before any other.
pub async fn history(
    db: &Reader,
    employee: &EmployeeId,
    from: Option<NaiveDate>,
) -> anyhow::Result<Vec<StoredPayslip>> {
    let sql = "SELECT id, pay_date, period_start, period_end, currency, net, run_kind, run_id, lines,
            gross_to_date, net_to_date, country, details, employer
        FROM released_payslips WHERE employee_id = $1 AND pay_date >= COALESCE($2, '')";
    let mut payslips: Vec<StoredPayslip> = db.all(sql, &params![employee, from]).await?;
    payslips.sort_by_key(|payslip| (payslip.pay_date, payslip.run_kind, payslip.run_id));
    Ok(payslips)
}

pub async fn is_released(db: &Reader, employee: &EmployeeId, id: &PayslipId) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM released_payslips WHERE employee_id = $1 AND id = $2 AND run_kind <> 'opening'";
    db.has_row(sql, &params![employee, id]).await
}

pub async fn latest_currency(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Option<Currency>> {
    db.optional(
        "SELECT currency FROM released_payslips WHERE employee_id = $1 ORDER BY pay_date DESC LIMIT 1",
        &params![employee],
    )
    .await
}

#[derive(Deserialize)]
pub struct Payee {
    pub country: Option<String>,
    pub region: Option<String>,
    /// The day from which payslips can be expected.
    pub hire_date: Option<NaiveDate>,
    pub first_paid: Option<NaiveDate>,
    pub last_paid: Option<NaiveDate>,
    /// The calendar of the source of their latest regular pay.
    pub pay_days: Option<String>,
}

pub async fn payee(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Payee> {
    let sql = "SELECT country, region, hire_date,
        (SELECT pay_date FROM released_payslips WHERE employee_id = $1 AND run_kind <> 'opening'
            ORDER BY pay_date LIMIT 1) AS first_paid,
        (SELECT pay_date FROM released_payslips WHERE employee_id = $1 AND run_kind <> 'opening'
            ORDER BY pay_date DESC LIMIT 1) AS last_paid,
        (SELECT pay_days FROM sources WHERE id = (SELECT source_id FROM released_payslips
            WHERE employee_id = $1 AND run_kind = 'regular' ORDER BY pay_date DESC LIMIT 1)) AS pay_days
        FROM employees WHERE id = $1";
    db.one(sql, &params![employee]).await
}

/// Whether this payslip has taken the place of a different one that its owner could see.
pub async fn is_corrected(db: &Reader, employee: &EmployeeId, payslip: &StoredPayslip) -> anyhow::Result<bool> {
    let sql = "WITH RECURSIVE earlier (id) AS (
            SELECT replaces FROM pay_runs WHERE id = $2
            UNION ALL SELECT replaces FROM pay_runs JOIN earlier ON pay_runs.id = earlier.id)
        SELECT 1 FROM payslips WHERE employee_id = $1 AND pay_date = $3 AND currency = $4 AND id <> $5
            AND run_id IN (SELECT id FROM earlier) LIMIT 1";
    db.has_row(sql, &params![employee, payslip.run_id, payslip.pay_date, payslip.currency, payslip.id]).await
}

/// The id, date and kind of each, the latest first. It reads no amount.
pub async fn dates(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<(PayslipId, NaiveDate, RunKind)>> {
    let sql = "SELECT id, pay_date, run_kind FROM released_payslips WHERE employee_id = $1 AND run_kind <> 'opening'
        ORDER BY pay_date DESC, run_id DESC";
    db.all(sql, &params![employee]).await
}
