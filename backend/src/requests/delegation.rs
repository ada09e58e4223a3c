//! Who stands in for a manager. The days are counted where the stand-in is.

use std::collections::BTreeSet;

use chrono::{DateTime, NaiveDate, Utc};
use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::words as t;
use portal_model::{EmployeeId, Holder};
use serde::Deserialize;

use super::routing;
use crate::{
    db::{Reader, Transaction},
    jobs::{self},
    params, people,
    portal::{Operation, Portal},
};

#[derive(Deserialize)]
pub struct Delegation {
    pub delegate_id: EmployeeId,
    pub name: String,
    time_zone: Option<String>,
    pub from_date: NaiveDate,
    pub to_date: NaiveDate,
}

impl Delegation {
    fn holds_at(&self, now: DateTime<Utc>, settings: &Settings) -> bool {
        let today = settings.time_zone.or_own(self.time_zone.as_deref()).date_at(now);
        (self.from_date..=self.to_date).contains(&today)
    }
}

/// One that does not end before `day`.
pub async fn of(db: &Reader, approver: &EmployeeId, day: NaiveDate) -> anyhow::Result<Option<Delegation>> {
    let sql =
        "SELECT delegate_id, name, time_zone, from_date, to_date FROM delegations JOIN employees ON id = delegate_id
        WHERE approver_id = $1 AND to_date >= $2";
    db.optional(sql, &params![approver, day]).await
}

pub async fn stand_in_for(op: &Operation<'_>, approver: &EmployeeId) -> anyhow::Result<Option<EmployeeId>> {
    let delegation = of(op, approver, NaiveDate::default()).await?;
    Ok(delegation.filter(|it| it.holds_at(op.actor.now, op.settings)).map(|it| it.delegate_id))
}

pub async fn approvers_covered_by(
    db: &Reader,
    delegate: &EmployeeId,
    today: NaiveDate,
) -> anyhow::Result<Vec<EmployeeId>> {
    let sql = "SELECT approver_id FROM delegations WHERE delegate_id = $1 AND from_date <= $2 AND to_date >= $2";
    db.all(sql, &params![delegate, today]).await
}

/// The name and address of a few people near `approver`: their manager, their peers and their reports.
pub async fn likely_stand_ins(db: &Reader, approver: &EmployeeId) -> anyhow::Result<Vec<(String, String)>> {
    let sql =
        "SELECT name, email FROM employees WHERE standing = 'active' AND email IS NOT NULL AND id <> $1 AND id IN (
            SELECT manager_id FROM employees WHERE id = $1
            UNION ALL SELECT id FROM employees WHERE manager_id = $1
            UNION ALL SELECT peer.id FROM employees AS own JOIN employees AS peer ON peer.manager_id = own.manager_id
                WHERE own.id = $1)
        ORDER BY sort_name LIMIT 15";
    db.all(sql, &params![approver]).await
}

/// `colleague` is an email address or an employee ID.
pub async fn set(
    op: &Operation<'_>,
    approver: &EmployeeId,
    colleague: &str,
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
) -> Result<()> {
    let mut found = people::store::with_email(op, colleague).await?;
    if found.is_empty() {
        found.extend(people::store::find(op, &EmployeeId::new(colleague)).await?);
    }
    let delegate = match &found[..] {
        [only] if only.is_active() && only.id != *approver => only,
        _ => return Err(Error::invalid("delegate", t::give_one_colleague())),
    };
    let today = op.settings.time_zone.or_own(delegate.time_zone.as_deref()).date_at(op.actor.now);
    let from = from.unwrap_or(today);
    let to = to.filter(|to| *to >= from.max(today)).ok_or_else(|| Error::invalid("to", t::give_last_day()))?;
    let sql = "INSERT INTO delegations (approver_id, delegate_id, from_date, to_date) VALUES ($1, $2, $3, $4)
        ON CONFLICT (approver_id) DO UPDATE SET delegate_id = $2, from_date = $3, to_date = $4";
    op.execute(sql, &params![approver, delegate.id, from, to]).await?;
    announce(op, approver).await?;
    Ok(op.audit("delegate.set", &delegate.id).await?)
}

pub async fn end(op: &Operation<'_>, approver: &EmployeeId) -> anyhow::Result<()> {
    op.execute("DELETE FROM delegations WHERE approver_id = $1", &params![approver]).await?;
    routing::reroute(op, &[approver], &BTreeSet::new()).await?;
    op.audit("delegate.set", "").await
}

pub async fn end_all_of(tx: &Transaction, leaver: &EmployeeId) -> anyhow::Result<()> {
    tx.execute("DELETE FROM delegations WHERE approver_id = $1 OR delegate_id = $1", &params![leaver]).await.map(drop)
}

/// Moves the stand-in's own requests up, and tells them what is waiting, now or else on their first day.
async fn announce(op: &Operation<'_>, approver: &EmployeeId) -> anyhow::Result<()> {
    let Some(delegation) = of(op, approver, NaiveDate::default()).await? else { return Ok(()) };
    routing::reroute(op, &[approver], &BTreeSet::new()).await?;
    if delegation.holds_at(op.actor.now, op.settings) {
        routing::tell_newcomer(op, &Holder::Person(approver.clone()), &delegation.delegate_id).await?;
    }
    let start = op.settings.time_zone.or_own(delegation.time_zone.as_deref()).start_of(delegation.from_date);
    jobs::schedule(op, jobs::Kind::Delegation, approver, Some(start).filter(|start| *start > op.actor.now)).await
}

pub async fn announce_forever(portal: &Portal) {
    let on_first_day = |_, approver: EmployeeId| async move {
        let op = portal.begin(&portal.schedule("schedule")).await?;
        announce(&op, &approver).await?;
        op.commit().await
    };
    portal.worker(jobs::Kind::Delegation).work_forever(on_first_day).await;
}
