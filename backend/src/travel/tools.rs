use chrono::{Datelike, NaiveDate};
use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{Estimate, Request, Travel},
    words as t,
};
use portal_model::{Entry, RequestId};
use serde_json::json;

use super::{
    Claims, Trips,
    claim::{self, Claim, receipts},
    overview,
    rates::{Unpriced, itinerary::Itinerary, per_diem},
    search, traveller,
    trip::{self, Trip},
};
use crate::{
    paging::PageInput,
    portal::{ByEmployee, Call, Portal},
    requests::Draft,
    spelling, typed_numbers,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let travel = "Shows the user's trips and expense claims, what they are owed, and who holds each request since \
        when. Call it for \"where is my money?\".";
    let estimate = "Works out what the user may spend on a trip: the meal allowance and lodging cap of each day, \
        with the working, or the company's limits where no allowance applies.";
    let trip =
        "Creates a draft trip request, or replaces the contents of the draft with the given id. It books nothing.";
    let claim = "Creates a draft expense claim, or replaces all lines of the draft with the given id, and checks it \
        against policy. Use it for \"claim this taxi\". Nobody acts on it until submit_request.";
    let attach = "Attaches a receipt (PDF or image, up to 5 MB) to the user's draft claim.";
    let find = "Searches and totals the expense claims that the user may see: their own, their reports', those that \
        they approved, and for finance all.";
    let reduce = "Records an approver's click: reduces one line of a claim, or refuses it with the amount 0.";
    let journey = json!({ "destination": "standard", "start": "2027-02-01T08:00", "end": "2027-02-03T18:00" });
    let visit = json!({ "destination": "Chicago, IL", "purpose": "Customer visit", "start": "2027-02-01", "end": "2027-02-03" });
    let taxi = json!({ "date": "2027-01-12", "category": "ground", "description": "Taxi", "amount": "28.50" });
    app.widget(
        Tool::read("get_travel", travel, Everyone).title("Travel").status("Opening your travel…", "Your travel"),
        get_travel,
    )
    .widget(
        Tool::read("estimate_trip", estimate, Everyone).status("Working it out…", "Worked out").example(journey),
        estimate_trip,
    )
    .widget(Tool::write("save_trip", trip, Everyone).example(visit), save_trip)
    .widget(Tool::write("save_claim", claim, Everyone).example(json!({ "title": "Taxi", "lines": [taxi] })), save_claim)
    .widget(Tool::write("attach_receipt", attach, Everyone).file_params(&["file"]), receipts::tools::attach)
    .widget(
        Tool::destructive("remove_receipt", "Deletes a receipt from a draft claim.", Everyone).app_only(),
        receipts::tools::remove,
    )
    .widget(
        Tool::write("copy_claim", "Starts a draft from a withdrawn or rejected claim.", Everyone).app_only(),
        claim::copy::copy,
    )
    .widget(Tool::destructive("reduce_line", reduce, Everyone).app_only(), claim::reduction::reduce_line)
    .widget(Tool::read("find_expenses", find, Everyone).title("Expenses"), search::find)
}

async fn get_travel(call: Call, PageInput { page }: PageInput) -> Result<Travel> {
    Ok(overview::of(&call.state.db.reader()?, &call.employee(), page.unwrap_or_default()).await?)
}

async fn estimate_trip(call: Call, itinerary: Itinerary) -> Result<Estimate> {
    let (db, settings) = (&call.state.db.reader()?, &call.state.settings);
    let traveller = traveller(db, settings, &call.employee()).await?;
    match per_diem::price(db, settings, &itinerary, &traveller).await {
        Ok(priced) => Ok(priced.shown),
        Err(Unpriced::NoAllowance) => {
            Ok(per_diem::limits(&*super::policy::in_force(db, settings).await?, &itinerary, &traveller))
        }
        Err(Unpriced::Refused(error) | Unpriced::Missing(_, error)) => Err(error),
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct TripInput {
    #[schemars(length(max = 32))]
    id: Option<String>,
    /// Needed with `id`: that of the draft as it was last shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<i64>,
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
    Some(text.trim().to_owned()).filter(|text| !text.is_empty()).ok_or_else(|| Error::invalid(field, t::required()))
}

async fn save_trip(call: Call, input: TripInput) -> Result<Request> {
    let op = call.begin().await?;
    let mut draft = Draft::open_to_replace(&op, &Trips, &call.employee(), input.id.as_deref(), input.revision).await?;
    if let Some(earlier) = draft.earlier_result(&op, input.idempotency_key.as_deref(), &input).await? {
        return Ok(earlier);
    }
    for (field, day) in [("start", input.start), ("end", input.end)] {
        if !spelling::date::YEARS.contains(&day.year()) {
            return Err(Error::invalid(field, t::give_whole_year()));
        }
    }
    if input.end < input.start {
        return Err(Error::invalid("end", t::trip_ends_before_start()));
    }
    let currency = match &input.currency {
        Some(code) => typed_numbers::currency("currency", code)?,
        None if draft.is_new() => traveller(&op, op.settings, &call.employee()).await?.currency,
        None => trip::get(&op, &draft.record.id).await?.currency,
    };
    draft.record.title = filled("destination", &input.destination)?;
    let trip =
        Trip { purpose: filled("purpose", &input.purpose)?, first_day: input.start, last_day: input.end, currency };
    let cost = input.estimated_cost.map(|cost| typed_numbers::money("estimated_cost", &cost, currency));
    draft.record.set_amount(cost.transpose()?);
    draft.save(&op).await?;
    trip::save(&op, &draft.record.id, &trip).await?;
    draft.finish(op, "request.save").await
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct ClaimInput {
    #[schemars(length(max = 32))]
    id: Option<String>,
    /// Needed with `id`: that of the draft as it was last shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    revision: Option<i64>,
    #[schemars(length(max = 80))]
    title: String,
    #[schemars(length(max = 50))]
    lines: Vec<Entry>,
    /// The trip that it belongs to, if any.
    #[schemars(length(max = 32))]
    trip_id: Option<RequestId>,
    /// True to take the draft off its trip.
    #[serde(skip_serializing_if = "Option::is_none")]
    remove_trip: Option<bool>,
    /// Any text. A retry with the same key creates no second claim.
    #[schemars(length(max = 100))]
    idempotency_key: Option<String>,
}

async fn save_claim(call: Call, input: ClaimInput) -> Result<Request> {
    let op = call.begin().await?;
    let mut draft = Draft::open_to_replace(&op, &Claims, &call.employee(), input.id.as_deref(), input.revision).await?;
    if let Some(earlier) = draft.earlier_result(&op, input.idempotency_key.as_deref(), &input).await? {
        return Ok(earlier);
    }
    draft.record.title = filled("title", &input.title)?;
    let mut claim = if draft.is_new() { Claim::default() } else { claim::store::get(&op, &draft.record.id).await? };
    claim.trip_id = input.trip_id.or(claim.trip_id).filter(|_| input.remove_trip != Some(true));
    let worked = claim::work_out(&op, &mut draft.record, claim, input.lines).await?;
    draft.save(&op).await?;
    worked.save(&op, &draft.record).await?;
    draft.finish(op, "request.save").await
}
