//! The token and revocation endpoints.

use std::sync::Arc;

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use chrono::{DateTime, TimeDelta, Utc};
use mcp_app_kit::{Code, Error};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    http::{StatusCode, header},
    web::{Data, Json},
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    SCOPE, StrangerLog, asks_only_for_us, clients,
    grants::{self, Credential, Grant},
    provider_check, redirects, resource,
};
use crate::{Portal, browser::Form, db::Transaction, sealing::Key, spelling::digest};

/// A refresh token may be sent again this soon, by a host whose reply was lost or whose workers raced. Hosts have been
/// seen to do so after 76 seconds: https://github.com/comet-ml/opik/pull/8286
const RETRY_GRACE: TimeDelta = TimeDelta::minutes(3);
/// An unused refresh token expires, however long `SIGN_IN_DAYS` is (RFC 9700, 4.14.2).
/// It outlasts a month between pay days.
const IDLE_LIFE: TimeDelta = TimeDelta::days(45);

/// An error in OAuth's shape.
pub(super) struct Refusal {
    status: StatusCode,
    error: &'static str,
    description: String,
}

impl Refusal {
    pub fn new(error: &'static str, description: &str) -> Self {
        let status = if error == "invalid_client" { StatusCode::UNAUTHORIZED } else { StatusCode::BAD_REQUEST };
        Self { status, error, description: description.into() }
    }

    fn dead_grant() -> Self {
        Self::new("invalid_grant", "The code or token is not valid, or no longer is. Sign in again.")
    }
}

/// A passing fault must not read as `invalid_grant`, which would make the host sign the person out.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let name = if matches!(error.code, Code::Internal | Code::Unavailable) {
            "temporarily_unavailable"
        } else {
            "invalid_request"
        };
        Self { status: error.code.status(), error: name, description: error.to_string() }
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Self {
        Error::from(error).into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let reply =
            Json(json!({ "error": self.error, "error_description": self.description })).with_status(self.status);
        match self.status {
            StatusCode::UNAUTHORIZED => {
                reply.with_header(header::WWW_AUTHENTICATE, "Basic realm=\"portal\"").into_response()
            }
            _ => reply.into_response(),
        }
    }
}

struct Authenticated {
    id: String,
    is_static: bool,
}

/// Both halves are form-encoded (RFC 6749, 2.3.1), and some clients encode even `-` and `_`.
fn basic_credentials(request: &Request) -> Option<(String, String)> {
    let (scheme, encoded) = request.header(header::AUTHORIZATION)?.split_once(' ')?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let (id, secret) = pair.rsplit_once(':').filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    let decode = |half: &str| {
        let (text, _) = url::form_urlencoded::parse(half.as_bytes()).next().unwrap_or_default();
        (!text.contains('\0')).then(|| text.into_owned())
    };
    decode(id).zip(decode(secret))
}

async fn authenticate(portal: &Portal, request: &Request, form: &Form) -> Result<Authenticated, Refusal> {
    let basic = basic_credentials(request);
    let (id, secret) = match &basic {
        Some((id, secret)) => (id.as_str(), Some(secret.as_str()).filter(|secret| !secret.is_empty())),
        None => (form.get("client_id").unwrap_or_default(), form.get("client_secret")),
    };
    if clients::is_document(id) {
        return Ok(Authenticated { id: id.into(), is_static: false });
    }
    let client = clients::registered(&portal.db, id, portal.now()).await?;
    let Some(client) = client.filter(|client| client.secret_hash == secret.map(digest)) else {
        let strangers = request.data::<Arc<StrangerLog>>().expect("each route has the log");
        strangers.record(portal, "", "sign_in.refused.client").await;
        return Err(Refusal::new("invalid_client", "The client is unknown, or its secret is wrong."));
    };
    Ok(Authenticated { is_static: client.is_static(), id: client.id })
}

/// A live code or token of this client's.
async fn presented(
    tx: &Transaction,
    secret: &str,
    client: &str,
    now: DateTime<Utc>,
) -> anyhow::Result<Option<(Credential, Grant)>> {
    let is_this_client = |grant: &Grant| grant.oauth_request.as_ref().is_some_and(|asked| asked.client_id == client);
    Ok(grants::live_credential(tx, secret, now).await?.filter(|(_, grant)| is_this_client(grant)))
}

#[handler]
pub(super) async fn issue(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    exchange(portal, request, body)
        .await
        .map_or_else(IntoResponse::into_response, |tokens| Json(tokens).into_response())
}

async fn exchange(portal: &Arc<Portal>, request: &Request, body: Body) -> Result<Value, Refusal> {
    let settings = &portal.settings;
    let form = Form::of_body(request, body).await?;
    let client = authenticate(portal, request, &form).await?;
    let (kind, secret) = match form.required("grant_type")? {
        "authorization_code" => (grants::CODE, form.required("code")?),
        "refresh_token" => (grants::REFRESH, form.required("refresh_token")?),
        _ => return Err(Refusal::new("unsupported_grant_type", "Use authorization_code or refresh_token.")),
    };
    if !asks_only_for_us(settings, &form) {
        return Err(Refusal::new("invalid_target", "The resource is not this server's PUBLIC_URL/mcp."));
    }
    let tx = portal.db.begin().await?;
    let now = portal.now();
    let found = presented(&tx, secret, &client.id, now).await?;
    // A host that was taken off the list must not go on refreshing until its sign-ins age out.
    let is_still_admitted = |grant: &Grant| {
        let admitted = &settings.oauth_redirect_uris;
        client.is_static
            || grant.oauth_request.as_ref().is_some_and(|asked| redirects::is_admitted(&asked.redirect_uri, admitted))
    };
    let is_usable = |(credential, grant): &(Credential, Grant)| {
        credential.kind == kind && grant.audience == Some(resource(settings)) && is_still_admitted(grant)
    };
    let (credential, mut grant) = found.filter(is_usable).ok_or_else(Refusal::dead_grant)?;

    if credential.retires_at.is_some_and(|end| end < now.timestamp()) {
        drop(tx);
        let actor = grant.actor(portal);
        portal.read_log.record(&actor, "sign_in.refused.twin_ended", &grant.id).await?;
        return Err(Refusal::dead_grant());
    }
    let fault = match (kind, credential.used_at) {
        // A spent code stays in the browser's history. Without its verifier it must not be able to end the sign-in.
        (grants::CODE, Some(_)) if !proves_request(&form, &grant) => return Err(Refusal::dead_grant()),
        (grants::CODE, Some(_)) => Some("sign_in.refused.code_replayed"),
        (grants::CODE, None) => (!proves_request(&form, &grant)).then_some("sign_in.refused.code_mismatch"),
        (_, Some(used))
            if now.timestamp() - used > RETRY_GRACE.num_seconds()
                || grants::has_used_successor(&tx, &credential).await? =>
        {
            Some("sign_in.refused.token_reused")
        }
        _ => None,
    };
    // Either the client or a thief holds a copy, and nothing says which is asking. So the whole sign-in ends.
    if let Some(fault) = fault {
        grants::end(tx, &grant.actor(portal), &grant.id, fault).await?;
        return Err(Refusal::dead_grant());
    }
    let mut key = Key::carried_by(secret);
    if kind == grants::CODE {
        // A code stays in the browser's history, so the key that it carries must open nothing from here on.
        if let Some((code_key, sealed)) = key.as_ref().zip(grant.provider_token.as_ref()) {
            let next_key = Key::random();
            grant.provider_token = Some(next_key.seal(&code_key.open(sealed)?)?);
            key = Some(next_key);
        }
        grant.expires_at = Some(grant.created_at + settings.sign_in_life.num_seconds());
        grant.save(&tx).await?;
        clients::mark_used(&tx, &client.id, now + settings.sign_in_life).await?;
    }
    let is_retry = credential.used_at.is_some() || credential.retires_at.is_some();
    if !is_retry {
        grants::spend(&tx, &credential, &grant, now, RETRY_GRACE).await?;
    }
    let expires_at = (now + settings.access_token_life).timestamp().min(grant.expires_at.unwrap_or(i64::MAX));
    let idle_at = (now + IDLE_LIFE).timestamp();
    let tokens = json!({
        "access_token": grant.issue(&tx, grants::BEARER, None, Some(expires_at)).await?,
        "refresh_token": grant.issue_carrying(&tx, grants::REFRESH, key.as_ref(), Some(&credential.hash), Some(idle_at)).await?,
        "token_type": "Bearer",
        "expires_in": expires_at - now.timestamp(),
        "scope": format!("{SCOPE} offline_access"),
    });
    tx.commit().await?;
    // After the commit, so that no lock waits on the provider, and a second request with this token counts as a retry.
    if let Some(key) = key.filter(|_| kind == grants::REFRESH && !is_retry)
        && !provider_check::still_stands(portal, grant, key).await?
    {
        return Err(Refusal::dead_grant());
    }
    Ok(tokens)
}

/// OAuth 2.1 lets a client leave the redirect URI out here, since PKCE binds the code. One that is given must match.
fn proves_request(form: &Form, grant: &Grant) -> bool {
    let verifier = form.get("code_verifier").filter(|verifier| (43..=128).contains(&verifier.len()));
    grant.oauth_request.as_ref().zip(verifier).is_some_and(|(asked, verifier)| {
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == asked.code_challenge
            && form.get("redirect_uri").is_none_or(|uri| uri == asked.redirect_uri)
    })
}

/// RFC 7009. Either token ends the whole sign-in, and an unknown one is no error.
#[handler]
pub(super) async fn revoke(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    let revoked = async {
        let form = Form::of_body(request, body).await?;
        let client = authenticate(portal, request, &form).await?;
        let tx = portal.db.begin().await?;
        let now = portal.now();
        let found = presented(&tx, form.required("token")?, &client.id, now).await?;
        // A code is no token: it stays in the browser's history, and no verifier comes with it here.
        if let Some((_, grant)) = found.filter(|(credential, _)| credential.kind != grants::CODE) {
            grants::end(tx, &grant.actor(portal), &grant.id, "sign_out.client").await?;
        }
        Ok::<_, Refusal>(Response::default())
    };
    revoked.await.unwrap_or_else(IntoResponse::into_response)
}
