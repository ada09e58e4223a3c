use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, Currency, Decision, Detail, RequestId, RequestKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClaimTotal, Flags, Paging, PerDiemName, initials, is_false, worded_or};
use crate::{TypedText, Worded, spelling, words as t};

#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/approvals.html")]
pub struct Approvals {
    pub notice: String,
    /// How many requests wait for the caller, counted up to 100.
    pub waiting: usize,
    /// Flagged requests first, then the longest waiting.
    pub requests: Vec<WaitingRequest>,
    pub paging: Paging,
    /// The decision that was just recorded.
    pub decided: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub decided_fact: Option<Decided>,
    pub can_delegate: bool,
    pub delegate: Option<Delegate>,
    /// The managers whose requests are here too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stands_in_for: Vec<String>,
    /// The name and address of likely stand-ins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub colleagues: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unflagged: Option<Unflagged>,
}

/// The claims that one click approves.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unflagged {
    pub totals: Vec<ClaimTotal>,
    pub revision: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct WaitingRequest {
    pub id: RequestId,
    pub revision: i64,
    pub kind: RequestKind,
    pub title: TypedText,
    pub requester: String,
    pub since: NaiveDate,
    pub total: Option<Amount>,
    pub currency: Currency,
    #[serde(flatten)]
    pub flags: Flags,
    /// What a profile change changes, which makes its title.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<Detail>,
    /// A trip's first and last day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<NaiveDate>,
    /// The first few lines or changes, or the trip's purpose. `get_request` has the rest.
    pub details: Vec<RequestDetail>,
    /// Nobody holds this step, so any admin who is not involved may decide it.
    pub needs_approver: bool,
    pub can_decide: bool,
    /// The requester no longer works here.
    #[serde(default, skip_serializing_if = "is_false")]
    pub has_left: bool,
    /// The manager for whom the caller decides it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_place_of: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RequestDetail {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amount: Option<Amount>,
    pub text: TypedText,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub fact: Option<DetailFact>,
}

/// For a detail that is more than what a person typed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DetailFact {
    PerDiem(PerDiemName),
    Change { field: Detail, to: Option<TypedText> },
    More(usize),
}

impl Worded for DetailFact {
    fn words(&self) -> Phrase {
        match self {
            Self::PerDiem(name) => name.words(),
            Self::Change { field, to } => {
                Phrase::joined([field.words(), to.as_ref().map_or_else(t::none, Phrase::verbatim)], ": ")
            }
            Self::More(count) => t::and_more(count),
        }
    }
}

impl Worded for RequestDetail {
    fn words(&self) -> Phrase {
        worded_or(self.fact.as_ref().map(Worded::words), &self.text)
    }
}

impl WaitingRequest {
    fn heading(&self) -> Phrase {
        worded_or((!self.changed.is_empty()).then(|| self.changed.words()), &self.title)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decided {
    pub decision: Decision,
    pub id: RequestId,
    pub requester: String,
}

impl Worded for Decided {
    fn words(&self) -> Phrase {
        let Self { decision, id, requester } = self;
        match decision {
            Decision::Approve => t::you_approved(id.as_str(), requester),
            Decision::Return => t::you_returned(id.as_str(), requester),
            Decision::Reject => t::you_rejected(id.as_str(), requester),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Delegate {
    pub name: String,
    pub from: NaiveDate,
    pub to: NaiveDate,
}

impl Approvals {
    pub const MOST_COUNTED: usize = 100;

    fn waiting_text(&self) -> Phrase {
        let is_counted = self.waiting < Self::MOST_COUNTED;
        if is_counted { t::requests_waiting(self.waiting) } else { t::many_requests_waiting(self.waiting) }
    }

    fn last_decision(&self) -> Option<Phrase> {
        self.decided.as_ref().map(|english| worded_or(self.decided_fact.as_ref().map(Worded::words), english))
    }
}

impl View for Approvals {
    const NAME: &str = "approvals";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/approvals.json"))
    }

    fn text(&self) -> String {
        let line = |it: &WaitingRequest| {
            let total = it.total.map(|total| format!(", {}", spelling::money(total, it.currency))).unwrap_or_default();
            let flagged = if it.flags.flags.is_empty() { "" } else { ", flagged" };
            format!("{} {} from {}{total}{flagged}.", it.kind.words(), it.id, it.requester)
        };
        let heading = format!("{}. The user decides each by a click in the widget.", self.waiting_text());
        let covering = self.stands_in_for.iter().map(|name| format!("The user stands in for {name}."));
        let covered = match &self.delegate {
            Some(it) => Some(format!("{} stands in for the user from {} to {}.", it.name, it.from, it.to)),
            None => self.can_delegate.then(|| "For an absence, they can name a stand-in in the widget.".into()),
        };
        self.decided
            .iter()
            .cloned()
            .chain([heading])
            .chain(self.requests.iter().map(line))
            .chain(covering)
            .chain(covered)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
