//! The audit trail.

use askama::Template;
use chrono::NaiveDateTime;
use mcp_app_words::Phrase;
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::{Worded, spelling, views::Paging, words as t};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TrailEntry {
    pub at_micros: i64,
    /// In the reader's time zone.
    pub at: NaiveDateTime,
    pub actor: String,
    pub actor_name: Option<String>,
    pub client: String,
    pub action: String,
    pub subject: String,
    pub subject_name: Option<String>,
}

impl TrailEntry {
    /// The ID of the person whom it is about.
    pub fn person(&self) -> Option<&str> {
        let area = self.action.split('.').next()?;
        self.subject
            .split(' ')
            .next()
            .filter(|_| ["people", "person", "role", "key", "sign_in", "delegate"].contains(&area))
    }

    pub(super) fn moment(&self) -> Phrase {
        Phrase::joined([spelling::date(self.at.date()), Phrase::verbatim(self.at.format("%H:%M"))], ", ")
    }
}

impl Worded for TrailEntry {
    fn words(&self) -> Phrase {
        match self.action.split_once('.').unwrap_or_default() {
            ("pay", "read_payslip") => t::did_pay_read_payslip(),
            ("pay", "read_change") => t::did_pay_read_change(),
            ("pay", "read_year") => t::did_pay_read_year(),
            ("pay", "read_runs") => t::did_pay_read_runs(),
            ("document", "download") => t::did_document_download(),
            ("documents", "remove") => t::did_documents_remove(),
            ("run", "import") => t::did_run_import(),
            ("run", "release") => t::did_run_release(),
            ("run", "schedule") => t::did_run_schedule(),
            ("run", "unschedule") => t::did_run_unschedule(),
            ("run", "withdraw") => t::did_run_withdraw(),
            ("people", "start") => t::did_people_start(),
            ("people", "deactivate") => t::did_people_deactivate(),
            ("people", "reactivate") => t::did_people_reactivate(),
            ("people", "change_email") => t::did_people_change_email(),
            ("people", "change_personal_email") => t::did_people_change_personal_email(),
            ("person", "export") => t::did_person_export(),
            ("person", "erase") => t::did_person_erase(),
            ("role", "grant") => t::did_role_grant(),
            ("role", "revoke") => t::did_role_revoke(),
            ("key", "create") => t::did_key_create(),
            ("key", "revoke") => t::did_key_revoke(),
            ("sign_in", "reset") => t::did_sign_in_reset(),
            ("request", "save") => t::did_request_save(),
            ("request", "submit") => t::did_request_submit(),
            ("request", "approve") => t::did_request_approve(),
            ("request", "return") => t::did_request_return(),
            ("request", "reject") => t::did_request_reject(),
            ("request", "withdraw") => t::did_request_withdraw(),
            ("request", "reduce") => t::did_request_reduce(),
            ("batch", "create") => t::did_batch_create(),
            ("batch", "export") => t::did_batch_export(),
            ("batch", "mark_paid") => t::did_batch_mark_paid(),
            ("retention", "delete") => t::did_retention_delete(),
            ("audit", "export") => t::did_audit_export(),
            (_, "import") => t::did_import(),
            (_, "preview") => t::did_preview(),
            (area, action) if area == "refused" || action.starts_with("refused") => t::did_refused(),
            ("sign_in", _) => t::did_sign_in(),
            ("sign_out", _) => t::did_sign_out(),
            ("request" | "receipt", _) => t::did_change_request(),
            ("source" | "contacts" | "holiday" | "leave" | "ledger" | "letter" | "line" | "rates", _)
            | ("policy" | "retention" | "travel_policy" | "delegate" | "client", _) => t::did_change_setting(),
            _ => t::did_other(),
        }
    }
}

#[derive(Template)]
#[template(path = "pages/trail.html")]
pub struct TrailPage {
    pub frame: Frame,
    pub entries: Vec<TrailEntry>,
    pub paging: Paging,
    /// Who, what, about what, since and until.
    pub typed: [String; 5],
    /// The same, as the query of an address.
    pub query: String,
    pub error: Option<Phrase>,
}

impl TrailPage {
    /// What each one's actions start with.
    fn areas() -> [(&'static str, Phrase); 10] {
        [
            ("", t::trail_anything()),
            ("pay", t::area_pay()),
            ("run", t::pay_runs()),
            ("document", t::area_downloads()),
            ("pe", t::area_people()),
            ("role", t::area_roles()),
            ("sign_", t::area_sign_in()),
            ("request", t::area_requests()),
            ("batch", t::area_batches()),
            ("refused", t::area_refusals()),
        ]
    }
}
