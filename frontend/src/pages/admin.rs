use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{RunId, RunKind, RunStatus, Tally};
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::{Worded, spelling, words as t};

#[derive(Template)]
#[template(path = "pages/admin.html")]
pub struct Admin {
    pub frame: Frame,
    /// The name and label of each kind of file that this person's roles let them import.
    pub kinds: Vec<(&'static str, Phrase)>,
    /// `None` for someone without the payroll role.
    pub runs: Option<Vec<RunRow>>,
    pub can_export_changes: bool,
}

#[derive(Serialize, Deserialize)]
pub struct RunRow {
    pub id: RunId,
    pub pay_date: NaiveDate,
    pub kind: RunKind,
    pub status: RunStatus,
    pub totals: Vec<Tally>,
    pub source: String,
    pub replaces: Option<RunId>,
    pub blocked_by: Option<String>,
    pub can_release: bool,
    pub can_withdraw: bool,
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

/// What an import did or would do, in the importer's English. The admin page shows it in place.
#[derive(Template, Serialize, Deserialize)]
#[template(path = "pages/import-report.html")]
pub struct ImportReport {
    pub verdict: String,
    pub is_refused: bool,
    pub columns: Vec<(String, String)>,
    pub summary: Vec<String>,
    pub notes: Vec<String>,
    pub problems: Vec<String>,
    pub mapping: Option<String>,
}
