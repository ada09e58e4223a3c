//! The kind of request that asks for money back.

mod conversion;
pub(super) mod copy;
mod findings;
mod lines;
pub mod payment;
pub mod receipts;
pub(super) mod reduction;
pub mod store;
mod vat;
mod view;
pub mod waiting;
mod work_out;

use async_trait::async_trait;
use mcp_app_kit::{Error, Result};
use portal_frontend::{
    views::{Request, WaitingRequest},
    words as t,
};
use portal_model::{
    BatchNumber, Currency, Flag, Money, PayslipId, PayslipMention, RequestId, RequestKind, Role, Status, Step,
};
use serde::Deserialize;
pub(super) use work_out::work_out;

use crate::{
    portal::Operation,
    requests::{self, Kind, Overseers, Record, Showing},
};

/// What a claim has beyond its record, its lines and its receipts.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Claim {
    pub trip_id: Option<RequestId>,
    pub is_trip_approved: bool,
    /// What checking its lines and receipts found. Submitting freezes this with the amounts.
    pub findings: Vec<Flag>,
    pub mentions: Vec<PayslipMention>,
    /// A returned claim keeps this, because later claims' mileage was priced as coming after it.
    pub submission_order: Option<i64>,
    pub batch: Option<BatchNumber>,
    pub payslip_id: Option<PayslipId>,
    /// A payslip paid it while its batch was unpaid, so that batch's file leaves it out.
    pub is_out_of_batch: bool,
}

impl Claim {
    /// All of its flags, as it now stands.
    pub fn flags(&self, record: &Record) -> Vec<Flag> {
        let trip = self.trip_id.clone().filter(|_| !self.is_trip_approved).map(|trip| Flag::TripNotApproved { trip });
        self.payslip_flags(record).into_iter().chain(self.findings.iter().cloned()).chain(trip).collect()
    }
}

/// A claim has an amount from when it is first drafted, even with no lines.
pub fn total_of(record: &Record) -> Money {
    record.amount().unwrap_or(Currency::NONE.minor(0))
}

/// Tells a trip's undecided claims whether it is approved.
pub(super) async fn follow_trip(op: &Operation<'_>, trip: &RequestId, is_approved: bool) -> anyhow::Result<()> {
    for id in store::undecided_that_disagree(op, trip, is_approved).await? {
        let mut record = requests::store::get(op, &id).await?;
        let claim = Claim { is_trip_approved: is_approved, ..store::get(op, &id).await? };
        record.flags = claim.flags(&record);
        requests::store::save(op, &mut record).await?;
        store::save(op, &id, &claim).await?;
    }
    Ok(())
}

pub struct Claims;

#[async_trait]
impl Kind for Claims {
    fn name(&self) -> RequestKind {
        RequestKind::Claim
    }

    fn letter(&self) -> char {
        'C'
    }

    async fn steps(&self, op: &Operation<'_>) -> anyhow::Result<Vec<Step>> {
        Ok(super::policy::in_force(op, op.settings).await?.steps.claim.clone())
    }

    fn overseers(&self) -> Overseers {
        Overseers { manager: true, role: Some(Role::Finance) }
    }

    fn finisher(&self, status: Status) -> Option<Role> {
        matches!(status, Status::Approved | Status::Exported).then_some(Role::Finance)
    }

    /// Mileage bands and duplicates depend on what has been submitted since the draft was saved.
    async fn prepare_submission(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        let mut worked = work_out::again(op, record).await?;
        if worked.lines.is_empty() {
            return Err(Error::conflict(t::add_a_line()));
        }
        if total_of(record).minor < 0 {
            return Err(Error::conflict(t::refunds_exceed_costs()));
        }
        if worked.claim.submission_order.is_none() {
            worked.claim.submission_order = Some(store::next_submission_order(op).await?);
        }
        Ok(worked.save(op, record).await?)
    }

    async fn prepare_approval(&self, _: &Operation<'_>, record: &Record, _salary: Option<&str>) -> Result<()> {
        match record.flags.iter().find(|flag| matches!(flag, Flag::AwaitsRate { .. })) {
            Some(Flag::AwaitsRate { line }) => Err(Error::conflict(t::cannot_approve_unpriced(line))),
            _ => Ok(()),
        }
    }

    async fn follow_status(&self, op: &Operation<'_>, record: &mut Record) -> Result<()> {
        let claim = store::get(op, &record.id).await?;
        if claim.payslip_id.is_some() {
            payment::pay(record, op.actor.today);
        }
        // Nobody else has seen a draft that was never submitted, so its receipts are no record of anything.
        if record.status == Status::Withdrawn && !record.was_ever_submitted() {
            receipts::store::remove_all(op, &record.id).await?;
        }
        record.flags = claim.flags(record);
        Ok(())
    }

    async fn describe(&self, showing: &Showing<'_>, shown: &mut Request) -> anyhow::Result<()> {
        shown.claim = Some(view::claim(showing).await?);
        Ok(())
    }

    async fn summarize(&self, showing: &Showing<'_>, shown: &mut WaitingRequest) -> anyhow::Result<()> {
        shown.details = view::details(showing).await?;
        Ok(())
    }
}
