use askama::Template;
use mcp_app_kit::View;
use portal_model::Contact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, contact, dotted, initials, is_zero};
use crate::{Worded, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/directory.html")]
pub struct Directory {
    pub query: String,
    /// The matches, or in a chart the reports of its last person.
    pub people: Vec<Colleague>,
    pub paging: Paging,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
    /// Whom to ask about the topic searched for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contacts: Vec<Contact>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Chart {
    /// From the top down to the person asked for.
    pub line: Vec<Colleague>,
}

/// Work details, which any colleague may see.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Colleague {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preferred_name: Option<String>,
    pub job_title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub department: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub manager: Option<String>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub report_count: usize,
    /// The first few. Their chart has all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reports: Vec<String>,
    /// Tells them from others of their name: their chart is that of `NAME#namesake`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub namesake: usize,
}

impl Colleague {
    pub(super) fn handle(&self) -> String {
        format!("{}#{}", self.name, self.namesake)
    }

    fn in_text(&self) -> String {
        let name = self.nickname().map_or(self.name.clone(), |known| format!("{} ({known})", self.name));
        let manager = self.manager.as_ref().map(|manager| format!("reports to {manager}"));
        let reports =
            (self.report_count > 0).then(|| format!("manages {} ({})", self.report_count, self.reports.join(", ")));
        dotted(&[&Some(name), &self.job_title, &self.department, &self.location, &self.email, &manager, &reports])
    }

    /// Their preferred name, unless their name says the same.
    pub(super) fn nickname(&self) -> Option<&str> {
        self.preferred_name.as_deref().filter(|it| self.name != *it && !self.name.starts_with(&format!("{it} ")))
    }
}

impl View for Directory {
    const NAME: &str = "directory";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/directory.json"))
    }

    fn text(&self) -> String {
        let people = self.chart.iter().flat_map(|chart| &chart.line).chain(&self.people);
        let mut lines: Vec<_> =
            self.contacts.iter().map(contact::in_text).chain(people.map(Colleague::in_text)).collect();
        lines.extend(self.paging.has_more.then(|| format!("More on page {}.", self.paging.page.saturating_add(1))));
        if lines.is_empty() {
            "Nobody matches. Try fewer words, or the start of a name.".into()
        } else {
            lines.join("\n")
        }
    }
}
