//! What the admin page does, as tools that only the portal's own pages can list or call.

use clap::Parser;
use indicatif::ProgressBar;
use mcp_app_kit::{Code, prelude::*};
use portal_config::mapping::Mapping;
use portal_frontend::{
    pages::{ImportReport, RunRow},
    words as t,
};
use portal_model::{Role, RunId, RunNote};

use crate::{
    import::{File, Import, Kind, Options},
    payroll::runs,
    portal::{ByEmployee, Call, Portal},
    profile, repayment, spreadsheet,
};

const RUNS_SHOWN: usize = 24;
const NOTES_SHOWN: usize = 500;
const ADMIN: &[&str] = &[Role::Admin.name()];
const PAYROLL: &[&str] = &[Role::Payroll.name()];

/// Each kind of file, and who may import it. Its tool is `import_` and its name.
pub const IMPORTS: [(Kind, &[&str]); 4] = [
    (Kind::People, ADMIN),
    (Kind::Pay, PAYROLL),
    (Kind::Leave, ADMIN),
    (Kind::Rates, &[Role::Admin.name(), Role::Finance.name()]),
];

/// One import may take 600 MB, so a process runs one at a time.
static IMPORT_UNDER_WAY: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

/// A result that no model reads and no catalogue describes.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(bound = "")]
pub struct ForPage<T> {
    #[schemars(skip)]
    pub content: T,
}

impl<T: Serialize> Answer for ForPage<T> {
    fn text(&self) -> String {
        String::new()
    }
}

pub fn tools(app: App<Portal>) -> App<Portal> {
    let app = app
        .tool(Tool::read("list_runs", "Lists the latest pay runs.", AnyRole(PAYROLL)).for_own_pages(), list_runs)
        .tool(
            Tool::write("release_run", "Shows a run to its employees.", AnyRole(PAYROLL)).for_own_pages(),
            release_run,
        )
        .tool(Tool::write("withdraw_run", "Hides a run.", AnyRole(PAYROLL)).for_own_pages(), withdraw_run)
        .tool(
            Tool::read("export_profile_changes", "Lists approved changes as CSV.", AnyRole(ADMIN)).for_own_pages(),
            export_profile_changes,
        );
    IMPORTS.into_iter().fold(app, |app, (kind, roles)| {
        let tool =
            Tool::write(&format!("import_{}", kind.name()), "Previews or imports the uploaded file.", AnyRole(roles));
        app.tool(tool.for_own_pages(), move |call, upload| import(call, kind, upload))
    })
}

async fn list_runs(call: Call, _: NoInput) -> Result<ForPage<Vec<RunRow>>> {
    let content = runs::latest(&call.state.db, RUNS_SHOWN).await?.iter().map(runs::Run::shown).collect();
    call.state.read_log.record(&call.actor(), "pay.read_runs", "").await?;
    Ok(ForPage { content })
}

#[derive(Deserialize, JsonSchema)]
struct ChosenRun {
    id: RunId,
}

async fn release_run(call: Call, ChosenRun { id }: ChosenRun) -> Result<ForPage<Vec<RunNote>>> {
    let op = call.begin().await?;
    let content = repayment::release_run(&op, id).await?;
    op.commit().await?;
    Ok(ForPage { content })
}

async fn withdraw_run(call: Call, ChosenRun { id }: ChosenRun) -> Result<ForPage<Vec<RunNote>>> {
    let op = call.begin().await?;
    let content = repayment::withdraw_run(&op, id).await?;
    op.commit().await?;
    Ok(ForPage { content })
}

async fn export_profile_changes(call: Call, _: NoInput) -> Result<ForPage<String>> {
    let mut csv = spreadsheet::new_download();
    profile::export_changes(&call.state, &call.actor(), &mut csv).await?;
    Ok(ForPage { content: String::from_utf8(csv).map_err(anyhow::Error::new)? })
}

/// What comes with the file's bytes.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Upload {
    pub file_name: String,
    /// The command's own flags, which its own parser reads.
    pub flags: Vec<String>,
    /// The text of a mapping file.
    pub mapping: String,
}

async fn import(mut call: Call, kind: Kind, upload: Upload) -> Result<ForPage<ImportReport>> {
    let bytes = call.upload.take().ok_or_else(|| Error::invalid("file", t::choose_a_file()))?;
    let file = File { name: upload.file_name, bytes: bytes.into() };
    let options = Options::try_parse_from(["import".to_owned()].into_iter().chain(upload.flags))
        .map_err(|error| Error::invalid("", error.to_string().lines().next().unwrap_or_default()))?;
    let mapping = Mapping::parse(&upload.mapping).map_err(|error| Error::invalid("mapping", error.to_string()))?;
    let options = Options { mapping, ..options };
    let actor = call.actor();
    let portal = call.state;
    if options.dry_run {
        portal.read_log.record(&actor, &format!("{}.preview", kind.name()), "").await?;
    } else if portal.is_demo {
        return Err(Error::new(Code::Forbidden, t::demo_imports_nothing()));
    }
    // A large file takes seconds of work, which must not hold up other requests.
    let running = IMPORT_UNDER_WAY.lock().await;
    let runtime = tokio::runtime::Handle::current();
    let work = move || {
        let _until_done = running;
        let import = Import { portal: &portal, actor: &actor, options: &options, progress: ProgressBar::hidden() };
        runtime.block_on(import.file(kind, file))
    };
    let mut report = tokio::task::spawn_blocking(work).await.map_err(anyhow::Error::new)??;
    let unlisted = report.notes.split_off(report.notes.len().min(NOTES_SHOWN)).len();
    report.notes.extend((unlisted > 0).then(|| t::and_more(unlisted).to_string()));
    let content = ImportReport {
        verdict: report.verdict(),
        is_refused: report.is_refused(),
        problems: report.problems(),
        columns: report.columns,
        summary: report.summary,
        notes: report.notes,
        mapping: report.mapping,
    };
    Ok(ForPage { content })
}
