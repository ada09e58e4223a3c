use std::ops::Range;

use chrono::NaiveDate;
use portal_frontend::views::Status;
use rust_decimal::Decimal;

use super::{flags::Evidence, lines::Line, localities::Locality};
use crate::{
    approvals::{Body, Record},
    db::{Blob, Db, Transaction, Value},
    params,
};

pub async fn recent(db: &Db, employee: &str, offset: usize, limit: usize) -> anyhow::Result<Vec<Record>> {
    let sql = "SELECT * FROM requests WHERE employee_id = $1 AND kind <> 'profile_change'
        ORDER BY updated_at DESC, number DESC LIMIT $2 OFFSET $3";
    db.all(sql, &params![employee, limit, offset]).await
}

/// For each currency: all that is claimed and unpaid, and the part of it that is approved.
pub async fn owed(db: &Db, employee: &str) -> anyhow::Result<Vec<(String, i64, i64)>> {
    let sql = "SELECT currency, CAST(SUM(total) AS BIGINT),
            CAST(SUM(CASE WHEN status = 'submitted' THEN 0 ELSE total END) AS BIGINT)
        FROM requests WHERE employee_id = $1 AND kind = 'claim' AND status IN ('submitted', 'approved', 'exported')
        GROUP BY currency ORDER BY currency";
    db.all(sql, &params![employee]).await
}

/// The claims for a trip that are still to be decided.
pub async fn open_claims_for(db: &Db, trip: &Record) -> anyhow::Result<Vec<Record>> {
    let sql = "SELECT * FROM requests WHERE employee_id = $1 AND kind = 'claim'
        AND status IN ('draft', 'returned', 'submitted') AND body LIKE $2";
    db.all(sql, &params![trip.employee_id, format!("%\"trip_id\":\"{}\"%", trip.id)]).await
}

/// Keeps `claimed_days` in step with a claim that was just saved.
pub async fn index_days(tx: &Transaction, record: &Record) -> anyhow::Result<()> {
    let Body::Claim(claim) = &record.body else { return Ok(()) };
    let mut turn = turn_of(tx, record).await?;
    if turn.is_none() && !record.may_edit() {
        let sql = "SELECT COALESCE(MAX(turn), 0) + 1 FROM claimed_days WHERE employee_id = $1";
        turn = tx.one(sql, &params![record.employee_id]).await?;
    }
    tx.execute("DELETE FROM claimed_days WHERE request_id = $1", &params![record.id]).await?;
    let mut rows = Vec::new();
    for line in claim.lines.iter().filter(|_| !matches!(record.status, Status::Rejected | Status::Withdrawn)) {
        rows.extend(
            line.dates().map(|date| params![record.id, record.employee_id, date, line.likeness, line.distance, turn]),
        );
    }
    let sql = "INSERT INTO claimed_days (request_id, employee_id, date, likeness, distance, turn)
        VALUES ($1, $2, $3, $4, $5, $6)";
    tx.execute_each(sql, rows).await.map(drop)
}

/// A returned claim keeps its turn, because later claims were priced as coming after it.
async fn turn_of(db: &Db, claim: &Record) -> anyhow::Result<Option<i64>> {
    db.one("SELECT MAX(turn) FROM claimed_days WHERE request_id = $1", &params![claim.id]).await
}

/// The claimant's mileage in the claims that they submitted before this one.
pub async fn submitted_distance(db: &Db, claim: &Record, dates: Range<NaiveDate>) -> anyhow::Result<Decimal> {
    let sql = "SELECT distance FROM claimed_days WHERE employee_id = $1 AND date >= $2 AND date < $3
        AND turn < $4 AND distance IS NOT NULL";
    let turn = turn_of(db, claim).await?.unwrap_or(i64::MAX);
    Ok(db.all::<Decimal>(sql, &params![claim.employee_id, dates.start, dates.end, turn]).await?.into_iter().sum())
}

pub async fn evidence(db: &Db, claim: &Record, lines: &[Line]) -> anyhow::Result<Evidence> {
    let (first, last) = (lines.iter().map(|line| line.date).min(), lines.iter().map(|line| line.last_date).max());
    let days =
        "SELECT date, likeness, request_id FROM claimed_days WHERE employee_id = $1 AND date >= $2 AND date <= $3
        AND request_id <> $4 ORDER BY request_id";
    let shared = "SELECT DISTINCT other.request_id FROM receipts AS own
        JOIN receipts AS other ON other.digest = own.digest
        JOIN requests ON requests.id = other.request_id
        WHERE own.request_id = $1 AND other.request_id <> $1 AND employee_id = $2
        AND status NOT IN ('rejected', 'withdrawn')
        ORDER BY other.request_id LIMIT 3";
    Ok(Evidence {
        other_lines: db.all(days, &params![claim.employee_id, first, last, claim.id]).await?,
        receipts: receipts(db, &claim.id).await?.len(),
        sharing_receipts: db.all(shared, &params![claim.id, claim.employee_id]).await?,
    })
}

/// Id, name and digest of each.
pub async fn receipts(db: &Db, claim: &str) -> anyhow::Result<Vec<(String, String, String)>> {
    db.all("SELECT id, name, digest FROM receipts WHERE request_id = $1 ORDER BY name, id", &params![claim]).await
}

pub async fn add_receipt(
    tx: &Transaction,
    claim: &str,
    id: &str,
    name: &str,
    digest: &str,
    content: Vec<u8>,
) -> anyhow::Result<()> {
    let [id, claim, name, digest] = params![id, claim, name, digest];
    let sql = "INSERT INTO receipts (id, request_id, name, digest, content) VALUES ($1, $2, $3, $4, $5)";
    tx.execute(sql, &[id, claim, name, digest, Value::Bytes(content)]).await.map(drop)
}

pub async fn remove_receipt(tx: &Transaction, claim: &str, id: &str) -> anyhow::Result<bool> {
    Ok(tx.execute("DELETE FROM receipts WHERE id = $1 AND request_id = $2", &params![id, claim]).await? > 0)
}

pub async fn remove_receipts(tx: &Transaction, claim: &str) -> anyhow::Result<()> {
    tx.execute("DELETE FROM receipts WHERE request_id = $1", &params![claim]).await.map(drop)
}

/// Its claim, name and content.
pub async fn receipt(db: &Db, id: &str) -> anyhow::Result<Option<(String, String, Blob)>> {
    db.optional("SELECT request_id, name, content FROM receipts WHERE id = $1", &params![id]).await
}

/// A state's places on `date`, or `None` if no table covers that date.
pub async fn localities(db: &Db, scheme: &str, state: &str, date: NaiveDate) -> anyhow::Result<Option<Vec<Locality>>> {
    let sql = "SELECT destination, locality FROM localities
        WHERE scheme = $1 AND state = $2 AND valid_from <= $3 AND valid_to >= $3 ORDER BY destination";
    let listed: Vec<(String, Locality)> = db.all(sql, &params![scheme, state, date]).await?;
    let any = "SELECT 1 FROM localities WHERE scheme = $1 AND valid_from <= $2 AND valid_to >= $2 LIMIT 1";
    let is_covered = !listed.is_empty() || db.optional::<i64>(any, &params![scheme, date]).await?.is_some();
    Ok(is_covered.then(|| listed.into_iter().map(|(_, locality)| locality).collect()))
}

/// Replaces the table that ends on `valid.1`. False if it was the same.
pub async fn replace_localities(
    tx: &Transaction,
    scheme: &str,
    valid: (NaiveDate, NaiveDate),
    table: &[(String, Locality)],
) -> anyhow::Result<bool> {
    let sql = "SELECT state, locality FROM localities WHERE scheme = $1 AND valid_to = $2";
    let held: Vec<(String, Locality)> = tx.all(sql, &params![scheme, valid.1]).await?;
    if held.len() == table.len() && held.iter().all(|row| table.contains(row)) {
        return Ok(false);
    }
    tx.execute("DELETE FROM localities WHERE scheme = $1 AND valid_to = $2", &params![scheme, valid.1]).await?;
    let rows: Vec<_> = table.iter().map(|(state, it)| params![scheme, valid.0, valid.1, state, it.name, it]).collect();
    let sql = "INSERT INTO localities (scheme, valid_from, valid_to, state, destination, locality)
        VALUES ($1, $2, $3, $4, $5, $6)";
    Ok(tx.execute_each(sql, rows).await? > 0)
}
