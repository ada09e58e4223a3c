//! What needs a person, worked out afresh whenever it is asked for.

pub mod due;
mod rates;
mod reminders;
mod setting_up;

use chrono::{NaiveDate, TimeDelta};
use portal_frontend::pages::Concern;
use portal_model::{ArrivalState, FeedFault, Role, RunId};
pub use reminders::remind_forever;
pub use setting_up::steps;

use crate::{
    db::Reader,
    feeds::{arrivals, faults},
    import::{Kind, sources},
    people::accounts,
    portal::Portal,
    sign_in,
};

/// A feed's passing fault mends itself.
const FAULT_TOLERATED_FOR: TimeDelta = TimeDelta::hours(1);
const ADMIN: &[&str] = &[Role::Admin.name()];

/// A concern, and the roles that can do something about it.
pub type Addressed = (Concern, &'static [&'static str]);

pub async fn concerns(portal: &Portal, today: NaiveDate) -> anyhow::Result<Vec<Addressed>> {
    let mut all = of_files(portal, today).await?;
    let db = &portal.db;
    let drafts = drafts(db).await?;
    all.extend(
        drafts.first().map(|&(_, pay_date)| (Concern::Drafts { count: drafts.len(), pay_date }, Kind::Pay.importers())),
    );
    let has_sign_in = sign_in::is_on(&portal.settings, portal.is_demo);
    let locked_out = if has_sign_in { accounts::count_locked_out(db).await? } else { 0 };
    let unassigned = db.one("SELECT COUNT(*) FROM requests WHERE waiting_on = 'nobody'", &[]).await?;
    // A first failure is usually mended by the next attempt.
    let undelivered = "SELECT COUNT(*) FROM jobs WHERE kind IN ('mail', 'webhook') AND attempts > 3";
    let undelivered = db.one(undelivered, &[]).await?;
    all.extend((locked_out > 0).then_some((Concern::LockedOut(locked_out), ADMIN)));
    all.extend((unassigned > 0).then_some((Concern::NoApprover(unassigned), ADMIN)));
    all.extend((undelivered > 0).then_some((Concern::Undelivered(undelivered), ADMIN)));
    all.extend(rates::ending(portal, today).await?.into_iter().map(|it| (it, Kind::Rates.importers())));
    all.sort_by_key(|(concern, _)| !concern.needs_person());
    Ok(all)
}

async fn drafts(db: &Reader) -> anyhow::Result<Vec<(RunId, NaiveDate)>> {
    db.all("SELECT id, pay_date FROM pay_runs WHERE status = 'draft' AND is_scheduled = 0 ORDER BY pay_date", &[]).await
}

async fn of_files(portal: &Portal, today: NaiveDate) -> anyhow::Result<Vec<Addressed>> {
    let (db, mut all) = (&portal.db, Vec::new());
    let sources = sources::all(db).await?;
    let waiting: Vec<_> = arrivals::kept(db).await?.into_iter().filter(|it| it.state != ArrivalState::New).collect();
    for it in &waiting {
        let (id, name, source) = (it.id.clone(), it.name.clone(), it.source.clone());
        all.push((Concern::File { id, name, source, state: it.state }, it.openers()));
    }
    for faults::Failing { name, fault, since, .. } in faults::all(portal).await? {
        let lasts = fault == FeedFault::Refused || since <= (portal.now() - FAULT_TOLERATED_FOR).timestamp();
        let source = sources.iter().find(|it| sources::is_called(it, &name));
        all.push((Concern::Failing { name, fault, lasts }, source.map_or(ADMIN, |it| it.kind.importers())));
    }
    for source in &sources {
        // A file that waits is the one that is due.
        let unimported = waiting.iter().filter(|it| it.state != ArrivalState::HeldBack);
        let has_come = unimported.filter_map(|it| it.source.as_ref()).any(|name| sources::is_called(source, name));
        let Some(due) = due::of(db, source).await?.filter(|due| *due < today && !has_come) else { continue };
        let (id, name) = (source.id, source.name.clone());
        let concern = match &source.last_file {
            Some(last) if source.kind != Kind::Pay => {
                Concern::Stale { id, name, days: (today - last.imported_on).num_days().unsigned_abs() as usize }
            }
            _ => Concern::PayMissing { id, name, due },
        };
        all.push((concern, source.kind.importers()));
    }
    Ok(all)
}
