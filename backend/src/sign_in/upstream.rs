//! The company's OpenID Connect provider. Its metadata and keys are fetched for each sign-in, so that a rotated key
//! needs no restart, and an outage touches nobody who is already signed in.

use std::{io, time::Duration};

use anyhow::Context;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use futures_util::future::BoxFuture;
use mcp_app_kit::{Code, Error, Result};
use openidconnect::{
    AdditionalProviderMetadata, AsyncHttpClient, AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken,
    EndpointMaybeSet, EndpointNotSet, EndpointSet, HttpRequest, HttpResponse, IssuerUrl, Nonce, OAuth2TokenResponse,
    PkceCodeChallenge, PkceCodeVerifier, ProviderMetadata, RedirectUrl, RefreshToken, RequestTokenError, Scope,
    TokenResponse,
    core::{
        self, CoreAuthPrompt, CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreJwsSigningAlgorithm,
        CoreTokenResponse, CoreUserInfoClaims,
    },
};
use portal_config::Settings;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::{
    attempts::Visit,
    identity::{Claims, Vendor},
    redirects,
};
use crate::{Portal, browser::Form, paging, portal::support_contact};
use portal_frontend::words;

const TIME_LIMIT: Duration = Duration::from_secs(6);
const OFFLINE_ACCESS: &str = "offline_access";

/// The fields that the library's metadata lacks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct MoreMetadata {
    authorization_response_iss_parameter_supported: bool,
    prompt_values_supported: Vec<String>,
}

impl AdditionalProviderMetadata for MoreMetadata {}

type Metadata = ProviderMetadata<
    MoreMetadata,
    core::CoreAuthDisplay,
    CoreClientAuthMethod,
    core::CoreClaimName,
    core::CoreClaimType,
    core::CoreGrantType,
    core::CoreJweContentEncryptionAlgorithm,
    core::CoreJweKeyManagementAlgorithm,
    core::CoreJsonWebKey,
    core::CoreResponseMode,
    core::CoreResponseType,
    core::CoreSubjectIdentifierType,
>;

/// openidconnect's own adapter would bring a second version of reqwest.
struct Http {
    client: reqwest::Client,
    time_limit: Duration,
}

impl<'c> AsyncHttpClient<'c> for Http {
    type Error = io::Error;
    type Future = BoxFuture<'c, io::Result<HttpResponse>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(async move {
            // The provider's metadata names these addresses, and they carry its keys and our secret.
            if !redirects::is_safe(&request.uri().to_string()) {
                return Err(io::Error::other(format!("{} is not https", request.uri())));
            }
            let mut request = reqwest::Request::try_from(request).map_err(io::Error::other)?;
            *request.timeout_mut() = Some(self.time_limit);
            let response = self.client.execute(request).await.map_err(io::Error::other)?;
            let mut reply = HttpResponse::default();
            (*reply.status_mut(), *reply.headers_mut()) = (response.status(), response.headers().clone());
            *reply.body_mut() = response.bytes().await.map_err(io::Error::other)?.into();
            Ok(reply)
        })
    }
}

pub struct Provider {
    http: Http,
    issuer: String,
    client_id: String,
    client: CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>,
    algorithms: Vec<CoreJwsSigningAlgorithm>,
    names_itself_in_answers: bool,
    has_account_chooser: bool,
    /// Whether it offers offline access, and the settings let us ask.
    pub offers_offline_access: bool,
}

pub(super) enum Answer {
    SignedIn {
        claims: Claims,
        offline_token: Option<String>,
    },
    /// It will not give this client or this person offline access, but may sign them in without.
    NoOfflineAccess,
    /// As when the person cancelled.
    Refused,
}

/// What the provider says of an account when its offline token is used.
pub(super) enum Standing {
    Good { next_token: Option<String> },
    Ended,
}

impl Provider {
    /// With the cause, for `doctor`.
    pub async fn reach(settings: &Settings, http: &reqwest::Client) -> anyhow::Result<Self> {
        let oidc = settings.oidc.as_ref().context("OIDC_ISSUER is not set")?;
        let http = Http { client: http.clone(), time_limit: TIME_LIMIT };
        let metadata = Metadata::discover_async(IssuerUrl::new(oidc.issuer.clone())?, &http).await?;
        // People type their password there.
        let sign_in_page = metadata.authorization_endpoint().as_str();
        anyhow::ensure!(redirects::is_safe(sign_in_page), "{sign_in_page} is not https");
        let names_itself_in_answers = metadata.additional_metadata().authorization_response_iss_parameter_supported;
        let vendor = Vendor::of(&oidc.issuer);
        let has_account_chooser = vendor != Vendor::Standard
            || metadata.additional_metadata().prompt_values_supported.iter().any(|prompt| prompt == "select_account");
        let lists_scope =
            metadata.scopes_supported().is_some_and(|scopes| scopes.iter().any(|it| **it == OFFLINE_ACCESS));
        let offers_offline_access = oidc.asks_for_offline_access && (lists_scope || vendor == Vendor::Google);
        let takes_basic = metadata
            .token_endpoint_auth_methods_supported()
            .is_none_or(|it| it.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let mut algorithms = metadata.id_token_signing_alg_values_supported().clone();
        algorithms.retain(|algorithm| *algorithm != CoreJwsSigningAlgorithm::None);
        let secret = Some(ClientSecret::new(oidc.client_secret.expose().into()));
        let client = CoreClient::from_provider_metadata(metadata, ClientId::new(oidc.client_id.clone()), secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::new(settings.url("/oauth/callback"))?);
        Ok(Self {
            http,
            issuer: oidc.issuer.clone(),
            client_id: oidc.client_id.clone(),
            client,
            algorithms,
            names_itself_in_answers,
            has_account_chooser,
            offers_offline_access,
        })
    }

    pub(super) async fn discover(portal: &Portal) -> Result<Self> {
        let settings = &portal.settings;
        Self::reach(settings, portal.http()?).await.map_err(|cause| {
            tracing::warn!("cannot reach the identity provider: {cause:#}");
            Error::unavailable(words::provider_not_answering(support_contact(settings)))
        })
    }

    fn asks_for_offline_access(&self, visit: &Visit) -> bool {
        self.offers_offline_access && visit.wants_offline_access
    }

    pub(super) fn sign_in_url(&self, state: &str, visit: &Visit) -> Url {
        let state = CsrfToken::new(state.into());
        let nonce = Nonce::new(visit.nonce.clone());
        let challenge = PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(visit.verifier.clone()));
        let mut request = self
            .client
            .authorize_url(CoreAuthenticationFlow::AuthorizationCode, || state, || nonce)
            .add_scopes(["email", "profile"].map(|it| Scope::new(it.into())))
            .set_pkce_challenge(challenge);
        if visit.chooses_account {
            let prompt = if self.has_account_chooser { CoreAuthPrompt::SelectAccount } else { CoreAuthPrompt::Login };
            request = request.add_prompt(prompt);
        }
        if self.asks_for_offline_access(visit) {
            let scope = Scope::new(OFFLINE_ACCESS.into());
            request = match Vendor::of(&self.issuer) {
                // Entra ID needs no prompt, and with one it asks for an admin wherever people may not consent.
                Vendor::Entra => request.add_scope(scope),
                // Google refuses the scope.
                Vendor::Google => request.add_extra_param("access_type", "offline").add_prompt(CoreAuthPrompt::Consent),
                Vendor::Standard => request.add_scope(scope).add_prompt(CoreAuthPrompt::Consent),
            };
        }
        request.url().0
    }

    /// Reads what the browser brings back from the provider.
    pub(super) async fn answer(&self, query: &Form, visit: &Visit) -> Result<Answer> {
        let answer = async {
            // An error too must come from the provider before it is acted on (RFC 9207, 2.4).
            let is_from_issuer = query.get("iss").map_or(!self.names_itself_in_answers, |issuer| issuer == self.issuer);
            anyhow::ensure!(is_from_issuer, "the answer's iss parameter is missing, or names another issuer");
            let Some(code) = query.get("code") else {
                let error = query.get("error").unwrap_or_default();
                // A client that is set up wrongly at the provider shows only here.
                tracing::warn!("the identity provider ended a sign-in with the error {:?}", paging::clip(error, 60));
                return Ok(if self.refuses_offline_access(visit, error) {
                    Answer::NoOfflineAccess
                } else {
                    Answer::Refused
                });
            };
            self.redeem(code, visit).await
        };
        answer.await.map_err(|cause| {
            tracing::warn!("a sign-in failed at the identity provider: {cause:#}");
            Error::new(Code::Forbidden, words::provider_did_not_confirm())
        })
    }

    /// `not_allowed` is Keycloak's, for a person without its offline role.
    fn refuses_offline_access(&self, visit: &Visit, error: &str) -> bool {
        self.asks_for_offline_access(visit) && ["invalid_scope", "not_allowed"].contains(&error)
    }

    async fn redeem(&self, code: &str, visit: &Visit) -> anyhow::Result<Answer> {
        let exchange = self
            .client
            .exchange_code(AuthorizationCode::new(code.into()))?
            .set_pkce_verifier(PkceCodeVerifier::new(visit.verifier.clone()));
        let tokens = match exchange.request_async(&self.http).await {
            Err(RequestTokenError::ServerResponse(it)) if self.refuses_offline_access(visit, it.error().as_ref()) => {
                return Ok(Answer::NoOfflineAccess);
            }
            tokens => tokens?,
        };
        // An ordinary refresh token dies with the provider's own session, often within the hour, and so says nothing
        // of the account. Entra ID and Google give no other kind, and leave the scope out of their answers.
        let is_offline = Vendor::of(&self.issuer) != Vendor::Standard
            || tokens.scopes().is_none_or(|granted| granted.iter().any(|scope| **scope == OFFLINE_ACCESS));
        let offline_token = tokens.refresh_token().filter(|_| is_offline && self.asks_for_offline_access(visit));
        let offline_token = offline_token.map(|token| token.secret().clone());
        Ok(Answer::SignedIn { claims: self.verified(&tokens, &visit.nonce).await?, offline_token })
    }

    /// Checks the ID token's signature, issuer, audience, expiry and nonce.
    async fn verified(&self, tokens: &CoreTokenResponse, nonce: &str) -> anyhow::Result<Claims> {
        let id_token = tokens.id_token().context("the provider sent no ID token")?;
        let checker = self.client.id_token_verifier().set_allowed_algs(self.algorithms.clone());
        let checked = id_token.claims(&checker.set_other_audience_verifier_fn(|_| true), &Nonce::new(nonce.into()))?;
        // Zitadel lists its project and the project's other clients too.
        let was_issued_to_us = checked.authorized_party().is_some_and(|party| **party == self.client_id);
        anyhow::ensure!(
            checked.audiences().len() == 1 || was_issued_to_us,
            "the ID token was issued to another client"
        );
        let subject = checked.subject().clone();
        // The library has checked these bytes. Its types lack the vendors' own claims, so they are read again.
        let payload = BASE64_URL_SAFE_NO_PAD.decode(id_token.to_string().split('.').nth(1).unwrap_or_default())?;
        let mut claims = Claims {
            issuer: self.issuer.clone(),
            subject: subject.to_string(),
            all: serde_json::from_slice::<Value>(&payload)?,
        };

        // Okta and others leave the address, or its verification, to UserInfo. Both then come from there.
        if Vendor::of(&self.issuer) == Vendor::Standard
            && ["email", "email_verified"].iter().any(|claim| claims.all.get(claim).is_none())
        {
            let request = self.client.user_info(tokens.access_token().clone(), Some(subject))?;
            let info: CoreUserInfoClaims = request.request_async(&self.http).await?;
            if info.email().is_some() {
                claims.all = json!({ "email": info.email(), "email_verified": info.email_verified() });
            }
        }
        Ok(claims)
    }

    /// Any failure but a refusal of this token is the provider's, or our own set-up's, and says nothing of the account.
    pub(super) async fn standing(&self, offline_token: String, time_limit: Duration) -> anyhow::Result<Standing> {
        let http = Http { client: self.http.client.clone(), time_limit };
        match self.client.exchange_refresh_token(&RefreshToken::new(offline_token))?.request_async(&http).await {
            Ok(tokens) => Ok(Standing::Good { next_token: tokens.refresh_token().map(|token| token.secret().clone()) }),
            Err(RequestTokenError::ServerResponse(it))
                if refuses_token(it.error().as_ref(), it.error_description()) =>
            {
                Ok(Standing::Ended)
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Zitadel answers `invalid_request`, and names the cause in the description.
fn refuses_token(error: &str, description: Option<&String>) -> bool {
    let zitadel_causes =
        ["Errors.OIDCSession.RefreshTokenInvalid", "Errors.User.RefreshToken.Invalid", "Errors.User.NotActive"];
    error == "invalid_grant" || description.is_some_and(|text| zitadel_causes.iter().any(|cause| text.contains(cause)))
}
