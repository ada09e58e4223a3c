use std::{fmt, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{Code, Error, Result};

/// Who is calling, as proved by a credential.
#[derive(Clone, Default)]
pub struct Caller {
    pub id: String,
    pub roles: Vec<String>,
    /// What the call came through: a key's label or a signed-in client's name.
    pub client: String,
    /// Their IANA time zone and their language, where the gatekeeper knows them.
    pub time_zone: Option<String>,
    pub language: Option<String>,
    /// Set by a route of your own, for a call whose result no model reads.
    pub is_on_web_page: bool,
    pub(crate) request_id: String,
    pub(crate) widget_pass: Option<String>,
}

impl Caller {
    pub fn new(id: impl Into<String>, roles: Vec<String>, client: impl Into<String>) -> Self {
        Self { id: id.into(), roles, client: client.into(), ..Self::default() }
    }

    /// Marks a caller who signed in through a chat host. Over MCP, their app-only writes then need `pass`, which only
    /// a widget is given. Make it unguessable, and the same on each request of one sign-in.
    pub fn with_widget_pass(self, pass: String) -> Self {
        Self { widget_pass: Some(pass), ..self }
    }

    pub fn has_role(&self, role: &str) -> bool {
        self.roles.iter().any(|own| own == role)
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, roles, client, .. } = self;
        formatter.debug_struct("Caller").field("id", id).field("roles", roles).field("client", client).finish()
    }
}

/// Compares in constant time. Comparing digests keeps the secret's length from showing too.
pub(crate) fn secrets_match(secret: &str, given: &str) -> bool {
    Sha256::digest(secret).ct_eq(&Sha256::digest(given)).into()
}

/// How one tool call ended. It holds neither arguments nor results.
pub struct CallRecord<'a> {
    pub caller: &'a Caller,
    pub tool: &'a str,
    pub failure: Option<Code>,
    /// The failure is an [`Error::nothing_yet`], and so no refusal.
    pub is_plain_absence: bool,
    pub at: DateTime<Utc>,
    pub elapsed: Duration,
}

/// Turns a credential into a [`Caller`], on every request of every transport.
#[async_trait]
pub trait Gatekeeper: Send + Sync + 'static {
    async fn identify(&self, credential: Option<&str>, now: DateTime<Utc>) -> Result<Caller>;

    /// Runs after each call of a known tool, refused or not, before the caller has the answer.
    async fn record(&self, _call: CallRecord<'_>) {}
}

/// Admits whoever presents the one configured key, or everybody if there is none.
pub(crate) struct SharedKey(pub Option<String>);

#[async_trait]
impl Gatekeeper for SharedKey {
    async fn identify(&self, credential: Option<&str>, _now: DateTime<Utc>) -> Result<Caller> {
        match (&self.0, credential) {
            (None, _) => Ok(Caller::new("anonymous", Vec::new(), "no key")),
            (Some(key), Some(given)) if secrets_match(key, given) => Ok(Caller::new("key", Vec::new(), "key")),
            _ => Err(Error::new(
                Code::Unauthorized,
                "Unauthorized. Send the server's MCP_APPS_API_KEY as X-API-Key or as a bearer token.",
            )),
        }
    }
}
