//! The audit trail, with names.

use chrono::{DateTime, NaiveDate};
use mcp_app_kit::prelude::*;
use portal_frontend::{
    pages::{Among, TrailEntry},
    views::Paging,
    words as t,
};
use portal_model::EmployeeId;

use super::{ADMIN, ForPage};
use crate::{
    audit::{self, Filter},
    db::Reader,
    paging::Page,
    people::{accounts, store},
    portal::{ByEmployee, Call, Portal},
};

const PAGE: usize = 50;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let allow = Tool::read("allow_trail_file", "Checks and records a download of the trail.", AnyRole(ADMIN));
    app.tool(Tool::read("list_trail", "Lists the audit trail.", AnyRole(ADMIN)).for_own_pages(), list)
        .tool(allow.for_own_pages(), allow_file)
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Wanted {
    /// A name or an ID.
    who: Option<String>,
    action: Option<String>,
    subject: Option<String>,
    since: Option<NaiveDate>,
    until: Option<NaiveDate>,
    #[serde(skip_serializing)]
    page: Option<Page>,
}

impl Wanted {
    pub async fn filter(self, db: &Reader) -> Result<Filter> {
        let Self { who, action, subject, since, until, .. } = self;
        let actor = match who {
            Some(who) => Some(id_of(db, who.trim()).await?),
            None => None,
        };
        Ok(Filter { actor, action, subject, since, until, ..Filter::default() })
    }
}

async fn id_of(db: &Reader, who: &str) -> Result<String> {
    if store::find(db, &EmployeeId::new(who)).await?.is_some() {
        return Ok(who.into());
    }
    match &accounts::list(db, Among::Everyone, who, 0, 2).await?[..] {
        [] => Err(Error::invalid("who", t::no_person_matches())),
        [only] => Ok(only.id.to_string()),
        _ => Err(Error::invalid("who", t::several_people_match(who))),
    }
}

async fn list(call: Call, wanted: Wanted) -> Result<ForPage<(Vec<TrailEntry>, Paging)>> {
    let (db, page) = (&call.state.db, wanted.page.unwrap_or_default());
    let entries = audit::latest(db, &wanted.filter(db).await?, page.offset(PAGE), PAGE + 1).await?;
    let zone = call.state.settings.time_zone.or_own(call.caller.time_zone.as_deref());
    let local = |it: TrailEntry| TrailEntry {
        at: zone.time_at(DateTime::from_timestamp_micros(it.at_micros).unwrap_or_default()),
        ..it
    };
    Ok(ForPage { content: page.take(PAGE, entries.into_iter().map(local)) })
}

/// The file may be far larger than a tool's result, so the page's route writes it.
async fn allow_file(call: Call, wanted: Wanted) -> Result<ForPage<Wanted>> {
    call.state.read_log.record(&call.actor(), "audit.export", "").await?;
    Ok(ForPage { content: wanted })
}
