//! The pages for the handbook, for whom to ask, and for time off.

use mcp_app_kit::{Error, Result};
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    pages::{ContactsPage, HandbookPage, TimeOffPage},
    words as t,
};
use portal_model::{Contact, Matter};
use serde_json::{Value, json};

use super::{Session, after_form, call, number};
use crate::browser::Form;

#[handler]
pub async fn handbook(session: Session) -> Response {
    let shown = async {
        let policies = call(&session, "list_policies", json!({}), None).await?;
        session.page(&HandbookPage { frame: session.frame("/portal/admin", t::handbook()).await?, policies })
    };
    session.respond(shown).await
}

#[handler]
pub async fn remove_policy(session: Session, request: &Request, body: Body) -> Response {
    let removed = async {
        let form = session.form(request, body).await?;
        call::<()>(&session, "remove_policy", json!({ "id": form.get("id"), "digest": form.get("digest") }), None)
            .await?;
        Ok(Redirect::see_other("/portal/admin/handbook").into_response())
    };
    session.respond(removed).await
}

async fn contacts_page(session: &Session, form: &Form) -> Result<ContactsPage> {
    let known = call(session, "get_contacts", json!({ "country": form.get("country") }), None).await?;
    let frame = session.frame("/portal/admin", t::whom_to_ask()).await?;
    Ok(ContactsPage { frame, known, is_saved: form.get("saved").is_some(), error: None })
}

#[handler]
pub async fn contacts(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&contacts_page(&session, &Form::of_query(request)?).await?) }).await
}

#[handler]
pub async fn change_contacts(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let contact = |&topic: &Matter| {
            let typed =
                |field| Some(form.get(&format!("{topic}.{field}"))?.trim().to_owned()).filter(|it| !it.is_empty());
            Contact { topic, name: typed("name"), email: typed("email"), link: typed("link") }
        };
        let typed: Vec<_> = Matter::ALL.iter().map(contact).collect();
        let change =
            json!({ "country": form.get("country"), "revision": number(&form, "revision"), "contacts": typed });
        let outcome = call(&session, "save_contacts", change, None).await;
        let next = format!(
            "/portal/admin/contacts?country={}&saved=yes",
            crate::spelling::key(form.get("country").unwrap_or_default())
        );
        let again = async |error: &Error| {
            let mut page = contacts_page(&session, &form).await?;
            (page.known.contacts, page.error) =
                (typed, Some((error.field.clone().unwrap_or_default(), error.for_people())));
            Ok(page)
        };
        after_form(&session, outcome, &next, again).await
    };
    session.respond(changed).await
}

async fn time_off_page(session: &Session, form: &Form) -> Result<TimeOffPage> {
    let known = call(session, "get_time_off_settings", json!({}), None).await?;
    let frame = session.frame("/portal/admin", t::time_off()).await?;
    let typed = ["day", "name", "kind", "country", "region"].map(|name| form.get(name).unwrap_or_default().to_owned());
    Ok(TimeOffPage { frame, known, typed, is_saved: form.get("saved").is_some(), error: None })
}

#[handler]
pub async fn time_off(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&time_off_page(&session, &Form::of_query(request)?).await?) }).await
}

#[handler]
pub async fn change_time_off(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let fields = |names: &[&str]| {
            names.iter().map(|name| (*name, form.get(name).unwrap_or_default().trim())).collect::<Value>()
        };
        let (tool, change) = match form.get("action") {
            Some("mark") => (
                "mark_holiday",
                json!({ "leave_type": form.get("leave_type"), "is_holiday": form.get("is_holiday").is_some() }),
            ),
            Some("remove") => ("remove_company_day", fields(&["day", "country", "region"])),
            _ => ("add_company_day", fields(&["day", "country", "region", "kind", "name"])),
        };
        let again = async |error: &Error| {
            Ok(TimeOffPage { error: Some(error.for_people()), ..time_off_page(&session, &form).await? })
        };
        after_form(&session, call(&session, tool, change, None).await, "/portal/admin/time-off?saved=yes", again).await
    };
    session.respond(changed).await
}
