//! Approved claims go into a numbered batch once, and are paid when the batch is.

use std::io::Write;

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{
    views::{self, ClaimTotal, Repayments},
    words as t,
};
use portal_model::{BatchNumber, Currency, EmployeeId, RequestId, Tally};
use serde::Deserialize;

use crate::{
    db::{Json, Reader, Transaction},
    paging::Page,
    params,
    portal::Operation,
    requests::{self, Record, routing, store::COLUMNS},
    spelling, spreadsheet,
    travel::claim::payment,
};

const PAGE: usize = 12;
/// So that memory does not grow with a batch.
const CLAIMS_AT_ONCE: usize = 500;

#[derive(Deserialize)]
pub struct Batch {
    pub number: BatchNumber,
    created_on: NaiveDate,
    paid_on: Option<NaiveDate>,
    totals: Vec<Tally>,
    paid_by_payslip: Vec<Tally>,
}

impl From<Batch> for views::Batch {
    fn from(Batch { number, created_on, paid_on, totals, paid_by_payslip }: Batch) -> Self {
        Self { number, created_on, paid_on, totals: shown(&totals), paid_by_payslip: shown(&paid_by_payslip) }
    }
}

fn shown(tallies: &[Tally]) -> Vec<ClaimTotal> {
    tallies.iter().map(ClaimTotal::from).collect()
}

fn tally(currency: Currency, count: usize, minor: i64) -> Tally {
    Tally { count, total: currency.minor(minor) }
}

/// The approved claims that are in no batch yet.
pub struct Ready {
    totals: Vec<Tally>,
    /// Differs once a claim has joined or left them.
    pub revision: i64,
}

impl Ready {
    pub async fn load(db: &Reader) -> anyhow::Result<Self> {
        let sql = "SELECT currency, COUNT(*), CAST(SUM(total) AS BIGINT), CAST(SUM(number) AS BIGINT) FROM requests
            WHERE kind = 'claim' AND status = 'approved' GROUP BY currency ORDER BY currency";
        let sums: Vec<(Currency, usize, i64, i64)> = db.all(sql, &[]).await?;
        // Twelve hex digits fit a JavaScript number.
        let revision = i64::from_str_radix(&spelling::digest(serde_json::to_vec(&sums)?)[..12], 16)?;
        Ok(Self {
            totals: sums.into_iter().map(|(currency, count, sum, _)| tally(currency, count, sum)).collect(),
            revision,
        })
    }
}

pub async fn overview(db: &Reader, page: Page) -> anyhow::Result<Repayments> {
    let sql = "SELECT * FROM batches ORDER BY number DESC LIMIT $1 OFFSET $2";
    let batches: Vec<Batch> = db.all(sql, &params![PAGE + 1, page.offset(PAGE)]).await?;
    let (batches, paging) = page.take(PAGE, batches.into_iter().map(views::Batch::from));
    let Ready { totals, revision } = Ready::load(db).await?;
    Ok(Repayments { ready: shown(&totals), revision: Some(revision), batches, paging })
}

pub async fn get(db: &Reader, number: BatchNumber) -> anyhow::Result<Batch> {
    let batch = db.optional("SELECT * FROM batches WHERE number = $1", &params![number]).await?;
    Ok(batch.ok_or_else(|| Error::not_found(t::no_such_batch(number.0)))?)
}

/// The next few of a batch's claims after `last`, which it moves on.
async fn next_claims(db: &Reader, batch: BatchNumber, last: &mut RequestId) -> anyhow::Result<Option<Vec<Record>>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM claims JOIN requests ON id = request_id WHERE batch = $1 AND request_id > $2
        ORDER BY request_id LIMIT $3"
    );
    let claims: Vec<Record> = db.all(&sql, &params![batch, *last, CLAIMS_AT_ONCE]).await?;
    let Some(claim) = claims.last() else { return Ok(None) };
    last.clone_from(&claim.id);
    Ok(Some(claims))
}

/// Puts every approved claim in a new batch, if there are any.
pub async fn create(op: &Operation<'_>) -> anyhow::Result<Option<BatchNumber>> {
    let Ready { totals, .. } = Ready::load(op).await?;
    if totals.is_empty() {
        return Ok(None);
    }
    let number: BatchNumber = op.one("SELECT COALESCE(MAX(number), 0) + 1 FROM batches", &[]).await?;
    let sql = "INSERT INTO batches (number, created_on, totals, paid_by_payslip) VALUES ($1, $2, $3, '[]')";
    op.execute(sql, &params![number, op.actor.today, Json(totals)]).await?;
    let sql = "UPDATE claims SET batch = $1
        WHERE request_id IN (SELECT id FROM requests WHERE kind = 'claim' AND status = 'approved')";
    op.execute(sql, &params![number]).await?;
    let mut last = RequestId::default();
    while let Some(claims) = next_claims(op, number, &mut last).await? {
        for mut claim in claims {
            payment::export(&mut claim, number, op.actor.today);
            requests::store::save(op, &mut claim).await?;
        }
    }
    op.audit("batch.create", &number.to_string()).await?;
    Ok(Some(number))
}

/// Notes what a batch's file leaves out, so that its totals still explain the file.
pub(super) async fn count_paid_by_payslip(tx: &Transaction, batch: BatchNumber) -> anyhow::Result<()> {
    let sql = "SELECT currency, COUNT(*), CAST(SUM(total) AS BIGINT) FROM claims JOIN requests ON id = request_id
        WHERE batch = $1 AND is_out_of_batch = 1 GROUP BY currency ORDER BY currency";
    let sums = tx.all(sql, &params![batch]).await?;
    let tallies: Vec<_> = sums.into_iter().map(|(currency, count, sum)| tally(currency, count, sum)).collect();
    tx.execute("UPDATE batches SET paid_by_payslip = $2 WHERE number = $1", &params![batch, Json(tallies)])
        .await
        .map(drop)
}

#[derive(Deserialize)]
struct FileRow {
    request_id: RequestId,
    employee_id: EmployeeId,
    name: String,
    cost_center: Option<String>,
    title: String,
    total: i64,
    currency: Currency,
    approved_on: NaiveDate,
}

/// The same rows each time, less what a payslip paid before the batch was paid. With no batch, the header.
pub async fn write_file(db: &Reader, batch: Option<BatchNumber>, out: impl Write) -> anyhow::Result<()> {
    let header = ["Batch", "Claim", "Employee ID", "Name", "Cost Center", "Title", "Amount", "Currency", "Approved On"];
    let mut csv = spreadsheet::Writer::new(out, &header)?;
    let Some(batch) = batch else { return csv.finish() };
    let sql = "SELECT request_id, employee_id, name, cost_center, title, total, requests.currency,
            (SELECT day FROM request_events WHERE request_events.request_id = requests.id AND decider_id IS NOT NULL
                ORDER BY position DESC LIMIT 1) AS approved_on
        FROM claims JOIN requests ON requests.id = request_id JOIN employees ON employees.id = employee_id
        WHERE batch = $1 AND request_id > $2 AND is_out_of_batch = 0 ORDER BY request_id LIMIT $3";
    let mut last = RequestId::default();
    loop {
        let rows: Vec<FileRow> = db.all(sql, &params![batch, last, CLAIMS_AT_ONCE]).await?;
        let Some(last_row) = rows.last() else { return csv.finish() };
        last.clone_from(&last_row.request_id);
        for row in rows {
            csv.row(&[
                &batch.to_string(),
                &row.request_id,
                &row.employee_id,
                &row.name,
                row.cost_center.as_deref().unwrap_or_default(),
                &row.title,
                &row.currency.amount(row.total).to_string(),
                row.currency.code(),
                &row.approved_on.to_string(),
            ])?;
        }
    }
}

/// Does nothing to a batch that is marked already.
pub async fn mark_paid(op: &Operation<'_>, number: BatchNumber) -> anyhow::Result<()> {
    if get(op, number).await?.paid_on.is_some() {
        return Ok(());
    }
    op.execute("UPDATE batches SET paid_on = $2 WHERE number = $1", &params![number, op.actor.today]).await?;
    let mut last = RequestId::default();
    while let Some(claims) = next_claims(op, number, &mut last).await? {
        for mut claim in claims {
            if payment::pay(&mut claim, op.actor.today) {
                routing::tell_outcome(op, &claim).await?;
                requests::store::save(op, &mut claim).await?;
            }
        }
    }
    op.audit("batch.mark_paid", &number.to_string()).await
}
