//! Everything that waits for one person, from all the queues that they work.

use portal_frontend::{
    TypedText, Worded,
    views::{Approvals, Decided, Delegate, DetailFact, Flags, RequestDetail, WaitingRequest},
};
use portal_model::{Currency, Holder, Money, RequestId};

use super::{Kinds, Record, Showing, Viewer, delegation, store, unflagged};
use crate::{
    db::Reader,
    paging::{Page, clip},
    people,
    portal::{ByEmployee, Call},
};

/// Typed text in a queue's row is cut to this.
pub const DETAIL_BYTES: usize = 120;
const PAGE: usize = 8;
const DETAILS_SHOWN: usize = 4;
const FLAGS_SHOWN: usize = 4;

pub async fn approvals(
    db: &Reader,
    call: &Call,
    kinds: Kinds,
    page: Page,
    decided: Option<Decided>,
) -> anyhow::Result<Approvals> {
    let today = call.today();
    let viewer = store::viewer(db, &call.caller, today).await?;
    let mut entries = Vec::new();
    let mut has_own_queue = false;
    for holder in viewer.queues() {
        let most = Approvals::MOST_COUNTED.max(page.offset(PAGE) + PAGE + 1);
        let queue = store::queue(db, &holder, &viewer.id, most).await?;
        has_own_queue |= !queue.is_empty() && holder.person() == Some(&viewer.id);
        entries.extend(queue);
    }
    entries.sort_unstable();
    let has_several_unflagged = entries.iter().filter(|(is_unflagged, ..)| *is_unflagged).count() > 1;
    let waiting = entries.len().min(Approvals::MOST_COUNTED);
    // Deciding the last request of a page leaves that page empty.
    let page = if decided.is_some() { page.or_last(PAGE, entries.len()) } else { page };
    let (entries, paging) = page.cut(PAGE, entries);
    let mut covered = Vec::new();
    for id in &viewer.stands_in_for {
        covered.push((id, people::store::name_of(db, id).await?));
    }
    let mut requests = Vec::new();
    for (_, since, _, id) in entries {
        // It may have been decided since the queue was read.
        let Some(record) = store::find(db, &id).await?.filter(|record| record.waiting_on.is_some()) else { continue };
        let is_own = record.employee_id == viewer.id;
        let showing = Showing { db, settings: &call.state.settings, record: &record, is_own };
        let mut shown = WaitingRequest {
            id,
            revision: record.revision,
            kind: record.kind,
            title: showing.text(&clip(&record.title, DETAIL_BYTES)),
            requester: record.requester.clone(),
            since,
            total: record.amount().map(Money::amount),
            currency: record.amount().map_or(Currency::NONE, |money| money.currency),
            flags: Flags::at_most(FLAGS_SHOWN, &record.flags),
            changed: Vec::new(),
            start: None,
            end: None,
            details: Vec::new(),
            needs_approver: record.waiting_on == Some(Holder::Nobody),
            can_decide: record.may_decide(&viewer),
            has_left: record.is_from_leaver(),
            in_place_of: covered
                .iter()
                .find(|(id, _)| record.waiting_on.as_ref().and_then(Holder::person) == Some(*id))
                .map(|(_, name)| name.clone()),
        };
        kinds.of(&record).summarize(&showing, &mut shown).await?;
        shorten(&mut shown.details);
        requests.push(shown);
    }
    let delegation = delegation::of(db, &viewer.id, today).await?;
    let can_delegate = has_own_queue || !people::directory::reports_of(db, &viewer.id, &viewer.id, 1).await?.is_empty();
    Ok(Approvals {
        unflagged: if has_several_unflagged { unflagged::shown(db, &viewer).await? } else { None },
        stands_in_for: covered.into_iter().map(|(_, name)| name).collect(),
        colleagues: if can_delegate && delegation.is_none() {
            delegation::likely_stand_ins(db, &viewer.id).await?
        } else {
            Vec::new()
        },
        notice: TypedText::NOTICE.into(),
        waiting,
        requests,
        paging,
        decided: decided.as_ref().map(|decided| decided.words().to_string()),
        decided_fact: decided,
        can_delegate,
        delegate: delegation.map(|it| Delegate { name: it.name, from: it.from_date, to: it.to_date }),
    })
}

async fn entries(db: &Reader, viewer: &Viewer) -> anyhow::Result<Vec<store::QueueEntry>> {
    let mut entries = Vec::new();
    for holder in viewer.queues() {
        entries.extend(store::queue(db, &holder, &viewer.id, Approvals::MOST_COUNTED).await?);
    }
    Ok(entries)
}

pub async fn count(db: &Reader, call: &Call) -> anyhow::Result<usize> {
    let viewer = store::viewer(db, &call.caller, call.today()).await?;
    Ok(entries(db, &viewer).await?.len().min(Approvals::MOST_COUNTED))
}

/// The requests before and after `record` in the viewer's queue. After one that is not in it comes the first.
pub async fn neighbours(db: &Reader, viewer: &Viewer, record: &Record) -> anyhow::Result<[Option<RequestId>; 2]> {
    let mut entries = entries(db, viewer).await?;
    entries.sort_unstable();
    let own = entries.iter().position(|(.., id)| *id == record.id);
    let places = [own.and_then(|at| at.checked_sub(1)), Some(own.map_or(0, |at| at + 1))];
    Ok(places.map(|at| Some(entries.get(at?)?.3.clone())))
}

fn shorten(details: &mut Vec<RequestDetail>) {
    if details.len() > DETAILS_SHOWN {
        let more = DetailFact::More(details.split_off(DETAILS_SHOWN - 1).len());
        let text = TypedText::new(&more.words().to_string(), true);
        details.push(RequestDetail { amount: None, text, fact: Some(more) });
    }
}
