//! The admin page. Each of its routes turns a form into a call of one of `admin`'s tools.

use bytes::Bytes;
use mcp_app_kit::{Code, Error, Result, http::read_body};
use poem::{
    Body, FromRequest, IntoResponse, Request, RequestBody, Response, handler,
    web::{Multipart, Redirect},
};
use portal_frontend::{
    Worded,
    pages::{Admin, ImportReport, Notice},
    words as t,
};
use portal_model::{Role, RunId, RunNote};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::session::Session;
use crate::{
    admin::{ForPage, IMPORTS, Upload},
    browser,
    documents::FileType,
    import::Kind,
};

const UPLOAD_LIMIT: usize = 64 << 20;

async fn call<T: DeserializeOwned>(session: &Session, tool: &str, arguments: Value, file: Option<Bytes>) -> Result<T> {
    let reply = session.dispatcher.call_from_own_page(&session.caller, tool, arguments, file).await?;
    Ok(serde_json::from_str::<ForPage<T>>(&reply.json).map_err(anyhow::Error::new)?.content)
}

async fn require_a_role(session: &Session) -> Result<()> {
    if session.has_admin_page() {
        return Ok(());
    }
    session.portal.read_log.record(&session.actor(), "refused.forbidden", "admin page").await?;
    Err(Error::new(Code::Forbidden, t::admin_page_needs_role()))
}

#[handler]
pub async fn page(session: Session) -> Response {
    let admin_page = async {
        require_a_role(&session).await?;
        let has = |role: &&str| session.caller.has_role(role);
        let label = |kind| match kind {
            Kind::People => t::holds_people(),
            Kind::Leave => t::holds_leave(),
            Kind::Rates => t::holds_rates(),
            Kind::Pay | Kind::Documents => t::pay(),
        };
        let allowed = IMPORTS.iter().filter(|(_, roles)| roles.iter().any(has));
        let kinds = allowed.map(|(kind, _)| (kind.name(), label(*kind))).collect();
        let runs = match has(&Role::Payroll.name()) {
            true => Some(call(&session, "list_runs", json!({}), None).await?),
            false => None,
        };
        let frame = session.frame("/portal/admin", t::role_admin()).await?;
        session.page(&Admin { frame, kinds, runs, can_export_changes: has(&Role::Admin.name()) })
    };
    session.respond(admin_page).await
}

#[derive(Default)]
struct ImportForm {
    kind: String,
    file: Option<Bytes>,
    upload: Upload,
}

/// Every field but the three named is one of the command's flags.
async fn read_form(request: &Request, body: Body) -> Result<ImportForm> {
    let unreadable = || Error::invalid("", t::upload_unreadable());
    let mut body = RequestBody::new(read_body(request, body, UPLOAD_LIMIT).await?.into());
    let mut fields = Multipart::from_request(request, &mut body).await.map_err(|_| unreadable())?;
    let mut form = ImportForm::default();
    while let Some(field) = fields.next_field().await.map_err(|_| unreadable())? {
        let name = field.name().unwrap_or_default().replace('_', "-");
        let file_name = field.file_name().unwrap_or_default().to_owned();
        let bytes = field.bytes().await.map_err(|_| unreadable())?;
        if name == "file" {
            form.file = Some(bytes.into());
            form.upload.file_name = file_name;
            continue;
        }
        match (name.as_str(), &*String::from_utf8_lossy(&bytes)) {
            (_, "") => {}
            ("kind", text) => form.kind = text.into(),
            ("mapping", text) => form.upload.mapping = text.into(),
            (flag, "true") => form.upload.flags.push(format!("--{flag}")),
            (flag, value) => form.upload.flags.push(format!("--{flag}={value}")),
        }
    }
    Ok(form)
}

#[handler]
pub async fn import(session: Session, request: &Request, body: Body) -> Response {
    let imported = async {
        session.check_header(request).await?;
        // Before a large body is read. The tool then checks the role for this kind of file.
        require_a_role(&session).await?;
        let ImportForm { kind, file, upload } = read_form(request, body).await?;
        if IMPORTS.iter().all(|(known, _)| known.name() != kind) {
            return Err(Error::invalid("kind", t::choose_what_it_holds()));
        }
        let report: ImportReport = call(&session, &format!("import_{kind}"), json!(upload), file).await?;
        Ok(json!({ "html": browser::render(&report, &session.locale)?, "refused": report.is_refused }))
    };
    session.reply(imported.await)
}

#[handler]
pub async fn change_run(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let id: RunId = form.required("id")?.parse().map_err(|_| Error::invalid("id", t::parameter_missing("id")))?;
        let tool = match form.required("action")? {
            "release" => "release_run",
            "withdraw" => "withdraw_run",
            _ => return Err(Error::invalid("action", t::parameter_missing("action"))),
        };
        let notes: Vec<RunNote> = call(&session, tool, json!({ "id": id }), None).await?;
        if notes.is_empty() {
            return Ok(Redirect::see_other("/portal/admin#runs").into_response());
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
pub async fn profile_changes(session: Session) -> Response {
    let download = async {
        let csv: String = call(&session, "export_profile_changes", json!({}), None).await?;
        FileType::CSV.download("profile changes", csv.into())
    };
    session.respond(download).await
}
