use std::sync::Arc;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use mcp_app_kit::{CallRecord, Caller, Code, Error, Gatekeeper, Result};

use super::{
    DEMO_PEOPLE, Identified, SCOPE, StrangerLog,
    grants::{self, Kind},
    identify, is_on, resource,
};
use crate::{portal::Portal, spelling::digest};

/// Looks each credential up on each call, so that nothing outlives a leaver, a revocation or a change of role.
pub struct Gate {
    portal: Arc<Portal>,
    audience: String,
    strangers: StrangerLog,
}

impl Gate {
    pub fn new(portal: Arc<Portal>) -> Self {
        Self { audience: resource(&portal.settings), portal, strangers: StrangerLog::default() }
    }

    /// The client secret is what all replicas know and no caller does.
    fn widget_pass(&self, grant_id: &str) -> String {
        let secret = self.portal.settings.oidc.as_ref().map_or("", |oidc| oidc.client_secret.expose());
        digest(format!("widget pass {grant_id} {secret}"))
    }

    fn refusal(&self, had_credential: bool) -> Error {
        let (cause, error) = match had_credential {
            true => (
                "This key or token is not valid, or no longer is.",
                "error=\"invalid_token\", error_description=\"The token has expired or was revoked\", ",
            ),
            false => ("Sign-in is needed.", ""),
        };
        let (advice, challenge) = if is_on(&self.portal.settings, self.portal.is_demo) {
            let metadata = self.portal.settings.url("/.well-known/oauth-protected-resource/mcp");
            ("Connect again to sign in.", format!("resource_metadata=\"{metadata}\", scope=\"{SCOPE}\""))
        } else {
            (
                "Send a key from `employee-portal key create` as a bearer token or as X-API-Key.",
                "realm=\"portal\"".into(),
            )
        };
        Error::new(Code::Unauthorized, portal_frontend::words::signed_out())
            .for_programs(format!("{cause} {advice}"))
            .challenge(format!("Bearer {error}{challenge}"))
    }
}

#[async_trait]
impl Gatekeeper for Gate {
    async fn identify(&self, credential: Option<&str>, now: DateTime<Utc>) -> Result<Caller> {
        let guest = self.portal.is_demo.then_some(DEMO_PEOPLE[0].key);
        let Some(credential) = credential.or(guest) else { return Err(self.refusal(false)) };
        let db = &self.portal.db;
        match identify(&self.portal, grants::BEARER, credential, &self.audience, now).await? {
            Some(Identified { caller, grant_id, kind })
                if kind == Kind::Oauth || self.portal.settings.keeps_pay_from_model =>
            {
                Ok(caller.with_widget_pass(self.widget_pass(&grant_id)))
            }
            Some(Identified { caller, .. }) => Ok(caller),
            None if grants::can_be_refreshed(db, credential, now).await? => Err(self.refusal(true)),
            None => {
                self.strangers.record(&self.portal, "", "refused.credential").await;
                Err(self.refusal(true).sign_in_ended())
            }
        }
    }

    async fn record(&self, call: CallRecord<'_>) {
        // Asking for someone else's record is answered as "not found", so those are kept too.
        if let Some(code @ (Code::Forbidden | Code::NotFound)) = call.failure.filter(|_| !call.is_plain_absence) {
            let actor = self.portal.actor_for(call.caller, call.at);
            self.portal.read_log.record(&actor, &format!("refused.{}", code.name()), call.tool).await.ok();
        }
    }
}
