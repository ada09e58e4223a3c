//! Approved claims go into a numbered batch once, and are paid when the batch is.

use std::{collections::BTreeMap, io::Write};

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_config::Settings;
use portal_frontend::views::{Batch, ClaimTotal, Repayments};

use crate::{
    Actor,
    approvals::{self, Body, Record},
    audit,
    db::{Db, Transaction},
    money,
    notify::{self, News},
    paging::Page,
    params, people, spreadsheet,
};

const PAGE: usize = 12;
const CLAIMS_AT_ONCE: usize = 500;

fn claim_total((currency, claims, total): (String, usize, i64)) -> ClaimTotal {
    ClaimTotal { claims, total: money::amount(total, &currency), currency }
}

/// The number and sum of claims in each currency.
#[derive(Default)]
struct Tally(BTreeMap<String, (usize, i64)>);

impl Tally {
    fn add(&mut self, claim: &Record) {
        let (count, total) = self.0.entry(claim.currency.clone()).or_default();
        *count += 1;
        *total += claim.total.unwrap_or(0);
    }

    fn totals(self) -> Vec<ClaimTotal> {
        self.0.into_iter().map(|(currency, (count, total))| claim_total((currency, count, total))).collect()
    }
}

/// Reads a batch's claims a few at a time, so that memory does not grow with the batch.
struct ClaimsOfBatch {
    batch: i64,
    last_number: i64,
    unread: std::vec::IntoIter<Record>,
}

impl ClaimsOfBatch {
    fn new(batch: i64) -> Self {
        Self { batch, last_number: 0, unread: Default::default() }
    }

    async fn next(&mut self, db: &Db) -> anyhow::Result<Option<Record>> {
        if self.unread.len() == 0 {
            let sql = "SELECT * FROM requests WHERE batch = $1 AND number > $2 ORDER BY number LIMIT $3";
            self.unread = db.all(sql, &params![self.batch, self.last_number, CLAIMS_AT_ONCE]).await?.into_iter();
        }
        Ok(self.unread.next().inspect(|claim| self.last_number = claim.number))
    }
}

async fn ready_totals(db: &Db) -> anyhow::Result<Vec<ClaimTotal>> {
    let sql = "SELECT currency, COUNT(*), CAST(SUM(total) AS BIGINT) FROM requests
        WHERE kind = 'claim' AND status = 'approved' GROUP BY currency ORDER BY currency";
    Ok(db.all(sql, &[]).await?.into_iter().map(claim_total).collect())
}

pub async fn overview(db: &Db, page: Page) -> anyhow::Result<Repayments> {
    let batches = "SELECT * FROM batches ORDER BY number DESC LIMIT $1 OFFSET $2";
    let (batches, paging) = page.take(PAGE, db.all::<Batch>(batches, &params![PAGE + 1, page.offset(PAGE)]).await?);
    Ok(Repayments { ready: ready_totals(db).await?, batches, paging })
}

pub async fn batch(db: &Db, number: i64) -> anyhow::Result<Batch> {
    let batch = db.optional("SELECT * FROM batches WHERE number = $1", &params![number]).await?;
    Ok(batch.ok_or_else(|| Error::not_found(format!("There is no batch {number}.")))?)
}

/// Puts every approved claim in a new batch, if there are any.
pub async fn create_batch(tx: &Transaction, actor: &Actor) -> anyhow::Result<Option<i64>> {
    let totals = ready_totals(tx).await?;
    if totals.is_empty() {
        return Ok(None);
    }
    let number: i64 = tx.one("SELECT COALESCE(MAX(number), 0) + 1 FROM batches", &[]).await?;
    tx.execute(
        "INSERT INTO batches (number, created_on, totals, paid_by_payslip) VALUES ($1, $2, $3, '[]')",
        &params![number, actor.today(), totals],
    )
    .await?;
    let sql = "UPDATE requests SET batch = $1 WHERE kind = 'claim' AND status = 'approved'";
    tx.execute(sql, &params![number]).await?;
    let mut claims = ClaimsOfBatch::new(number);
    while let Some(mut claim) = claims.next(tx).await? {
        claim.export(number, actor.today());
        approvals::store::save(tx, &mut claim, actor.now).await?;
    }
    audit::record(tx, actor, "batch.create", &number.to_string()).await?;
    Ok(Some(number))
}

/// Notes what a batch's file leaves out, so that its totals still explain the file.
pub async fn count_paid_by_payslip(tx: &Transaction, batch: i64) -> anyhow::Result<()> {
    let mut tally = Tally::default();
    let mut claims = ClaimsOfBatch::new(batch);
    while let Some(claim) = claims.next(tx).await? {
        if is_out_of_batch(&claim) {
            tally.add(&claim);
        }
    }
    let sql = "UPDATE batches SET paid_by_payslip = $2 WHERE number = $1";
    tx.execute(sql, &params![batch, tally.totals()]).await.map(drop)
}

fn is_out_of_batch(record: &Record) -> bool {
    matches!(&record.body, Body::Claim(claim) if claim.is_out_of_batch)
}

/// The same rows each time, less what a payslip paid before the batch was paid. With no batch, the header.
pub async fn write_batch(db: &Db, batch: Option<i64>, out: impl Write) -> anyhow::Result<()> {
    let header = ["Batch", "Claim", "Employee ID", "Name", "Cost Center", "Title", "Amount", "Currency", "Approved On"];
    let mut csv = spreadsheet::Writer::new(out, &header)?;
    let Some(batch) = batch else { return csv.finish() };
    let mut claims = ClaimsOfBatch::new(batch);
    while let Some(claim) = claims.next(db).await? {
        if is_out_of_batch(&claim) {
            continue;
        }
        let employee = people::store::get(db, &claim.employee_id).await?;
        let approved_on = claim.timeline.iter().rfind(|event| event.by.is_some()).map(|event| event.on);
        csv.row(&[
            &batch.to_string(),
            &claim.id,
            &employee.id,
            &employee.name,
            employee.cost_center.as_deref().unwrap_or_default(),
            &claim.title,
            &money::amount(claim.total.unwrap_or(0), &claim.currency).to_string(),
            &claim.currency,
            &approved_on.as_ref().map(NaiveDate::to_string).unwrap_or_default(),
        ])?;
    }
    csv.finish()
}

/// False if it was marked already.
pub async fn mark_paid(tx: &Transaction, settings: &Settings, actor: &Actor, number: i64) -> anyhow::Result<bool> {
    if batch(tx, number).await?.paid_on.is_some() {
        return Ok(false);
    }
    tx.execute("UPDATE batches SET paid_on = $2 WHERE number = $1", &params![number, actor.today()]).await?;
    let mut claims = ClaimsOfBatch::new(number);
    while let Some(mut claim) = claims.next(tx).await? {
        if pay(tx, settings, actor, &mut claim).await? {
            approvals::store::save(tx, &mut claim, actor.now).await?;
        }
    }
    audit::record(tx, actor, "batch.mark_paid", &number.to_string()).await?;
    Ok(true)
}

pub async fn pay(tx: &Transaction, settings: &Settings, actor: &Actor, claim: &mut Record) -> anyhow::Result<bool> {
    let is_newly_paid = claim.pay(actor.today());
    if is_newly_paid {
        notify::enqueue(tx, settings, claim, News::Outcome, std::slice::from_ref(&claim.employee_id)).await?;
    }
    Ok(is_newly_paid)
}
