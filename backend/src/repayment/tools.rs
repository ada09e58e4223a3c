use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{Repayments, Request},
    words as t,
};
use portal_model::{BatchNumber, Role};

use super::batches;
use crate::{
    paging::Page,
    portal::{ByEmployee, Call, Operation, Portal},
    requests,
    travel::Claims,
    typed_numbers,
};

const FINANCE: &[&str] = &[Role::Finance.name()];

pub fn tools(app: App<Portal>) -> App<Portal> {
    let repayments = "For finance: shows approved claims that await export, and the payment batches.";
    let create = "Puts approved claims in new payment batches, one for each employer and currency.";
    let take_out = "Takes a claim out of its unpaid batch.";
    let mark_paid = "Marks each claim of a batch as paid.";
    app.widget(Tool::read("get_repayments", repayments, AnyRole(FINANCE)).title("Repayments"), get_repayments)
        .widget(Tool::write("create_batch", create, AnyRole(FINANCE)).app_only(), create_batch)
        .widget(Tool::destructive("mark_batch_paid", mark_paid, AnyRole(FINANCE)).app_only(), mark_batch_paid)
        .widget(Tool::destructive("take_out_of_batch", take_out, AnyRole(FINANCE)).app_only(), take_out_of_batch)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    page: Option<Page>,
    /// Leaves out claims that were approved after this day.
    cut_off: Option<NaiveDate>,
}

async fn get_repayments(call: Call, Wanted { page, cut_off }: Wanted) -> Result<Repayments> {
    Ok(batches::overview(&call.state.db, page.unwrap_or_default(), cut_off).await?)
}

#[derive(Deserialize, JsonSchema)]
struct Shown {
    /// From `get_repayments`, with the same cut-off. The call fails if other claims are ready by now.
    revision: Option<i64>,
    /// Leaves out claims that were approved after this day.
    cut_off: Option<NaiveDate>,
    /// Only this one's. Empty for people who have none.
    #[schemars(length(max = 200))]
    employer: Option<String>,
    #[schemars(length(max = 3))]
    currency: Option<String>,
}

async fn create_batch(call: Call, Shown { revision, cut_off, employer, currency }: Shown) -> Result<Repayments> {
    let currency = currency.map(|code| typed_numbers::currency("currency", &code)).transpose()?;
    let op = call.begin().await?;
    let ready = batches::Ready::load(&op, cut_off).await?;
    if revision.is_some_and(|shown| shown != ready.revision) {
        return Err(Error::conflict(t::ready_claims_changed()));
    }
    batches::create(&op, ready.only(employer.as_deref(), currency)).await?;
    commit_and_show(op).await
}

#[derive(Deserialize, JsonSchema)]
struct ShownClaim {
    #[schemars(length(max = 32))]
    id: String,
    revision: Option<i64>,
}

async fn take_out_of_batch(call: Call, ShownClaim { id, revision }: ShownClaim) -> Result<Request> {
    let op = call.begin().await?;
    let (mut record, viewer) =
        requests::store::visible_of_kind(&op, &Claims, &id, &call.caller, op.actor.today).await?;
    record.check_revision(revision)?;
    batches::take_out(&op, &mut record).await?;
    requests::commit_and_show(op, &viewer, &Claims, &record).await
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
    let shown = batches::overview(&op, Page::default(), None).await?;
    op.commit().await?;
    Ok(shown)
}
