//! The demo's people, whose keys are published.

use portal_frontend::{Phrase, words as t};
use portal_model::Role;

pub struct DemoPerson {
    pub label: fn() -> Phrase,
    pub key: &'static str,
    pub id: &'static str,
    pub roles: &'static [Role],
}

/// A call with no credential is the first.
pub const DEMO_PEOPLE: [DemoPerson; 4] = [
    DemoPerson { label: || t::demo_employee("Mina Aldane"), key: "demo-employee", id: "E1007", roles: &[] },
    DemoPerson { label: || t::demo_manager("Hugo Ferreira"), key: "demo-manager", id: "E1006", roles: &[] },
    DemoPerson {
        label: || t::demo_finance("Cleo Marchetti"),
        key: "demo-finance",
        id: "E1003",
        roles: &[Role::Finance],
    },
    DemoPerson {
        label: || t::demo_admin("Gita Rudkin"),
        key: "demo-admin",
        id: "E1004",
        roles: &[Role::Admin, Role::Payroll],
    },
];
