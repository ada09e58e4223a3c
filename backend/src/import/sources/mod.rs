//! A source is one export that recurs. It keeps what was answered about its layout and its people.

mod last_file;
mod recognise;

use std::collections::BTreeSet;

pub(super) use last_file::ends_its_line;
pub use last_file::{Age, LastFile};
use mcp_app_kit::Error;
use portal_config::{PayDays, mapping::Mapping};
use portal_frontend::{Phrase, words as t};
use portal_model::{Currency, SourceId};
pub(super) use recognise::{choose, fits};
use serde::Deserialize;

use super::{Import, Kind, report::quoted, table::Table};
use crate::{
    db::{Json, Reader},
    params,
    portal::Operation,
};

const LONGEST_NAME: usize = 80;

#[derive(Clone, PartialEq, Deserialize)]
pub struct Source {
    pub id: SourceId,
    pub name: String,
    pub kind: Kind,
    /// The keys of its latest file's headers.
    pub headers: BTreeSet<String>,
    pub mapping: Mapping,
    pub revision: i64,
    pub last_file: Option<LastFile>,
    /// `None` for its kind's usual rhythm, and 0 for never.
    pub due_every_days: Option<u32>,
    /// For pay that comes by itself. Otherwise it waits as a draft.
    pub releases_on_pay_day: bool,
}

pub async fn all(db: &Reader) -> anyhow::Result<Vec<Source>> {
    db.all("SELECT * FROM sources ORDER BY name", &[]).await
}

pub fn is_called(source: &Source, name: &str) -> bool {
    source.name.to_lowercase() == name.trim().to_lowercase()
}

pub async fn named(db: &Reader, name: &str) -> anyhow::Result<Source> {
    let found = all(db).await?.into_iter().find(|source| is_called(source, name));
    Ok(found.ok_or_else(|| Error::not_found(t::no_such_source(quoted(name))))?)
}

/// What is wrong with a source's name or with its own facts, if anything is.
pub fn fault_in(name: &str, mapping: &Mapping) -> Option<Phrase> {
    let is_unfit =
        |text: &str| text.trim().is_empty() || text.chars().count() > LONGEST_NAME || text.contains(char::is_control);
    let name =
        [name].into_iter().chain(mapping.employer.as_deref()).any(is_unfit).then(|| t::source_name_unfit(LONGEST_NAME));
    let currency = mapping.currency.as_deref().filter(|code| Currency::typed(code).is_none());
    let pay_days = mapping.pay_days.as_deref().filter(|days| days.parse::<PayDays>().is_err());
    name.or(currency.map(|code| t::option_not_a_currency(quoted(code))))
        .or(pay_days.map(|days| t::not_pay_days(quoted(days))))
}

/// Adds what an import has `learnt` to the source as it now stands, or starts the source.
pub(super) async fn learn(
    op: &Operation<'_>,
    import: &Import<'_>,
    name: &str,
    table: &Table,
    learnt: Mapping,
) -> anyhow::Result<SourceId> {
    let old = all(op).await?.into_iter().find(|source| is_called(source, name));
    let headers = table.grid.header_keys();
    let new = match old.clone() {
        Some(old) => Source { headers, mapping: learnt.over(old.mapping.clone()), ..old },
        None => Source {
            id: op.one("SELECT COALESCE(MAX(id), 0) + 1 FROM sources", &[]).await?,
            name: name.trim().into(),
            kind: table.kind,
            headers,
            mapping: learnt,
            revision: 0,
            last_file: None,
            due_every_days: None,
            releases_on_pay_day: false,
        },
    };
    if Some(&new) != old.as_ref() {
        save(op, &new).await?;
    }
    let last_file = Json(LastFile::of(import, table, new.last_file.as_ref()));
    op.execute("UPDATE sources SET last_file = $2 WHERE id = $1", &params![new.id, last_file]).await?;
    Ok(new.id)
}

pub async fn save(op: &Operation<'_>, source: &Source) -> anyhow::Result<()> {
    let Source { id, name, kind, headers, mapping, revision, due_every_days, releases_on_pay_day, .. } = source;
    if all(op).await?.iter().any(|other| other.id != *id && is_called(other, name)) {
        anyhow::bail!(Error::invalid("name", t::source_name_taken(quoted(name))));
    }
    let sql = "INSERT INTO sources (id, name, kind, headers, mapping, revision, pay_days, due_every_days, releases_on_pay_day)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (id) DO UPDATE SET name = $2, headers = $4, mapping = $5, revision = $6, pay_days = $7,
            due_every_days = $8, releases_on_pay_day = $9";
    let (kind, pay_days) = (kind.name(), &mapping.pay_days);
    let row = params![
        id,
        name,
        kind,
        Json(headers),
        Json(mapping),
        revision + 1,
        pay_days,
        due_every_days,
        releases_on_pay_day
    ];
    op.execute(sql, &row).await?;
    op.execute("UPDATE pay_runs SET employer = $2 WHERE source_id = $1", &params![id, mapping.employer]).await?;
    op.audit("source.save", name).await
}

/// Forgets its answers. What it has imported stays, apart from absences.
pub async fn remove(op: &Operation<'_>, source: &Source) -> anyhow::Result<()> {
    op.execute("UPDATE pay_runs SET source_id = NULL WHERE source_id = $1", &params![source.id]).await?;
    // No later file could cancel them.
    op.execute("DELETE FROM absences WHERE source_id = $1", &params![source.id]).await?;
    op.execute("DELETE FROM sources WHERE id = $1", &params![source.id]).await?;
    op.audit("source.remove", &source.name).await
}
