//! Pay runs: draft, then released, then superseded by a correction or withdrawn.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{pages::RunRow, words as t};
use portal_model::{Currency, EmployeeId, LineKind, PayslipId, RunId, RunKind, RunStatus, Tally};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Line, ToDate};
use crate::{
    db::{Bind, Json, Reader, Transaction, Value},
    params,
    portal::Operation,
    spelling,
};

const SLIP_COLUMNS: &str = "employee_id, id, pay_date, period_start, period_end, currency, net, lines, gross_to_date, \
    net_to_date, country, has_reimbursements";

#[derive(Clone, Deserialize)]
pub struct Run {
    pub id: RunId,
    pub pay_date: NaiveDate,
    pub kind: RunKind,
    pub status: RunStatus,
    pub(super) fingerprint: String,
    /// The run that its line of corrections started with.
    pub first_version: RunId,
    pub replaces: Option<RunId>,
    pub blocked_by: Option<String>,
    totals: Vec<Tally>,
    source: String,
}

impl Run {
    pub fn is_live(&self) -> bool {
        matches!(self.status, RunStatus::Draft | RunStatus::Released)
    }

    pub fn can_be_released(&self) -> bool {
        matches!(self.status, RunStatus::Draft | RunStatus::Withdrawn) && self.blocked_by.is_none()
    }

    pub fn shown(&self) -> RunRow {
        RunRow {
            id: self.id,
            pay_date: self.pay_date,
            kind: self.kind,
            status: self.status,
            totals: self.totals.clone(),
            source: self.source.clone(),
            replaces: self.replaces,
            blocked_by: self.blocked_by.clone(),
            can_release: self.can_be_released(),
            can_withdraw: self.is_live(),
        }
    }
}

pub struct NewSlip<'a> {
    pub employee: &'a str,
    pub currency: Currency,
    pub period: (Option<NaiveDate>, Option<NaiveDate>),
    pub net: i64,
    pub lines: Vec<Line<&'a str>>,
    pub to_date: ToDate,
    pub country: Option<&'a str>,
}

/// One pay date of a file. Its payslips are in order of employee.
pub struct NewRun<'a> {
    pub pay_date: NaiveDate,
    pub kind: RunKind,
    pub slips: Vec<NewSlip<'a>>,
    /// People whom the file lists with nothing but zeros. A correction takes their payslips away.
    pub unpaid: Vec<&'a str>,
    pub source: &'a str,
    pub dates_in_file: &'a [NaiveDate],
    /// Money columns that nothing maps.
    pub blocked_by: Option<String>,
}

impl NewRun<'_> {
    /// The same for the same pay, in whatever order and spelling the file had it.
    pub fn fingerprint(&self) -> String {
        let (mut hash, mut bytes) =
            (Sha256::new_with_prefix(format!("{} {:?}", self.pay_date, self.blocked_by)), Vec::new());
        for slip in &self.slips {
            let mut lines: Vec<_> = slip.lines.iter().collect();
            lines.sort_unstable();
            bytes.clear();
            let stated = (slip.employee, slip.currency.code(), slip.period, slip.net, slip.to_date.gross);
            serde_json::to_writer(&mut bytes, &(stated, slip.to_date.net, lines)).expect("plain data");
            hash.update(&bytes);
        }
        spelling::hex(&hash.finalize())
    }
}

pub async fn on_date(db: &Reader, date: NaiveDate) -> anyhow::Result<Vec<Run>> {
    db.all("SELECT * FROM pay_runs WHERE pay_date = $1 ORDER BY id", &params![date]).await
}

pub async fn latest(db: &Reader, limit: usize) -> anyhow::Result<Vec<Run>> {
    db.all("SELECT * FROM pay_runs ORDER BY pay_date DESC, id DESC LIMIT $1", &params![limit]).await
}

/// Tax forms count, and so do drafts, which may be released at any moment.
pub async fn has_pay(db: &Reader, employee: &EmployeeId) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM payslips WHERE employee_id = $1 UNION ALL SELECT 1 FROM documents WHERE employee_id = $1
        LIMIT 1";
    db.has_row(sql, &params![employee]).await
}

pub async fn get(db: &Reader, id: RunId) -> anyhow::Result<Run> {
    let run = db.optional("SELECT * FROM pay_runs WHERE id = $1", &params![id]).await?;
    Ok(run.ok_or_else(|| {
        Error::not_found(t::no_such_run(id.0))
            .for_programs(format!("There is no run {id}. `employee-portal run list` shows them."))
    })?)
}

/// Stores `new` as a draft. People of the corrected run who are not in it keep the payslips that they had.
pub async fn add(
    op: &Operation<'_>,
    new: &NewRun<'_>,
    fingerprint: &str,
    corrects: Option<&Run>,
) -> anyhow::Result<Run> {
    let id: RunId = op.one("SELECT COALESCE(MAX(id), 0) + 1 FROM pay_runs", &[]).await?;
    // Correcting a draft takes over whatever released run that draft was to replace.
    let replaces = corrects.and_then(|old| if old.status == RunStatus::Released { Some(old.id) } else { old.replaces });
    let sql = "INSERT INTO pay_runs (id, pay_date, kind, status, fingerprint, replaces, first_version, source)
        VALUES ($1, $2, $3, 'draft', $4, $5, $6, $7)";
    let (kind, first_version) = corrects.map_or((new.kind, id), |old| (old.kind, old.first_version));
    op.execute(sql, &params![id, new.pay_date, kind, fingerprint, replaces, first_version, new.source]).await?;

    let pay_date = new.pay_date.value();
    let rows = (0..new.slips.len()).map(|at| {
        let NewSlip { employee, currency, period, net, lines, to_date, country } = &new.slips[at];
        let lines = serde_json::to_string(lines).expect("plain data");
        // Made from its content, so that a payslip which a correction leaves alone keeps its document.
        let content = Sha256::new_with_prefix(&lines)
            .chain_update(format!("{employee}\n{}{net} {first_version}", currency.code()));
        let slip_id = spelling::hex(&content.finalize()[..8]);
        let has_reimbursements = new.slips[at].lines.iter().any(|line| line.kind == LineKind::Reimbursement);
        [
            id.value(),
            employee.value(),
            Value::Text(slip_id),
            pay_date.clone(),
            period.0.value(),
            period.1.value(),
            currency.value(),
            net.value(),
            Value::Text(lines),
            to_date.gross.value(),
            to_date.net.value(),
            country.value(),
            has_reimbursements.value(),
        ]
    });
    op.insert_all("payslips", &format!("run_id, {SLIP_COLUMNS}"), rows).await?;

    let mut blocked_by = new.blocked_by.clone();
    if let Some(old) = corrects {
        let sql = format!(
            "INSERT INTO payslips (run_id, {SLIP_COLUMNS}) SELECT $1, {SLIP_COLUMNS} FROM payslips AS old
            WHERE run_id = $2 AND NOT EXISTS
                (SELECT 1 FROM payslips WHERE employee_id = old.employee_id AND pay_date = old.pay_date
                AND run_id + 0 = $1)"
        );
        if op.execute(&sql, &params![id, old.id]).await? > 0 {
            blocked_by = blocked_by.or(old.blocked_by.clone());
        }
        let is_paid = |employee: &str| new.slips.binary_search_by_key(&employee, |slip| slip.employee).is_ok();
        let unpaid: Vec<_> = new.unpaid.iter().filter(|it| !is_paid(it)).map(|it| params![id, it]).collect();
        op.execute_each("DELETE FROM payslips WHERE employee_id = $2 AND run_id + 0 = $1", unpaid).await?;
        op.execute("UPDATE pay_runs SET status = 'superseded' WHERE id = $1 AND status = 'draft'", &params![old.id])
            .await?;
    }
    let sql = "UPDATE pay_runs SET totals = $2, blocked_by = $3 WHERE id = $1";
    op.execute(sql, &params![id, Json(control_totals(op, id).await?), blocked_by]).await?;
    op.audit("run.import", &id.to_string()).await?;
    get(op, id).await
}

async fn control_totals(db: &Reader, run: RunId) -> anyhow::Result<Vec<Tally>> {
    let sql = "SELECT currency, COUNT(*), CAST(SUM(net) AS BIGINT) FROM payslips WHERE run_id = $1 GROUP BY currency
        ORDER BY currency";
    let tally = |(currency, count, net): (Currency, usize, i64)| Tally { count, total: currency.minor(net) };
    Ok(db.all(sql, &params![run]).await?.into_iter().map(tally).collect())
}

/// The payslips that a document of this date could belong to.
pub async fn current_payslips(
    db: &Reader,
    employee: &EmployeeId,
    date: NaiveDate,
) -> anyhow::Result<Vec<(RunId, PayslipId)>> {
    let sql = "SELECT run_id, payslips.id FROM payslips JOIN pay_runs AS run ON run.id = run_id
        WHERE employee_id = $1 AND payslips.pay_date = $2 AND status IN ('draft', 'released') AND kind <> 'opening'
            AND NOT EXISTS (SELECT 1 FROM pay_runs WHERE replaces = run.id AND status = 'draft') ORDER BY run_id";
    db.all(sql, &params![employee, date]).await
}

pub async fn confirmed_names(db: &Reader) -> anyhow::Result<BTreeMap<String, EmployeeId>> {
    Ok(db.all("SELECT name_key, employee_id FROM confirmed_names", &[]).await?.into_iter().collect())
}

pub async fn confirm_names(tx: &Transaction, names: Vec<(String, EmployeeId)>) -> anyhow::Result<()> {
    let sql = "INSERT INTO confirmed_names (name_key, employee_id) VALUES ($1, $2)
        ON CONFLICT (name_key) DO UPDATE SET employee_id = $2";
    tx.execute_each(sql, names.into_iter().map(|(name, id)| params![name, id])).await.map(drop)
}
