//! The admin page: upload, preview, import and release, through the same code as the commands.

use askama::Template;
use clap::{Parser, ValueEnum};
use indicatif::ProgressBar;
use mcp_app_kit::{Code, Error, Result, http::read_body};
use poem::{
    Body, FromRequest, IntoResponse, Request, RequestBody, Response, handler,
    web::{Json, Multipart, Redirect},
};
use portal_config::mapping::Mapping;
use portal_frontend::pages::{Admin, ImportReport, Notice, RunRow};
use serde_json::{Value, json};

use super::session::Session;
use crate::{
    documents::FileType,
    import::{File, Import, Kind, Options},
    payroll::{
        self,
        runs::{self, RunStatus},
    },
    people::{
        self,
        roles::{ADMIN, FINANCE, PAYROLL},
    },
};

const UPLOAD_LIMIT: usize = 64 << 20;
const RUNS_SHOWN: usize = 24;
const LINES_SHOWN: usize = 500;
/// One import may take 600 MB, so a process runs one at a time.
static IMPORT_UNDER_WAY: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
/// Each kind of import, and who may run it.
const IMPORTS: [(&str, &[&str]); 4] =
    [("people", &[ADMIN]), ("pay", &[PAYROLL]), ("leave", &[ADMIN]), ("rates", &[ADMIN, FINANCE])];

#[handler]
pub async fn page(session: Session) -> Response {
    let admin_page = async {
        session.require(&[ADMIN, PAYROLL, FINANCE], "admin page").await?;
        let (has, mut rows) = (|role: &&str| session.caller.has_role(role), None);
        if has(&PAYROLL) {
            let row = |run: runs::Run| RunRow {
                id: run.id,
                pay_date: run.pay_date,
                status: run.status_name(),
                summary: run.describe(),
                can_release: matches!(run.status, RunStatus::Draft | RunStatus::Withdrawn) && run.blocked_by.is_none(),
                can_withdraw: run.is_live(),
            };
            rows = Some(runs::latest(&session.portal.db, RUNS_SHOWN).await?.into_iter().map(row).collect());
            session.portal.read_log.record(&session.actor(), "pay.read_runs", "").await?;
        }
        let kinds = IMPORTS.iter().filter(|(_, roles)| roles.iter().any(has)).map(|(kind, _)| *kind).collect();
        super::page(&Admin { frame: session.frame("Admin").await?, kinds, runs: rows, can_export_changes: has(&ADMIN) })
    };
    session.respond(admin_page).await
}

struct Upload {
    kind: String,
    file: File,
    options: Options,
}

/// Every field but the three named is one of the command's flags, and is read by the command's own parser.
async fn read_upload(request: &Request, body: Body) -> Result<Upload> {
    let unreadable = |cause: &dyn std::fmt::Display| Error::invalid("", format!("The upload cannot be read: {cause}"));
    let mut body = RequestBody::new(read_body(request, body, UPLOAD_LIMIT).await?.into());
    let mut fields = Multipart::from_request(request, &mut body).await.map_err(|error| unreadable(&error))?;
    let (mut kind, mut file, mut mapping, mut flags) =
        (String::new(), None, Mapping::default(), vec!["import".to_owned()]);
    while let Some(field) = fields.next_field().await.map_err(|error| unreadable(&error))? {
        let (name, file_name) =
            (field.name().unwrap_or_default().to_owned(), field.file_name().unwrap_or_default().to_owned());
        let bytes = field.bytes().await.map_err(|error| unreadable(&error))?;
        if name == "file" {
            file = Some(File { name: file_name, bytes });
            continue;
        }
        match (name.replace('_', "-").as_str(), &*String::from_utf8_lossy(&bytes)) {
            (_, "") => {}
            ("kind", text) => kind = text.into(),
            ("mapping", text) => {
                mapping = Mapping::parse(text).map_err(|error| Error::invalid("mapping", error.to_string()))?
            }
            (flag, "true") => flags.push(format!("--{flag}")),
            (flag, value) => flags.push(format!("--{flag}={value}")),
        }
    }
    let options = Options::try_parse_from(flags)
        .map_err(|error| Error::invalid("", error.to_string().lines().next().unwrap_or_default()))?;
    Ok(Upload {
        kind,
        file: file.ok_or_else(|| Error::invalid("file", "Choose a file."))?,
        options: Options { mapping, ..options },
    })
}

#[handler]
pub async fn import(session: Session, request: &Request, body: Body) -> Result<Json<Value>> {
    session.check_header(request).await?;
    session.require(&[ADMIN, PAYROLL, FINANCE], "import").await?;
    let Upload { kind, file, options } = read_upload(request, body).await?;
    let (_, roles) = IMPORTS
        .iter()
        .find(|(known, _)| *known == kind)
        .ok_or_else(|| Error::invalid("kind", "Choose what the file holds."))?;
    session.require(roles, &format!("import {kind}")).await?;
    if session.portal.is_demo && !options.dry_run {
        return Err(Error::new(
            Code::Forbidden,
            "The demo has no sign-in, so it previews files and imports none. Use `employee-portal serve`.",
        ));
    }
    let kind = Kind::from_str(&kind, false).map_err(|fault| Error::invalid("kind", fault))?;
    let (portal, actor, runtime) = (session.portal.clone(), session.actor(), tokio::runtime::Handle::current());
    if options.dry_run {
        portal.read_log.record(&actor, &format!("{kind:?}.preview").to_lowercase(), "").await?;
    }
    // A large file takes seconds of work, which must not hold up other requests.
    let running = IMPORT_UNDER_WAY.lock().await;
    let work = move || {
        let _until_done = running;
        runtime.block_on(
            Import { portal: &portal, actor: &actor, options: &options, progress: ProgressBar::hidden() }
                .file(kind, file),
        )
    };
    let report = tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::new)??;
    let shown = ImportReport {
        verdict: &report.verdict(),
        is_refused: report.is_refused(),
        columns: &report.columns,
        summary: &report.summary,
        notes: &report.notes[..report.notes.len().min(LINES_SHOWN)],
        problems: report.problems(),
        mapping: report.mapping.as_deref(),
    };
    Ok(Json(json!({ "html": shown.render().map_err(anyhow::Error::new)?, "refused": report.is_refused() })))
}

#[handler]
pub async fn change_run(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        session.require(&[PAYROLL], "pay runs").await?;
        let id = form.required("id")?.parse().map_err(|_| Error::invalid("id", "This is not a run's number."))?;
        let tx = session.portal.db.begin().await?;
        let notes = match form.required("action")? {
            "release" => payroll::release(&tx, &session.portal, &session.actor(), id).await?,
            "withdraw" => payroll::withdraw(&tx, &session.portal, &session.actor(), id).await?,
            _ => return Err(Error::invalid("action", "Choose release or withdraw.")),
        };
        tx.commit().await?;
        if notes.is_empty() {
            return Ok(Redirect::see_other("/portal/admin#runs").into_response());
        }
        let (company, heading) = (&session.portal.settings.company_name, "Done, with claims to check");
        super::page(&Notice { company, heading, message: &notes.join("\n") })
    };
    session.respond(changed).await
}

#[handler]
pub async fn profile_changes(session: Session) -> Response {
    let download = async {
        session.require(&[ADMIN], "profile changes").await?;
        let mut csv = crate::spreadsheet::new_download();
        people::changes::export(&session.portal, &session.actor(), &mut csv).await?;
        FileType::CSV.download("profile changes", csv)
    };
    session.respond(download).await
}
