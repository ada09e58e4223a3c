//! Each section of `/portal` is a tool and its view, reached through the same call path as from a chat.

use mcp_app_kit::{Error, Result, http::read_json};
use poem::{
    Body, Request, Response, handler,
    web::{Json, Path},
};
use portal_frontend::pages::ViewPage;
use serde_json::{Value, json};

use super::{Form, page, session::Session};
use crate::{people::roles::FINANCE, portal::BODY_LIMIT};

pub struct Section {
    pub label: &'static str,
    pub path: &'static str,
    pub role: Option<&'static str>,
    pub is_listed: bool,
    tool: &'static str,
}

const fn section(label: &'static str, path: &'static str, tool: &'static str) -> Section {
    Section { label, path, tool, role: None, is_listed: true }
}

pub const SECTIONS: [Section; 7] = [
    section("My info", "/portal", "get_employee_info"),
    section("Pay", "/portal/pay", "get_payroll"),
    section("Travel", "/portal/travel", "get_travel"),
    section("Approvals", "/portal/approvals", "get_approvals"),
    section("Directory", "/portal/directory", "find_colleague"),
    Section { role: Some(FINANCE), ..section("Repayments", "/portal/repayments", "get_repayments") },
    // Notifications link here.
    Section { is_listed: false, ..section("Request", "/portal/request", "get_request") },
];

async fn shown(session: &Session, tool: &str, arguments: Value) -> Result<Value> {
    let reply = session.dispatcher.call(&session.caller, tool, arguments).await?;
    Ok(match reply.view {
        Some(view) => json!({ "view": view, "html": session.dispatcher.views().render(view, reply.data()?, "")? }),
        None => json!({ "data": reply.data()? }),
    })
}

#[handler]
pub async fn show(session: Session, request: &Request) -> Response {
    let section_page = async {
        let section = SECTIONS.iter().find(|it| it.path == request.uri().path().trim_end_matches('/'));
        let section = section.ok_or_else(|| Error::not_found("There is no such page."))?;
        let arguments =
            if section.is_listed { json!({}) } else { json!({ "id": Form::of_query(request)?.required("id")? }) };
        let first = shown(&session, section.tool, arguments).await?.to_string();
        page(&ViewPage { frame: session.frame(section.label).await?, first })
    };
    session.respond(section_page).await
}

#[handler]
pub async fn call(session: Session, request: &Request, body: Body, Path(name): Path<String>) -> Result<Json<Value>> {
    session.check_header(request).await?;
    Ok(Json(shown(&session, &name, read_json(request, body, BODY_LIMIT).await?).await?))
}
