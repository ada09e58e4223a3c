//! Imports what has arrived with nobody there to answer. A file that needs an answer changes nothing, and waits.

use std::sync::Arc;

use portal_model::ArrivalState;

use super::arrivals::{self, Arrival};
use crate::{
    import::{File, Import, Kind, Options, Turn, sources},
    jobs,
    portal::Portal,
};

/// These have no source to be set up, so a folder or a feed of their name is IT's word that they may come.
const KINDS_BY_NAME: [Kind; 2] = [Kind::Documents, Kind::Rates];

/// A crash repeats at most the file in hand, and importing a file again changes nothing.
pub async fn import_all(portal: &Arc<Portal>) -> anyhow::Result<()> {
    let db = &portal.db;
    while let Some(arrival) = arrivals::kept(db).await?.into_iter().find(|it| it.is_due) {
        let turn = Turn::wait().await;
        let Some(file) = arrivals::file(db, &arrival).await? else { continue };
        let (options, unread) = (arrival.options(Options::default()), arrival.clone());
        let work = async move |import: Import<'_>| attempt(&import, unread, file).await;
        let (tried, has_changes) = match turn.run(portal, portal.schedule("feed"), options, work).await {
            Ok(outcome) => outcome,
            Err(error) if passes(&error) => return Err(error),
            // One such file must not hold up those behind it.
            Err(error) => {
                tracing::error!("a file that arrived cannot be imported: {error:#}");
                (Arrival { state: ArrivalState::Faulty, ..arrival }, false)
            }
        };
        if has_changes {
            arrivals::try_again(db).await?;
        }
        arrivals::conclude(db, &tried).await?;
    }
    jobs::schedule_alone(db, jobs::Kind::Reminders, "all", portal.now()).await
}

/// Such as a database that is away for a moment.
fn passes(error: &anyhow::Error) -> bool {
    error.downcast_ref::<mcp_app_kit::Error>().is_some_and(|it| it.code == mcp_app_kit::Code::Unavailable)
}

/// Gives the arrival as it now stands, and whether it has changed anything.
async fn attempt(import: &Import<'_>, mut arrival: Arrival, file: File) -> anyhow::Result<(Arrival, bool)> {
    let named = arrival.source.as_deref().unwrap_or_default();
    let of_source = sources::all(&import.portal.db).await?.into_iter().find(|it| sources::is_called(it, named));
    let granted = of_source.map(|it| it.kind).or(Kind::named(named).filter(|it| KINDS_BY_NAME.contains(it)));
    let (seeming, _) = import.recognise(file.clone()).await?;
    // Pay is for payroll's eyes, whichever folder it was put in.
    arrival.kind = seeming.filter(|it| *it == Kind::Pay).or(granted).or(seeming);
    arrival.state = ArrivalState::Asks;
    let may_apply = |kind: &Kind| granted.map_or(!kind.is_of_files() && *kind != Kind::Rates, |it| it == *kind);
    let Some(kind) = arrival.kind.filter(may_apply) else { return Ok((arrival, false)) };
    let report = import.file(kind, file).await?;
    arrival.state = match () {
        () if report.source.is_some() && report.is_faulty() => ArrivalState::Faulty,
        () if report.is_refused() => ArrivalState::Asks,
        () if report.holds_back => ArrivalState::HeldBack,
        () => ArrivalState::Imported,
    };
    // While it is a question which source the file is from, the report's is only a proposal.
    let is_source_open = report.waiting().iter().any(|it| it.topic.about == portal_model::About::Source);
    let has_changes = report.has_changes && !report.is_refused();
    arrival.source = report.source.filter(|_| !is_source_open).or(arrival.source);
    Ok((arrival, has_changes))
}
