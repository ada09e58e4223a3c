//! Sends one reminder for each thing that waits or is overdue.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Days, TimeDelta};
use portal_frontend::pages::Concern;
use portal_model::{ArrivalState, News, RequestId, Role};

use crate::{
    import,
    jobs::Kind,
    notify, params,
    people::roles,
    portal::Portal,
    requests::{self, routing},
};

const EVERY: TimeDelta = TimeDelta::hours(1);
const APPROVAL_OVERDUE_AFTER: Days = Days::new(5);

pub async fn remind_forever(portal: &Portal) {
    if notify::is_on(&portal.settings) {
        let remind = |_| async { remind(portal).await.map(|()| EVERY) };
        portal.worker(Kind::Reminders).repeat_forever(&["all"], remind).await;
    }
}

/// The news, and what tells this concern from a later one like it.
fn reminder_of(concern: &Concern) -> Option<(News, String)> {
    Some(match concern {
        // Each new list from a source takes the place of the one that waits, and is no new reason to write.
        Concern::File { source: Some(source), state: ArrivalState::HeldBack, .. } => {
            (News::FileWaits, format!("held {source}"))
        }
        Concern::File { id, source, .. } => (News::FileWaits, format!("file {}", source.as_ref().unwrap_or(id))),
        Concern::PayMissing { id, due, .. } => (News::Overdue, format!("pay {id} {due}")),
        Concern::Stale { id, .. } => (News::Overdue, format!("stale {id}")),
        Concern::Failing { name, lasts: true, .. } => (News::Overdue, format!("failing {name}")),
        _ => return None,
    })
}

async fn remind(portal: &Portal) -> anyhow::Result<()> {
    let actor = portal.schedule("schedule");
    let concerns = super::concerns(portal, actor.today).await?;
    let op = portal.begin(&actor).await?;
    let sent: BTreeSet<String> = op.all("SELECT subject FROM reminders", &[]).await?.into_iter().collect();
    let (mut current, mut recipients) = (BTreeSet::new(), BTreeMap::<_, BTreeSet<_>>::new());
    let of_concerns = concerns.iter().filter_map(|(concern, roles)| Some((reminder_of(concern)?, *roles)));
    let of_draft = |(id, _)| ((News::DraftWaits, format!("draft {id}")), import::Kind::Pay.importers());
    let due: Vec<_> = of_concerns.chain(super::drafts(&op).await?.into_iter().map(of_draft)).collect();
    for ((news, about), addressed_to) in due {
        for role in addressed_to.iter().filter_map(|name| Role::named(name)) {
            let (subject, holders) = (format!("{role} {about}"), roles::holders_of(&op, role).await?);
            // While nobody holds the role, it stays due.
            current.extend((!holders.is_empty()).then(|| subject.clone()));
            recipients.entry(news).or_default().extend(holders.into_iter().filter(|_| !sent.contains(&subject)));
        }
    }
    for (news, people) in recipients {
        notify::tell(&op, news, people.into_iter().collect()).await?;
    }
    let sql = "SELECT id, waiting_since FROM requests WHERE waiting_on IS NOT NULL AND waiting_since <= $1";
    for (id, since) in op.all::<(RequestId, String)>(sql, &params![actor.today - APPROVAL_OVERDUE_AFTER]).await? {
        let subject = format!("request {id} {since}");
        if !sent.contains(&subject) {
            routing::remind(&op, &requests::store::get(&op, &id).await?).await?;
        }
        current.insert(subject);
    }
    let rows = |subjects: Vec<&String>| subjects.into_iter().map(|it| params![it]).collect::<Vec<_>>();
    op.execute_each("DELETE FROM reminders WHERE subject = $1", rows(sent.difference(&current).collect())).await?;
    op.execute_each("INSERT INTO reminders (subject) VALUES ($1)", rows(current.difference(&sent).collect())).await?;
    op.commit().await
}
