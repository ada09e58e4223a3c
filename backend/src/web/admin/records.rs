//! The audit trail, retention, and the auditor's file.

use std::io::Write;

use chrono::NaiveDate;
use mcp_app_kit::{Error, Result};
use poem::{Body, Request, Response, handler};
use portal_frontend::{
    pages::{RetentionPage, TrailPage},
    views::Paging,
    words as t,
};
use serde_json::{Value, json};

use super::{Session, after_form, call, is_for_the_form, number};
use crate::{
    admin::Wanted,
    audit,
    browser::{self, Form},
    documents::FileType,
    privacy::auditor,
    spreadsheet::BYTE_ORDER_MARK,
};

const FILTERS: [&str; 5] = ["who", "action", "subject", "since", "until"];

fn wanted(form: &Form) -> Value {
    FILTERS.iter().map(|name| (*name, json!(form.get(name)))).chain([("page", number(form, "page"))]).collect()
}

#[handler]
pub async fn trail(session: Session, request: &Request) -> Response {
    let shown = async {
        let form = Form::of_query(request)?;
        let ((entries, paging), error) = match call(&session, "list_trail", wanted(&form), None).await {
            Err(error) if is_for_the_form(&error) => {
                ((Vec::new(), Paging { page: 1, has_more: false }), Some(error.for_people()))
            }
            found => (found?, None),
        };
        let typed = FILTERS.map(|name| form.get(name).unwrap_or_default().to_owned());
        let query =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(FILTERS.iter().zip(&typed)).finish();
        let frame = session.frame("/portal/admin", t::audit_trail()).await?;
        session.page(&TrailPage { frame, entries, paging, typed, query, error })
    };
    session.respond(shown).await
}

#[handler]
pub async fn trail_file(session: Session, request: &Request) -> Response {
    let download = async {
        let allowed: Wanted = call(&session, "allow_trail_file", wanted(&Form::of_query(request)?), None).await?;
        let (db, filter) = (session.portal.db.clone(), allowed.filter(&session.portal.db).await?);
        let body = browser::streamed(async move |mut out| {
            out.write_all(BYTE_ORDER_MARK)?;
            audit::export(&db, &filter, true, out).await
        });
        Ok(FileType::CSV.attachment("audit-trail.csv", body.await))
    };
    session.respond(download).await
}

#[handler]
pub async fn auditors_file(session: Session, request: &Request) -> Response {
    let download = async {
        let form = Form::of_query(request)?;
        let period = json!({ "from": form.get("from"), "to": form.get("to") });
        let (from, to): (NaiveDate, NaiveDate) = call(&session, "allow_auditors_file", period, None).await?;
        let db = session.portal.db.clone();
        let body = browser::streamed(async move |out| auditor::write(&db, from, to, out).await).await;
        Ok(FileType::ZIP.attachment(&format!("audit-{from}-{to}.zip"), body))
    };
    session.respond(download).await
}

fn rule(form: &Form) -> Value {
    json!({ "kind": form.get("kind"), "country": form.get("country").unwrap_or_default(), "years": number(form, "years") })
}

async fn retention_page(session: &Session, form: &Form, error: Option<&Error>) -> Result<RetentionPage> {
    let rules = call(session, "list_retention", json!({}), None).await?;
    let (mut foreseen, mut error) = (None, error.map(Error::for_people));
    if form.get("kind").is_some() && form.get("action") != Some("remove") {
        match call(session, "plan_retention", rule(form), None).await {
            Err(refusal) if is_for_the_form(&refusal) => error = Some(refusal.for_people()),
            planned => foreseen = Some(planned?),
        }
    }
    let typed = ["kind", "country", "years"].map(|name| form.get(name).unwrap_or_default().into());
    Ok(RetentionPage { frame: session.frame("/portal/admin", t::retention()).await?, rules, foreseen, typed, error })
}

#[handler]
pub async fn retention(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&retention_page(&session, &Form::of_query(request)?, None).await?) }).await
}

#[handler]
pub async fn change_retention(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let outcome = match form.get("action") {
            Some("set") => {
                call(&session, "set_retention", json!({ "rule": rule(&form), "count": number(&form, "count") }), None)
                    .await
            }
            _ => call(&session, "remove_retention", rule(&form), None).await,
        };
        let refused = async |error: &Error| retention_page(&session, &form, Some(error)).await;
        after_form(&session, outcome, "/portal/admin/retention", refused).await
    };
    session.respond(changed).await
}
