//! Previews and applies an uploaded file.

use std::collections::BTreeMap;

use mcp_app_kit::{Code, prelude::*};
use portal_frontend::{
    Worded,
    pages::{ImportReport, Stage},
    words as t,
};
use portal_model::ArrivalState;

use super::{ANY_IMPORTER, ForPage, PAYROLL, has_any, kinds_for, refuse_in_demo, uploads};
use crate::{
    browser,
    feeds::arrivals::{self, Arrival},
    import::{File, Import, Kind, Options, Report, Turn},
    portal::{ByEmployee, Call, Portal},
};

const NOTES_SHOWN: usize = 500;

pub fn tools(app: App<Portal>) -> App<Portal> {
    let recognising = Tool::read("recognise_upload", "Says what kind of file an upload is.", AnyRole(ANY_IMPORTER));
    Kind::ALL.into_iter().fold(app.tool(recognising.for_own_pages(), recognise), |app, kind| {
        let tool = Tool::write(
            &format!("import_{}", kind.name()),
            "Previews or imports an upload.",
            AnyRole(kind.importers()),
        );
        app.tool(tool.for_own_pages(), move |call, step| import(call, kind, step))
    })
}

/// One round of an import: all answers so far, and perhaps the decision to apply it.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Step {
    upload: String,
    answers: BTreeMap<String, String>,
    action: Option<Action>,
    /// The plan that was on the screen.
    seen: String,
    pub locale: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Import,
    Release,
    ReleaseOnPayDay,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    pub kind: Option<Kind>,
    html: String,
    is_done: bool,
}

impl Step {
    /// The page shows each proposal as chosen, so applying it accepts them.
    fn options(&self) -> Result<Options> {
        let answers = self.answers.iter().map(|(topic, answer)| Ok((topic.parse()?, answer.clone())));
        Ok(Options {
            answers: answers
                .collect::<std::result::Result<_, String>>()
                .map_err(|_| Error::invalid("answers", t::upload_unreadable()))?,
            accept: true,
            dry_run: self.action.is_none(),
            release: self.action == Some(Action::Release),
            release_on_pay_day: self.action == Some(Action::ReleaseOnPayDay),
            seen: self.action.map(|_| self.seen.clone()),
            ..Options::default()
        })
    }
}

async fn with_file<T: Send + 'static>(
    call: &Call,
    step: &Step,
    work: impl AsyncFnOnce(Import<'_>, File) -> anyhow::Result<T> + Send + 'static,
) -> Result<(String, T)> {
    let (options, turn) = (step.options()?, Turn::wait().await);
    let options = match uploads::waiting(call, &step.upload).await? {
        Some(arrival) => arrival.options(options),
        None => options,
    };
    let file = uploads::open(call, &step.upload).await?;
    Ok((
        file.name.clone(),
        turn.run(&call.state, call.actor(), options, async |import| work(import, file).await).await?,
    ))
}

/// Gives the kind only if the caller may import it.
async fn recognise(call: Call, step: Step) -> Result<ForPage<Shown>> {
    let (name, (kind, report)) = with_file(&call, &step, async |import, file| import.recognise(file).await).await?;
    let kind = uploads::waiting(&call, &step.upload).await?.and_then(|it| it.kind).or(kind);
    let mut page = page(&call, name, None, report);
    let allowed = kind.filter(|kind| kinds_for(&call.caller).contains(kind));
    page.problems.extend(kind.filter(|_| allowed.is_none()).map(|kind| match kind {
        Kind::Pay => t::pay_needs_payroll_role(),
        other => t::kind_needs_admin_role(other.words()),
    }));
    Ok(ForPage { content: Shown { kind: allowed, html: browser::render(&page, &step.locale)?, is_done: false } })
}

async fn import(call: Call, kind: Kind, step: Step) -> Result<ForPage<Shown>> {
    if step.action.is_none() {
        call.state.read_log.record(&call.actor(), &format!("{}.preview", kind.name()), "").await?;
    } else {
        refuse_in_demo(&call)?;
    }
    // Read as another kind, such a file could show an admin what it should not. Payroll may see all of it.
    let waiting = uploads::waiting(&call, &step.upload).await?;
    if waiting.as_ref().is_some_and(|it| it.kind != Some(kind)) && !has_any(&call.caller, PAYROLL) {
        return Err(Error::new(Code::Forbidden, t::kind_is_fixed()));
    }
    let (name, report) = with_file(&call, &step, async move |import, file| import.file(kind, file).await).await?;
    let state = if report.holds_back { ArrivalState::HeldBack } else { ArrivalState::Imported };
    let mut page = page(&call, name, Some(kind), report);
    let is_done = page.stage == Stage::Done;
    page.is_stale = step.action.is_some() && !is_done;
    if is_done {
        match waiting {
            Some(arrival) => {
                arrivals::conclude(&call.state.db, &Arrival { state, kind: Some(kind), ..arrival }).await?
            }
            None => uploads::delete(&call, &step.upload).await?,
        }
        arrivals::try_again(&call.state.db).await?;
    }
    Ok(ForPage { content: Shown { kind: Some(kind), html: browser::render(&page, &step.locale)?, is_done } })
}

fn page(call: &Call, file_name: String, kind: Option<Kind>, mut report: Report) -> ImportReport {
    let unlisted = report.notes.split_off(report.notes.len().min(NOTES_SHOWN)).len();
    report.notes.extend((unlisted > 0).then(|| t::and_more(unlisted)));
    ImportReport {
        file_name,
        kind: kind.map(Kind::name),
        kinds: kinds_for(&call.caller).into_iter().map(Kind::name).collect(),
        stage: match () {
            () if kind.is_none() || report.is_refused() => Stage::Blocked,
            () if report.is_dry_run => Stage::Ready,
            () => Stage::Done,
        },
        is_stale: false,
        has_changes: report.has_changes,
        verdict: report.verdict(),
        problems: report.problems(),
        questions: report.questions().into_iter().cloned().collect(),
        can_release: !report.releasable.is_empty(),
        can_schedule: report.releasable.iter().any(|pay_date| *pay_date > call.today()),
        plan: report.plan,
        columns: report.columns,
        listings: report.listings,
        summary: report.summary,
        totals: report.totals,
        notes: report.notes,
        payslip: report.payslip,
    }
}
