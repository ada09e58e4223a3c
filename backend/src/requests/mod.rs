//! One mechanism for every kind of request: drafted, submitted, then decided step by step.
//!
//! It knows states, routing and timelines. What a request holds is the business of its [`Kind`].

pub mod delegation;
mod draft;
mod kind;
pub mod queue;
pub mod routing;
mod rules;
pub mod store;
mod tools;
mod unflagged;
mod view;

use chrono::NaiveDate;
pub use draft::{Draft, commit_and_show};
pub use kind::{Kind, Kinds, Overseers, Showing};
use portal_model::{
    Currency, EmployeeId, Event, Flag, Happening, Holder, Money, RequestId, RequestKind, Standing, Status, Step,
};
pub use queue::DETAIL_BYTES;
pub use rules::Viewer;
use serde::Deserialize;
pub use tools::tools;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Record {
    pub id: RequestId,
    pub number: i64,
    pub kind: RequestKind,
    pub employee_id: EmployeeId,
    /// That employee's name, which is read with the record and not stored in it.
    pub requester: String,
    requester_standing: Standing,
    pub title: String,
    pub status: Status,
    /// Grows with every change, so that a write names exactly what was shown.
    pub revision: i64,
    total: Option<i64>,
    currency: Currency,
    pub flags: Vec<Flag>,
    pub steps: Vec<Step>,
    /// Who approved each step so far. Its length is the current step.
    pub approvers: Vec<EmployeeId>,
    /// Whose queue it is in, while it is submitted.
    #[serde(deserialize_with = "store::read_holder")]
    pub waiting_on: Option<Holder>,
    pub waiting_since: Option<NaiveDate>,
    /// What saving adds to its timeline.
    #[serde(skip)]
    new_events: Vec<Event>,
}

impl Record {
    pub fn new(kind: &dyn Kind, number: i64, employee_id: &EmployeeId, requester: String) -> Self {
        Self {
            id: RequestId::new(format!("{}-{number}", kind.letter())),
            number,
            kind: kind.name(),
            employee_id: employee_id.clone(),
            requester,
            requester_standing: Standing::Active,
            title: String::new(),
            status: Status::Draft,
            revision: 0,
            total: None,
            currency: Currency::NONE,
            flags: Vec::new(),
            steps: Vec::new(),
            approvers: Vec::new(),
            waiting_on: None,
            waiting_since: None,
            new_events: Vec::new(),
        }
    }

    pub fn is_stored(&self) -> bool {
        self.revision > 0
    }

    pub fn is_from_leaver(&self) -> bool {
        !self.requester_standing.has_access()
    }

    /// The money at stake, if there is any.
    pub fn amount(&self) -> Option<Money> {
        self.total.map(|minor| self.currency.minor(minor))
    }

    pub fn set_amount(&mut self, amount: Option<Money>) {
        self.total = amount.map(|money| money.minor);
        self.currency = amount.map_or(Currency::NONE, |money| money.currency);
    }

    pub fn note_with_reason(&mut self, day: NaiveDate, what: Happening, reason: String) {
        self.new_events.push(Event { day, what, comment: Some(reason) });
    }

    pub fn note(&mut self, day: NaiveDate, what: Happening) {
        self.new_events.push(Event { day, what, comment: None });
    }
}
