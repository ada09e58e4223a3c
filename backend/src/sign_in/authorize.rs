//! The start of a sign-in: check the client's request, ask the person, and only then go to the provider.
//!
//! Consent comes first and is asked every time. The provider knows only the portal, so it would otherwise sign
//! a person straight in on behalf of any client that sent them here.

use std::sync::Arc;

use mcp_app_kit::{Error, Result, http::random_token};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    web::{Data, Redirect},
};
use portal_config::Settings;
use portal_frontend::{pages::Consent, words as t};
use url::Url;

use super::{
    asks_only_for_us,
    attempts::{self, Attempt, AuthorizationRequest, Visit},
    clients,
    cookies::Jar,
    redirects,
    upstream::Provider,
};
use crate::{
    Portal,
    browser::{self, Form},
};

const LONGEST_STATE: usize = 2048;

/// Sends the browser back to the client. `iss` tells it which server is answering (RFC 9207).
pub(super) fn answer(
    settings: &Settings,
    request: &AuthorizationRequest,
    outcome: &[(&str, &str)],
) -> Result<Response> {
    let mut url = Url::parse(&request.redirect_uri).map_err(anyhow::Error::new)?;
    let state = request.state.as_deref().map(|state| ("state", state));
    url.query_pairs_mut().extend_pairs(outcome).extend_pairs(state).append_pair("iss", &settings.url(""));
    Ok(Redirect::see_other(url).into_response())
}

#[handler]
pub(super) async fn ask_consent(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Response {
    consent_page(portal, request).await.unwrap_or_else(|error| {
        browser::notice(&portal.settings, browser::locale(request, None), t::app_cannot_connect(), &error)
    })
}

async fn consent_page(portal: &Portal, request: &Request) -> Result<Response> {
    let (settings, query) = (&portal.settings, Form::of_query(request)?);
    browser::refuse_other_sites(&portal.settings, request)?;
    // Until this passes there is nowhere safe to redirect to, so faults are shown here.
    let (client, redirect_uri) =
        clients::with_redirect(portal, query.required("client_id")?, query.get("redirect_uri")).await?;
    let (return_host, is_loopback) = (redirects::host(&redirect_uri), redirects::is_loopback(&redirect_uri));
    let (shown_name, admin_named_the_address) = (client.shown_name(), client.is_static() || !is_loopback);
    let asked = AuthorizationRequest {
        client_id: client.id,
        client_name: client.name,
        redirect_uri,
        state: query.get("state").map(String::from),
        code_challenge: query.get("code_challenge").unwrap_or_default().into(),
    };
    if asked.state.as_ref().is_some_and(|state| state.len() > LONGEST_STATE) {
        return Err(Error::invalid("", t::app_request_faulty("state")));
    }
    let checks = [
        (query.get("response_type").is_some(), "invalid_request", "Use response_type=code."),
        (query.get("response_type") == Some("code"), "unsupported_response_type", "Use response_type=code."),
        (
            query.get("code_challenge_method") == Some("S256") && asked.code_challenge.len() == 43,
            "invalid_request",
            "Use PKCE with S256.",
        ),
        (asks_only_for_us(settings, &query), "invalid_target", "The resource is not this server's PUBLIC_URL/mcp."),
    ];
    if let Some((_, error, description)) = checks.into_iter().find(|(holds, ..)| !holds) {
        // Anyone can register any loopback address. Sending a browser there unasked would make this an open
        // redirector (RFC 9700, 4.11.2).
        return match admin_named_the_address {
            true => answer(settings, &asked, &[("error", error), ("error_description", description)]),
            false => Err(Error::invalid("", t::app_request_faulty(format!("{error}: {description}")))),
        };
    }

    let (secret, browser) = (random_token(), Jar::Browser.read(settings, request).unwrap_or_else(random_token));
    let page = browser::page(
        &Consent {
            company: &settings.company_name,
            client_name: shown_name,
            return_host: &return_host,
            is_loopback,
            attempt: &secret,
        },
        browser::locale(request, None),
    )?;
    clients::note_sign_in_started(&portal.db, &asked.client_id, portal.now()).await?;
    attempts::keep(&portal.db, &secret, &browser, &Attempt::AwaitingConsent(asked), portal.now()).await?;
    Ok(Jar::Browser.write(settings, &browser, page))
}

#[handler]
pub(super) async fn take_consent(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    let decided = async {
        browser::refuse_other_sites(&portal.settings, request)?;
        let form = Form::of_body(request, body).await?;
        let browser = Jar::Browser.read(&portal.settings, request);
        let secret = form.required("attempt")?;
        let is_allowed = form.get("answer") == Some("allow");
        match attempts::answer(&portal.db, secret, browser, is_allowed, portal.now()).await? {
            Some(Attempt::AtProvider(visit)) => {
                Ok(Redirect::see_other(Provider::discover(portal).await?.sign_in_url(secret, &visit)).into_response())
            }
            Some(Attempt::Denied(asked)) => answer(&portal.settings, &asked, &[("error", "access_denied")]),
            _ => Err(attempts::unknown()),
        }
    };
    decided.await.unwrap_or_else(|error| {
        browser::notice(&portal.settings, browser::locale(request, None), t::sign_in_did_not_start(), &error)
    })
}

pub async fn send_to_provider(portal: &Portal, request: &Request, visit: Visit) -> Result<Response> {
    let settings = &portal.settings;
    let state = random_token();
    let url = Provider::discover(portal).await?.sign_in_url(&state, &visit);
    let browser = Jar::Browser.read(settings, request).unwrap_or_else(random_token);
    attempts::keep(&portal.db, &state, &browser, &Attempt::AtProvider(visit), portal.now()).await?;
    Ok(Jar::Browser.write(settings, &browser, Redirect::see_other(url).into_response()))
}
