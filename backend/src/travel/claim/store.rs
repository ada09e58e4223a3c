use std::ops::Range;

use chrono::{Days, NaiveDate};
use portal_model::{ClaimLine, EmployeeId, MOST_JOURNEY_DAYS, RequestId};
use rust_decimal::Decimal;
use serde::Deserialize;

use super::{Claim, findings::OtherLine};
use crate::{
    db::{Json, Reader, Transaction},
    params,
    requests::Record,
};

pub async fn get(db: &Reader, id: &RequestId) -> anyhow::Result<Claim> {
    let sql =
        "SELECT trip_id, is_trip_approved, findings, mentions, submission_order, batch, payslip_id, is_out_of_batch
        FROM claims WHERE request_id = $1";
    db.one(sql, &params![id]).await
}

pub async fn save(tx: &Transaction, id: &RequestId, claim: &Claim) -> anyhow::Result<()> {
    let sql = "INSERT INTO claims (request_id, trip_id, is_trip_approved, findings, mentions, submission_order, batch,
            payslip_id, is_out_of_batch)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (request_id) DO UPDATE SET trip_id = $2, is_trip_approved = $3, findings = $4, mentions = $5,
            submission_order = $6, batch = $7, payslip_id = $8, is_out_of_batch = $9";
    let values = params![
        id,
        claim.trip_id,
        claim.is_trip_approved,
        Json(&claim.findings),
        Json(&claim.mentions),
        claim.submission_order,
        claim.batch,
        claim.payslip_id,
        claim.is_out_of_batch,
    ];
    tx.execute(sql, &values).await.map(drop)
}

pub async fn lines(db: &Reader, id: &RequestId) -> anyhow::Result<Vec<ClaimLine>> {
    let sql = "SELECT entry, date, last_date, description, place, total, working, distance, lodging_cap, duplicate_key,
            vat, reduction
        FROM claim_lines WHERE request_id = $1 ORDER BY position";
    db.all(sql, &params![id]).await
}

/// As much of a line as an approver's queue shows.
#[derive(Deserialize)]
pub struct BriefLine {
    pub category: String,
    pub description: Option<String>,
    pub place: Option<String>,
    pub total: i64,
}

pub async fn brief_lines(db: &Reader, id: &RequestId) -> anyhow::Result<Vec<BriefLine>> {
    let sql = "SELECT category, description, place, total FROM claim_lines WHERE request_id = $1 ORDER BY position";
    db.all(sql, &params![id]).await
}

pub async fn remove_lines(tx: &Transaction, id: &RequestId) -> anyhow::Result<()> {
    tx.execute("DELETE FROM claim_lines WHERE request_id = $1", &params![id]).await.map(drop)
}

pub async fn add_lines(tx: &Transaction, record: &Record, lines: &[ClaimLine]) -> anyhow::Result<()> {
    let sql =
        "INSERT INTO claim_lines (request_id, position, employee_id, date, last_date, category, description, place,
            total, distance, lodging_cap, duplicate_key, entry, working, vat, reduction, awaits_rate, cost_center)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17,
            COALESCE($18, (SELECT cost_center FROM employees WHERE id = $3)))";
    let row = |(position, line): (usize, &ClaimLine)| {
        params![
            record.id,
            position,
            record.employee_id,
            line.date,
            line.last_date,
            line.entry.category,
            line.description,
            line.place,
            line.total,
            line.distance,
            line.lodging_cap,
            line.duplicate_key,
            Json(&line.entry),
            Json(&line.working),
            Json(&line.vat),
            line.reduction.as_ref().map(Json),
            line.awaited_rate().is_some(),
            line.entry.cost_center.as_deref().map(str::trim).filter(|it| !it.is_empty()),
        ]
    };
    tx.execute_each(sql, (1..).zip(lines).map(row).collect::<Vec<_>>()).await.map(drop)
}

pub async fn set_amount_of_line(
    tx: &Transaction,
    id: &RequestId,
    position: usize,
    line: &ClaimLine,
) -> anyhow::Result<()> {
    let sql = "UPDATE claim_lines SET total = $3, vat = $4, reduction = $5, awaits_rate = 0
        WHERE request_id = $1 AND position = $2";
    tx.execute(sql, &params![id, position, line.total, Json(&line.vat), line.reduction.as_ref().map(Json)])
        .await
        .map(drop)
}

/// Only its owner knows of drafts.
pub async fn of_trip(db: &Reader, trip: &RequestId, with_drafts: bool) -> anyhow::Result<Vec<RequestId>> {
    let sql = "SELECT id FROM claims JOIN requests ON id = request_id
        WHERE trip_id = $1 AND status <> 'withdrawn' AND status <> $2 ORDER BY number LIMIT 20";
    db.all(sql, &params![trip, if with_drafts { "" } else { "draft" }]).await
}

/// A trip's claims that are still to be decided, and that hold the opposite of `is_approved`.
pub async fn undecided_that_disagree(
    db: &Reader,
    trip: &RequestId,
    is_approved: bool,
) -> anyhow::Result<Vec<RequestId>> {
    let sql = "SELECT id FROM claims JOIN requests ON id = request_id
        WHERE trip_id = $1 AND is_trip_approved <> $2 AND status IN ('draft', 'returned', 'submitted')";
    db.all(sql, &params![trip, is_approved]).await
}

pub async fn next_submission_order(db: &Reader) -> anyhow::Result<i64> {
    db.one("SELECT COALESCE(MAX(submission_order), 0) + 1 FROM claims WHERE submission_order IS NOT NULL", &[]).await
}

/// A person's mileage in their live claims. With no `order`, in all that they have submitted.
pub async fn distance_submitted_before(
    db: &Reader,
    employee: &EmployeeId,
    order: Option<i64>,
    days: Range<NaiveDate>,
) -> anyhow::Result<Decimal> {
    let sql = "SELECT distance FROM claim_lines AS line
        JOIN claims ON claims.request_id = line.request_id JOIN requests ON id = line.request_id
        WHERE line.employee_id = $1 AND date >= $2 AND date < $3 AND distance IS NOT NULL AND submission_order < $4
            AND status <> 'rejected' AND status <> 'withdrawn'";
    let values = params![employee, days.start, days.end, order.unwrap_or(i64::MAX)];
    Ok(db.all::<Decimal>(sql, &values).await?.into_iter().sum())
}

/// The lines of the claimant's other live claims that fall within the dates of `lines`.
pub async fn other_lines_near(db: &Reader, record: &Record, lines: &[ClaimLine]) -> anyhow::Result<Vec<OtherLine>> {
    let sql = "SELECT request_id, date, last_date, duplicate_key FROM claim_lines JOIN requests ON id = request_id
        WHERE claim_lines.employee_id = $1 AND date >= $2 AND date <= $4 AND last_date >= $3 AND request_id <> $5
            AND status <> 'rejected' AND status <> 'withdrawn'
        ORDER BY request_id";
    let first = lines.iter().map(|line| line.date).min();
    let last = lines.iter().map(|line| line.last_date).max();
    let earliest_start = first.map(|first| first - Days::new(MOST_JOURNEY_DAYS as u64));
    db.all(sql, &params![record.employee_id, earliest_start, first, last, record.id]).await
}
