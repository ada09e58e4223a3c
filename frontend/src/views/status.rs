//! The parts that every view of a request shares. Each has English for models and programs, and a fact to word.

use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{Flag, Holder, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::worded_or;
use crate::{Worded, spelling, words as t};

pub(crate) trait Toned {
    /// The class of its badge.
    fn tone(&self) -> &'static str;
}

impl Toned for Status {
    fn tone(&self) -> &'static str {
        match self {
            Self::Draft | Self::Withdrawn => "",
            Self::Submitted => "info",
            Self::Returned => "warn",
            Self::Approved | Self::Exported | Self::Paid => "good",
            Self::Rejected => "bad",
        }
    }
}

/// Who must act next, and since when.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WaitingOn {
    pub name: String,
    pub since: NaiveDate,
    /// Left out for a person, whose name needs no wording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    fact: Option<Holder<String>>,
}

impl WaitingOn {
    pub fn new(holder: Holder<String>, since: NaiveDate) -> Self {
        Self { name: holder.words().to_string(), since, fact: Some(holder).filter(|it| it.person().is_none()) }
    }
}

impl Worded for WaitingOn {
    fn words(&self) -> Phrase {
        t::with_since(worded_or(self.fact.as_ref().map(Worded::words), &self.name), spelling::day(self.since))
    }
}

/// As in `submitted, with Finance since 3 Feb 2027`.
pub(crate) fn standing(status: Status, waiting_on: Option<&WaitingOn>) -> String {
    let held =
        waiting_on.map(|waiting_on| format!(", with {} since {}", waiting_on.name, spelling::date(waiting_on.since)));
    status.words().to_string().to_lowercase() + &held.unwrap_or_default()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Flags {
    /// Policy breaches and likely duplicates. They stop nothing, and the approver sees them.
    pub flags: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    flag_facts: Vec<Flag>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    more_flags: Option<usize>,
}

impl Flags {
    pub fn all(facts: &[Flag]) -> Self {
        Self::at_most(usize::MAX, facts)
    }

    /// The last entry then says how many more there are.
    pub fn at_most(entries: usize, facts: &[Flag]) -> Self {
        let shown = if facts.len() > entries { entries - 1 } else { facts.len() };
        let more_flags = Some(facts.len() - shown).filter(|more| *more > 0);
        let unworded = Self { flags: Vec::new(), flag_facts: facts[..shown].into(), more_flags };
        Self { flags: unworded.phrases().iter().map(Phrase::to_string).collect(), ..unworded }
    }

    pub(crate) fn phrases(&self) -> Vec<Phrase> {
        if self.flag_facts.is_empty() {
            return self.flags.iter().map(Phrase::verbatim).collect();
        }
        self.flag_facts.iter().map(Flag::words).chain(self.more_flags.map(t::and_more)).collect()
    }
}
