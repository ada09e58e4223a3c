//! People's accounts: who can sign in, through what, and with which roles.

use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{EmployeeId, Role, Standing};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Connection, ErasurePlan, Frame, SCRIPT, STYLE};
use crate::{Worded, spelling, views::Paging, words as t};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    #[default]
    Everyone,
    LockedOut,
    WithRoles,
    Leavers,
}

#[derive(Serialize, Deserialize)]
pub struct Account {
    pub id: EmployeeId,
    pub name: String,
    pub email: Option<String>,
    pub job_title: Option<String>,
    pub standing: Standing,
    pub leaves_on: Option<NaiveDate>,
    pub is_locked_out: bool,
    /// With a company account.
    pub has_signed_in: bool,
    #[serde(default)]
    pub roles: Vec<Role>,
}

impl Account {
    /// Its words, and the class of its badge.
    fn state(&self) -> (Phrase, &'static str) {
        match self.standing {
            Standing::Left | Standing::Returning => (t::account_left(), ""),
            _ if self.is_locked_out && self.email.is_none() => (t::account_without_address(), "warn"),
            _ if self.is_locked_out => (t::account_shares_address(), "warn"),
            _ if self.has_signed_in => (t::account_signed_in(), "good"),
            _ => (t::account_not_signed_in(), ""),
        }
    }

    fn facts(&self) -> Phrase {
        let own = [Some(self.id.as_str()), self.email.as_deref(), self.job_title.as_deref()].into_iter().flatten();
        let last_day = self.leaves_on.map(|day| t::last_day_on(spelling::date(day)));
        Phrase::joined(own.map(Phrase::verbatim).chain(last_day), " · ")
    }
}

#[derive(Template)]
#[template(path = "pages/people.html")]
pub struct PeoplePage {
    pub frame: Frame,
    pub query: String,
    pub among: String,
    pub accounts: Vec<Account>,
    pub paging: Paging,
    pub has_erased: bool,
}

impl PeoplePage {
    fn groups() -> [(&'static str, Phrase); 4] {
        [
            ("everyone", t::among_everyone()),
            ("locked_out", t::among_locked_out()),
            ("with_roles", t::among_with_roles()),
            ("leavers", t::records_leavers()),
        ]
    }
}

#[derive(Serialize, Deserialize)]
pub struct AccountDetail {
    pub account: Account,
    pub connections: Vec<Connection>,
    /// The roles that the viewer may grant or take away from this person.
    pub changeable: Vec<Role>,
    pub is_viewed_by_admin: bool,
}

#[derive(Template)]
#[template(path = "pages/person.html")]
pub struct PersonPage {
    pub frame: Frame,
    pub known: AccountDetail,
    pub new_key: Option<String>,
    pub is_done: bool,
}

fn role_hint(role: &Role) -> Phrase {
    match role {
        Role::Payroll => t::payroll_role_hint(),
        Role::Finance => t::finance_role_hint(),
        Role::Admin => t::admin_role_hint(),
    }
}

#[derive(Template)]
#[template(path = "pages/erase.html")]
pub struct ErasePage {
    pub frame: Frame,
    pub id: String,
    pub plan: ErasurePlan,
    pub revision: i64,
    pub error: Option<Phrase>,
}
