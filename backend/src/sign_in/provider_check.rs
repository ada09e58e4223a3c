//! Asks the identity provider, at each refresh, whether the account behind a chat sign-in is still good.
//!
//! That takes the provider's offline token. It is stored encrypted, and the key is a part of the code and of each
//! refresh token that the chat host holds. Only their hashes are stored, so a copy of the database cannot use it.

use std::{sync::Arc, time::Duration};

use super::{
    grants::{self, Grant},
    upstream::{Provider, Standing},
};
use crate::sealing::Key;
use crate::{Portal, params};

/// Well within the time that hosts wait for a refresh.
const HOST_WAIT: Duration = Duration::from_secs(8);
/// A slow provider may have replaced its token already, so its answer is awaited long after the host has had ours.
const PROVIDER_WAIT: Duration = Duration::from_secs(60);
/// Longer than a check can take.
const CLAIM_SECONDS: i64 = 90;

/// Ends the sign-in and gives false if the provider has ended the account's. Whatever else happens, it stands.
pub(super) async fn still_stands(portal: &Arc<Portal>, grant: Grant, key: Key) -> anyhow::Result<bool> {
    if portal.settings.oidc.as_ref().is_none_or(|oidc| !oidc.asks_for_offline_access) {
        return Ok(true);
    }
    let portal = portal.clone();
    let checking = tokio::spawn(async move { check(&portal, &grant, &key).await });
    match tokio::time::timeout(HOST_WAIT, checking).await {
        Ok(finished) => finished?,
        Err(_) => Ok(true),
    }
}

/// A provider's token may work only once, so a check claims it, and a refresh that finds it claimed goes unchecked.
async fn check(portal: &Portal, grant: &Grant, key: &Key) -> anyhow::Result<bool> {
    let now = portal.now().timestamp();
    let claim = "UPDATE grants SET check_claimed_until = $2 WHERE id = $1 AND (check_claimed_until IS NULL OR check_claimed_until < $3)";
    if portal.db.execute_alone(claim, &params![grant.id, now + CLAIM_SECONDS, now]).await? == 0 {
        return Ok(true);
    }
    let Some(sealed) = grants::find(&portal.db, &grant.id).await?.and_then(|grant| grant.provider_token) else {
        return Ok(true);
    };
    let asking = async {
        Provider::reach(&portal.settings, portal.http()?).await?.standing(key.open(&sealed)?, PROVIDER_WAIT).await
    };
    let sealed = match asking.await {
        Ok(Standing::Good { next_token: Some(token) }) => key.seal(&token)?,
        Ok(Standing::Good { next_token: None }) => sealed,
        Ok(Standing::Ended) => {
            let actor = grant.actor(portal);
            grants::end(portal.db.begin().await?, &actor, &grant.id, "sign_out.provider").await?;
            return Ok(false);
        }
        Err(cause) => {
            tracing::warn!("a sign-in was refreshed without the identity provider's word: {cause:#}");
            sealed
        }
    };
    let release = "UPDATE grants SET provider_token = $2, check_claimed_until = NULL WHERE id = $1";
    portal.db.execute_alone(release, &params![grant.id, sealed]).await?;
    Ok(true)
}
