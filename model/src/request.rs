use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{BatchNumber, Detail, EmployeeId, Flag, Money, Role};

named_enum! {
    RequestKind {
        Trip = "trip",
        Claim = "claim",
        ProfileChange = "profile_change",
        Letter = "letter",
        SalaryLetter = "salary_letter",
    }
}

named_enum! {
    Status {
        Draft = "draft",
        Submitted = "submitted",
        Returned = "returned",
        Approved = "approved",
        Rejected = "rejected",
        Withdrawn = "withdrawn",
        Exported = "exported",
        Paid = "paid",
    }
}

impl Status {
    pub fn is_editable(self) -> bool {
        matches!(self, Self::Draft | Self::Returned)
    }
}

named_enum! {
    /// Who decides one step of a request.
    Step { Manager = "manager", Finance = "finance", Admin = "admin", Payroll = "payroll" }
}

impl Step {
    pub fn role(self) -> Option<Role> {
        match self {
            Self::Manager => None,
            Self::Finance => Some(Role::Finance),
            Self::Admin => Some(Role::Admin),
            Self::Payroll => Some(Role::Payroll),
        }
    }
}

named_enum! {
    Decision { Approve = "approve", Return = "return", Reject = "reject" }
}

/// Whose turn it is. `P` is how a person is given: stored by their id, and shown by their name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder<P = EmployeeId> {
    Person(P),
    Role(Role),
    /// There is no approver, so any admin who is not involved may decide.
    Nobody,
}

impl<P> Holder<P> {
    pub fn person(&self) -> Option<&P> {
        if let Self::Person(person) = self { Some(person) } else { None }
    }

    pub fn map<Q>(&self, convert: impl Fn(&P) -> Q) -> Holder<Q> {
        match self {
            Self::Person(person) => Holder::Person(convert(person)),
            Self::Role(role) => Holder::Role(*role),
            Self::Nobody => Holder::Nobody,
        }
    }
}

/// One entry in a request's timeline.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Event {
    pub day: NaiveDate,
    pub what: Happening,
    pub comment: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Happening<P = EmployeeId> {
    Drafted,
    Submitted,
    Withdrawn,
    Decided {
        decision: Decision,
        by: P,
        in_place_of: Option<Mentioned<P>>,
    },
    Moved {
        to: Holder<Mentioned<P>>,
    },
    Batched {
        batch: BatchNumber,
    },
    Paid,
    Flagged {
        flag: Flag,
    },
    Reduced {
        line: usize,
        by: P,
        to: Money,
    },
    TakenOutOfBatch {
        batch: BatchNumber,
    },
    /// A line that was waiting for a rate has its amount.
    Priced,
    /// It needed no approval.
    TookEffect,
    /// An import had another value for a detail that it changed.
    Contested {
        field: Detail,
        was_replaced: bool,
    },
}

/// A person in an event. Schema 1 kept only their name, and a name that is not one person's alone stays a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Mentioned<P = EmployeeId> {
    Known(P),
    Named { name: String },
}

impl<P> Mentioned<P> {
    fn known(&self) -> Option<&P> {
        if let Self::Known(person) = self { Some(person) } else { None }
    }

    fn map<Q>(&self, convert: impl Fn(&P) -> Q) -> Mentioned<Q> {
        match self {
            Self::Known(person) => Mentioned::Known(convert(person)),
            Self::Named { name } => Mentioned::Named { name: name.clone() },
        }
    }
}

impl<P> Happening<P> {
    /// The same as its `is` in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Drafted => "drafted",
            Self::Submitted => "submitted",
            Self::Withdrawn => "withdrawn",
            Self::Decided { .. } => "decided",
            Self::Moved { .. } => "moved",
            Self::Batched { .. } => "batched",
            Self::Paid => "paid",
            Self::Flagged { .. } => "flagged",
            Self::Reduced { .. } => "reduced",
            Self::TakenOutOfBatch { .. } => "taken_out_of_batch",
            Self::Priced => "priced",
            Self::TookEffect => "took_effect",
            Self::Contested { .. } => "contested",
        }
    }

    pub fn decider(&self) -> Option<&P> {
        if let Self::Decided { by, .. } = self { Some(by) } else { None }
    }

    pub fn people(&self) -> impl Iterator<Item = &P> {
        let mentioned = match self {
            Self::Decided { in_place_of, .. } => in_place_of.as_ref(),
            Self::Moved { to } => to.person(),
            _ => None,
        };
        let reducer = if let Self::Reduced { by, .. } = self { Some(by) } else { None };
        self.decider().into_iter().chain(reducer).chain(mentioned.and_then(Mentioned::known))
    }

    pub fn map<Q>(&self, convert: impl Fn(&P) -> Q) -> Happening<Q> {
        match self {
            Self::Drafted => Happening::Drafted,
            Self::Submitted => Happening::Submitted,
            Self::Withdrawn => Happening::Withdrawn,
            Self::Decided { decision, by, in_place_of } => Happening::Decided {
                decision: *decision,
                by: convert(by),
                in_place_of: in_place_of.as_ref().map(|person| person.map(&convert)),
            },
            Self::Moved { to } => Happening::Moved { to: to.map(|person| person.map(&convert)) },
            Self::Batched { batch } => Happening::Batched { batch: *batch },
            Self::Paid => Happening::Paid,
            Self::Flagged { flag } => Happening::Flagged { flag: flag.clone() },
            Self::Reduced { line, by, to } => Happening::Reduced { line: *line, by: convert(by), to: *to },
            Self::TakenOutOfBatch { batch } => Happening::TakenOutOfBatch { batch: *batch },
            Self::Priced => Happening::Priced,
            Self::TookEffect => Happening::TookEffect,
            &Self::Contested { field, was_replaced } => Happening::Contested { field, was_replaced },
        }
    }
}

named_enum! {
    /// What a notification says.
    News {
        Waiting = "waiting",
        NeedsApprover = "needs_approver",
        Approved = "approved",
        Returned = "returned",
        Rejected = "rejected",
        Paid = "paid",
        Contested = "contested",
        Payslip = "payslip",
        Document = "document",
        PersonalEmail = "personal_email",
        Left = "left",
        NeedsRate = "needs_rate",
        StillWaiting = "still_waiting",
        FileWaits = "file_waits",
        DraftWaits = "draft_waits",
        Overdue = "overdue",
    }
}
