use askama::Template;
use chrono::NaiveDate;
use mcp_app_kit::View;
use mcp_app_words::Phrase;
use portal_model::{Amount, Currency, Detail, Happening, PersonalDetails, RequestId, RequestKind, Status};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Claim, Flags, Toned, WaitingOn, entered::Entered, is_false, standing, worded_or};
use crate::{TypedText, Worded, category, mileage_scheme_name, spelling, words as t};

/// A trip, a claim, a letter or a profile change.
#[derive(Clone, Debug, Template, Serialize, Deserialize, JsonSchema)]
#[template(path = "views/request.html")]
pub struct Request {
    pub id: RequestId,
    pub revision: i64,
    pub status: Status,
    pub kind: RequestKind,
    /// Set when some of the text is someone else's.
    pub notice: Option<String>,
    pub title: TypedText,
    pub requester: String,
    pub is_own: bool,
    pub holder: Option<WaitingOn>,
    pub total: Option<Amount>,
    /// XXX where no money is involved.
    pub currency: Currency,
    #[serde(flatten)]
    pub flags: Flags,
    pub trip: Option<Trip>,
    pub claim: Option<Claim>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub letter: Option<Letter>,
    pub changes: Vec<DetailChange>,
    /// The owner's details with these changes, while they can edit them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub drafted: Option<PersonalDetails>,
    pub timeline: Vec<Event>,
    /// How many events came before those in `timeline`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_events: Option<usize>,
    pub can_edit: bool,
    pub can_withdraw: bool,
    pub can_decide: bool,
    /// Finance may return it though it is approved, or take it out of its batch.
    #[serde(default, skip_serializing_if = "is_false")]
    pub can_stop: bool,
    /// The requester no longer works here.
    #[serde(default, skip_serializing_if = "is_false")]
    pub has_left: bool,
    /// In the caller's queue.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<RequestId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<RequestId>,
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub is_on_web_page: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Trip {
    pub destination: TypedText,
    pub purpose: TypedText,
    pub start: NaiveDate,
    pub end: NaiveDate,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<RequestId>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Letter {
    /// As they will be printed. A salary is in the download alone.
    pub paragraphs: Vec<TypedText>,
    /// Nobody but its owner holds the role that decides it.
    pub lacks_approver: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DetailChange {
    pub field: Detail,
    pub before: TypedText,
    pub after: TypedText,
    #[serde(default)]
    pub is_new: bool,
    #[serde(default)]
    pub is_removed: bool,
}

impl DetailChange {
    fn old_value(&self) -> Phrase {
        worded_or(self.is_new.then(t::none), &self.before)
    }

    fn new_value(&self) -> Phrase {
        worded_or(self.is_removed.then(t::none), &self.after)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    pub on: NaiveDate,
    pub what: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<TypedText>,
    #[serde(default)]
    #[schemars(skip)]
    pub fact: Option<Happening<String>>,
}

impl Worded for Event {
    fn words(&self) -> Phrase {
        worded_or(self.fact.as_ref().map(Worded::words), &self.what)
    }
}

impl Request {
    fn heading(&self) -> Phrase {
        let changed: Vec<_> = self.changes.iter().map(|change| change.field).collect();
        worded_or((!changed.is_empty()).then(|| changed.words()), &self.title)
    }

    /// Why it came back or was refused.
    fn reason(&self) -> Option<&TypedText> {
        let is_refused = matches!(self.status, Status::Returned | Status::Rejected);
        self.timeline.last().filter(|_| is_refused)?.comment.as_ref()
    }

    fn has_receipts(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| !claim.receipts.is_empty())
    }

    fn shows_receipts(&self) -> bool {
        self.is_on_web_page && !self.is_own && self.has_receipts()
    }

    fn total_as_typed(&self) -> String {
        self.total.map(|total| total.to_string()).unwrap_or_default()
    }

    /// A new claim opens on its form.
    fn is_blank(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.lines.is_empty())
    }
}

impl View for Request {
    const NAME: &str = "request";

    fn samples() -> Vec<Self> {
        super::samples(include_str!("../../samples/request.json"))
    }

    fn text(&self) -> String {
        let total =
            self.total.map(|total| format!(" for {}", spelling::money(total, self.currency))).unwrap_or_default();
        let owner = if self.is_own { String::new() } else { format!(" from {}", self.requester) };
        let standing = standing(self.status, self.holder.as_ref());
        let mut lines: Vec<_> = self.notice.iter().cloned().collect();
        lines.push(format!(
            "{} {} ({}){owner}{total}: {standing}.",
            self.kind.words(),
            self.id,
            self.title.for_model()
        ));
        lines.extend(self.reason().map(|reason| format!("Reason: {}", reason.for_model())));
        let change =
            |it: &DetailChange| format!("{}: {} to {}", it.field.words(), it.before.for_model(), it.after.for_model());
        lines.extend(self.changes.iter().map(change));
        let claim_lines = self.claim.iter().flat_map(|claim| (1..).zip(&claim.lines));
        lines.extend(
            claim_lines
                .filter_map(|(number, line)| {
                    let (total, reason) =
                        (spelling::money(line.total, self.currency), line.reduced.as_ref()?.reason.for_model());
                    Some(format!("An approver reduced line {number} to {total}: {reason}"))
                })
                .take(3),
        );
        lines.extend(self.flags.flags.iter().take(5).cloned());
        lines.extend(self.can_edit.then(|| "Nobody will act on it until it is submitted.".to_owned()));
        lines.join("\n")
    }
}
