//! A request as one viewer sees it.

use portal_config::Settings;
use portal_frontend::{
    TypedText, Worded,
    views::{self, Flags, Request, WaitingOn},
};
use portal_model::{Currency, EmployeeId, Event, Holder, Money};

use super::{
    Kind, Record, Showing, Viewer, queue,
    store::{self, Timeline},
};
use crate::{db::Reader, people};

/// A request that went back and forth many times still makes a small result.
const EVENTS_SHOWN: usize = 20;

async fn waiting_on(db: &Reader, kind: &dyn Kind, record: &Record) -> anyhow::Result<Option<WaitingOn>> {
    let holder = match &record.waiting_on {
        Some(Holder::Person(id)) => Some(Holder::Person(people::store::name_of(db, id).await?)),
        Some(nobody_or_role) => Some(nobody_or_role.map(EmployeeId::to_string)),
        None => kind.finisher(record.status).map(Holder::Role),
    };
    Ok(holder.zip(record.waiting_since).map(|(holder, since)| WaitingOn::new(holder, since)))
}

pub async fn request(
    db: &Reader,
    settings: &Settings,
    viewer: &Viewer,
    kind: &dyn Kind,
    record: &Record,
) -> anyhow::Result<Request> {
    let is_own = record.employee_id == viewer.id;
    let showing = Showing { db, settings, record, is_own };
    let (timeline, holder) =
        tokio::try_join!(store::latest_events(db, &record.id, EVENTS_SHOWN), waiting_on(db, kind, record))?;
    let has_foreign_text = !is_own || timeline.events.iter().any(|event| event.comment.is_some());
    let [previous, next] = if is_own { [None, None] } else { queue::neighbours(db, viewer, record).await? };
    let mut shown = Request {
        id: record.id.clone(),
        revision: record.revision,
        status: record.status,
        kind: record.kind,
        notice: has_foreign_text.then(|| TypedText::NOTICE.into()),
        title: showing.text(&record.title),
        requester: record.requester.clone(),
        is_own,
        holder,
        total: record.amount().map(Money::amount),
        currency: record.amount().map_or(Currency::NONE, |money| money.currency),
        flags: Flags::all(&record.flags),
        trip: None,
        claim: None,
        letter: None,
        changes: Vec::new(),
        drafted: None,
        earlier_events: Some(timeline.earlier).filter(|count| *count > 0),
        timeline: events(db, timeline, &viewer.id).await?,
        can_edit: is_own && record.status.is_editable(),
        can_withdraw: is_own && record.may_withdraw(kind),
        can_decide: record.may_decide(viewer),
        can_stop: record.may_stop(viewer, kind),
        has_left: record.is_from_leaver(),
        previous,
        next,
        is_on_web_page: false,
    };
    kind.describe(&showing, &mut shown).await?;
    Ok(shown)
}

async fn events(
    db: &Reader,
    Timeline { events, mut names, .. }: Timeline,
    viewer: &EmployeeId,
) -> anyhow::Result<Vec<views::Event>> {
    for id in events.iter().flat_map(|event| event.what.people()).collect::<Vec<_>>() {
        if !names.contains_key(id) {
            names.insert(id.clone(), people::store::name_of(db, id).await?);
        }
    }
    let show = |Event { day, what, comment }: &Event| {
        let fact = what.map(|id| names[id].clone());
        let comment = comment.as_deref().map(|comment| TypedText::new(comment, what.decider() == Some(viewer)));
        views::Event { on: *day, what: fact.words().to_string(), comment, fact: Some(fact) }
    };
    Ok(events.iter().map(show).collect())
}
