use chrono::NaiveDate;
use mcp_app_kit::prelude::*;
use portal_frontend::{
    views::{Approvals, Decided, Request},
    words as t,
};
use portal_model::Decision;
use serde_json::json;

use super::{Kinds, Record, Viewer, delegation, draft::commit_and_show, queue, routing, store, unflagged, view};
use crate::{
    paging::{Page, PageInput},
    portal::{ByEmployee, Call, Operation, Portal},
};

pub fn tools(app: App<Portal>, kinds: Kinds) -> App<Portal> {
    let get = "Shows one trip, claim, letter or profile change, with who holds it and its timeline.";
    let submit = "Sends the user's draft or returned request for approval, which freezes its amounts. \
        Call it only when they ask.";
    let withdraw = "Withdraws the user's request for good, or discards a draft.";
    let approvals = "Shows the requests that wait for the user's decision, flagged ones first; not leave. \
        The user decides by clicking; you cannot decide for them. A manager who will be away names a stand-in here.";
    let decide = "Records a person's click: approves, returns or rejects the revision that they were shown.";
    let in_queue = "Does what decide_request does, and shows the queue afterwards.";
    let all = "Records a person's click: approves the unflagged claims that their queue counted.";
    let delegate = "Names who decides in the user's place as manager between two dates. With no arguments, ends that.";
    let draft = json!({ "id": "C-1012" });
    app.widget(Tool::read("get_request", get, Everyone).example(draft.clone()), move |call, input| {
        get_request(call, kinds, input)
    })
    .widget(
        Tool::write("submit_request", submit, Everyone).status("Submitting…", "Submitted").example(draft.clone()),
        move |call, input| submit_request(call, kinds, input),
    )
    .widget(Tool::destructive("withdraw_request", withdraw, Everyone).example(draft), move |call, input| {
        withdraw_request(call, kinds, input)
    })
    .widget(Tool::read("get_approvals", approvals, Everyone).title("Approvals"), move |call, input| {
        get_approvals(call, kinds, input)
    })
    .widget(Tool::destructive("decide_request", decide, Everyone).app_only(), move |call, input| {
        decide_request(call, kinds, input)
    })
    .widget(Tool::destructive("decide_in_queue", in_queue, Everyone).app_only(), move |call, input| {
        decide_in_queue(call, kinds, input)
    })
    .widget(Tool::destructive("approve_unflagged", all, Everyone).app_only(), move |call, input| {
        approve_unflagged(call, kinds, input)
    })
    .widget(Tool::write("set_delegate", delegate, Everyone).app_only(), move |call, input| {
        set_delegate(call, kinds, input)
    })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    /// As in T-1001 or C-1002.
    #[schemars(length(max = 32))]
    id: String,
}

async fn get_request(call: Call, kinds: Kinds, Chosen { id }: Chosen) -> Result<Request> {
    let db = &call.state.db.reader()?;
    let (record, viewer) = store::visible(db, kinds, &id, &call.caller, call.today()).await?;
    Ok(view::request(db, &call.state.settings, &viewer, kinds.of(&record), &record).await?)
}

#[derive(Deserialize, JsonSchema)]
struct Shown {
    /// As in T-1001 or C-1002.
    #[schemars(length(max = 32))]
    id: String,
    /// The one that the user saw. The call fails if there is a newer one.
    revision: Option<i64>,
}

async fn submit_request(call: Call, kinds: Kinds, Shown { id, revision }: Shown) -> Result<Request> {
    let op = call.begin().await?;
    let mut record = store::own(&op, &id, &call.employee()).await?;
    let kind = kinds.of(&record);
    record.check_revision(revision)?;
    record.submit(&kind.steps(&op).await?, op.actor.today)?;
    kind.prepare_submission(&op, &mut record).await?;
    if !kind.needs_approval(&op, &record).await? {
        record.take_effect(op.actor.today);
    }
    follow_through(&op, kinds, &mut record, "request.submit").await?;
    commit_and_show(op, &Viewer::owner_of(&record), kind, &record).await
}

async fn withdraw_request(call: Call, kinds: Kinds, Shown { id, revision }: Shown) -> Result<Request> {
    let op = call.begin().await?;
    let mut record = store::own(&op, &id, &call.employee()).await?;
    let kind = kinds.of(&record);
    record.check_revision(revision)?;
    record.withdraw(kind, op.actor.today)?;
    follow_through(&op, kinds, &mut record, "request.withdraw").await?;
    commit_and_show(op, &Viewer::owner_of(&record), kind, &record).await
}

/// All that comes after a submission, a decision or a withdrawal.
async fn follow_through(op: &Operation<'_>, kinds: Kinds, record: &mut Record, action: &str) -> Result<()> {
    kinds.of(record).follow_status(op, record).await?;
    routing::route(op, record).await?;
    routing::tell_outcome(op, record).await?;
    store::save(op, record).await?;
    Ok(op.audit(action, &record.id).await?)
}

async fn get_approvals(call: Call, kinds: Kinds, PageInput { page }: PageInput) -> Result<Approvals> {
    Ok(queue::approvals(&call.state.db.reader()?, &call, kinds, page.unwrap_or_default(), None).await?)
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
    /// Needed to approve a letter with a salary. It is printed as it is typed.
    #[schemars(length(max = 100))]
    salary: Option<String>,
}

async fn decide_request(call: Call, kinds: Kinds, click: Click) -> Result<Request> {
    let op = call.begin().await?;
    let (record, viewer) = decide(&op, &call, kinds, click).await?;
    commit_and_show(op, &viewer, kinds.of(&record), &record).await
}

#[derive(Deserialize, JsonSchema)]
struct ClickInQueue {
    #[serde(flatten)]
    click: Click,
    /// Of the queue, to show afterwards.
    page: Option<Page>,
}

async fn decide_in_queue(call: Call, kinds: Kinds, ClickInQueue { click, page }: ClickInQueue) -> Result<Approvals> {
    let op = call.begin().await?;
    let decision = click.decision;
    let (Record { id, requester, .. }, _) = decide(&op, &call, kinds, click).await?;
    commit_and_show_queue(op, &call, kinds, page.unwrap_or_default(), Some(Decided { decision, id, requester })).await
}

#[derive(Deserialize, JsonSchema)]
struct Counted {
    /// The `unflagged.revision` that was shown.
    revision: i64,
}

async fn approve_unflagged(call: Call, kinds: Kinds, Counted { revision }: Counted) -> Result<Approvals> {
    let op = call.begin().await?;
    let claims = unflagged::claims(&op, &store::viewer(&op, &call.caller, op.actor.today).await?).await?;
    if unflagged::revision_of(&claims) != revision {
        return Err(Error::conflict(t::queue_changed()));
    }
    for Record { id, revision, .. } in claims {
        let click = Click { id: id.to_string(), revision, decision: Decision::Approve, comment: None, salary: None };
        decide(&op, &call, kinds, click).await?;
    }
    commit_and_show_queue(op, &call, kinds, Page::default(), None).await
}

async fn decide(op: &Operation<'_>, call: &Call, kinds: Kinds, click: Click) -> Result<(Record, Viewer)> {
    let (mut record, viewer) = store::visible(op, kinds, &click.id, &call.caller, op.actor.today).await?;
    record.decide(kinds.of(&record), &viewer, click.revision, click.decision, click.comment, op.actor.today)?;
    if click.decision == Decision::Approve {
        kinds.of(&record).prepare_approval(op, &record, click.salary.as_deref()).await?;
    }
    follow_through(op, kinds, &mut record, &format!("request.{}", click.decision)).await?;
    Ok((record, viewer))
}

/// The view is built first, so that no failure can follow the commit and invite a retry.
async fn commit_and_show_queue(
    op: Operation<'_>,
    call: &Call,
    kinds: Kinds,
    page: Page,
    decided: Option<Decided>,
) -> Result<Approvals> {
    let shown = queue::approvals(&op, call, kinds, page, decided).await?;
    op.commit().await?;
    Ok(shown)
}

#[derive(Deserialize, JsonSchema)]
struct Delegation {
    /// A colleague's email address or employee ID.
    #[schemars(length(max = 200))]
    delegate: Option<String>,
    from: Option<NaiveDate>,
    to: Option<NaiveDate>,
}

async fn set_delegate(call: Call, kinds: Kinds, Delegation { delegate, from, to }: Delegation) -> Result<Approvals> {
    let op = call.begin().await?;
    if delegate.is_none() && from.is_none() && to.is_none() {
        delegation::end(&op, &call.employee()).await?;
    } else {
        delegation::set(&op, &call.employee(), delegate.as_deref().unwrap_or_default().trim(), from, to).await?;
    }
    commit_and_show_queue(op, &call, kinds, Page::default(), None).await
}
