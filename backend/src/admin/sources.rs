//! Shows, changes and removes the sources of the kinds that the caller may import.

use std::collections::HashMap;

use mcp_app_kit::prelude::*;
use portal_config::mapping::Mapping;
use portal_frontend::{
    pages::{Remembered, SourceDetail, SourceRow},
    words as t,
};
use portal_model::{About, SourceId, Topic};

use super::{ANY_IMPORTER, ForPage, kinds_for, refuse_in_demo};
use crate::{
    db::Reader,
    import::{
        answers,
        sources::{self, Source},
    },
    people,
    portal::{ByEmployee, Call, Portal},
    status,
};

const MOST_DAYS_BETWEEN_FILES: u32 = 800;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let importers = || AnyRole(ANY_IMPORTER);
    app.tool(Tool::read("list_sources", "Lists the sources.", importers()).for_own_pages(), list_sources)
        .tool(Tool::read("get_source", "Shows what a source remembers.", importers()).for_own_pages(), get_source)
        .tool(Tool::write("save_source", "Changes a source.", importers()).for_own_pages(), save_source)
        .tool(Tool::write("remove_source", "Removes a source.", importers()).for_own_pages(), remove_source)
}

async fn allowed(call: &Call, db: &Reader) -> anyhow::Result<impl Iterator<Item = Source> + use<>> {
    let kinds = kinds_for(&call.caller);
    Ok(sources::all(db).await?.into_iter().filter(move |source| kinds.contains(&source.kind)))
}

async fn find(call: &Call, db: &Reader, id: SourceId) -> Result<Source> {
    allowed(call, db).await?.find(|source| source.id == id).ok_or_else(|| Error::not_found(t::no_such_source(id.0)))
}

/// The source, as long as it is as the caller saw it.
async fn as_seen(call: &Call, db: &Reader, id: SourceId, revision: i64) -> Result<Source> {
    let source = find(call, db, id).await?;
    refuse_in_demo(call)?;
    if source.revision == revision { Ok(source) } else { Err(Error::conflict(t::source_has_changed())) }
}

async fn row(db: &Reader, source: Source) -> anyhow::Result<SourceRow> {
    let next_due = status::due::of(db, &source).await?;
    let Source { id, name, kind, revision, mapping, last_file, due_every_days, releases_on_pay_day, .. } = source;
    let Mapping { employer, currency, pay_days, .. } = mapping;
    Ok(SourceRow {
        id,
        name,
        kind: kind.name().into(),
        revision,
        employer,
        currency,
        pay_days,
        due_every_days: due_every_days.map(|days| days.to_string()),
        releases_on_pay_day,
        last_file: last_file.map(|it| it.imported_on),
        next_due,
    })
}

async fn list_sources(call: Call, _: NoInput) -> Result<ForPage<Vec<SourceRow>>> {
    let mut rows = Vec::new();
    for source in allowed(&call, &call.state.db).await? {
        rows.push(row(&call.state.db, source).await?);
    }
    Ok(ForPage { content: rows })
}

#[derive(Deserialize, JsonSchema)]
struct Chosen {
    id: SourceId,
}

async fn get_source(call: Call, Chosen { id }: Chosen) -> Result<ForPage<SourceDetail>> {
    let source = find(&call, &call.state.db, id).await?;
    let names: HashMap<_, _> =
        people::store::all(&call.state.db).await?.into_iter().map(|it| (it.id, it.name)).collect();
    let remembered = |(Topic { about, subject }, answer): (Topic, String)| {
        let name = names.get(answer.as_str()).filter(|_| matches!(about, About::Person | About::Number));
        Remembered { about, subject, answer: name.map_or(answer.clone(), |name| format!("{name} ({answer})")) }
    };
    let answers = answers::remembered(&source.mapping).into_iter().map(remembered).collect();
    Ok(ForPage { content: SourceDetail { row: row(&call.state.db, source).await?, answers } })
}

#[derive(Deserialize, JsonSchema)]
struct Edit {
    id: SourceId,
    revision: i64,
    name: String,
    employer: Option<String>,
    currency: Option<String>,
    pay_days: Option<String>,
    due_every_days: Option<String>,
    #[serde(default)]
    releases_on_pay_day: bool,
    /// The topics of the answers to forget.
    #[serde(default)]
    forget: Vec<String>,
}

async fn save_source(
    call: Call,
    Edit { id, revision, name, employer, currency, pay_days, due_every_days, releases_on_pay_day, forget }: Edit,
) -> Result<ForPage<()>> {
    let op = call.begin().await?;
    let source = as_seen(&call, &op, id, revision).await?;
    let currency = currency.map(|code| code.trim().to_uppercase());
    let mut mapping = Mapping { employer, currency, pay_days, ..source.mapping };
    forget.iter().filter_map(|topic| topic.parse().ok()).for_each(|topic| answers::forget(&mut mapping, &topic));
    if let Some(fault) = sources::fault_in(&name, &mapping) {
        return Err(Error::invalid("", fault));
    }
    let days = |text: String| text.trim().parse().ok().filter(|days| *days <= MOST_DAYS_BETWEEN_FILES);
    let unfit = || Error::invalid("due_every_days", t::not_a_count_of_days(MOST_DAYS_BETWEEN_FILES as usize));
    let due_every_days = due_every_days.map(|text| days(text).ok_or_else(unfit)).transpose()?;
    sources::save(&op, &Source { name: name.trim().into(), mapping, due_every_days, releases_on_pay_day, ..source })
        .await?;
    Ok(ForPage { content: op.commit().await? })
}

#[derive(Deserialize, JsonSchema)]
struct Seen {
    id: SourceId,
    revision: i64,
}

async fn remove_source(call: Call, Seen { id, revision }: Seen) -> Result<ForPage<()>> {
    let op = call.begin().await?;
    sources::remove(&op, &as_seen(&call, &op, id, revision).await?).await?;
    Ok(ForPage { content: op.commit().await? })
}
