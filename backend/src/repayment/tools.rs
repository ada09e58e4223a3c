use mcp_app_kit::prelude::*;
use portal_frontend::{views::Repayments, words as t};
use portal_model::{BatchNumber, Role};

use super::batches;
use crate::{
    paging::{Page, PageInput},
    portal::{ByEmployee, Call, Operation, Portal},
};

const FINANCE: &[&str] = &[Role::Finance.name()];

pub fn tools(app: App<Portal>) -> App<Portal> {
    let repayments = "For finance: shows approved claims that await export, and the payment batches.";
    let create = "Puts every approved claim in a new payment batch.";
    let mark_paid = "Marks each claim of a batch as paid.";
    app.widget(Tool::read("get_repayments", repayments, AnyRole(FINANCE)).title("Repayments"), get_repayments)
        .widget(Tool::write("create_batch", create, AnyRole(FINANCE)).app_only(), create_batch)
        .widget(Tool::destructive("mark_batch_paid", mark_paid, AnyRole(FINANCE)).app_only(), mark_batch_paid)
}

async fn get_repayments(call: Call, PageInput { page }: PageInput) -> Result<Repayments> {
    Ok(batches::overview(&call.state.db, page.unwrap_or_default()).await?)
}

#[derive(Deserialize, JsonSchema)]
struct Shown {
    /// From `get_repayments`. The call fails if other claims are ready by now.
    revision: Option<i64>,
}

async fn create_batch(call: Call, Shown { revision }: Shown) -> Result<Repayments> {
    let op = call.begin().await?;
    if revision.is_some() && revision != Some(batches::Ready::load(&op).await?.revision) {
        return Err(Error::conflict(t::ready_claims_changed()));
    }
    batches::create(&op).await?;
    commit_and_show(op).await
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    number: BatchNumber,
}

async fn mark_batch_paid(call: Call, Chosen { number }: Chosen) -> Result<Repayments> {
    let op = call.begin().await?;
    batches::mark_paid(&op, number).await?;
    commit_and_show(op).await
}

async fn commit_and_show(op: Operation<'_>) -> Result<Repayments> {
    let shown = batches::overview(&op, Page::default()).await?;
    op.commit().await?;
    Ok(shown)
}
