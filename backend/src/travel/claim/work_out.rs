//! Works a claim out from its entries: each line, the total and the flags.

use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::{ClaimLine, Entry, RequestKind, Status};

use super::{Claim, findings, lines::Pricing, receipts, store};
use crate::{
    portal::Operation,
    requests::{self, Record},
    travel::currency_of,
};

pub struct WorkedOut {
    pub claim: Claim,
    pub lines: Vec<ClaimLine>,
}

impl WorkedOut {
    /// The record must be stored already.
    pub async fn save(&self, op: &Operation<'_>, record: &Record) -> anyhow::Result<()> {
        store::save(op, &record.id, &self.claim).await?;
        store::replace_lines(op, record, &self.lines).await
    }
}

/// Sets the record's amount and flags, and moves each receipt with its line. `claim.trip_id` may be as it was typed.
pub async fn work_out(op: &Operation<'_>, record: &mut Record, claim: Claim, entries: Vec<Entry>) -> Result<WorkedOut> {
    let earlier_lines = store::lines(op, &record.id).await?;
    work_out_after(op, record, claim, entries, &earlier_lines).await
}

/// With the entries that it has, for when something else has changed.
pub async fn again(op: &Operation<'_>, record: &mut Record) -> Result<WorkedOut> {
    let claim = store::get(op, &record.id).await?;
    let lines = store::lines(op, &record.id).await?;
    work_out_after(op, record, claim, lines.iter().map(|line| line.entry.clone()).collect(), &lines).await
}

async fn work_out_after(
    op: &Operation<'_>,
    record: &mut Record,
    mut claim: Claim,
    entries: Vec<Entry>,
    earlier_lines: &[ClaimLine],
) -> Result<WorkedOut> {
    let owner = &record.employee_id;
    let currency = match record.amount() {
        Some(total) => total.currency,
        None => currency_of(op, op.settings, owner).await?,
    };
    let pricing = Pricing { db: op, settings: op.settings, owner, currency, submission_order: claim.submission_order };
    let mut lines = Vec::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let line = pricing.line(&lines, entry).await.map_err(|mut error| {
            error.field = Some(error.field.map_or(format!("lines.{at}"), |field| format!("lines.{at}.{field}")));
            error
        })?;
        lines.push(line);
    }
    let total = currency.minor(lines.iter().map(|line| line.total).sum());
    if !total.is_within_limit() {
        return Err(Error::invalid("lines", t::claim_too_large()));
    }
    if let Some(id) = claim.trip_id.take() {
        let is_own_trip = |trip: &Record| trip.employee_id == *owner && trip.kind == RequestKind::Trip;
        let trip = requests::store::find(op, &id).await?.filter(is_own_trip);
        let trip = trip.ok_or_else(|| Error::invalid("trip_id", t::no_such_trip()))?;
        claim.is_trip_approved = trip.status == Status::Approved;
        claim.trip_id = Some(trip.id);
    }
    let receipt_lines = receipts::follow_lines(op, &record.id, earlier_lines, &lines).await?;
    let evidence = findings::Evidence {
        other_lines: store::other_lines_near(op, record, &lines).await?,
        sharing_receipts: match receipt_lines.is_empty() {
            true => Vec::new(),
            false => receipts::store::claims_sharing_one(op, record).await?,
        },
        receipt_lines,
    };
    claim.findings = findings::of(&lines, currency, &op.settings.travel, &evidence, op.actor.today);
    record.set_amount(Some(total));
    record.flags = claim.flags(record);
    Ok(WorkedOut { claim, lines })
}
