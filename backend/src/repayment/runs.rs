//! Releases and withdraws pay runs, together with what that means for the claims that they name.
//!
//! Each gives what payroll should look at in those claims.

use portal_model::{RunId, RunKind, RunNote};

use super::payslip_lines;
use crate::{
    jobs::Kind,
    payroll::{
        release,
        runs::{self, Run},
    },
    portal::{Operation, Portal},
};

/// `was_paid_twice` is a person's word that a run with the same pay under another date is a second payment.
pub async fn release_run(op: &Operation<'_>, id: RunId, was_paid_twice: bool) -> anyhow::Result<Vec<RunNote>> {
    settle(op, release::release(op, id, was_paid_twice).await?).await
}

/// At once, if that day has come.
pub async fn release_on_pay_day(op: &Operation<'_>, id: RunId) -> anyhow::Result<Vec<RunNote>> {
    let run = runs::get(op, id).await?;
    if run.pay_date <= op.settings.time_zone.date_at(op.actor.now) {
        return release_run(op, id, false).await;
    }
    release::schedule(op, &run, true).await.map(|()| Vec::new())
}

pub async fn withdraw_run(op: &Operation<'_>, id: RunId) -> anyhow::Result<Vec<RunNote>> {
    settle(op, release::withdraw(op, id).await?).await
}

/// Withdraws a released correction, and shows the version before it again.
pub async fn undo_correction(op: &Operation<'_>, id: RunId) -> anyhow::Result<Vec<RunNote>> {
    match release::withdraw(op, id).await? {
        Some(Run { replaces: Some(earlier), .. }) => release_run(op, earlier, true).await,
        withdrawn => settle(op, withdrawn).await,
    }
}

async fn settle(op: &Operation<'_>, changed: Option<Run>) -> anyhow::Result<Vec<RunNote>> {
    match changed.filter(|run| run.kind != RunKind::Opening) {
        Some(run) => payslip_lines::settle(op, run.first_version).await,
        None => Ok(Vec::new()),
    }
}

pub async fn release_when_due_forever(portal: &Portal) {
    let worker = portal.worker(Kind::Release);
    worker.work_forever(|_, id: String| async move { release_if_scheduled(portal, id.parse()?).await }).await;
}

async fn release_if_scheduled(portal: &Portal, id: RunId) -> anyhow::Result<()> {
    let op = portal.begin(&portal.schedule("schedule")).await?;
    if runs::get(&op, id).await?.is_scheduled {
        release_on_pay_day(&op, id).await?;
    }
    op.commit().await
}
