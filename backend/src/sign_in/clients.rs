//! OAuth clients: described by a metadata document, registered by themselves, or added by an admin.

use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::{Error, Result, http::random_token};
use portal_config::Settings;
use portal_frontend::{Phrase, words as t};
use portal_model::Actor;
use serde::Deserialize;

use super::{client_document, redirects};
use crate::{
    Portal, audit,
    db::{Database, Json, Reader, Transaction},
    paging, params,
    spelling::digest,
};

/// Anyone can register. Past this the oldest unused ones give way, unless a sign-in with them may be under way.
const MOST_UNUSED: i64 = 2000;
/// Covers the consent page, the provider, a second account there, and the code.
const LONGEST_SIGN_IN: TimeDelta = TimeDelta::minutes(45);
const UNUSED_LIFE: TimeDelta = TimeDelta::days(7);
/// Counted from the end of its latest sign-in.
const IDLE_LIFE: TimeDelta = TimeDelta::days(180);

#[derive(Debug, Deserialize)]
pub struct Client {
    pub id: String,
    pub name: String,
    pub redirect_uris: Vec<String>,
    pub secret_hash: Option<String>,
    /// `None` for one that an admin added.
    pub(super) expires_at: Option<i64>,
}

/// What a client says of itself, in a registration or a metadata document.
#[derive(Deserialize)]
pub(super) struct Description {
    pub client_id: Option<String>,
    pub client_name: Option<String>,
    #[serde(default)]
    pub redirect_uris: Vec<String>,
    pub token_endpoint_auth_method: Option<String>,
    #[serde(default)]
    pub token_endpoint_auth_methods_supported: Vec<String>,
}

impl Client {
    /// Gives its secret too, if it is to have one.
    pub(super) fn new(name: Option<&str>, redirect_uris: Vec<String>, has_secret: bool) -> (Self, Option<String>) {
        // The name is the client's own claim, and is shown to people and written to the audit trail.
        let is_shown = |letter: &char| {
            !letter.is_control()
                && !matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        };
        let name: String = name.unwrap_or_default().chars().filter(is_shown).collect();
        let name = paging::clip(name.trim(), 60);
        let (id, secret) = (crate::spelling::hex(&rand::random::<[u8; 16]>()), has_secret.then(random_token));
        (Self { id, name, redirect_uris, secret_hash: secret.as_ref().map(digest), expires_at: None }, secret)
    }

    /// Whether an admin added it.
    pub(super) fn is_static(&self) -> bool {
        self.expires_at.is_none()
    }

    /// A document can claim any name, so the host that published it is shown too.
    pub(super) fn shown_name(&self) -> Phrase {
        let name = name_or_unnamed(&self.name);
        match is_document(&self.id) {
            true => Phrase::joined([name, Phrase::verbatim(format!("({})", redirects::host(&self.id)))], " "),
            false => name,
        }
    }

    /// The admitted list is checked at each use, so that taking a host off it takes effect.
    pub(super) fn may_return_to(&self, uri: &str, settings: &Settings) -> bool {
        let is_admitted = self.is_static() || redirects::is_admitted(uri, &settings.oauth_redirect_uris);
        is_admitted && self.redirect_uris.iter().any(|registered| redirects::matches(uri, registered))
    }

    async fn save(&self, tx: &Transaction, expires_at: Option<i64>) -> anyhow::Result<()> {
        let sql = "INSERT INTO oauth_clients (id, name, redirect_uris, secret_hash, is_used, expires_at)
            VALUES ($1, $2, $3, $4, $5, $6)";
        tx.execute(
            sql,
            &params![self.id, self.name, Json(&self.redirect_uris), self.secret_hash, expires_at.is_none(), expires_at],
        )
        .await
        .map(drop)
    }

    pub(super) async fn register(&self, db: &Database, now: DateTime<Utc>) -> anyhow::Result<()> {
        self.keep_for(db, UNUSED_LIFE, now).await
    }

    pub(super) async fn keep_for(&self, db: &Database, life: TimeDelta, now: DateTime<Utc>) -> anyhow::Result<()> {
        let tx = db.begin().await?;
        // A document's expired copy stays until it is pruned.
        tx.execute("DELETE FROM oauth_clients WHERE id = $1", &params![self.id]).await?;
        let sql = "DELETE FROM oauth_clients WHERE is_used = 0 AND expires_at < $2 AND expires_at <=
            (SELECT expires_at FROM oauth_clients WHERE is_used = 0 ORDER BY expires_at DESC LIMIT 1 OFFSET $1)";
        let expiry_of_idle_ones = now - LONGEST_SIGN_IN + UNUSED_LIFE;
        tx.execute(sql, &params![MOST_UNUSED - 1, expiry_of_idle_ones.timestamp()]).await?;
        self.save(&tx, Some((now + life).timestamp())).await?;
        tx.commit().await
    }
}

/// Makes an unused client as good as newly registered, so that it cannot give way before this sign-in ends.
pub(super) async fn note_sign_in_started(db: &Database, id: &str, now: DateTime<Utc>) -> anyhow::Result<()> {
    // A document's copy is not needed again, and must not outlast what its publisher allowed.
    if is_document(id) {
        return Ok(());
    }
    let sql = "UPDATE oauth_clients SET expires_at = $2 WHERE id = $1 AND is_used = 0";
    db.execute_alone(sql, &params![id, (now + UNUSED_LIFE).timestamp()]).await.map(drop)
}

pub(super) fn name_or_unnamed(name: &str) -> Phrase {
    if name.is_empty() { t::unnamed_app() } else { Phrase::verbatim(name) }
}

pub(super) fn is_document(id: &str) -> bool {
    id.starts_with("https://")
}

pub(super) async fn registered(db: &Reader, id: &str, now: DateTime<Utc>) -> anyhow::Result<Option<Client>> {
    db.optional(
        "SELECT * FROM oauth_clients WHERE id = $1 AND (expires_at IS NULL OR expires_at > $2)",
        &params![id, now.timestamp()],
    )
    .await
}

/// The client with this id, and where a browser may be sent for it. OAuth 2.1 lets a client that has only one
/// redirect URI leave it unsaid.
pub(super) async fn with_redirect(portal: &Portal, id: &str, asked: Option<&str>) -> Result<(Client, String)> {
    let refused = || Error::invalid("", t::app_returns_elsewhere("OAUTH_REDIRECT_URIS"));
    let client = match registered(&portal.db, id, portal.now()).await? {
        Some(client) => client,
        None if !is_document(id) => return Err(Error::invalid("", t::app_not_registered())),
        // No document could make this request good, so none is fetched.
        None if asked.is_some_and(|uri| !redirects::is_admitted(uri, &portal.settings.oauth_redirect_uris)) => {
            return Err(refused());
        }
        None => client_document::fetch(portal, id).await?,
    };
    let uri = match (asked, &client.redirect_uris[..]) {
        (Some(uri), _) => uri.to_owned(),
        (None, [only]) => only.clone(),
        (None, _) => return Err(Error::invalid("", t::parameter_missing("redirect_uri"))),
    };
    if client.may_return_to(&uri, &portal.settings) { Ok((client, uri)) } else { Err(refused()) }
}

pub(super) async fn mark_used(tx: &Transaction, id: &str, until: DateTime<Utc>) -> anyhow::Result<()> {
    // A document's copy must not outlast what its publisher allowed.
    if is_document(id) {
        return Ok(());
    }
    let sql = "UPDATE oauth_clients SET is_used = 1, expires_at = $2 WHERE id = $1 AND expires_at IS NOT NULL";
    tx.execute(sql, &params![id, (until + IDLE_LIFE).timestamp()]).await.map(drop)
}

/// Gives its id and secret.
pub async fn add(
    db: &Database,
    actor: &Actor,
    name: &str,
    redirect_uris: Vec<String>,
) -> anyhow::Result<(String, String)> {
    if let Some(uri) = redirect_uris.iter().find(|uri| !redirects::is_safe(uri)) {
        anyhow::bail!("{uri} is not an https or loopback URL without a fragment");
    }
    let (tx, (client, secret)) = (db.begin().await?, Client::new(Some(name), redirect_uris, true));
    client.save(&tx, None).await?;
    audit::record(&tx, actor, "client.add", &client.id).await?;
    tx.commit().await?;
    Ok((client.id, secret.unwrap_or_default()))
}

pub async fn added(db: &Reader) -> anyhow::Result<Vec<Client>> {
    db.all("SELECT * FROM oauth_clients WHERE expires_at IS NULL ORDER BY name", &[]).await
}

/// Also signs out everyone who came through it.
pub async fn remove(db: &Database, actor: &Actor, id: &str) -> anyhow::Result<()> {
    let tx = db.begin().await?;
    anyhow::ensure!(
        tx.execute("DELETE FROM oauth_clients WHERE id = $1", &params![id]).await? == 1,
        "there is no client {id}"
    );
    tx.execute("DELETE FROM grants WHERE client_id = $1", &params![id]).await?;
    audit::record(&tx, actor, "client.remove", id).await?;
    tx.commit().await
}
