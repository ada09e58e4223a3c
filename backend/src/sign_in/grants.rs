//! Keys, sign-ins and their credentials. A credential is 256 random bits, and only its hash is stored.

use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::{Caller, http::random_token};
use portal_frontend::{Phrase, pages::Connection, words as t};
use portal_model::{Actor, EmployeeId, GrantId, Who};
use serde::Deserialize;

use super::attempts::AuthorizationRequest;
use crate::{
    audit,
    db::{Bind, Database, Json, Reader, Transaction, Value},
    params, people,
    portal::Portal,
    sealing::Key,
    spelling::{self, digest},
};

pub const DEFAULT_KEY_LABEL: &str = "key";
pub const BEARER: &str = "bearer";
pub const COOKIE: &str = "cookie";
pub(super) const CODE: &str = "code";
pub(super) const REFRESH: &str = "refresh";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Key,
    Oauth,
    Web,
}

impl Bind for Kind {
    fn value(&self) -> Value {
        let name = match self {
            Self::Key => "key",
            Self::Oauth => "oauth",
            Self::Web => "web",
        };
        name.value()
    }
}

#[derive(Deserialize)]
pub struct Grant {
    pub id: GrantId,
    pub kind: Kind,
    pub employee_id: EmployeeId,
    /// A key's label, or a chat host's name.
    pub client: String,
    pub parent_id: Option<GrantId>,
    pub(super) oauth_request: Option<AuthorizationRequest>,
    pub(super) audience: Option<String>,
    /// Encrypted, as `provider_check` explains.
    pub(super) provider_token: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
}

impl Grant {
    pub fn new(kind: Kind, employee: &EmployeeId, client: &str, now: DateTime<Utc>, life: Option<TimeDelta>) -> Self {
        Self {
            id: spelling::hex(&rand::random::<[u8; 6]>()).into(),
            kind,
            employee_id: employee.clone(),
            client: client.into(),
            parent_id: None,
            oauth_request: None,
            audience: None,
            provider_token: None,
            created_at: now.timestamp(),
            expires_at: life.map(|life| (now + life).timestamp()),
        }
    }

    /// Its owner, acting through it.
    pub fn actor(&self, portal: &Portal) -> Actor {
        portal.actor(Who::Person(self.employee_id.clone()), &self.client, portal.now())
    }

    pub fn shown_name(&self) -> Phrase {
        match &self.oauth_request {
            Some(asked) => asked.client_label(),
            None if self.client == DEFAULT_KEY_LABEL => t::unlabelled_key(),
            None => Phrase::verbatim(&self.client),
        }
    }

    pub async fn save(&self, tx: &Transaction) -> anyhow::Result<()> {
        let sql = "INSERT INTO grants (id, kind, employee_id, client, parent_id, oauth_request, audience,
            created_at, expires_at, provider_token, client_id)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
            ON CONFLICT (id) DO UPDATE SET expires_at = $9, provider_token = $10
            WHERE grants.employee_id = $3";
        let values = params![
            self.id,
            self.kind,
            self.employee_id,
            self.client,
            self.parent_id,
            self.oauth_request.as_ref().map(Json),
            self.audience,
            self.created_at,
            self.expires_at,
            self.provider_token,
            self.oauth_request.as_ref().map(|asked| &asked.client_id),
        ];
        let saved = tx.execute(sql, &values).await?;
        anyhow::ensure!(saved == 1, "two grants drew the same id");
        Ok(())
    }

    /// A new credential, which expires with the grant or at `expires_at` if that is sooner.
    pub async fn issue(
        &self,
        tx: &Transaction,
        kind: &str,
        issued_for: Option<&str>,
        expires_at: Option<i64>,
    ) -> anyhow::Result<String> {
        self.issue_carrying(tx, kind, None, issued_for, expires_at).await
    }

    pub(super) async fn issue_carrying(
        &self,
        tx: &Transaction,
        kind: &str,
        key: Option<&Key>,
        issued_for: Option<&str>,
        expires_at: Option<i64>,
    ) -> anyhow::Result<String> {
        // The prefix lets secret scanners find one, and keeps it from looking like a command's flag.
        let secret = format!("ep_{}{}", random_token(), key.map(Key::suffix).unwrap_or_default());
        self.adopt(tx, kind, &secret, issued_for, expires_at.into_iter().chain(self.expires_at).min()).await?;
        Ok(secret)
    }

    pub async fn adopt(
        &self,
        tx: &Transaction,
        kind: &str,
        secret: &str,
        issued_for: Option<&str>,
        expires_at: Option<i64>,
    ) -> anyhow::Result<()> {
        let sql = "INSERT INTO credentials (hash, kind, grant_id, issued_for, expires_at) VALUES ($1, $2, $3, $4, $5)";
        tx.execute(sql, &params![digest(secret), kind, self.id, issued_for, expires_at]).await.map(drop)
    }
}

/// Whether this is an expired access token of a sign-in that goes on, which its host need only refresh.
pub(super) async fn can_be_refreshed(db: &Reader, access_token: &str, now: DateTime<Utc>) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM credentials AS expired JOIN credentials AS refresh ON refresh.grant_id = expired.grant_id
        WHERE expired.hash = $1 AND refresh.kind = 'refresh' AND refresh.used_at IS NULL AND refresh.expires_at > $2
        LIMIT 1";
    db.has_row(sql, &params![digest(access_token), now.timestamp()]).await
}

/// An access token stays as long as its sign-in does, so that [`can_be_refreshed`] knows it.
pub async fn prune_credentials(db: &Database, now: DateTime<Utc>) -> anyhow::Result<()> {
    let sql = "DELETE FROM credentials WHERE expires_at < $1 AND kind <> 'bearer'";
    db.execute_alone(sql, &params![now.timestamp()]).await.map(drop)
}

pub async fn find(db: &Reader, id: &GrantId) -> anyhow::Result<Option<Grant>> {
    db.optional("SELECT * FROM grants WHERE id = $1", &params![id]).await
}

pub async fn create_key(db: &Database, actor: &Actor, employee: &EmployeeId, label: &str) -> anyhow::Result<String> {
    let tx = db.begin().await?;
    let grant = Grant::new(Kind::Key, &people::store::get_with_access(&tx, employee).await?.id, label, actor.now, None);
    grant.save(&tx).await?;
    let key = grant.issue(&tx, BEARER, None, None).await?;
    let sql = "UPDATE grants SET is_self_made = $2 WHERE id = $1";
    tx.execute(sql, &params![grant.id, actor.person().is_some()]).await?;
    audit::record(&tx, actor, "key.create", &format!("{employee} {}", grant.id)).await?;
    tx.commit().await?;
    Ok(key)
}

pub async fn keys(db: &Reader) -> anyhow::Result<Vec<Grant>> {
    db.all("SELECT * FROM grants WHERE kind = 'key' ORDER BY employee_id, created_at", &[]).await
}

/// By its id, or by the key itself.
pub async fn find_key(db: &Reader, id_or_key: &str) -> anyhow::Result<Option<Grant>> {
    let sql = "SELECT * FROM grants
        WHERE kind = 'key' AND (id = $1 OR id = (SELECT grant_id FROM credentials WHERE hash = $2))";
    db.optional(sql, &params![id_or_key, digest(id_or_key)]).await
}

/// The number of live chat sign-ins, and of those that are checked with the provider.
pub async fn count_chat_sign_ins(db: &Reader, now: DateTime<Utc>) -> anyhow::Result<(i64, i64)> {
    let sql = "SELECT COUNT(*), COUNT(provider_token) FROM grants WHERE kind = 'oauth' AND expires_at > $1";
    db.one(sql, &params![now.timestamp()]).await
}

/// A person's keys and chat sign-ins, dated and named for `reader`.
pub async fn shown_connections(
    portal: &Portal,
    employee: &EmployeeId,
    reader: &Caller,
) -> anyhow::Result<Vec<Connection>> {
    let sql = "SELECT * FROM grants
        WHERE employee_id = $1 AND kind <> 'web' AND (expires_at IS NULL OR expires_at > $2) ORDER BY created_at";
    let grants: Vec<Grant> = portal.db.all(sql, &params![employee, portal.now().timestamp()]).await?;
    let zone = portal.settings.time_zone.or_own(reader.time_zone.as_deref());
    let shown = |grant: Grant| Connection {
        since: zone.date_at(DateTime::from_timestamp(grant.created_at, 0).unwrap_or_default()),
        is_key: grant.kind == Kind::Key,
        name: grant.shown_name().text(reader.language.as_deref().unwrap_or(mcp_app_words::ENGLISH)),
        id: grant.id,
    };
    Ok(grants.into_iter().map(shown).collect())
}

/// Ends a grant and all of its credentials, and commits.
pub async fn end(tx: Transaction, actor: &Actor, id: &GrantId, action: &str) -> anyhow::Result<()> {
    let owner = find(&tx, id).await?.map(|grant| format!("{} ", grant.employee_id)).unwrap_or_default();
    tx.execute("DELETE FROM grants WHERE id = $1", &params![id]).await?;
    audit::record(&tx, actor, action, &(owner + id)).await?;
    tx.commit().await
}

pub async fn end_all_of(tx: &Transaction, employee: &EmployeeId) -> anyhow::Result<()> {
    tx.execute("DELETE FROM grants WHERE employee_id = $1", &params![employee]).await.map(drop)
}

/// Keys from the command line stay, since no address opened them. False if there was no sign-in.
pub async fn end_sign_ins_of(tx: &Transaction, employee: &EmployeeId) -> anyhow::Result<bool> {
    let sql = "DELETE FROM grants WHERE employee_id = $1 AND (kind <> 'key' OR is_self_made = 1)";
    Ok(tx.execute(sql, &params![employee]).await? > 0)
}

#[derive(Deserialize)]
pub(super) struct Credential {
    pub hash: String,
    pub kind: String,
    pub grant_id: GrantId,
    pub used_at: Option<i64>,
    /// Set once its twin from a retry has been used.
    pub retires_at: Option<i64>,
}

/// Whether or not it has been used.
pub(super) async fn live_credential(
    db: &Reader,
    secret: &str,
    now: DateTime<Utc>,
) -> anyhow::Result<Option<(Credential, Grant)>> {
    let sql = "SELECT hash, kind, grant_id, used_at, retires_at FROM credentials WHERE hash = $1 AND expires_at > $2";
    let Some(credential) = db.optional::<Credential>(sql, &params![digest(secret), now.timestamp()]).await? else {
        return Ok(None);
    };
    Ok(find(db, &credential.grant_id).await?.map(|grant| (credential, grant)))
}

/// Spends a code or a refresh token. It is kept for as long as the grant is, so that a replay is recognised.
/// Any twin that a retry produced works for `grace` longer.
pub(super) async fn spend(
    tx: &Transaction,
    credential: &Credential,
    grant: &Grant,
    now: DateTime<Utc>,
    grace: TimeDelta,
) -> anyhow::Result<()> {
    let sql = "UPDATE credentials SET used_at = $2, expires_at = $3 WHERE hash = $1";
    tx.execute(sql, &params![credential.hash, now.timestamp(), grant.expires_at]).await?;
    let sql = "UPDATE credentials SET retires_at = $2
        WHERE grant_id = $1 AND kind = 'refresh' AND used_at IS NULL AND retires_at IS NULL";
    tx.execute(sql, &params![grant.id, (now + grace).timestamp()]).await.map(drop)
}

/// Whether a refresh token that was issued for this one has been used, which proves that its reply arrived.
pub(super) async fn has_used_successor(db: &Reader, credential: &Credential) -> anyhow::Result<bool> {
    let sql = "SELECT 1 FROM credentials WHERE grant_id = $1 AND issued_for = $2 AND used_at IS NOT NULL LIMIT 1";
    db.has_row(sql, &params![credential.grant_id, credential.hash]).await
}
