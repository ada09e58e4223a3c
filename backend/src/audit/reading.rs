//! Reads the trail, an hour at a time so that memory stays flat.

use std::{collections::HashMap, io::Write};

use chrono::{DateTime, NaiveDate, NaiveTime, SecondsFormat};
use portal_frontend::pages::TrailEntry;

use crate::{db::Reader, params, spelling, spreadsheet};

const PAGE_MICROS: i64 = 3_600_000_000;

#[derive(Clone, Default, clap::Args)]
pub struct Filter {
    /// Only what this employee ID did
    #[arg(long, value_name = "ID")]
    pub actor: Option<String>,
    /// Only actions that start with this, such as pay or sign_in
    #[arg(long)]
    pub action: Option<String>,
    /// Only entries about this record or employee ID, such as C-1042
    #[arg(long)]
    pub subject: Option<String>,
    /// From this day on, in UTC
    #[arg(long, value_name = "DATE")]
    pub since: Option<NaiveDate>,
    /// Up to and including this day
    #[arg(long, value_name = "DATE")]
    pub until: Option<NaiveDate>,
    /// Only actions that start with one of these, if there are any.
    #[arg(skip = &[][..])]
    pub areas: &'static [&'static str],
}

impl Filter {
    fn span(&self) -> (i64, i64) {
        let micros = |day: NaiveDate| day.and_time(NaiveTime::MIN).and_utc().timestamp_micros();
        (self.since.map_or(0, micros), self.until.and_then(|day| day.succ_opt()).map_or(i64::MAX, micros))
    }

    /// The matching entries from `start` until before `end`, oldest first.
    async fn between(&self, db: &Reader, start: i64, end: i64) -> anyhow::Result<Vec<TrailEntry>> {
        let sql = "SELECT at_micros, actor, client, action, subject FROM audit WHERE at_micros >= $1 AND at_micros < $2
            AND (actor = $3 OR $3 IS NULL) ORDER BY at_micros";
        let mut entries: Vec<TrailEntry> = db.all(sql, &params![start, end, self.actor]).await?;
        entries.retain(|it| {
            it.action.starts_with(self.action.as_deref().unwrap_or_default())
                && (self.areas.is_empty() || self.areas.iter().any(|area| it.action.starts_with(area)))
                // A subject may be a person and what was given to them, as in `E3 admin`.
                && self.subject.as_ref().is_none_or(|wanted| spelling::has_phrase(&it.subject, wanted))
        });
        Ok(entries)
    }

    /// The moment of the first or the last of the actor's entries in a span.
    async fn edge(&self, db: &Reader, order: &str, start: i64, end: i64) -> anyhow::Result<Option<i64>> {
        let sql = format!(
            "SELECT at_micros FROM audit WHERE at_micros >= $1 AND at_micros < $2 AND (actor = $3 OR $3 IS NULL)
            ORDER BY at_micros {order} LIMIT 1"
        );
        db.optional(&sql, &params![start, end, self.actor]).await
    }
}

async fn names(db: &Reader) -> anyhow::Result<HashMap<String, String>> {
    Ok(db.all("SELECT id, name FROM employees", &[]).await?.into_iter().collect())
}

/// The latest first, with names.
pub async fn latest(db: &Reader, filter: &Filter, offset: usize, limit: usize) -> anyhow::Result<Vec<TrailEntry>> {
    let ((start, mut end), mut found) = (filter.span(), Vec::new());
    while found.len() < offset + limit
        && let Some(last) = filter.edge(db, "DESC", start, end).await?
    {
        end = (last - PAGE_MICROS).max(start);
        found.extend(filter.between(db, end, last + 1).await?.into_iter().rev());
    }
    let names = names(db).await?;
    let with_names = |it: TrailEntry| TrailEntry {
        actor_name: names.get(&it.actor).cloned(),
        subject_name: it.person().and_then(|id| names.get(id)).cloned(),
        ..it
    };
    Ok(found.into_iter().skip(offset).take(limit).map(with_names).collect())
}

/// Writes the matching entries as CSV, oldest first.
pub async fn export(db: &Reader, filter: &Filter, has_names: bool, out: impl Write) -> anyhow::Result<()> {
    let (mut from, end) = filter.span();
    let (names, width) = if has_names { (names(db).await?, 6) } else { (HashMap::new(), 5) };
    let mut csv =
        spreadsheet::Writer::new(out, &["Time", "Actor", "Client", "Action", "Subject", "Actor Name"][..width])?;
    while let Some(start) = filter.edge(db, "ASC", from, end).await? {
        from = start.saturating_add(PAGE_MICROS).min(end);
        for TrailEntry { at_micros, actor, client, action, subject, .. } in filter.between(db, start, from).await? {
            let at = DateTime::from_timestamp_micros(at_micros).unwrap_or_default();
            let (at, name) =
                (at.to_rfc3339_opts(SecondsFormat::Millis, true), names.get(&actor).map_or("", String::as_str));
            csv.row(&[&at, &actor, &client, &action, &subject, name][..width])?;
        }
    }
    csv.finish()
}
