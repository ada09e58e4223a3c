//! A person's own data, its erasure, and how long records are kept.

use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::RecordKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE, TrailEntry};
use crate::{Worded, spelling, views::Paging, words as t};

#[derive(Template)]
#[template(path = "pages/privacy.html")]
pub struct PrivacyPage {
    pub frame: Frame,
    pub reads: Vec<TrailEntry>,
    pub days: usize,
    pub paging: Paging,
}

#[derive(Serialize, Deserialize)]
pub struct ErasurePlan {
    pub name: String,
    pub payslips: usize,
    pub documents: usize,
    pub other_requests: usize,
    pub kept_requests: usize,
    pub receipts: usize,
    pub waiting_files: usize,
    pub has_namesake: bool,
    /// The titles of the handbook's documents that name them.
    pub policies: Vec<String>,
}

impl ErasurePlan {
    /// What goes and what stays, each under its heading.
    pub fn parts(&self) -> [(Phrase, Vec<Phrase>); 2] {
        let going = [
            Some(t::erases_profile()),
            Some(t::erases_records(self.payslips, self.documents, self.other_requests)),
            Some(t::erases_name()),
            (self.waiting_files > 0).then(|| t::erases_waiting_files(self.waiting_files)),
        ];
        let staying = [
            Some(t::keeps_claims(self.kept_requests, self.receipts)),
            Some(t::keeps_trail()),
            self.has_namesake.then(t::keeps_namesake),
            (!self.policies.is_empty()).then(|| t::keeps_policies(self.policies.join(", "))),
            Some(t::keeps_backups()),
        ];
        [
            (t::what_goes(), going.into_iter().flatten().collect()),
            (t::what_stays(), staying.into_iter().flatten().collect()),
        ]
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Rule {
    pub kind: RecordKind,
    /// Empty for all that have no rule of their own.
    pub country: String,
    pub years: u32,
}

impl Worded for Rule {
    fn words(&self) -> Phrase {
        let country =
            if self.country.is_empty() { t::countries_without_rule() } else { Phrase::verbatim(&self.country) };
        Phrase::joined([self.kind.words(), country, t::count_years_kept(self.years as usize)], " · ")
    }
}

/// A rule that is not set yet, and what it would do.
#[derive(Serialize, Deserialize)]
pub struct Foreseen {
    pub rule: Rule,
    pub before: NaiveDate,
    pub count: usize,
}

#[derive(Template)]
#[template(path = "pages/retention.html")]
pub struct RetentionPage {
    pub frame: Frame,
    pub rules: Vec<Rule>,
    pub foreseen: Option<Foreseen>,
    /// The kind, the country and the years.
    pub typed: [String; 3],
    pub error: Option<Phrase>,
}
