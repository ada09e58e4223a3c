//! The admin page. Each of its routes turns a form into a call of one of `admin`'s tools.

pub mod answers;
pub mod finance;
pub mod imports;
pub mod people;
pub mod records;
pub mod source;
pub mod travel_policy;
pub mod wording;

use bytes::Bytes;
use mcp_app_kit::{Code, Error, Result};
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    Worded,
    pages::{Admin, Notice},
    words as t,
};
use portal_model::{Role, RunId, RunNote};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::session::Session;
use crate::{
    admin::{ForPage, WAITING},
    browser::Form,
    documents::FileType,
};

async fn call<T: DeserializeOwned>(session: &Session, tool: &str, arguments: Value, file: Option<Bytes>) -> Result<T> {
    let reply = session.dispatcher.call_from_own_page(&session.caller, tool, arguments, file).await?;
    Ok(serde_json::from_str::<ForPage<T>>(&reply.json).map_err(anyhow::Error::new)?.content)
}

/// A refused form comes back with what was typed in it.
fn is_for_the_form(error: &Error) -> bool {
    matches!(error.code, Code::InvalidInput | Code::Conflict)
}

/// After a form has been sent: on to `next`, or back to the form, which `refused` gives with the error in it.
async fn after_form<P: askama::Template>(
    session: &Session,
    outcome: Result<()>,
    next: &str,
    refused: impl AsyncFnOnce(&Error) -> Result<P>,
) -> Result<Response> {
    match outcome {
        Ok(()) => Ok(Redirect::see_other(next).into_response()),
        Err(error) if is_for_the_form(&error) => {
            Ok(session.page(&refused(&error).await?)?.with_status(error.code.status()).into_response())
        }
        Err(error) => Err(error),
    }
}

async fn require_a_role(session: &Session) -> Result<()> {
    if session.has_admin_page() {
        return Ok(());
    }
    session.portal.read_log.record(&session.actor(), "refused.forbidden", "admin page").await?;
    Err(Error::new(Code::Forbidden, t::admin_page_needs_role()))
}

/// One that is no number is left for the tool to refuse.
fn number(form: &Form, name: &str) -> Value {
    form.get(name).map_or(Value::Null, |text| text.parse::<i64>().map_or_else(|_| json!(text), Value::from))
}

#[handler]
pub async fn page(session: Session, request: &Request) -> Response {
    let admin_page = async {
        require_a_role(&session).await?;
        let has = |role: Role| session.caller.has_role(role.name());
        let query = Form::of_query(request)?;
        let wanted = json!({ "page": number(&query, "page"), "changed": number(&query, "changed") });
        let runs = if has(Role::Payroll) { Some(call(&session, "list_runs", wanted, None).await?) } else { None };
        let sources = call(&session, "list_sources", json!({}), None).await?;
        let frame = session.frame("/portal/admin", t::role_admin()).await?;
        let status = call(&session, "get_status", json!({}), None).await?;
        let file = query.get("file").map(|id| format!("{WAITING}{id}"));
        session.page(&Admin {
            frame,
            status,
            file,
            runs,
            sources,
            is_admin: has(Role::Admin),
            is_finance: has(Role::Finance),
        })
    };
    session.respond(admin_page).await
}

#[handler]
pub async fn change_run(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let change = json!({ "id": number(&form, "id"), "action": form.get("action"), "status": form.get("status") });
        let (run, notes): (RunId, Vec<RunNote>) = call(&session, "change_run", change, None).await?;
        if notes.is_empty() {
            let shown_page = number(&form, "page").as_u64().unwrap_or(1);
            return Ok(
                Redirect::see_other(format!("/portal/admin?page={shown_page}&changed={run}#runs")).into_response()
            );
        }
        let paragraphs = notes.iter().map(RunNote::words).collect();
        session.page(&Notice {
            company: &session.portal.settings.company_name,
            heading: t::done_with_claims(),
            paragraphs,
        })
    };
    session.respond(changed).await
}

#[handler]
pub async fn discard_file(session: Session, request: &Request, body: Body) -> Response {
    let discarded = async {
        call::<()>(&session, "discard_file", json!({ "id": session.form(request, body).await?.get("id") }), None)
            .await?;
        Ok(Redirect::see_other("/portal/admin").into_response())
    };
    session.respond(discarded).await
}

#[handler]
pub async fn profile_changes(session: Session) -> Response {
    let download = async {
        let csv: String = call(&session, "export_profile_changes", json!({}), None).await?;
        FileType::CSV.download("profile changes", csv.into())
    };
    session.respond(download).await
}
