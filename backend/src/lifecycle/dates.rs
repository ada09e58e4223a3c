//! Makes a first or last day take effect when it comes, in the person's own time zone, with no import.

use portal_model::EmployeeId;

use crate::{
    jobs::{self, Kind},
    people::{self, Employee},
    portal::{Operation, Portal},
};

pub(super) async fn schedule_if_changed(
    op: &Operation<'_>,
    old: Option<&Employee>,
    new: &Employee,
) -> anyhow::Result<()> {
    let deciding = |it: &Employee| (it.standing, it.starts_on, it.leaves_on, it.time_zone.clone());
    let needs_job = match old {
        Some(old) => deciding(old) != deciding(new),
        None => next_change(op, new).is_some(),
    };
    if needs_job { jobs::schedule(op, Kind::Standing, &new.id, next_change(op, new)).await } else { Ok(()) }
}

fn next_change(op: &Operation<'_>, person: &Employee) -> Option<chrono::DateTime<chrono::Utc>> {
    let zone = op.settings.time_zone.or_own(person.time_zone.as_deref());
    person.next_change_after(zone.date_at(op.actor.now)).map(|day| zone.start_of(day))
}

pub async fn follow_dates_forever(portal: &Portal) {
    let worker = portal.worker(Kind::Standing);
    worker.work_forever(|_, id| follow_dates(portal, id)).await;
}

async fn follow_dates(portal: &Portal, id: EmployeeId) -> anyhow::Result<()> {
    let op = portal.begin(&portal.schedule("schedule")).await?;
    let old = people::store::get(&op, &id).await?;
    let today = op.settings.time_zone.or_own(old.time_zone.as_deref()).date_at(op.actor.now);
    let new = Employee { standing: old.standing_on(today), ..old.clone() };
    super::apply(&op, &[(Some(&old), &new)]).await?;
    // Also when nothing changed, since a job comes too early if TIME_ZONE has moved west.
    jobs::schedule(&op, Kind::Standing, &id, next_change(&op, &new)).await?;
    op.commit().await
}
