//! A sign-in under way. It lives in the database, so any replica can take the next step.

use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::{Error, http::random_token};
use portal_frontend::{Phrase, words as t};
use serde::{Deserialize, Serialize};

use super::{clients, redirects};
use crate::{
    db::{Database, Json},
    params,
    spelling::digest,
};

const LIFE: TimeDelta = TimeDelta::minutes(10);

/// A chat host's request, once it has been checked.
#[derive(Clone, Serialize, Deserialize)]
pub struct AuthorizationRequest {
    pub client_id: String,
    pub client_name: String,
    pub redirect_uri: String,
    pub state: Option<String>,
    pub code_challenge: String,
}

impl AuthorizationRequest {
    /// For the audit trail and the list of apps. A client chooses its name, so alone that could pass for another's.
    pub fn client_label(&self) -> Phrase {
        t::app_at_host(clients::name_or_unnamed(&self.client_name), redirects::host(&self.redirect_uri))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Purpose {
    Client(AuthorizationRequest),
    /// The page of `/portal` to go on to.
    Web {
        next: String,
    },
}

/// One trip to the identity provider and back.
#[derive(Clone, Serialize, Deserialize)]
pub struct Visit {
    pub purpose: Purpose,
    pub nonce: String,
    pub verifier: String,
    /// Makes the provider ask who this is, although it has somebody signed in.
    #[serde(default)]
    pub chooses_account: bool,
    /// False for a web session, which never refreshes, and once the provider has refused offline access.
    #[serde(default)]
    pub wants_offline_access: bool,
}

impl Visit {
    pub fn new(purpose: Purpose) -> Self {
        let wants_offline_access = matches!(purpose, Purpose::Client(_));
        Self { purpose, nonce: random_token(), verifier: random_token(), chooses_account: false, wants_offline_access }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Attempt {
    AwaitingConsent(AuthorizationRequest),
    Denied(AuthorizationRequest),
    AtProvider(Visit),
}

/// Nothing but its age removes an attempt. The pace of new sign-ins bounds their number.
pub async fn keep(
    db: &Database,
    secret: &str,
    browser: &str,
    attempt: &Attempt,
    now: DateTime<Utc>,
) -> anyhow::Result<()> {
    let sql = "INSERT INTO sign_in_attempts (hash, browser_hash, attempt, expires_at) VALUES ($1, $2, $3, $4)";
    db.execute_alone(sql, &params![digest(secret), digest(browser), Json(attempt), (now + LIFE).timestamp()])
        .await
        .map(drop)
}

/// Records the answer to a consent page, and gives the attempt as it then stands. Only the first answer counts, so
/// the second click of a double click leads where the first did.
pub async fn answer(
    db: &Database,
    secret: &str,
    browser: Option<String>,
    is_allowed: bool,
    now: DateTime<Utc>,
) -> anyhow::Result<Option<Attempt>> {
    let find = "SELECT attempt, hash FROM sign_in_attempts WHERE hash = $1 AND browser_hash = $2 AND expires_at > $3";
    let key = params![digest(secret), browser.map(digest), now.timestamp()];
    let asked = match db.optional::<(Attempt, String)>(find, &key).await? {
        Some((Attempt::AwaitingConsent(asked), _)) => asked,
        other => return Ok(other.map(|(attempt, _)| attempt)),
    };
    let answered = if is_allowed {
        Attempt::AtProvider(Visit::new(Purpose::Client(asked.clone())))
    } else {
        Attempt::Denied(asked.clone())
    };
    let update = "UPDATE sign_in_attempts SET attempt = $3, expires_at = $4 WHERE hash = $1 AND attempt = $2";
    let values =
        params![digest(secret), Json(Attempt::AwaitingConsent(asked)), Json(answered), (now + LIFE).timestamp()];
    db.execute_alone(update, &values).await?;
    Ok(db.optional::<(Attempt, String)>(find, &key).await?.map(|(attempt, _)| attempt))
}

/// Works once, and only in the browser that started it.
pub async fn take(
    db: &Database,
    secret: &str,
    browser: Option<String>,
    now: DateTime<Utc>,
) -> anyhow::Result<Option<Attempt>> {
    let tx = db.begin_appending().await?;
    let sql = "DELETE FROM sign_in_attempts WHERE hash = $1 AND browser_hash = $2 AND expires_at > $3
        RETURNING attempt, hash";
    let taken: Option<(Attempt, String)> =
        tx.optional(sql, &params![digest(secret), browser.map(digest), now.timestamp()]).await?;
    tx.commit().await?;
    Ok(taken.map(|(attempt, _)| attempt))
}

pub fn unknown() -> Error {
    Error::invalid("", t::sign_in_expired())
}
