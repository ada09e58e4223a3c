//! A person's trips and claims, and what they are owed.

use chrono::NaiveDate;
use portal_frontend::views::{Owed, RequestSummary, Travel, WaitingOn};
use portal_model::{Currency, EmployeeId, Holder, RequestId, RequestKind, Status};
use serde::Deserialize;

use super::{Claims, Trips};
use crate::{
    db::Reader,
    paging::{Page, clip},
    params,
    requests::{self, Kind},
};

const PAGE: usize = 12;

#[derive(Deserialize)]
struct Row {
    id: RequestId,
    kind: RequestKind,
    title: String,
    status: Status,
    total: Option<i64>,
    currency: Currency,
    #[serde(deserialize_with = "requests::store::read_holder")]
    waiting_on: Option<Holder>,
    holder_name: Option<String>,
    waiting_since: Option<NaiveDate>,
    first_day: Option<NaiveDate>,
    last_day: Option<NaiveDate>,
}

pub async fn of(db: &Reader, employee: &EmployeeId, page: Page) -> anyhow::Result<Travel> {
    // The holder's ID follows `person:`.
    let sql = "SELECT id, kind, title, status, total, COALESCE(trips.currency, page.currency) AS currency, waiting_on,
            waiting_since, (SELECT name FROM employees WHERE employees.id = SUBSTR(waiting_on, 8)) AS holder_name,
            COALESCE(first_day, (SELECT MIN(date) FROM claim_lines WHERE request_id = page.id)) AS first_day,
            COALESCE(last_day, (SELECT MAX(last_date) FROM claim_lines WHERE request_id = page.id)) AS last_day
        FROM (SELECT id, number, kind, title, status, total, currency, waiting_on, waiting_since, updated_at
            FROM requests WHERE employee_id = $1 AND (kind = 'claim' OR kind = 'trip')
            ORDER BY updated_at DESC, number DESC LIMIT $2 OFFSET $3) AS page
        LEFT JOIN trips ON trips.request_id = page.id ORDER BY updated_at DESC, number DESC";
    let rows: Vec<Row> = db.all(sql, &params![employee, PAGE + 1, page.offset(PAGE)]).await?;
    let (requests, paging) = page.take(PAGE, rows.into_iter().map(summary));
    Ok(Travel { owed: owed(db, employee).await?, requests, paging })
}

fn summary(row: Row) -> RequestSummary {
    let kind: &dyn Kind = if row.kind == RequestKind::Trip { &Trips } else { &Claims };
    let name = |_: &EmployeeId| clip(row.holder_name.as_deref().unwrap_or_default(), 48);
    let holder = row.waiting_on.map(|holder| holder.map(name)).or(kind.finisher(row.status).map(Holder::Role));
    RequestSummary {
        id: row.id,
        kind: row.kind,
        title: clip(&row.title, 60),
        status: row.status,
        holder: holder.zip(row.waiting_since).map(|(holder, since)| WaitingOn::new(holder, since)),
        total: row.total.map(|total| row.currency.amount(total)),
        currency: row.currency,
        start: row.first_day,
        end: row.last_day,
    }
}

async fn owed(db: &Reader, employee: &EmployeeId) -> anyhow::Result<Vec<Owed>> {
    let sql = "SELECT currency, CAST(SUM(total) AS BIGINT),
            CAST(SUM(CASE WHEN status = 'submitted' THEN 0 ELSE total END) AS BIGINT)
        FROM requests WHERE employee_id = $1 AND kind = 'claim' AND status IN ('submitted', 'approved', 'exported')
        GROUP BY currency ORDER BY currency";
    let owed = |(currency, total, approved): (Currency, i64, i64)| Owed {
        total: currency.amount(total),
        approved: currency.amount(approved),
        currency,
    };
    Ok(db.all(sql, &params![employee]).await?.into_iter().map(owed).collect())
}
