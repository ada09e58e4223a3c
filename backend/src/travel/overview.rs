//! A person's trips and claims, and what they are owed.

use portal_frontend::views::{Owed, RequestSummary, Travel};
use portal_model::{Currency, EmployeeId, Money, RequestKind};

use super::{Claims, Trips, claim, trip};
use crate::{
    db::Reader,
    paging::{Page, clip},
    params,
    requests::{self, Record, store::COLUMNS},
};

const PAGE: usize = 12;

pub async fn of(db: &Reader, employee: &EmployeeId, page: Page) -> anyhow::Result<Travel> {
    let sql = format!(
        "SELECT {COLUMNS} FROM requests WHERE employee_id = $1 AND (kind = 'claim' OR kind = 'trip')
        ORDER BY updated_at DESC, number DESC LIMIT $2 OFFSET $3"
    );
    let records: Vec<Record> = db.all(&sql, &params![employee, PAGE + 1, page.offset(PAGE)]).await?;
    let (records, paging) = page.take(PAGE, records);
    let mut requests = Vec::new();
    for record in records {
        requests.push(summary(db, record).await?);
    }
    Ok(Travel { owed: owed(db, employee).await?, requests, paging })
}

async fn summary(db: &Reader, record: Record) -> anyhow::Result<RequestSummary> {
    let (kind, currency, (start, end)): (&dyn requests::Kind, _, _) = if record.kind == RequestKind::Trip {
        let trip = trip::get(db, &record.id).await?;
        (&Trips, trip.currency, (Some(trip.first_day), Some(trip.last_day)))
    } else {
        (&Claims, claim::total_of(&record).currency, claim::store::date_span(db, &record.id).await?)
    };
    Ok(RequestSummary {
        kind: record.kind,
        title: clip(&record.title, 60),
        status: record.status,
        holder: requests::view::waiting_on(db, kind, &record, 48).await?,
        total: record.amount().map(Money::amount),
        id: record.id,
        currency,
        start,
        end,
    })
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
