//! A request as one viewer sees it.

use std::collections::HashMap;

use portal_frontend::{
    TypedText, Worded,
    views::{self, Flags, Request, WaitingOn},
};
use portal_model::{Currency, EmployeeId, Event, Holder, Money};

use super::{Kind, Record, Showing, store};
use crate::{
    db::Reader,
    paging::clip,
    people,
    portal::{ByEmployee, Call},
};

/// A request that went back and forth many times still makes a small result.
const EVENTS_SHOWN: usize = 20;

/// A person's name is cut to `name_bytes`.
pub async fn waiting_on(
    db: &Reader,
    kind: &dyn Kind,
    record: &Record,
    name_bytes: usize,
) -> anyhow::Result<Option<WaitingOn>> {
    let holder = match &record.waiting_on {
        Some(Holder::Person(id)) => Some(Holder::Person(clip(&people::store::name_of(db, id).await?, name_bytes))),
        Some(nobody_or_role) => Some(nobody_or_role.map(EmployeeId::to_string)),
        None => kind.finisher(record.status).map(Holder::Role),
    };
    Ok(holder.zip(record.waiting_since).map(|(holder, since)| WaitingOn::new(holder, since)))
}

pub async fn request(db: &Reader, call: &Call, kind: &dyn Kind, record: &Record) -> anyhow::Result<Request> {
    let viewer = store::viewer(db, &call.caller, call.today()).await?;
    let is_own = record.employee_id == viewer.id;
    let showing = Showing { db, settings: &call.state.settings, record, is_own };
    let (events, earlier_events) = store::latest_events(db, &record.id, EVENTS_SHOWN).await?;
    let has_foreign_text = !is_own || events.iter().any(|event| event.comment.is_some());
    let mut shown = Request {
        id: record.id.clone(),
        revision: record.revision,
        status: record.status,
        kind: record.kind,
        notice: has_foreign_text.then(|| TypedText::NOTICE.into()),
        title: showing.text(&record.title),
        requester: people::store::name_of(db, &record.employee_id).await?,
        is_own,
        holder: waiting_on(db, kind, record, usize::MAX).await?,
        total: record.amount().map(Money::amount),
        currency: record.amount().map_or(Currency::NONE, |money| money.currency),
        flags: Flags::all(&record.flags),
        trip: None,
        claim: None,
        changes: Vec::new(),
        timeline: timeline(db, &events, &viewer.id).await?,
        earlier_events: Some(earlier_events).filter(|count| *count > 0),
        can_edit: is_own && record.status.is_editable(),
        can_withdraw: is_own && record.may_withdraw(kind),
        can_decide: record.may_decide(&viewer),
    };
    kind.describe(&showing, &mut shown).await?;
    Ok(shown)
}

async fn timeline(db: &Reader, events: &[Event], viewer: &EmployeeId) -> anyhow::Result<Vec<views::Event>> {
    let mut names = HashMap::new();
    for id in events.iter().flat_map(|event| event.what.people()).collect::<std::collections::BTreeSet<_>>() {
        names.insert(id, people::store::name_of(db, id).await?);
    }
    let show = |Event { day, what, comment }: &Event| {
        let fact = what.map(|id| names[id].clone());
        let comment = comment.as_deref().map(|comment| TypedText::new(comment, what.decider() == Some(viewer)));
        views::Event { on: *day, what: fact.words().to_string(), comment, fact: Some(fact) }
    };
    Ok(events.iter().map(show).collect())
}
