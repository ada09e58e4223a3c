//! A fictional company, dated relative to today. It is loaded through the real importers and tools.

mod answers;
mod pay;
mod requests;
mod staff;

use std::sync::Arc;

use anyhow::ensure;
use chrono::{DateTime, Days, Utc};
use indicatif::ProgressBar;
use portal_frontend::Phrase;
use portal_model::{EmployeeId, Who};

use crate::{
    Portal,
    import::{File, Import, Kind, Options},
    lifecycle, people,
    sign_in::{
        DEMO_PEOPLE,
        grants::{self, Grant},
    },
};

/// Does nothing to a database that has people. Of replicas that start together, the first to import them goes on.
pub async fn seed(portal: &Arc<Portal>) -> anyhow::Result<()> {
    ensure!(portal.is_demo, "only a demo database takes the demo company");
    let now = portal.now();
    let today = portal.settings.time_zone.date_at(portal.now());
    if people::store::count_active(&portal.db).await? > 0
        || !import(portal, Kind::People, "hr-export.csv", staff::csv(today), now - Days::new(2)).await?
    {
        return Ok(());
    }
    import(portal, Kind::Leave, "leave-balances.csv", staff::leave_csv(today), now - Days::new(2)).await?;
    let actor = portal.actor(Who::Operator, "demo", now - Days::new(120));
    import(portal, Kind::Absences, "absences.csv", answers::absences_csv(today), now - Days::new(2)).await?;
    for (name, text) in answers::HANDBOOK {
        import(portal, Kind::Policies, name, text.into(), actor.now).await?;
    }
    let op = portal.begin(&actor).await?;
    answers::set_up(&op).await?;
    op.commit().await?;
    for person in &DEMO_PEOPLE {
        let id = EmployeeId::new(person.id);
        for role in person.roles {
            lifecycle::set_role(portal, &actor, &id, *role, true).await?;
        }
        let tx = portal.db.begin().await?;
        let grant = Grant::new(grants::Kind::Key, &id, person.key, actor.now, None);
        grant.save(&tx).await?;
        grant.adopt(&tx, grants::BEARER, person.key, None, None).await?;
        tx.commit().await?;
    }
    let pay_days = pay::pay_days(today);
    let since_pay_day = Days::new((today - pay_days[pay_days.len() - 1]).num_days() as u64);
    let repaid = requests::before_pay_day(portal, now - since_pay_day).await?;
    import(portal, Kind::Pay, "payroll-register.csv", pay::csv(&pay_days, today, &repaid), now - since_pay_day).await?;
    requests::recent(portal, now).await
}

async fn import(portal: &Portal, kind: Kind, name: &str, text: String, at: DateTime<Utc>) -> anyhow::Result<bool> {
    let actor = portal.actor(Who::Operator, "demo", at);
    let source = Some(name.trim_end_matches(".csv").replace('-', " "));
    let options = Options { release: true, accept: true, source, ..Options::default() };
    let import = Import { portal, actor: &actor, options: &options, progress: ProgressBar::hidden() };
    let report = import.file(kind, File { name: name.into(), bytes: text.into() }).await?;
    ensure!(!report.is_refused(), "the demo's {name} was refused: {}", Phrase::joined(report.problems(), " "));
    Ok(report.has_changes)
}
