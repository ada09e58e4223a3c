//! Signing in and out of `/portal`, and the list of what else is signed in as this person.

use std::sync::Arc;

use mcp_app_kit::{Code, Error, Result};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    web::{Data, Redirect},
};
use portal_frontend::{
    Phrase,
    pages::{ConnectedApps, SignIn},
    words as t,
};
use portal_model::{EmployeeId, GrantId};

use super::session::Session;
use crate::{
    browser::{self, Form},
    portal::Portal,
    sign_in::{
        self, DEMO_PEOPLE, Identified, Purpose, StrangerLog, Visit,
        cookies::{self, Jar},
        grants::{self, BEARER},
    },
};

/// Only a page of the portal, so that a link to sign-in cannot lead elsewhere.
fn next_page(form: &Form) -> &str {
    let is_made_of =
        |text: &str, marks: &[u8]| text.bytes().all(|it| it.is_ascii_alphanumeric() || marks.contains(&it));
    let is_plain = |next: &&str| {
        let (path, query) = next.split_once('?').unwrap_or((next, ""));
        next.len() < 2000 && path.starts_with("/portal/") && is_made_of(path, b"/-") && is_made_of(query, b"=&%+-_.*")
    };
    form.get("next").filter(is_plain).unwrap_or("/portal")
}

fn sign_in_form(portal: &Portal, request: &Request, next: &str, error: Option<Phrase>) -> Result<Response> {
    let demo_people: Vec<_> =
        DEMO_PEOPLE.iter().filter(|_| portal.is_demo).map(|person| ((person.label)(), person.key)).collect();
    let has_provider = sign_in::is_on(&portal.settings, portal.is_demo);
    let form = SignIn {
        company: &portal.settings.company_name,
        next,
        has_provider,
        admits_leavers: portal.settings.leaver_months > 0 && !portal.is_demo,
        demo_people: &demo_people,
        error,
    };
    browser::page(&form, browser::locale(request, None))
}

#[handler]
pub fn sign_in_page(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Result<Response> {
    sign_in_form(portal, request, next_page(&Form::of_query(request)?), None)
}

#[handler]
pub async fn start_sign_in(
    request: &Request,
    body: Body,
    Data(portal): Data<&Arc<Portal>>,
    Data(strangers): Data<&Arc<StrangerLog>>,
) -> Response {
    let started = async {
        // No session exists yet to tie a CSRF token to.
        browser::refuse_other_sites(&portal.settings, request)?;
        let form = Form::of_body(request, body).await?;
        match sign_in::is_on(&portal.settings, portal.is_demo) {
            true => {
                let visit = Visit::new(Purpose::Web { next: next_page(&form).into() });
                let visit = Visit { chooses_account: form.get("another_account").is_some(), ..visit };
                sign_in::send_to_provider(portal, request, visit).await
            }
            false => with_key(portal, request, strangers, &form).await,
        }
    };
    started.await.unwrap_or_else(|error| {
        browser::notice(&portal.settings, browser::locale(request, None), t::sign_in_did_not_start(), &error)
    })
}

async fn with_key(portal: &Portal, request: &Request, strangers: &StrangerLog, form: &Form) -> Result<Response> {
    let key = form.get("key").unwrap_or_default().trim();
    // No token has the empty audience, so only a key passes.
    let Some(Identified { caller, grant_id: key_id, .. }) =
        sign_in::identify(portal, BEARER, key, "", portal.now()).await?
    else {
        strangers.record(portal, "web page", "refused.credential").await;
        let refused = sign_in_form(portal, request, next_page(form), Some(t::key_not_valid()))?;
        return Ok(refused.with_status(Code::Forbidden.status()).into_response());
    };
    let tx = portal.db.begin().await?;
    let session = cookies::start_session(portal, &tx, &EmployeeId::new(caller.id), Some(key_id)).await?;
    tx.commit().await?;
    Ok(Jar::Session.write(&portal.settings, &session, Redirect::see_other(next_page(form)).into_response()))
}

#[handler]
pub async fn sign_out(session: Session, request: &Request, body: Body) -> Response {
    let signed_out = async {
        session.form(request, body).await?;
        grants::end(session.portal.db.begin().await?, &session.actor(), &session.grant_id, "sign_out.web").await?;
        Ok(Jar::Session.write(&session.portal.settings, "", Redirect::see_other("/portal/sign-in").into_response()))
    };
    session.respond(signed_out).await
}

#[handler]
pub async fn apps(session: Session) -> Response {
    let listing = async {
        let connections = grants::shown_connections(&session.portal, &session.employee(), &session.caller).await?;
        session.page(&ConnectedApps {
            frame: session.frame("/portal/apps", t::apps()).await?,
            mcp_url: session.portal.settings.url("/mcp"),
            connections,
        })
    };
    session.respond(listing).await
}

#[handler]
pub async fn disconnect(session: Session, request: &Request, body: Body) -> Response {
    let disconnected = async {
        let form = session.form(request, body).await?;
        if session.portal.is_demo {
            return Err(Error::conflict(t::demo_keys_stay()));
        }
        let tx = session.portal.db.begin().await?;
        let grant = grants::find(&tx, &GrantId::new(form.required("id")?)).await?;
        let own = grant.filter(|grant| grant.employee_id == session.employee());
        let own = own.ok_or_else(|| Error::not_found(t::app_not_connected()))?;
        grants::end(tx, &session.actor(), &own.id, "sign_out.disconnect").await?;
        Ok(Redirect::see_other("/portal/apps").into_response())
    };
    session.respond(disconnected).await
}
