use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::views::{Approvals, Kind, Request, Status};

use super::{Body, Holder, Record, draft::finish, queue, routing, rules::Decision, store, view};
use crate::{
    Actor, Portal, audit,
    db::Transaction,
    notify::{self, News},
    paging::{Page, PageInput},
    people,
    portal::Call,
    travel,
};

pub fn tools(app: App<Portal>) -> App<Portal> {
    let get = "Shows one trip, claim or profile change, with who holds it and its timeline.";
    let submit = "Sends the user's draft or returned request for approval, which freezes its amounts. \
        Call it only when they ask.";
    let withdraw = "Withdraws the user's request for good, or discards a draft.";
    let approvals = "Shows the requests that wait for the user's decision, flagged ones first. \
        The user decides by clicking; you cannot decide for them.";
    let decide = "Records a person's click: approves, returns or rejects the revision that they were shown.";
    let in_queue = "Does what decide_request does, and shows the queue afterwards.";
    let delegate = "Names who decides in the user's place as manager between two dates. With no arguments, ends that.";
    app.widget(Tool::read("get_request", get, Everyone), get_request)
        .widget(Tool::write("submit_request", submit, Everyone).status("Submitting…", "Submitted"), submit_request)
        .widget(Tool::destructive("withdraw_request", withdraw, Everyone), withdraw_request)
        .widget(Tool::read("get_approvals", approvals, Everyone).title("Approvals"), get_approvals)
        .widget(Tool::destructive("decide_request", decide, Everyone).app_only(), decide_request)
        .widget(Tool::destructive("decide_in_queue", in_queue, Everyone).app_only(), decide_in_queue)
        .widget(Tool::write("set_delegate", delegate, Everyone).app_only(), set_delegate)
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    /// As in T-1001 or C-1002.
    #[schemars(length(max = 32))]
    id: String,
}

async fn get_request(call: Call, Chosen { id }: Chosen) -> Result<Request> {
    let db = &call.state.db.reader()?;
    let viewer = store::viewer(db, &call.caller, call.now.date_naive()).await?;
    Ok(view::request(db, &call, &store::visible(db, &id, &viewer).await?).await?)
}

async fn submit_request(call: Call, Chosen { id }: Chosen) -> Result<Request> {
    let (settings, today) = (&call.state.settings, call.now.date_naive());
    let tx = call.state.db.begin().await?;
    let mut record = store::own(&tx, &id, &call.caller.id).await?;
    let steps = &settings.travel.steps;
    let steps = match record.kind() {
        Kind::Trip => &steps.trip,
        Kind::Claim => &steps.claim,
        Kind::ProfileChange => &steps.profile_change,
    };
    record.submit(steps, today)?;
    if let Body::Claim(claim) = &record.body {
        if claim.lines.is_empty() {
            return Err(Error::conflict("Add a line to this claim before submitting it."));
        }
        // Mileage bands and duplicates depend on what has been submitted since the draft was saved.
        travel::claims::work_out_again(&tx, settings, &mut record, today).await?;
    }
    routing::route(&tx, settings, &mut record, today).await?;
    store::save(&tx, &mut record, call.now).await?;
    finish(tx, &call, &record, "request.submit").await
}

async fn withdraw_request(call: Call, Chosen { id }: Chosen) -> Result<Request> {
    let tx = call.state.db.begin().await?;
    let mut record = store::own(&tx, &id, &call.caller.id).await?;
    record.withdraw(call.now.date_naive())?;
    // Nobody else has seen a draft that was never submitted, so its receipts are no record of anything.
    if record.steps.is_empty() {
        travel::store::remove_receipts(&tx, &record.id).await?;
    }
    store::save(&tx, &mut record, call.now).await?;
    finish(tx, &call, &record, "request.withdraw").await
}

async fn get_approvals(call: Call, PageInput { page }: PageInput) -> Result<Approvals> {
    Ok(queue::approvals(&call.state.db.reader()?, &call, page.unwrap_or_default(), None).await?)
}

#[derive(Deserialize, JsonSchema)]
struct Click {
    #[schemars(length(max = 32))]
    id: String,
    /// The revision that was shown.
    revision: i64,
    decision: Decision,
    /// Needed to return or reject.
    #[schemars(length(max = 500))]
    comment: Option<String>,
}

async fn decide_request(call: Call, click: Click) -> Result<Request> {
    let tx = call.state.db.begin().await?;
    let action = format!("request.{:?}", click.decision).to_lowercase();
    let record = decide(&tx, &call, click).await?;
    finish(tx, &call, &record, &action).await
}

async fn decide_in_queue(call: Call, click: Click) -> Result<Approvals> {
    let verb = match click.decision {
        Decision::Approve => "approved",
        Decision::Return => "returned",
        Decision::Reject => "rejected",
    };
    let again = Call { state: call.state.clone(), caller: call.caller.clone(), now: call.now, upload: None };
    let Request { id, requester, .. } = decide_request(again, click).await?;
    let decided = format!("You {verb} {id} from {requester}.");
    Ok(queue::approvals(&call.state.db, &call, Page::default(), Some(decided)).await?)
}

async fn decide(tx: &Transaction, call: &Call, click: Click) -> Result<Record> {
    let (settings, today) = (&call.state.settings, call.now.date_naive());
    let viewer = store::viewer(tx, &call.caller, today).await?;
    let mut record = store::visible(tx, &click.id, &viewer).await?;
    let mut signature = people::store::name_of(tx, &viewer.id).await?;
    if let Some(Holder::Person(holder)) =
        record.waiting_on.as_ref().filter(|it| **it != Holder::Person(viewer.id.clone()))
    {
        signature += &format!(" for {}", people::store::name_of(tx, holder).await?);
    }
    record.decide(&viewer, &signature, click.revision, click.decision, click.comment, today)?;
    if record.payslip_id.is_some() {
        record.pay(today);
    }
    routing::route(tx, settings, &mut record, today).await?;
    if record.status != Status::Submitted {
        notify::enqueue(tx, settings, &record, News::Outcome, std::slice::from_ref(&record.employee_id)).await?;
    }
    if let (Status::Approved, Body::ProfileChange(changes)) = (record.status, &record.body) {
        people::changes::apply(tx, &record.employee_id, &record.id, changes, today).await?;
    }
    store::save(tx, &mut record, call.now).await?;
    Ok(record)
}

#[derive(Deserialize, JsonSchema)]
struct Delegation {
    /// A colleague's email address or employee ID.
    #[schemars(length(max = 200))]
    delegate: Option<String>,
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
}

async fn set_delegate(call: Call, Delegation { delegate, from, to }: Delegation) -> Result<Approvals> {
    let (actor, tx) = (Actor::of(&call), call.state.db.begin().await?);
    let mut chosen = None;
    if delegate.is_some() || from.is_some() || to.is_some() {
        let name = delegate.as_deref().unwrap_or_default().trim();
        let mut found = people::store::active_with_email(&tx, name).await?;
        found.extend(people::store::find(&tx, name).await?.filter(|it| it.is_active && found.is_empty()));
        let colleague = found.pop().filter(|it| found.is_empty() && it.id != actor.id);
        let colleague = colleague
            .ok_or_else(|| Error::invalid("delegate", "Give one colleague's email address or employee ID."))?;
        let from = from.unwrap_or(actor.today());
        let to = to.filter(|to| *to >= from.max(actor.today()));
        chosen = Some((
            colleague.id,
            from,
            to.ok_or_else(|| Error::invalid("to", "Give a last day that is neither past nor before the first."))?,
        ));
    }
    let chosen = chosen.as_ref().map(|(id, from, to)| (id.as_str(), *from, *to));
    store::set_delegate(&tx, &actor.id, chosen).await?;
    if let Some((delegate, ..)) = chosen.filter(|(_, from, _)| *from <= actor.today()) {
        routing::tell_newcomer(&tx, &call.state.settings, &Holder::Person(actor.id.clone()), delegate).await?;
    }
    audit::record(&tx, &actor, "delegate.set", chosen.map_or("", |(id, ..)| id)).await?;
    let shown = queue::approvals(&tx, &call, Page::default(), None).await?;
    tx.commit().await?;
    Ok(shown)
}
