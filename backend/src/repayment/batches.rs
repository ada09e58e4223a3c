//! Approved claims go into a numbered batch for their employer and currency, and are paid when the batch is.

use chrono::NaiveDate;
use mcp_app_kit::Error;
use portal_frontend::{
    views::{self, ClaimTotal, NextBatch, Repayments},
    words as t,
};
use portal_model::{BatchNumber, Currency, RequestId, Status, Tally};
use serde::Deserialize;

use crate::{
    db::{Json, Reader, Transaction},
    paging::Page,
    params,
    portal::Operation,
    requests::{self, Record, routing, store::COLUMNS},
    spelling,
    travel::claim::{self, Claim, payment},
};

const PAGE: usize = 12;
/// So that memory does not grow with a batch.
pub const CLAIMS_AT_ONCE: usize = 500;

#[derive(Deserialize)]
pub struct Batch {
    pub number: BatchNumber,
    pub created_on: NaiveDate,
    /// Empty for people who have none.
    pub employer: String,
    cut_off: Option<NaiveDate>,
    paid_on: Option<NaiveDate>,
    /// A batch from before schema 3 may have several currencies.
    pub totals: Vec<Tally>,
    paid_by_payslip: Vec<Tally>,
}

impl From<Batch> for views::Batch {
    fn from(Batch { number, created_on, employer, cut_off, paid_on, totals, paid_by_payslip }: Batch) -> Self {
        let employer = Some(employer).filter(|it| !it.is_empty());
        Self {
            number,
            created_on,
            employer,
            cut_off,
            paid_on,
            totals: shown(&totals),
            paid_by_payslip: shown(&paid_by_payslip),
        }
    }
}

fn shown(tallies: &[Tally]) -> Vec<ClaimTotal> {
    tallies.iter().map(ClaimTotal::from).collect()
}

fn tally(currency: Currency, count: usize, minor: i64) -> Tally {
    Tally { count, total: currency.minor(minor) }
}

/// A claim waits since the day of its approval.
const READY: &str = "FROM requests JOIN employees ON employees.id = employee_id
    WHERE kind = 'claim' AND status = 'approved' AND waiting_since <= $1";

/// The claims that were approved by a cut-off date, and are in no batch yet.
pub struct Ready {
    cut_off: Option<NaiveDate>,
    /// By employer and currency.
    groups: Vec<(String, Tally)>,
    /// Differs once a claim has joined or left them.
    pub revision: i64,
}

fn last_day(cut_off: Option<NaiveDate>) -> String {
    cut_off.map_or("9999-12-31".into(), |day| day.to_string())
}

impl Ready {
    pub async fn load(db: &Reader, cut_off: Option<NaiveDate>) -> anyhow::Result<Self> {
        let sql = format!(
            "SELECT COALESCE(employer, ''), requests.currency, COUNT(*), CAST(SUM(total) AS BIGINT),
                CAST(SUM(number) AS BIGINT) {READY} GROUP BY 1, 2 ORDER BY 2, 1"
        );
        let sums: Vec<(String, Currency, usize, i64, i64)> = db.all(&sql, &params![last_day(cut_off)]).await?;
        let revision = spelling::revision_of(serde_json::to_vec(&sums)?);
        let groups =
            sums.into_iter().map(|(employer, currency, count, sum, _)| (employer, tally(currency, count, sum)));
        Ok(Self { cut_off, groups: groups.collect(), revision })
    }

    pub fn only(mut self, employer: Option<&str>, currency: Option<Currency>) -> Self {
        self.groups.retain(|(own, tally)| {
            employer.is_none_or(|it| it == own) && currency.is_none_or(|it| it == tally.total.currency)
        });
        self
    }
}

pub async fn overview(db: &Reader, page: Page, cut_off: Option<NaiveDate>) -> anyhow::Result<Repayments> {
    let sql = "SELECT * FROM batches ORDER BY number DESC LIMIT $1 OFFSET $2";
    let batches: Vec<Batch> = db.all(sql, &params![PAGE + 1, page.offset(PAGE)]).await?;
    let (batches, paging) = page.take(PAGE, batches.into_iter().map(views::Batch::from));
    let Ready { groups, revision, .. } = Ready::load(db, cut_off).await?;
    let of_one_currency = groups.chunk_by(|(_, one), (_, next)| one.total.currency == next.total.currency);
    let sum = |groups: &[(String, Tally)]| {
        let (count, sum) = groups.iter().fold((0, 0), |(count, sum), (_, it)| (count + it.count, sum + it.total.minor));
        ClaimTotal::from(&tally(groups[0].1.total.currency, count, sum))
    };
    let next_batches =
        groups.iter().map(|(employer, tally)| NextBatch { employer: employer.clone(), total: tally.into() });
    Ok(Repayments {
        ready: of_one_currency.map(sum).collect(),
        next_batches: next_batches.collect(),
        cut_off,
        revision: Some(revision),
        batches,
        paging,
    })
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

/// One for each employer and currency.
pub async fn create(op: &Operation<'_>, Ready { cut_off, groups, .. }: Ready) -> anyhow::Result<Vec<BatchNumber>> {
    let mut numbers = Vec::new();
    for (employer, tally) in groups {
        let number: BatchNumber = op.one("SELECT COALESCE(MAX(number), 0) + 1 FROM batches", &[]).await?;
        let sql = "INSERT INTO batches (number, created_on, totals, paid_by_payslip, employer, cut_off)
            VALUES ($1, $2, $3, '[]', $4, $5)";
        op.execute(sql, &params![number, op.actor.today, Json([&tally]), employer, cut_off]).await?;
        let sql = format!(
            "UPDATE claims SET batch = $2 WHERE request_id IN
                (SELECT requests.id {READY} AND COALESCE(employer, '') = $3 AND requests.currency = $4)"
        );
        op.execute(&sql, &params![last_day(cut_off), number, employer, tally.total.currency]).await?;
        let mut last = RequestId::default();
        while let Some(claims) = next_claims(op, number, &mut last).await? {
            for mut claim in claims {
                payment::export(&mut claim, number, op.actor.today);
                requests::store::save(op, &mut claim).await?;
            }
        }
        op.audit("batch.create", &number.to_string()).await?;
        numbers.push(number);
    }
    Ok(numbers)
}

/// The claim is approved again, and can be returned or go into a later batch.
pub async fn take_out(op: &Operation<'_>, record: &mut Record) -> mcp_app_kit::Result<()> {
    let claim = claim::store::get(op, &record.id).await?;
    let number = claim
        .batch
        .filter(|_| record.status == Status::Exported)
        .ok_or_else(|| Error::conflict(t::in_no_unpaid_batch()))?;
    let approval = "SELECT day FROM request_events WHERE request_id = $1 AND decider_id IS NOT NULL
        ORDER BY position DESC LIMIT 1";
    payment::take_out(record, number, op.one(approval, &params![record.id]).await?, op.actor.today);
    requests::store::save(op, record).await?;
    claim::store::save(op, &record.id, &Claim { batch: None, ..claim }).await?;
    let amount = claim::total_of(record);
    let mut totals = get(op, number).await?.totals;
    for it in totals.iter_mut().filter(|it| it.total.currency == amount.currency) {
        *it = tally(amount.currency, it.count - 1, it.total.minor - amount.minor);
    }
    op.execute("UPDATE batches SET totals = $2 WHERE number = $1", &params![number, Json(totals)]).await?;
    Ok(op.audit("batch.take_out", &format!("{number} {}", record.id)).await?)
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
