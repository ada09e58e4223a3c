//! Works a claim out from its entries: each line, the total and the flags.

use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::{ClaimLine, Entry, Flag, RequestKind, Status};

use super::{Claim, conversion, findings, lines::Pricing, receipts, store, waiting};
use crate::{
    portal::Operation,
    requests::{self, Record},
    travel::{policy, rates::schemes::Traveller, traveller},
};

pub struct WorkedOut {
    pub claim: Claim,
    pub lines: Vec<ClaimLine>,
    stored_lines: Vec<ClaimLine>,
}

impl WorkedOut {
    pub fn has_changed(&self) -> bool {
        self.lines != self.stored_lines
    }

    /// The record must be stored already.
    pub async fn save(&self, op: &Operation<'_>, record: &Record) -> anyhow::Result<()> {
        store::save(op, &record.id, &self.claim).await?;
        if !self.has_changed() {
            return Ok(());
        }
        waiting::ask_finance(op, &self.lines).await?;
        if !self.stored_lines.is_empty() {
            store::remove_lines(op, &record.id).await?;
        }
        store::add_lines(op, record, &self.lines).await
    }
}

/// Sets the record's amount and flags, and moves each receipt with its line. `claim.trip_id` may be as it was typed.
pub async fn work_out(op: &Operation<'_>, record: &mut Record, claim: Claim, entries: Vec<Entry>) -> Result<WorkedOut> {
    let stored_lines = if record.is_stored() { store::lines(op, &record.id).await? } else { Vec::new() };
    work_out_after(op, record, claim, entries, stored_lines).await
}

/// With the entries that it has, for when something else has changed. Once it is submitted, only a line that waits for
/// a rate is worked out again.
pub async fn again(op: &Operation<'_>, record: &mut Record) -> Result<WorkedOut> {
    let (claim, lines) = tokio::try_join!(store::get(op, &record.id), store::lines(op, &record.id))?;
    work_out_after(op, record, claim, lines.iter().map(|line| line.entry.clone()).collect(), lines).await
}

async fn work_out_after(
    op: &Operation<'_>,
    record: &mut Record,
    mut claim: Claim,
    entries: Vec<Entry>,
    stored_lines: Vec<ClaimLine>,
) -> Result<WorkedOut> {
    let owner = &record.employee_id;
    let traveller = traveller(op, op.settings, owner).await?;
    let currency = record.amount().map_or(traveller.currency, |total| total.currency);
    let traveller = Traveller { currency, ..traveller };
    let categories = policy::in_force(op, op.settings).await?.categories.clone();
    let pricing = Pricing {
        db: op,
        settings: op.settings,
        categories,
        owner,
        traveller,
        submission_order: claim.submission_order,
    };
    let is_frozen = record.waiting_on.is_some();
    // An approver's reduction stands for as long as its line is not edited.
    let mut settled: Vec<_> =
        stored_lines.iter().filter(|it| it.reduction.is_some() || (is_frozen && it.awaited_rate().is_none())).collect();
    let mut lines = Vec::new();
    for (at, entry) in entries.into_iter().enumerate() {
        if let Some(same) = settled.iter().position(|it| it.entry == entry) {
            lines.push(settled.remove(same).clone());
            continue;
        }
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
    let receipt_lines = if record.is_stored() {
        receipts::follow_lines(op, &record.id, &stored_lines, &lines).await?
    } else {
        Vec::new()
    };
    let evidence = findings::Evidence {
        other_lines: store::other_lines_near(op, record, &lines).await?,
        sharing_receipts: match receipt_lines.is_empty() {
            true => Vec::new(),
            false => receipts::store::claims_sharing_one(op, record).await?,
        },
        receipt_lines,
    };
    let claimed_on = record.waiting_since.filter(|_| is_frozen).unwrap_or(op.actor.today);
    let foreign_schemes = (1..).zip(&lines).filter(|(_, it)| pricing.names_foreign_scheme(&it.entry));
    let foreign_schemes: Vec<_> = foreign_schemes.map(|(line, _)| Flag::OtherCountrysScheme { line }).collect();
    let of_policy = findings::of(&lines, currency, &*policy::in_force(op, op.settings).await?, &evidence, claimed_on);
    claim.findings = [conversion::doubts(op, &lines, currency).await?, foreign_schemes, of_policy].concat();
    record.set_amount(Some(total));
    record.flags = claim.flags(record);
    Ok(WorkedOut { claim, lines, stored_lines })
}
