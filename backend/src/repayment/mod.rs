//! How approved claims get paid: in batches, or by the pay runs that name them.

pub mod batches;
mod payslip_lines;
mod tools;

use portal_model::{RunId, RunKind, RunNote};
pub use tools::tools;

use crate::{
    payroll::{release, runs::Run},
    portal::Operation,
};

/// Shows a run to its employees. Gives what payroll should look at in the claims that it names.
pub async fn release_run(op: &Operation<'_>, id: RunId) -> anyhow::Result<Vec<RunNote>> {
    settle(op, release::release(op, id).await?).await
}

pub async fn withdraw_run(op: &Operation<'_>, id: RunId) -> anyhow::Result<Vec<RunNote>> {
    settle(op, release::withdraw(op, id).await?).await
}

async fn settle(op: &Operation<'_>, changed: Option<Run>) -> anyhow::Result<Vec<RunNote>> {
    match changed.filter(|run| run.kind != RunKind::Opening) {
        Some(run) => payslip_lines::settle(op, run.first_version).await,
        None => Ok(Vec::new()),
    }
}
