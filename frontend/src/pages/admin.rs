use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{RunId, RunKind, RunStatus, Tally};
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE, SourceRow, Standings};
use crate::{Worded, spelling, views::Paging, words as t};

#[derive(Template)]
#[template(path = "pages/admin.html")]
pub struct Admin {
    pub frame: Frame,
    /// `None` for someone without the payroll role.
    pub runs: Option<Runs>,
    pub status: Standings,
    pub sources: Vec<SourceRow>,
    /// The waiting file that the page opens with.
    pub file: Option<String>,
    pub is_admin: bool,
    pub is_finance: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Runs {
    pub rows: Vec<ListedRun>,
    pub paging: Paging,
    /// The run that was just released or withdrawn.
    pub changed: Option<RunRow>,
    pub today: NaiveDate,
}

#[derive(Serialize, Deserialize)]
pub struct ListedRun {
    pub run: RunRow,
    pub can_release: bool,
    /// A live run with the same pay, and its date.
    pub twin: Option<(RunId, NaiveDate)>,
}

#[derive(Serialize, Deserialize)]
pub struct RunRow {
    pub id: RunId,
    pub pay_date: NaiveDate,
    pub kind: RunKind,
    pub status: RunStatus,
    pub totals: Vec<Tally>,
    /// The name of its file.
    pub source: String,
    pub employer: Option<String>,
    pub replaces: Option<RunId>,
    pub blocked_by: Option<String>,
    pub is_scheduled: bool,
}

impl RunRow {
    fn payslips(&self) -> usize {
        self.totals.iter().map(|it| it.count).sum()
    }

    pub fn status_in_sentence(&self) -> Phrase {
        match self.status {
            RunStatus::Draft if self.is_scheduled => t::run_scheduled_in_sentence(),
            RunStatus::Draft => t::run_draft_in_sentence(),
            RunStatus::Released => t::run_released_in_sentence(),
            RunStatus::Superseded => t::run_superseded_in_sentence(),
            RunStatus::Withdrawn => t::run_withdrawn_in_sentence(),
        }
    }

    /// What employees now see of it.
    fn outcome(&self) -> Phrase {
        match self.status {
            RunStatus::Released => t::run_is_shown(self.id.0, self.payslips()),
            RunStatus::Draft if self.is_scheduled => t::run_will_be_shown(self.id.0, spelling::date(self.pay_date)),
            _ => t::run_is_hidden(self.id.0),
        }
    }
}

impl Worded for RunRow {
    fn words(&self) -> Phrase {
        let kind = match self.kind {
            RunKind::Regular => None,
            RunKind::OffCycle => Some(t::run_off_cycle()),
            RunKind::Opening => Some(t::run_opening()),
        };
        let totals = match &self.totals[..] {
            [] => t::run_without_payslips(),
            totals => Phrase::joined(totals.iter().map(|it| t::run_totals(it.count, spelling::sum(it.total))), "; "),
        };
        let contents = Phrase::joined(kind.into_iter().chain([totals, t::run_from(&self.source)]), ", ");
        let corrects = self.replaces.map(|run| t::run_corrects(run.0));
        Phrase::joined([contents].into_iter().chain(corrects).chain(self.blocked_by.as_ref().map(t::run_blocked)), "; ")
    }
}
