//! The form for the travel policy.

use std::{collections::BTreeMap, fmt::Display};

use askama::Template;
use mcp_app_words::Phrase;
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::{category, words as t};

#[derive(Serialize, Deserialize)]
pub struct PolicyForm {
    pub revision: i64,
    /// Those in use, and the standard ones.
    pub categories: Vec<String>,
    /// Those of them whose lines have an amount.
    pub limited: Vec<String>,
    pub currencies: Vec<String>,
    /// The parts that the settings file has.
    pub set_by_it: Vec<String>,
    /// By the name of each field.
    pub values: BTreeMap<String, String>,
}

impl PolicyForm {
    pub const MOST_STEPS: usize = 3;

    fn value(&self, name: impl AsRef<str>) -> &str {
        self.values.get(name.as_ref()).map_or("", String::as_str)
    }

    fn is_fixed(&self, part: &str) -> bool {
        self.set_by_it.iter().any(|it| it == part)
    }
}

#[derive(Template)]
#[template(path = "pages/travel-policy.html")]
pub struct TravelPolicyPage {
    pub frame: Frame,
    pub form: PolicyForm,
    pub is_saved: bool,
    pub error: Option<Phrase>,
}

fn approvers() -> [(&'static str, Phrase); 4] {
    [
        ("", t::no_further_step()),
        ("manager", t::their_manager()),
        ("finance", t::role_finance()),
        ("admin", t::role_admin()),
    ]
}

fn field(part: impl Display, of: impl Display) -> String {
    format!("{part} {of}")
}

fn requests() -> [(&'static str, Phrase); 2] {
    [("trip", t::kind_trip()), ("claim", t::kind_claim())]
}
