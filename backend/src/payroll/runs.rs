//! Pay runs: draft, then released, then superseded by a correction or withdrawn.

use std::{collections::BTreeMap, sync::Arc};

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{pages::RunRow, words as t};
use portal_model::{Currency, EmployeeId, Labelled, LineKind, PayslipId, RunId, RunKind, RunStatus, SourceId, Tally};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{Line, StoredPayslip, ToDate};
use crate::{
    db::{Bind, Json, Reader, Transaction, Value},
    params,
    portal::Operation,
    spelling,
};

const SLIP_COLUMNS: &str = "employee_id, id, pay_date, period_start, period_end, currency, net, lines, gross_to_date, \
    net_to_date, country, has_reimbursements, details";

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
    /// Money columns that had no meaning when it was imported. Only drafts from schema 2 and before have any.
    pub blocked_by: Option<String>,
    pub is_scheduled: bool,
    totals: Vec<Tally>,
    /// The name of its file.
    source: String,
    pub employer: Option<String>,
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
            employer: self.employer.clone(),
            is_scheduled: self.is_scheduled,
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
    pub details: Vec<NewDetail<'a>>,
    pub country: Option<&'a str>,
}

/// Hours, a rate or a tax code, as the file has it.
#[derive(PartialEq)]
pub struct NewDetail<'a> {
    /// Empty unless it belongs to one line.
    pub line: &'a str,
    pub label: &'a str,
    pub value: &'a str,
}

impl NewSlip<'_> {
    fn stored_details(&self) -> Option<String> {
        let labelled = |NewDetail { line, label, value }: &NewDetail| Labelled {
            label: if line.is_empty() { (*label).into() } else { format!("{line}: {label}") },
            value: (*value).into(),
        };
        let details: Vec<_> = self.details.iter().map(labelled).collect();
        (!details.is_empty()).then(|| serde_json::to_string(&details).expect("plain data"))
    }

    /// As it would be read once it is released.
    pub fn as_stored(&self, pay_date: NaiveDate, run_kind: RunKind, employer: Option<String>) -> StoredPayslip {
        StoredPayslip {
            id: PayslipId::default(),
            pay_date,
            period_start: self.period.0,
            period_end: self.period.1,
            currency: self.currency,
            net: self.net,
            run_kind,
            run_id: RunId(i64::MAX),
            lines: serde_json::to_string(&self.lines).expect("plain data"),
            details: self.stored_details(),
            gross_to_date: self.to_date.gross,
            net_to_date: self.to_date.net,
            country: self.country.map(String::from),
            employer,
        }
    }
}

/// One pay date of a file. Its payslips are in order of employee.
pub struct NewRun<'a> {
    pub pay_date: NaiveDate,
    pub kind: RunKind,
    pub slips: Vec<NewSlip<'a>>,
    /// People whom the file lists with nothing but zeros. A correction takes their payslips away.
    pub unpaid: Vec<&'a str>,
    pub file_name: &'a str,
    pub dates_in_file: Arc<[NaiveDate]>,
}

/// What an import has settled about a new run.
pub struct Origin<'a> {
    pub kind: RunKind,
    pub fingerprint: &'a str,
    pub source: SourceId,
    pub employer: Option<&'a str>,
}

impl NewRun<'_> {
    /// The same for the same pay, in whatever order and spelling the file had it. Stored runs have theirs by
    /// this recipe, so it must not change.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new_with_prefix(format!("{} None", self.pay_date));
        let mut bytes = Vec::new();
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

/// The latest first.
pub async fn latest(db: &Reader, offset: usize, limit: usize) -> anyhow::Result<Vec<Run>> {
    db.all("SELECT * FROM pay_runs ORDER BY pay_date DESC, id DESC LIMIT $1 OFFSET $2", &params![limit, offset]).await
}

/// All that placing a new run depends on, since the payslips of a run never change.
pub async fn statuses(db: &Reader) -> anyhow::Result<Vec<(RunId, RunStatus)>> {
    db.all("SELECT id, status FROM pay_runs ORDER BY id", &[]).await
}

pub async fn has_pay_from(db: &Reader, employee: &EmployeeId, source: SourceId) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM payslips JOIN pay_runs ON pay_runs.id = run_id WHERE employee_id = $1 AND source_id = $2 LIMIT 1";
    db.has_row(sql, &params![employee, source]).await
}

/// Documents and letters with a salary count, and so do drafts, which may be released at any moment.
pub async fn has_pay(db: &Reader, employee: &EmployeeId) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM payslips WHERE employee_id = $1 UNION ALL SELECT 1 FROM documents WHERE employee_id = $1
        UNION ALL SELECT 1 FROM requests WHERE employee_id = $1 AND kind = 'salary_letter' LIMIT 1";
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
    origin: Origin<'_>,
    corrects: Option<&Run>,
    redates: Option<RunId>,
) -> anyhow::Result<Run> {
    let id: RunId = op.one("SELECT COALESCE(MAX(id), 0) + 1 FROM pay_runs", &[]).await?;
    // Correcting a draft takes over whatever released run that draft was to replace.
    let replaces = corrects.and_then(|old| if old.status == RunStatus::Released { Some(old.id) } else { old.replaces });
    let sql = "INSERT INTO pay_runs (id, pay_date, kind, status, fingerprint, replaces, first_version, source,
            source_id, employer, redates)
        VALUES ($1, $2, $3, 'draft', $4, $5, $6, $7, $8, $9, $10)";
    let Origin { kind, fingerprint, source, employer } = origin;
    let (kind, first_version) = corrects.map_or((kind, id), |old| (old.kind, old.first_version));
    op.execute(
        sql,
        &params![
            id,
            new.pay_date,
            kind,
            fingerprint,
            replaces,
            first_version,
            new.file_name,
            source,
            employer,
            redates
        ],
    )
    .await?;

    let pay_date = new.pay_date.value();
    let rows = (0..new.slips.len()).map(|at| {
        let NewSlip { employee, currency, period, net, lines, to_date, country, .. } = &new.slips[at];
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
            new.slips[at].stored_details().map_or(Value::Null, Value::Text),
        ]
    });
    op.insert_all("payslips", &format!("run_id, {SLIP_COLUMNS}"), rows).await?;

    let mut blocked_by = None;
    if let Some(old) = corrects {
        let sql = format!(
            "INSERT INTO payslips (run_id, {SLIP_COLUMNS}) SELECT $1, {SLIP_COLUMNS} FROM payslips AS old
            WHERE run_id = $2 AND NOT EXISTS
                (SELECT 1 FROM payslips WHERE employee_id = old.employee_id AND pay_date = old.pay_date
                AND run_id + 0 = $1)"
        );
        if op.execute(&sql, &params![id, old.id]).await? > 0 {
            blocked_by = old.blocked_by.clone();
        }
        let is_paid = |employee: &str| new.slips.binary_search_by_key(&employee, |slip| slip.employee).is_ok();
        let unpaid: Vec<_> = new.unpaid.iter().filter(|it| !is_paid(it)).map(|it| params![id, it]).collect();
        op.execute_each("DELETE FROM payslips WHERE employee_id = $2 AND run_id + 0 = $1", unpaid).await?;
        op.execute(
            "UPDATE pay_runs SET status = 'superseded', is_scheduled = 0 WHERE id = $1 AND status = 'draft'",
            &params![old.id],
        )
        .await?;
    }
    let sql = "UPDATE pay_runs SET totals = $2, blocked_by = $3 WHERE id = $1";
    op.execute(sql, &params![id, Json(control_totals(op, id).await?), blocked_by]).await?;
    op.audit("run.import", &id.to_string()).await?;
    get(op, id).await
}

/// Gives a run the hours, rates and tax codes that its file has only now been mapped for. False if it had them.
pub async fn update_details(tx: &Transaction, run: RunId, new: &NewRun<'_>) -> anyhow::Result<bool> {
    let sql = "UPDATE payslips SET details = $4
        WHERE employee_id = $2 AND run_id + 0 = $1 AND currency = $3 AND COALESCE(details, '') <> $4";
    let rows =
        new.slips.iter().filter_map(|slip| Some(params![run, slip.employee, slip.currency, slip.stored_details()?]));
    Ok(tx.execute_each(sql, rows.collect::<Vec<_>>()).await? > 0)
}

/// After payslips have been deleted from it.
pub async fn recount(tx: &Transaction, run: RunId) -> anyhow::Result<()> {
    let totals = Json(control_totals(tx, run).await?);
    tx.execute("UPDATE pay_runs SET totals = $2 WHERE id = $1", &params![run, totals]).await.map(drop)
}

async fn control_totals(db: &Reader, run: RunId) -> anyhow::Result<Vec<Tally>> {
    let sql = "SELECT currency, COUNT(*), CAST(SUM(net) AS BIGINT) FROM payslips WHERE run_id = $1 GROUP BY currency
        ORDER BY currency";
    let tally = |(currency, count, net): (Currency, usize, i64)| Tally { count, total: currency.minor(net) };
    Ok(db.all(sql, &params![run]).await?.into_iter().map(tally).collect())
}

/// A payslip that a document could belong to.
#[derive(Deserialize)]
pub struct Candidate {
    pub run_id: RunId,
    pub id: PayslipId,
    pub pay_date: NaiveDate,
    pub net: i64,
}

pub async fn candidates(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<Candidate>> {
    let sql = "SELECT run_id, payslips.id, payslips.pay_date, net FROM payslips JOIN pay_runs AS run ON run.id = run_id
        WHERE employee_id = $1 AND status IN ('draft', 'released') AND kind <> 'opening'
            AND run_id NOT IN (SELECT replaces FROM pay_runs WHERE replaces IS NOT NULL AND status = 'draft')
        ORDER BY run_id";
    db.all(sql, &params![employee]).await
}

pub async fn confirmed_names(db: &Reader) -> anyhow::Result<BTreeMap<String, EmployeeId>> {
    Ok(db.all("SELECT name_key, employee_id FROM confirmed_names", &[]).await?.into_iter().collect())
}

pub async fn confirm_names(tx: &Transaction, names: &BTreeMap<String, EmployeeId>) -> anyhow::Result<()> {
    let sql = "INSERT INTO confirmed_names (name_key, employee_id) VALUES ($1, $2)
        ON CONFLICT (name_key) DO UPDATE SET employee_id = $2";
    tx.execute_each(sql, names.iter().map(|(name, id)| params![name, id]).collect::<Vec<_>>()).await.map(drop)
}
