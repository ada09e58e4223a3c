//! Puts each submitted request in the queue of whoever should decide it today, and tells them.

use std::collections::BTreeSet;

use portal_model::{EmployeeId, Happening, Holder, Mentioned, News, Role, Status};

use super::{Record, delegation, store};
use crate::{
    notify::{self, Notification, Subject},
    people::roles,
    portal::Operation,
};

const MOST_TOLD_AT_ONCE: usize = 10;

pub async fn tell(op: &Operation<'_>, record: &Record, news: News, recipients: Vec<EmployeeId>) -> anyhow::Result<()> {
    let subject =
        Subject::Request { kind: record.kind, request: record.id.clone(), requester: record.employee_id.clone() };
    notify::enqueue(op, Notification { news, subject, recipients }).await
}

/// Tells the requester, if the request has come to something.
pub async fn tell_outcome(op: &Operation<'_>, record: &Record) -> anyhow::Result<()> {
    let news = match record.status {
        Status::Approved => News::Approved,
        Status::Returned => News::Returned,
        Status::Rejected => News::Rejected,
        Status::Paid => News::Paid,
        Status::Draft | Status::Submitted | Status::Withdrawn | Status::Exported => return Ok(()),
    };
    tell(op, record, news, vec![record.employee_id.clone()]).await
}

/// Nearest first. One who is away is passed over if their stand-in may not decide this request.
async fn present_managers(op: &Operation<'_>, record: &Record) -> anyhow::Result<Vec<EmployeeId>> {
    let mut managers = store::active_managers_of(op, &record.employee_id).await?;
    managers.retain(|manager| !record.involves(manager));
    while let Some(nearest) = managers.first()
        && delegation::stand_in_for(op, nearest).await?.is_some_and(|stand_in| record.involves(&stand_in))
    {
        managers.remove(0);
    }
    Ok(managers)
}

/// Gives the new holder, if it changed.
pub(super) async fn route(op: &Operation<'_>, record: &mut Record) -> anyhow::Result<Option<Holder>> {
    let Some(step) = record.current_step() else { return Ok(None) };
    let candidates = match step.role() {
        Some(role) => roles::holders_of(op, role).await?,
        None => present_managers(op, record).await?,
    };
    let holder = record.holder_among(step, &candidates);
    if record.waiting_on.as_ref() == Some(&holder) {
        return Ok(None);
    }
    let recipients = deciders(op, record, &holder).await?;
    tell(op, record, if holder == Holder::Nobody { News::NeedsApprover } else { News::Waiting }, recipients).await?;
    record.waiting_on = Some(holder.clone());
    record.waiting_since = Some(op.actor.today);
    Ok(Some(holder))
}

async fn deciders(op: &Operation<'_>, record: &Record, holder: &Holder) -> anyhow::Result<Vec<EmployeeId>> {
    let mut people = match holder {
        Holder::Person(id) => [id.clone()].into_iter().chain(delegation::stand_in_for(op, id).await?).collect(),
        Holder::Role(role) => roles::holders_of(op, *role).await?,
        Holder::Nobody => roles::holders_of(op, Role::Admin).await?,
    };
    people.retain(|person| *holder == Holder::Nobody || !record.involves(person));
    Ok(people)
}

pub async fn remind(op: &Operation<'_>, record: &Record) -> anyhow::Result<()> {
    let Some(holder) = &record.waiting_on else { return Ok(()) };
    tell(op, record, News::StillWaiting, deciders(op, record, holder).await?).await
}

/// Tells someone who can now work `holder`'s queue of its first few requests.
pub async fn tell_newcomer(op: &Operation<'_>, holder: &Holder, person: &EmployeeId) -> anyhow::Result<()> {
    for (.., id) in store::queue(op, holder, person, MOST_TOLD_AT_ONCE).await? {
        tell(op, &store::get(op, &id).await?, News::Waiting, vec![person.clone()]).await?;
    }
    Ok(())
}

/// Looks again at the requests that can be affected by a change to these people's manager or standing, or to who holds
/// these roles. Gives the number that moved.
pub async fn reroute(op: &Operation<'_>, people: &[&EmployeeId], roles: &BTreeSet<Role>) -> anyhow::Result<usize> {
    let mut touched = store::submitted_at_or_below(op, people).await?;
    let unassigned = (!roles.is_empty()).then_some(Holder::Nobody);
    for holder in roles.iter().copied().map(Holder::Role).chain(unassigned).collect::<Vec<_>>() {
        touched.extend(store::waiting_on(op, &holder).await?);
    }
    let mut moved = 0;
    for id in touched {
        let mut record = store::get(op, &id).await?;
        if let Some(holder) = route(op, &mut record).await? {
            record.note(op.actor.today, Happening::Moved { to: holder.map(|id| Mentioned::Known(id.clone())) });
            store::save(op, &mut record).await?;
            op.audit("request.reroute", &record.id).await?;
            moved += 1;
        }
    }
    Ok(moved)
}
