//! What an auditor asks for: a period's claims, approvals, receipts and batches, and the trail of them. It holds no pay.

use std::io::Write;

use chrono::NaiveDate;

use super::archive::Archive;
use crate::{audit, db::Reader, params};

/// Whatever was submitted, decided, batched or paid in the period.
const CHOSEN: &str = "SELECT request_id FROM request_events JOIN requests AS theirs ON theirs.id = request_id
    WHERE theirs.kind IN ('claim', 'trip') AND request_events.kind IN ('submitted', 'decided', 'batched', 'paid')
    AND day >= $1 AND day <= $2";
const AREAS: [&str; 8] =
    ["request.", "receipt.", "batch.", "rates.", "ledger.", "role.", "delegate.", "travel_policy."];

pub async fn write(db: &Reader, from: NaiveDate, to: NaiveDate, out: impl Write) -> anyhow::Result<()> {
    let (mut archive, period) = (Archive::new(db, out), params![from, to]);
    archive.requests(CHOSEN, &period).await?;
    let sql = "SELECT batches.number, created_on, paid_on, employer, CAST(SUM(total) AS BIGINT), currency, COUNT(*)
        FROM batches JOIN claims ON batch = batches.number JOIN requests ON id = request_id
        WHERE (created_on >= $1 AND created_on <= $2) OR (paid_on >= $1 AND paid_on <= $2)
        GROUP BY batches.number, created_on, paid_on, employer, currency ORDER BY 1";
    let header = ["Batch", "Created", "Paid", "Employer", "Amount", "Currency", "Claims"];
    archive.table("batches", header, sql, &period).await?;
    let filter = audit::Filter { since: Some(from), until: Some(to), areas: &AREAS, ..audit::Filter::default() };
    audit::export(db, &filter, true, archive.csv("trail")?).await?;
    archive.finish()
}
