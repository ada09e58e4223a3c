//! The page on which a leaver gets a link, spends it, and downloads their documents.

use std::sync::Arc;

use mcp_app_kit::{Caller, Code, Dispatcher, Error, Result};
use poem::{
    Body, IntoResponse, Request, Response, handler,
    http::Method,
    web::{Data, Redirect},
};
use portal_frontend::{
    pages::{LeaverStep, LeaversPage},
    words as t,
};
use serde_json::json;

use crate::{
    browser::{self, Form},
    downloads::{content, listing},
    leavers,
    notify::LEAVERS_PAGE,
    paging::Page,
    people::Employee,
    portal::{Portal, support_contact},
    sign_in::cookies::Jar,
};

fn show(portal: &Portal, request: &Request, step: LeaverStep) -> Result<Response> {
    let shown =
        LeaversPage { company: &portal.settings.company_name, contact: support_contact(&portal.settings), step };
    browser::page(&shown, browser::locale(request, None))
}

fn asking(portal: &Portal, was_link_dead: bool) -> LeaverStep {
    match portal.settings.smtp.is_some() && portal.settings.leaver_months > 0 {
        true => LeaverStep::Asking { was_link_dead },
        false => LeaverStep::CannotMail { was_link_dead },
    }
}

fn dead_link(portal: &Portal, request: &Request) -> Result<Response> {
    Ok(show(portal, request, asking(portal, true))?.with_status(Code::NotFound.status()).into_response())
}

async fn respond(portal: &Portal, request: &Request, work: impl Future<Output = Result<Response>>) -> Response {
    let locale = browser::locale(request, None);
    work.await.unwrap_or_else(|error| browser::notice(&portal.settings, locale, t::did_not_work(), &error))
}

async fn posted(portal: &Portal, request: &Request, body: Body) -> Result<Form> {
    browser::refuse_other_sites(&portal.settings, request)?;
    Form::of_body(request, body).await
}

/// It counts against their rate limit.
async fn signed_in(portal: &Portal, request: &Request) -> Result<Option<Employee>> {
    let cookie = Jar::Leaver.read(&portal.settings, request).unwrap_or_default();
    let Some(leaver) = leavers::of_session(portal, &cookie).await? else { return Ok(None) };
    let dispatcher = request.data::<Arc<Dispatcher>>().expect("the server gives each route its dispatcher");
    dispatcher.admit_known(Caller::new(leaver.id.as_str(), Vec::new(), ""), request)?;
    Ok(Some(leaver))
}

fn to_page() -> Response {
    Redirect::see_other(LEAVERS_PAGE).into_response()
}

#[handler]
pub async fn page(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Response {
    let shown = async {
        let Some(leaver) = signed_in(portal, request).await? else {
            return show(portal, request, asking(portal, false));
        };
        let wanted = Form::of_query(request)?.get("page").map(Page::typed).unwrap_or_default();
        let documents = listing::of(&portal.db, &leaver.id, wanted).await?;
        show(portal, request, LeaverStep::SignedIn { name: leaver.name, documents })
    };
    respond(portal, request, shown).await
}

#[handler]
pub async fn ask_for_link(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    let asked = async {
        let form = posted(portal, request, body).await?;
        let LeaverStep::Asking { .. } = asking(portal, false) else { return Ok(to_page()) };
        leavers::ask_for_link(portal, form.required("email")?).await?;
        show(portal, request, LeaverStep::Asked)
    };
    respond(portal, request, asked).await
}

/// Mail scanners open links, so opening one spends nothing.
#[handler]
pub async fn open_link(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Response {
    let opened = async {
        let token = Form::of_query(request)?.get("token").unwrap_or_default().to_owned();
        match leavers::is_live_link(portal, &token).await? {
            true => show(portal, request, LeaverStep::Opening { token }),
            false => dead_link(portal, request),
        }
    };
    respond(portal, request, opened).await
}

#[handler]
pub async fn spend_link(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    let spent = async {
        match leavers::spend_link(portal, posted(portal, request, body).await?.required("token")?).await? {
            Some(session) => Ok(Jar::Leaver.write(&portal.settings, &session, to_page())),
            None => dead_link(portal, request),
        }
    };
    respond(portal, request, spent).await
}

#[handler]
pub async fn file(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Response {
    let download = async {
        let Some(leaver) = signed_in(portal, request).await? else { return Ok(to_page()) };
        let query = Form::of_query(request)?;
        let target: content::Target =
            serde_json::from_value(json!({ "kind": query.get("kind"), "id": query.get("id") }))
                .map_err(|_| Error::not_found(t::no_such_file()))?;
        let locale = browser::locale(request, leaver.language.as_deref());
        let response = content::own_document(portal, &leaver.id, &target, locale).await?;
        if request.method() != Method::HEAD {
            portal
                .read_log
                .record(&leavers::actor(portal, &leaver.id), "document.download", &target.for_audit())
                .await?;
        }
        Ok(response)
    };
    respond(portal, request, download).await
}

#[handler]
pub async fn own_data(request: &Request, Data(portal): Data<&Arc<Portal>>) -> Response {
    let download = async {
        let Some(leaver) = signed_in(portal, request).await? else { return Ok(to_page()) };
        super::privacy::own_file(portal, &leavers::actor(portal, &leaver.id), leaver.id).await
    };
    respond(portal, request, download).await
}

#[handler]
pub async fn sign_out(request: &Request, body: Body, Data(portal): Data<&Arc<Portal>>) -> Response {
    let signed_out = async {
        posted(portal, request, body).await?;
        if signed_in(portal, request).await?.is_some() {
            leavers::forget(portal, &Jar::Leaver.read(&portal.settings, request).unwrap_or_default()).await?;
        }
        Ok(Jar::Leaver.write(&portal.settings, "", to_page()))
    };
    respond(portal, request, signed_out).await
}
