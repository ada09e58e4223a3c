use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::views::{Estimate, Repayments, Request, Travel};

use super::{Claim, Trip, claims, lines::Entry, per_diem, receipts, repayment, view};
use crate::{
    Actor, Portal,
    approvals::{Body, Draft},
    money,
    paging::{Page, PageInput},
    people::{self, roles::FINANCE},
    portal::Call,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let travel = "Shows the user's trips and expense claims, what they are owed, and who holds each request since \
        when. Call it for \"where is my money?\".";
    let estimate = "Works out what the user may spend on a trip: the meal allowance and lodging cap of each day, \
        with the working.";
    let trip =
        "Creates a draft trip request, or replaces the contents of the draft with the given id. It books nothing.";
    let claim = "Creates a draft expense claim, or replaces all lines of the draft with the given id, and checks it \
        against policy. Use it for \"claim this taxi\". Nobody acts on it until submit_request.";
    let attach = "Attaches a receipt (PDF or image, up to 5 MB) to the user's draft claim.";
    let repayments = "For finance: shows approved claims that await export, and the payment batches.";
    let finance = AnyRole(&[FINANCE]);
    app.widget(
        Tool::read("get_travel", travel, Everyone).title("Travel").status("Opening your travel…", "Your travel"),
        get_travel,
    )
    .widget(Tool::read("estimate_trip", estimate, Everyone).status("Working it out…", "Worked out"), estimate_trip)
    .widget(Tool::write("save_trip", trip, Everyone), save_trip)
    .widget(Tool::write("save_claim", claim, Everyone), save_claim)
    .widget(Tool::write("attach_receipt", attach, Everyone).file_params(&["file"]), receipts::attach)
    .widget(
        Tool::destructive("remove_receipt", "Deletes a receipt from a draft claim.", Everyone).app_only(),
        receipts::remove,
    )
    .widget(Tool::read("get_repayments", repayments, finance).title("Repayments"), get_repayments)
    .widget(
        Tool::write("create_batch", "Puts every approved claim in a new payment batch.", finance).app_only(),
        create_batch,
    )
    .widget(
        Tool::destructive("mark_batch_paid", "Marks each claim of a batch as paid.", finance).app_only(),
        mark_batch_paid,
    )
}

async fn get_travel(call: Call, PageInput { page }: PageInput) -> Result<Travel> {
    Ok(view::travel(&call.state.db.reader()?, &call.caller.id, page.unwrap_or_default()).await?)
}

async fn estimate_trip(call: Call, itinerary: per_diem::Itinerary) -> Result<Estimate> {
    Ok(per_diem::price(&call.state.db.reader()?, &call.state.settings, &itinerary, &call.caller.id).await?.shown)
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TripInput {
    #[schemars(length(max = 32))]
    id: Option<String>,
    #[schemars(length(max = 80))]
    destination: String,
    #[schemars(length(max = 200))]
    purpose: String,
    start: NaiveDate,
    end: NaiveDate,
    /// As "850.00".
    #[schemars(length(max = 32))]
    estimated_cost: Option<String>,
    /// Of the estimated cost; the user's own by default.
    #[schemars(length(max = 3))]
    currency: Option<String>,
    /// Any text. A retry with the same key creates no second trip.
    #[schemars(length(max = 100))]
    idempotency_key: Option<String>,
}

fn filled(field: &str, text: &str) -> Result<String> {
    Some(text.trim().to_owned())
        .filter(|text| !text.is_empty())
        .ok_or_else(|| Error::invalid(field, "This is required."))
}

async fn save_trip(call: Call, input: TripInput) -> Result<Request> {
    let tx = call.state.db.begin().await?;
    let me = people::store::get(&tx, &call.caller.id).await?;
    let mut draft =
        Draft::open(&tx, &call.state.settings, &me, input.id.as_deref(), Body::Trip(Trip::default())).await?;
    if let Some(earlier) = draft.earlier_result(&tx, &call, input.idempotency_key.as_deref(), &input).await? {
        return Ok(earlier);
    }
    if input.end < input.start {
        return Err(Error::invalid("end", "The trip cannot end before it starts."));
    }
    let record = &mut draft.record;
    let currency = money::typed_currency("currency", input.currency.as_ref().unwrap_or(&record.currency))?;
    record.title = filled("destination", &input.destination)?;
    record.body = Body::Trip(Trip { purpose: filled("purpose", &input.purpose)?, start: input.start, end: input.end });
    record.total =
        input.estimated_cost.map(|cost| money::typed_amount("estimated_cost", &cost, currency)).transpose()?;
    record.currency = currency.code().into();
    draft.save(tx, &call).await
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ClaimInput {
    #[schemars(length(max = 32))]
    id: Option<String>,
    #[schemars(length(max = 80))]
    title: String,
    #[schemars(length(max = 50))]
    lines: Vec<Entry>,
    /// The trip that it belongs to, if any.
    #[schemars(length(max = 32))]
    trip_id: Option<String>,
    /// True to take the draft off its trip.
    #[serde(skip_serializing_if = "Option::is_none")]
    remove_trip: Option<bool>,
    /// Any text. A retry with the same key creates no second claim.
    #[schemars(length(max = 100))]
    idempotency_key: Option<String>,
}

async fn save_claim(call: Call, input: ClaimInput) -> Result<Request> {
    let (settings, tx) = (&call.state.settings, call.state.db.begin().await?);
    let me = people::store::get(&tx, &call.caller.id).await?;
    let mut draft = Draft::open(&tx, settings, &me, input.id.as_deref(), Body::Claim(Claim::default())).await?;
    if let Some(earlier) = draft.earlier_result(&tx, &call, input.idempotency_key.as_deref(), &input).await? {
        return Ok(earlier);
    }
    draft.record.title = filled("title", &input.title)?;
    let linked = if let Body::Claim(claim) = &draft.record.body { claim.trip_id.clone() } else { None };
    let trip_id = input.trip_id.or(linked).filter(|_| input.remove_trip != Some(true));
    claims::work_out(&tx, settings, &mut draft.record, trip_id.as_deref(), input.lines, call.now.date_naive()).await?;
    draft.save(tx, &call).await
}

async fn get_repayments(call: Call, PageInput { page }: PageInput) -> Result<Repayments> {
    Ok(repayment::overview(&call.state.db, page.unwrap_or_default()).await?)
}

async fn create_batch(call: Call, _: NoInput) -> Result<Repayments> {
    let tx = call.state.db.begin().await?;
    repayment::create_batch(&tx, &Actor::of(&call)).await?;
    let shown = repayment::overview(&tx, Page::default()).await?;
    tx.commit().await?;
    Ok(shown)
}

#[derive(Deserialize, JsonSchema)]
struct BatchNumber {
    number: i64,
}

async fn mark_batch_paid(call: Call, BatchNumber { number }: BatchNumber) -> Result<Repayments> {
    let tx = call.state.db.begin().await?;
    repayment::mark_paid(&tx, &call.state.settings, &Actor::of(&call), number).await?;
    let shown = repayment::overview(&tx, Page::default()).await?;
    tx.commit().await?;
    Ok(shown)
}
