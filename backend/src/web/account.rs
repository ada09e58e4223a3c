//! Signing in and out of `/portal`, and the list of what else is signed in as this person.

use std::sync::Arc;

use chrono::DateTime;
use mcp_app_kit::{Code, Error, Result};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    web::{Data, Redirect},
};
use portal_frontend::pages::{ConnectedApps, Connection, SignIn};

use super::{Form, notice, page, refuse_other_sites, session::Session};
use crate::{
    Portal, demo,
    sign_in::{
        self, Purpose, StrangerLog, Visit,
        cookies::{self, Jar},
        grants::{self, BEARER, Identified, Kind},
    },
};

/// Only a page of the portal, so that a link to sign-in cannot lead elsewhere.
fn next_page(form: &Form) -> &str {
    let is_plain = |next: &str| {
        next.len() < 200 && next.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-?=".contains(&byte))
    };
    form.get("next").filter(|next| next.starts_with("/portal/") && is_plain(next)).unwrap_or("/portal")
}

fn sign_in_form(portal: &Portal, next: &str, error: Option<&str>) -> Result<Response> {
    let demo_people: Vec<_> =
        demo::PEOPLE.iter().filter(|_| portal.is_demo).map(|person| (person.label, person.key)).collect();
    page(&SignIn {
        company: &portal.settings.company_name,
        next,
        has_provider: sign_in::is_on(&portal.settings, portal.is_demo),
        demo_people: &demo_people,
        error,
    })
}

#[handler]
pub fn sign_in_page(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Result<Response> {
    sign_in_form(portal, next_page(&Form::of_query(request)?), None)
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
        refuse_other_sites(portal, request)?;
        let form = Form::of_body(request, body).await?;
        match sign_in::is_on(&portal.settings, portal.is_demo) {
            true => {
                let visit = Visit::new(Purpose::Web { next: next_page(&form).into() });
                let visit = Visit { chooses_account: form.get("another_account").is_some(), ..visit };
                sign_in::send_to_provider(portal, request, visit).await
            }
            false => with_key(portal, strangers, &form).await,
        }
    };
    started.await.unwrap_or_else(|error| notice(portal, "Sign-in did not start", &error))
}

async fn with_key(portal: &Portal, strangers: &StrangerLog, form: &Form) -> Result<Response> {
    let (key, now) = (form.get("key").unwrap_or_default().trim(), portal.now());
    // No token has the empty audience, so only a key passes.
    let Some(Identified { caller, grant_id: key_id, .. }) = grants::identify(&portal.db, BEARER, key, "", now).await?
    else {
        strangers.record(portal, "web page", "refused.credential").await;
        let refused = sign_in_form(portal, next_page(form), Some("That key is not valid, or no longer is."))?;
        return Ok(refused.with_status(Code::Forbidden.status()).into_response());
    };
    let tx = portal.db.begin().await?;
    let session = cookies::start_session(&tx, &portal.settings, &caller.id, Some(key_id), now).await?;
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
        let grants = grants::connections_of(&session.portal.db, &session.caller.id, session.portal.now()).await?;
        let connections = grants.into_iter().map(|grant| Connection {
            since: DateTime::from_timestamp(grant.created_at, 0).unwrap_or_default().date_naive(),
            is_key: grant.kind == Kind::Key,
            id: grant.id,
            name: grant.client,
        });
        page(&ConnectedApps {
            frame: session.frame("Apps").await?,
            mcp_url: session.portal.settings.url("/mcp"),
            connections: connections.collect(),
        })
    };
    session.respond(listing).await
}

#[handler]
pub async fn disconnect(session: Session, request: &Request, body: Body) -> Response {
    let disconnected = async {
        let form = session.form(request, body).await?;
        if session.portal.is_demo {
            return Err(Error::conflict("The demo's published keys cannot be disconnected."));
        }
        let tx = session.portal.db.begin().await?;
        let own = grants::find(&tx, form.required("id")?).await?.filter(|grant| grant.employee_id == session.caller.id);
        grants::end(
            tx,
            &session.actor(),
            &own.ok_or_else(|| Error::not_found("That app is not connected."))?.id,
            "sign_out.disconnect",
        )
        .await?;
        Ok(Redirect::see_other("/portal/apps").into_response())
    };
    session.respond(disconnected).await
}
