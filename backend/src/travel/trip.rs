//! The kind of request that asks to travel. Its destination is the request's title, and its estimated cost the amount.

use async_trait::async_trait;
use chrono::NaiveDate;
use mcp_app_kit::Result;
use portal_frontend::views::{self, Request, RequestDetail, WaitingRequest};
use portal_model::{Currency, RequestId, RequestKind, Status, Step};
use serde::Deserialize;

use super::claim;
use crate::{
    db::{Reader, Transaction},
    paging::clip,
    params,
    portal::Operation,
    requests::{DETAIL_BYTES, Kind, Overseers, Record, Showing},
};

#[derive(Deserialize)]
pub struct Trip {
    pub purpose: String,
    pub first_day: NaiveDate,
    pub last_day: NaiveDate,
    /// Of its estimated cost, also while it has none.
    pub currency: Currency,
}

pub async fn get(db: &Reader, id: &RequestId) -> anyhow::Result<Trip> {
    db.one("SELECT purpose, first_day, last_day, currency FROM trips WHERE request_id = $1", &params![id]).await
}

pub async fn save(tx: &Transaction, id: &RequestId, trip: &Trip) -> anyhow::Result<()> {
    let sql = "INSERT INTO trips (request_id, purpose, first_day, last_day, currency) VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (request_id) DO UPDATE SET purpose = $2, first_day = $3, last_day = $4, currency = $5";
    tx.execute(sql, &params![id, trip.purpose, trip.first_day, trip.last_day, trip.currency]).await.map(drop)
}

pub struct Trips;

#[async_trait]
impl Kind for Trips {
    fn name(&self) -> RequestKind {
        RequestKind::Trip
    }

    fn letter(&self) -> char {
        'T'
    }

    async fn steps(&self, op: &Operation<'_>) -> anyhow::Result<Vec<Step>> {
        Ok(super::policy::in_force(op, op.settings).await?.steps.trip.clone())
    }

    fn overseers(&self) -> Overseers {
        Overseers { manager: true, role: None }
    }

    fn can_be_withdrawn_once_approved(&self) -> bool {
        true
    }

    async fn follow_status(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        Ok(claim::follow_trip(op, &record.id, record.status == Status::Approved).await?)
    }

    async fn describe(&self, showing: &Showing<'_>, shown: &mut Request) -> anyhow::Result<()> {
        let trip = get(showing.db, &shown.id).await?;
        shown.currency = trip.currency;
        shown.trip = Some(views::Trip {
            destination: shown.title.clone(),
            purpose: showing.text(&trip.purpose),
            start: trip.first_day,
            end: trip.last_day,
            claims: claim::store::of_trip(showing.db, &shown.id, showing.is_own).await?,
        });
        Ok(())
    }

    async fn summarize(&self, showing: &Showing<'_>, shown: &mut WaitingRequest) -> anyhow::Result<()> {
        let trip = get(showing.db, &shown.id).await?;
        shown.currency = trip.currency;
        shown.start = Some(trip.first_day);
        shown.end = Some(trip.last_day);
        shown.details.push(RequestDetail {
            amount: None,
            text: showing.text(&clip(&trip.purpose, DETAIL_BYTES)),
            fact: None,
        });
        Ok(())
    }
}
