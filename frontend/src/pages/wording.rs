//! The admin pages for the company's own words: what a payslip's lines mean, and how a letter reads.

use askama::Template;
use mcp_app_words::Phrase;
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::words as t;

pub const LETTER_BLANKS: [&str; 8] =
    ["name", "employer", "job_title", "department", "start_date", "employee_id", "purpose", "salary"];

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LineNote {
    pub name: String,
    /// What the provider called it before.
    pub earlier_name: Option<String>,
    pub explanation: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct KnownLines {
    pub notes: Vec<LineNote>,
    /// From the latest runs. Empty for a reader without the payroll role.
    pub names: Vec<String>,
}

#[derive(Template)]
#[template(path = "pages/lines.html")]
pub struct LinesPage {
    pub frame: Frame,
    pub lines: KnownLines,
    /// What the form holds.
    pub typed: LineNote,
    pub error: Option<Phrase>,
}

#[derive(Serialize, Deserialize)]
pub struct LetterTemplate {
    pub language: String,
    pub template: String,
    /// A digest of the template that is in force.
    pub revision: String,
}

#[derive(Template)]
#[template(path = "pages/letter.html")]
pub struct LetterPage {
    pub frame: Frame,
    pub letter: LetterTemplate,
    pub is_saved: bool,
    pub error: Option<Phrase>,
}
