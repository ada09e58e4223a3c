use chrono::NaiveDate;
use portal_model::{Audience, EmployeeId, Passage};
use serde::Deserialize;

use crate::{
    db::{Blob, Json, Reader},
    params,
    portal::Operation,
    spelling,
};

/// Every server holds all the text in memory, with its index.
pub const MOST_TEXT_BYTES: usize = 24 << 20;
pub const MOST_POLICIES: usize = 5000;

#[derive(Clone, Deserialize)]
pub struct Policy {
    pub id: String,
    /// Of its file.
    pub name: String,
    pub title: String,
    pub audience: Audience,
    pub imported_on: NaiveDate,
    pub digest: String,
    pub text_bytes: usize,
}

impl Policy {
    /// A file's name without its folders and its extension.
    pub fn stem_of(name: &str) -> &str {
        let name = name.rsplit('/').next().unwrap_or(name);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The same for a file's next version, in whichever format.
    pub fn id_of(name: &str, Audience { country, employer }: &Audience) -> String {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        spelling::digest(format!("{country}\n{employer}\n{stem}").to_lowercase())[..16].into()
    }
}

pub async fn all(db: &Reader) -> anyhow::Result<Vec<Policy>> {
    let sql = "SELECT id, name, title, audience, imported_on, digest, text_bytes FROM policies";
    let mut policies: Vec<Policy> = db.all(sql, &[]).await?;
    policies.sort_by_cached_key(|it| (spelling::words(&it.title), it.id.clone()));
    Ok(policies)
}

pub(super) async fn passages(db: &Reader, id: &str) -> anyhow::Result<Vec<Passage>> {
    let found: Option<Json<_>> = db.optional("SELECT passages FROM policies WHERE id = $1", &params![id]).await?;
    Ok(found.map(|Json(passages)| passages).unwrap_or_default())
}

/// The country and the employer of one person, and the handbook's revision.
pub(super) async fn reader(db: &Reader, employee: &EmployeeId) -> anyhow::Result<(Audience, String)> {
    let sql =
        "SELECT COALESCE(country, ''), COALESCE(employer, ''), COALESCE((SELECT revision FROM handbook_revision), '')
        FROM employees WHERE id = $1";
    let (country, employer, revision) = db.one(sql, &params![employee]).await?;
    Ok((Audience { country, employer }, revision))
}

/// The name and the bytes of its file, if it is for this person.
pub async fn file(db: &Reader, employee: &EmployeeId, id: &str) -> anyhow::Result<Option<(String, Blob)>> {
    let (reader, _) = reader(db, employee).await?;
    let found: Option<(Audience, String, Blob)> =
        db.optional("SELECT audience, name, content FROM policies WHERE id = $1", &params![id]).await?;
    Ok(found.filter(|(audience, ..)| audience.includes(&reader)).map(|(_, name, content)| (name, content)))
}

pub async fn save(op: &Operation<'_>, policy: &Policy, passages: &[Passage], content: Vec<u8>) -> anyhow::Result<()> {
    let Policy { id, name, title, audience, imported_on, digest, text_bytes } = policy;
    let sql = "INSERT INTO policies (id, name, title, audience, imported_on, digest, text_bytes, passages, content)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (id) DO UPDATE SET name = $2, title = $3, imported_on = $5, digest = $6, text_bytes = $7,
            passages = $8, content = $9";
    let row = params![id, name, title, Json(audience), imported_on, digest, text_bytes, Json(passages), Blob(content)];
    op.execute(sql, &row).await?;
    revise(op, "policy.import", name).await
}

pub async fn remove(op: &Operation<'_>, policy: &Policy) -> anyhow::Result<()> {
    op.execute("DELETE FROM policies WHERE id = $1", &params![policy.id]).await?;
    revise(op, "policy.remove", &policy.name).await
}

async fn revise(op: &Operation<'_>, action: &str, name: &str) -> anyhow::Result<()> {
    op.execute("DELETE FROM handbook_revision", &[]).await?;
    let revision = spelling::hex(&rand::random::<[u8; 16]>());
    op.execute("INSERT INTO handbook_revision (revision) VALUES ($1)", &params![revision]).await?;
    op.audit(action, name).await
}
