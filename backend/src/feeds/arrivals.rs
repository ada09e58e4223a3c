//! Keeps a file from its arrival until it is imported or dropped, and no longer.

use chrono::{DateTime, TimeDelta, Utc};
use portal_model::ArrivalState;
use serde::Deserialize;

use crate::{
    db::{Bind, Blob, Database, Reader, Value},
    import::{File, Kind, Options, sources::Age},
    paging::clip,
    params, spelling,
};

const CONTENT_KEPT_FOR: TimeDelta = TimeDelta::days(30);
const KNOWN_FOR: TimeDelta = TimeDelta::days(400);
/// Past this many, files stay in the inbox.
pub(super) const MOST_KEPT: usize = 100;
const KEPT: &str = "state IN ('new', 'asks', 'faulty', 'held_back')";
const COLUMNS: &str = "id, source, name, kind, digest, made_at, state, is_due";

#[derive(Clone, Deserialize)]
pub struct Arrival {
    pub id: String,
    pub source: Option<String>,
    pub name: String,
    pub kind: Option<Kind>,
    pub digest: String,
    pub made_at: i64,
    pub state: ArrivalState,
    pub is_due: bool,
}

impl Arrival {
    pub fn age(&self) -> Age {
        Age::of(&self.name, self.made_at)
    }

    /// Who may open it. One of unknown kind may be pay, and so may documents.
    pub fn openers(&self) -> &'static [&'static str] {
        self.kind.filter(|it| *it != Kind::Documents).unwrap_or(Kind::Pay).importers()
    }

    pub fn options(&self, others: Options) -> Options {
        Options { source: self.source.clone(), made_at: Some(self.made_at), ..others }
    }
}

pub(super) struct Delivery<'a> {
    /// The same for every replica that finds this file.
    pub id: String,
    pub source: Option<&'a str>,
    pub file: File,
    pub digest: String,
    pub made_at: i64,
}

impl<'a> Delivery<'a> {
    pub fn new(source: Option<&'a str>, file: File, made_at: i64) -> Self {
        let digest = spelling::digest(&file.bytes);
        let id = spelling::digest(format!("{source:?} {} {made_at} {digest}", file.name));
        Self { id, source, file, digest, made_at }
    }

    /// Content that has come before is as old as it was then, whenever it was copied again.
    pub async fn dated_by_first_copy(self, db: &Reader) -> anyhow::Result<Self> {
        let sql = "SELECT MIN(made_at) FROM arrivals WHERE digest = $1";
        let first: Option<i64> = db.one(sql, &params![self.digest]).await?;
        Ok(Self { made_at: first.unwrap_or(self.made_at), ..self })
    }

    pub async fn store(self, db: &Database, now: DateTime<Utc>) -> anyhow::Result<()> {
        let sql = "INSERT INTO arrivals (id, source, name, digest, made_at, arrived_at, content, state, is_due)
            VALUES ($1, $2, $3, $4, $5, $6, $7, 'new', 1) ON CONFLICT DO NOTHING";
        let name = clip(&self.file.name.replace(char::is_control, " "), 80);
        let [id, source, name, digest, made_at] = params![self.id, self.source, name, self.digest, self.made_at];
        let row = [id, source, name, digest, made_at, now.timestamp().value(), Value::Bytes(self.file.bytes)];
        db.execute_alone(sql, &row).await.map(drop)
    }
}

/// Those whose content is still here, oldest first.
pub async fn kept(db: &Reader) -> anyhow::Result<Vec<Arrival>> {
    let mut kept: Vec<Arrival> = db.all(&format!("SELECT {COLUMNS} FROM arrivals WHERE {KEPT}"), &[]).await?;
    kept.sort_by(|one, other| (one.age().rank(), &one.name).cmp(&(other.age().rank(), &other.name)));
    Ok(kept)
}

pub(super) async fn latest_from(db: &Reader, source: &str) -> anyhow::Result<Option<Arrival>> {
    let sql =
        format!("SELECT {COLUMNS} FROM arrivals WHERE LOWER(source) = LOWER($1) ORDER BY arrived_at DESC LIMIT 1");
    db.optional(&sql, &params![source]).await
}

pub(super) async fn any_due(db: &Reader) -> anyhow::Result<bool> {
    db.has_row(&format!("SELECT 1 FROM arrivals WHERE {KEPT} AND is_due = 1 LIMIT 1"), &[]).await
}

pub async fn file(db: &Reader, arrival: &Arrival) -> anyhow::Result<Option<File>> {
    let sql = "SELECT content FROM arrivals WHERE id = $1 AND content IS NOT NULL";
    let content: Option<Blob> = db.optional(sql, &params![arrival.id]).await?;
    Ok(content.map(|Blob(bytes)| File { name: arrival.name.clone(), bytes }))
}

/// Saves its source, kind and state, unless somebody has dealt with it meanwhile.
pub async fn settle(db: &Database, arrival: &Arrival) -> anyhow::Result<()> {
    let Arrival { id, source, kind, state, .. } = arrival;
    let is_over = matches!(state, ArrivalState::Imported | ArrivalState::Dropped);
    let content = if is_over { ", content = NULL" } else { "" };
    let sql =
        format!("UPDATE arrivals SET source = $2, kind = $3, state = $4, is_due = 0{content} WHERE id = $1 AND {KEPT}");
    db.execute_alone(&sql, &params![id, source, kind.map(Kind::name), state]).await.map(drop)
}

/// Like [`settle`], for a file that has been tried. It also drops those that this one has made needless.
pub async fn conclude(db: &Database, new: &Arrival) -> anyhow::Result<()> {
    let is_sibling = |old: &Arrival| {
        old.id != new.id && old.state != ArrivalState::New && (&old.source, old.kind) == (&new.source, new.kind)
    };
    let is_imported = matches!(new.state, ArrivalState::Imported | ArrivalState::HeldBack);
    // A feed's report has its source's name, and is all that the other system has now.
    let restates_all = match new.kind.filter(|_| new.source.is_some()) {
        Some(Kind::People | Kind::Leave) => is_imported || new.source.as_ref() == Some(&new.name),
        Some(Kind::Absences) => new.source.as_ref() == Some(&new.name),
        _ => false,
    };
    for old in kept(db).await?.into_iter().filter(is_sibling) {
        let was_cut_from_it = |(old, new): (File, File)| new.bytes.starts_with(&old.bytes);
        if (restates_all && old.age().is_before(new.age()))
            || file(db, &old).await?.zip(file(db, new).await?).is_some_and(was_cut_from_it)
        {
            settle(db, &Arrival { state: ArrivalState::Dropped, ..old }).await?;
        }
    }
    settle(db, new).await
}

/// After an import, which may have brought the people or the answers that they wait for.
pub async fn try_again(db: &Database) -> anyhow::Result<()> {
    db.execute_alone("UPDATE arrivals SET is_due = 1 WHERE state IN ('asks', 'faulty')", &[]).await.map(drop)
}

pub async fn prune(db: &Database, now: DateTime<Utc>) -> anyhow::Result<()> {
    // Nothing is remembered of these, so a feed brings them again.
    let sql = format!("DELETE FROM arrivals WHERE {KEPT} AND is_due = 0 AND arrived_at < $1");
    db.execute_alone(&sql, &params![(now - CONTENT_KEPT_FOR).timestamp()]).await?;
    let sql = "DELETE FROM arrivals WHERE state IN ('imported', 'dropped') AND arrived_at < $1";
    db.execute_alone(sql, &params![(now - KNOWN_FOR).timestamp()]).await.map(drop)
}
