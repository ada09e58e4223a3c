use askama::Template;
use mcp_app_kit::View;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Paging, dotted, initials};
use crate::words as t;

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/directory.html")]
pub struct Directory {
    pub query: String,
    pub people: Vec<Colleague>,
    pub paging: Paging,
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
}

impl Colleague {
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
        let name = |it: &Colleague| it.nickname().map_or(it.name.clone(), |known| format!("{} ({known})", it.name));
        let line = |it: &Colleague| dotted(&[&Some(name(it)), &it.job_title, &it.department, &it.email]);
        let mut lines: Vec<_> = self.people.iter().map(line).collect();
        lines.extend(self.paging.has_more.then(|| format!("More on page {}.", self.paging.page.saturating_add(1))));
        if lines.is_empty() { "Nobody matches. Try the start of a name.".into() } else { lines.join("\n") }
    }
}
