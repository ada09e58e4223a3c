//! The list of people, one person's page, and their erasure.

use mcp_app_kit::{Error, Result};
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    Phrase,
    pages::{AccountDetail, ErasePage, ErasurePlan, PeoplePage, PersonPage},
    words as t,
};
use serde_json::json;

use super::{Session, after_form, call, number};
use crate::browser::Form;

#[handler]
pub async fn list(session: Session, request: &Request) -> Response {
    let shown = async {
        let form = Form::of_query(request)?;
        let search = json!({ "query": form.get("query"), "among": form.get("among"), "page": number(&form, "page") });
        let (accounts, paging) = call(&session, "list_accounts", search, None).await?;
        let (query, among) =
            (form.get("query").unwrap_or_default().into(), form.get("among").unwrap_or("everyone").into());
        let frame = session.frame("/portal/admin", t::people_and_roles()).await?;
        session.page(&PeoplePage { frame, query, among, accounts, paging, has_erased: form.get("erased").is_some() })
    };
    session.respond(shown).await
}

async fn show(session: &Session, form: &Form, new_key: Option<String>) -> Result<Response> {
    let known: AccountDetail = call(session, "get_account", json!({ "id": form.get("id") }), None).await?;
    let frame = session.frame("/portal/admin", Phrase::verbatim(&known.account.name)).await?;
    session.page(&PersonPage { frame, known, new_key, is_done: form.get("saved").is_some() })
}

#[handler]
pub async fn person(session: Session, request: &Request) -> Response {
    session.respond(async { show(&session, &Form::of_query(request)?, None).await }).await
}

#[handler]
pub async fn change(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let id = form.get("id").unwrap_or_default();
        let (tool, arguments) = match form.get("action") {
            Some("make_key") => {
                let key = call(&session, "make_own_key", json!({ "id": id, "label": form.get("label") }), None).await?;
                return show(&session, &form, Some(key)).await;
            }
            Some("reset") => ("reset_sign_in", json!({ "id": id })),
            Some("disconnect") => ("end_connection", json!({ "id": id, "connection": form.get("connection") })),
            action => {
                ("set_role", json!({ "id": id, "role": form.get("role"), "is_granted": action == Some("grant") }))
            }
        };
        call::<()>(&session, tool, arguments, None).await?;
        // Whoever gave up their own role may no longer open this page.
        let has_given_up = id == session.caller.id && form.get("action") == Some("revoke");
        let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("id", id).finish();
        let next = if has_given_up { "/portal".into() } else { format!("/portal/admin/person?{query}&saved=1") };
        Ok(Redirect::see_other(next).into_response())
    };
    session.respond(changed).await
}

async fn erase_page(session: &Session, form: &Form, error: Option<&Error>) -> Result<ErasePage> {
    let id = form.get("id").unwrap_or_default().to_owned();
    let (revision, plan): (i64, ErasurePlan) = call(session, "plan_erasure", json!({ "id": id }), None).await?;
    let frame = session.frame("/portal/admin", t::erase_person(&plan.name)).await?;
    Ok(ErasePage { frame, id, plan, revision, error: error.map(Error::for_people) })
}

#[handler]
pub async fn erasure(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&erase_page(&session, &Form::of_query(request)?, None).await?) }).await
}

#[handler]
pub async fn erase(session: Session, request: &Request, body: Body) -> Response {
    let erased = async {
        let form = session.form(request, body).await?;
        let name = form.get("name").unwrap_or_default();
        let confirmed = json!({ "id": form.get("id"), "revision": number(&form, "revision"), "name": name });
        let outcome = call(&session, "erase_person", confirmed, None).await;
        let refused = async |error: &Error| erase_page(&session, &form, Some(error)).await;
        after_form(&session, outcome, "/portal/admin/people?among=leavers&erased=1", refused).await
    };
    session.respond(erased).await
}
