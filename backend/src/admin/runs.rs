//! Lists, releases and withdraws pay runs.

use mcp_app_kit::prelude::*;
use portal_frontend::{
    Worded,
    pages::{ListedRun, Runs},
    words as t,
};
use portal_model::{RunId, RunNote, RunStatus};

use super::{ForPage, PAYROLL};
use crate::{
    paging::Page,
    payroll::{release, runs},
    portal::{ByEmployee, Call, Portal},
    repayment,
};

const RUNS_ON_A_PAGE: usize = 12;

pub fn tools(app: App<Portal>) -> App<Portal> {
    app.tool(Tool::read("list_runs", "Lists pay runs.", AnyRole(PAYROLL)).for_own_pages(), list_runs)
        .tool(Tool::write("change_run", "Releases or withdraws a run.", AnyRole(PAYROLL)).for_own_pages(), change_run)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    page: Option<Page>,
    changed: Option<RunId>,
}

async fn list_runs(call: Call, Wanted { page, changed }: Wanted) -> Result<ForPage<Runs>> {
    let db = &call.state.db;
    let page = page.unwrap_or_default();
    let (found, paging) =
        page.take(RUNS_ON_A_PAGE, runs::latest(db, page.offset(RUNS_ON_A_PAGE), RUNS_ON_A_PAGE + 1).await?);
    let mut rows = Vec::new();
    for run in found {
        let can_release = match run.status {
            _ if run.blocked_by.is_some() => false,
            RunStatus::Draft => true,
            RunStatus::Released => false,
            RunStatus::Withdrawn | RunStatus::Superseded => !release::has_successor(db, &run).await?,
        };
        let twin = if can_release { release::twin_of(db, &run).await? } else { None };
        rows.push(ListedRun { run: run.shown(), can_release, twin });
    }
    let changed = match changed {
        Some(id) => Some(runs::get(db, id).await?.shown()),
        None => None,
    };
    call.state.read_log.record(&call.actor(), "pay.read_runs", "").await?;
    Ok(ForPage { content: Runs { rows, paging, changed, today: call.today() } })
}

#[derive(Deserialize, JsonSchema)]
struct Change {
    id: RunId,
    action: Action,
    /// As it was shown.
    status: RunStatus,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Release,
    ReleasePaidTwice,
    ReleaseOnPayDay,
    KeepAsDraft,
    Withdraw,
    UndoCorrection,
}

/// Gives the run whose new state says what was done, and what to look at in its claims.
async fn change_run(call: Call, Change { id, action, status }: Change) -> Result<ForPage<(RunId, Vec<RunNote>)>> {
    let op = call.begin().await?;
    let run = runs::get(&op, id).await?;
    if run.status != status {
        return Err(Error::conflict(t::run_has_changed(id.0, run.status.words())));
    }
    let content = match action {
        Action::Release => (id, repayment::release_run(&op, id, false).await?),
        Action::ReleasePaidTwice => (id, repayment::release_run(&op, id, true).await?),
        Action::ReleaseOnPayDay => (id, repayment::release_on_pay_day(&op, id).await?),
        Action::KeepAsDraft => (id, release::schedule(&op, &run, false).await.map(|()| Vec::new())?),
        Action::Withdraw => (id, repayment::withdraw_run(&op, id).await?),
        Action::UndoCorrection => (run.replaces.unwrap_or(id), repayment::undo_correction(&op, id).await?),
    };
    op.commit().await?;
    Ok(ForPage { content })
}
