//! What needs a person, each with the way to its remedy.

use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{ArrivalState, FeedFault, MILEAGE, SourceId};
use serde::{Deserialize, Serialize};

use crate::{
    Worded, category, mileage_scheme_name, scheme_name,
    spelling::{date, month},
    words as t,
};

#[derive(Serialize, Deserialize)]
pub struct Standings {
    pub concerns: Vec<Concern>,
    /// Each with whether it is done.
    pub steps: Vec<(SetUpStep, bool)>,
}

impl Standings {
    pub fn is_calm(&self) -> bool {
        self.steps.is_empty() && !self.concerns.iter().any(Concern::needs_person)
    }
}

#[derive(Serialize, Deserialize)]
pub enum Concern {
    File { id: String, name: String, source: Option<String>, state: ArrivalState },
    Failing { name: String, fault: FeedFault, lasts: bool },
    PayMissing { id: SourceId, name: String, due: NaiveDate },
    Stale { id: SourceId, name: String, days: usize },
    Drafts { count: usize, pay_date: NaiveDate },
    LockedOut(usize),
    NoApprover(usize),
    Undelivered(usize),
    RatesEnd { category: String, scheme: String, name: Option<String>, last_day: NaiveDate, has_ended: bool },
}

impl Concern {
    /// A claim without a rate waits for one, and tells finance itself.
    pub fn needs_person(&self) -> bool {
        !matches!(self, Self::RatesEnd { .. } | Self::Failing { lasts: false, .. })
    }

    /// A label and a path.
    pub fn remedy(&self) -> (Phrase, String) {
        match self {
            Self::File { id, .. } => (t::open_file(), format!("/portal/admin?file={id}")),
            Self::PayMissing { .. } | Self::Stale { .. } => (t::upload_it(), "/portal/admin#import".into()),
            Self::Drafts { .. } => (t::pay_runs(), "/portal/admin#runs".into()),
            Self::LockedOut(_) => (t::see_who(), "/portal/admin/people?among=locked_out".into()),
            Self::NoApprover(_) => (t::approvals(), "/portal/approvals".into()),
            Self::RatesEnd { .. } => (t::rates(), "/portal/admin/rates".into()),
            Self::Failing { .. } | Self::Undelivered(_) => (t::whom_to_ask(), "/portal/directory?query=IT".into()),
        }
    }

    pub(super) fn waiting_file(&self) -> Option<&str> {
        if let Self::File { id, .. } = self { Some(id) } else { None }
    }

    pub(super) fn advice(&self) -> Option<Phrase> {
        Some(match self {
            Self::File { state: ArrivalState::HeldBack, .. } => t::held_back_advice(),
            Self::File { .. } => t::waiting_file_advice(),
            Self::PayMissing { .. } | Self::Stale { .. } => t::overdue_advice(),
            Self::Failing { .. } => t::failing_advice(),
            Self::Undelivered(_) => t::undelivered_advice(),
            _ => return None,
        })
    }
}

impl Worded for Concern {
    fn words(&self) -> Phrase {
        match self {
            Self::File { name, source, state, .. } => {
                let source = source.as_ref().filter(|it| *it != name);
                let file = source.map_or_else(|| Phrase::verbatim(name), |source| t::file_of_source(name, source));
                match state {
                    ArrivalState::HeldBack => t::file_held_back(file),
                    ArrivalState::Faulty => t::file_is_faulty(file),
                    _ => t::file_asks(file),
                }
            }
            Self::Failing { name, fault, .. } => t::feed_fails(name, fault.words()),
            Self::PayMissing { name, due, .. } => t::pay_is_missing(name, month(due), date(due)),
            Self::Stale { name, days, .. } => t::source_is_stale(name, *days),
            Self::Drafts { count: 1, pay_date, .. } => t::draft_waits(date(pay_date)),
            Self::Drafts { count, .. } => t::drafts_wait(*count),
            Self::LockedOut(count) => t::people_locked_out(*count),
            Self::NoApprover(count) => t::requests_without_approver(*count),
            Self::Undelivered(count) => t::messages_undelivered(*count),
            Self::RatesEnd { category: of, scheme, name, last_day, has_ended } => {
                let worded = if *has_ended { t::rates_have_ended } else { t::rates_will_end };
                let scheme =
                    if of == MILEAGE { mileage_scheme_name(scheme) } else { scheme_name(scheme, name.as_deref()) };
                worded(category(of), scheme, date(last_day))
            }
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum SetUpStep {
    People,
    Roles,
    Pay,
    Leave,
    Handbook,
    Contacts,
    SignIn,
    Mail,
    Feeds,
}

impl SetUpStep {
    /// `None` for what IT does.
    pub(super) fn path(self) -> Option<&'static str> {
        match self {
            Self::People | Self::Pay | Self::Leave | Self::Handbook => Some("#import"),
            Self::Roles => Some("/portal/admin/people"),
            Self::Contacts => Some("/portal/admin/contacts"),
            Self::SignIn | Self::Mail | Self::Feeds => None,
        }
    }
}

impl Worded for SetUpStep {
    fn words(&self) -> Phrase {
        match self {
            Self::People => t::set_up_people(),
            Self::Roles => t::set_up_roles(),
            Self::Pay => t::set_up_pay(),
            Self::Leave => t::set_up_leave(),
            Self::Handbook => t::set_up_handbook(),
            Self::Contacts => t::set_up_contacts(),
            Self::SignIn => t::set_up_sign_in(),
            Self::Mail => t::set_up_mail(),
            Self::Feeds => t::set_up_feeds(),
        }
    }
}
