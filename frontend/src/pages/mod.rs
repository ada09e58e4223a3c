//! Whole pages, which the backend serves: `/portal` around the same views, sign-in, and a printable payslip.

use std::sync::LazyLock;

use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::ui::{BASE_STYLE, Script, VIEW_RUNTIME};

use crate::views::{self, Payslip};

static STYLE: LazyLock<String> =
    LazyLock::new(|| [BASE_STYLE, crate::STYLE, include_str!("../../assets/pages.css")].concat());

/// The only script that any page runs.
pub static SCRIPT: LazyLock<Script> =
    LazyLock::new(|| Script::new(&[VIEW_RUNTIME, include_str!("../../assets/portal.js")]));

/// What surrounds every page of `/portal`.
pub struct Frame {
    pub company: String,
    pub person: String,
    pub csrf_token: String,
    /// Label and path.
    pub links: Vec<(&'static str, &'static str)>,
    pub current: &'static str,
}

#[derive(Template)]
#[template(path = "pages/view.html")]
pub struct ViewPage {
    pub frame: Frame,
    /// JSON: the view's name, data and HTML, or an error.
    pub first: String,
}

#[derive(Template)]
#[template(path = "pages/apps.html")]
pub struct ConnectedApps {
    pub frame: Frame,
    pub mcp_url: String,
    pub connections: Vec<Connection>,
}

pub struct Connection {
    pub id: String,
    pub name: String,
    pub is_key: bool,
    pub since: NaiveDate,
}

#[derive(Template)]
#[template(path = "pages/admin.html")]
pub struct Admin {
    pub frame: Frame,
    /// What this person's roles let them import.
    pub kinds: Vec<&'static str>,
    /// `None` for someone without the payroll role.
    pub runs: Option<Vec<RunRow>>,
    pub can_export_changes: bool,
}

pub struct RunRow {
    pub id: i64,
    pub pay_date: NaiveDate,
    pub status: String,
    pub summary: String,
    pub can_release: bool,
    pub can_withdraw: bool,
}

/// What an import did or would do. The admin page shows it in place.
#[derive(Template)]
#[template(path = "pages/import-report.html")]
pub struct ImportReport<'a> {
    pub verdict: &'a str,
    pub is_refused: bool,
    pub columns: &'a [(String, String)],
    pub summary: &'a [String],
    pub notes: &'a [String],
    pub problems: Vec<String>,
    pub mapping: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "pages/sign-in.html")]
pub struct SignIn<'a> {
    pub company: &'a str,
    pub next: &'a str,
    pub has_provider: bool,
    /// Label and published key of each person in the demo.
    pub demo_people: &'a [(&'a str, &'a str)],
    pub error: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "pages/consent.html")]
pub struct Consent<'a> {
    pub company: &'a str,
    pub client_name: &'a str,
    pub return_host: &'a str,
    pub is_loopback: bool,
    pub attempt: &'a str,
}

#[derive(Template)]
#[template(path = "pages/wrong-account.html")]
pub struct WrongAccount<'a> {
    pub company: &'a str,
    pub address: Option<&'a str>,
    pub reason: &'a str,
    pub contact: &'a str,
    pub attempt: &'a str,
}

#[derive(Template)]
#[template(path = "pages/notice.html")]
pub struct Notice<'a> {
    pub company: &'a str,
    pub heading: &'a str,
    pub message: &'a str,
}

/// Stands in for a PDF whose font lacks the payslip's script.
#[derive(Template)]
#[template(path = "pages/printable.html")]
pub struct PrintablePayslip<'a> {
    pub company: &'a str,
    pub employee: &'a str,
    pub slip: &'a Payslip,
}
