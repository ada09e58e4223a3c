//! Personal details changed through the portal, which stand over the HR system's until it catches up.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use portal_model::{Detail, DetailChange, DetailValue, EmergencyContact, PersonalDetails, RequestId};
use serde::{Deserialize, Serialize};

use super::Employee;

pub type Approved = BTreeMap<Detail, ApprovedValue>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApprovedValue {
    pub value: DetailValue,
    pub approved_on: NaiveDate,
    pub request: RequestId,
    /// Values approved before this one, which may still be on their way to the HR system.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<DetailValue>,
}

impl Employee {
    pub fn details(&self) -> PersonalDetails {
        let mut details = self.personal.clone();
        let is_other =
            |it: &&EmergencyContact| self.personal.emergency_contacts.iter().all(|first| first.name != it.name);
        details.emergency_contacts.extend(self.more_contacts.iter().flatten().filter(is_other).cloned());
        for (detail, approved) in self.changes.iter().flatten() {
            details.set(*detail, approved.value.clone());
        }
        details
    }

    /// Drops each approved value that the HR system now holds, or that it has since replaced with one of its own.
    pub fn catch_up(&mut self, before: &PersonalDetails) {
        let Some(mut changes) = self.changes.take() else { return };
        let is_settled = |detail: Detail, approved: &ApprovedValue| {
            let imported = self.personal.get(detail);
            let is_imported = |value: &DetailValue| as_a_file_holds_it(value) == as_a_file_holds_it(&imported);
            match imported == before.get(detail) {
                true => imported == approved.value && approved.earlier.is_empty(),
                false => is_imported(&approved.value) || !approved.earlier.iter().any(is_imported),
            }
        };
        changes.retain(|detail, approved| !is_settled(*detail, approved));
        self.changes = Some(changes).filter(|changes| !changes.is_empty());
    }

    pub fn with_approved(&self, changes: &[DetailChange], request: &RequestId, today: NaiveDate) -> Self {
        let mut changed = self.clone();
        let approved = changed.changes.get_or_insert_default();
        for DetailChange { field, after, .. } in changes {
            let earlier = approved.remove(field).map_or(Vec::new(), |old| [old.earlier, vec![old.value]].concat());
            let value = ApprovedValue { value: after.clone(), approved_on: today, request: request.clone(), earlier };
            approved.insert(*field, value);
        }
        if changes.iter().any(|change| change.field == Detail::EmergencyContacts) {
            changed.more_contacts = Some(changed.details().emergency_contacts.into_iter().skip(1).collect());
        }
        changed.catch_up(&self.personal);
        changed
    }
}

/// A file has room for one emergency contact.
fn as_a_file_holds_it(value: &DetailValue) -> DetailValue {
    match value {
        DetailValue::Contacts(contacts) => DetailValue::Contacts(contacts.iter().take(1).cloned().collect()),
        text => text.clone(),
    }
}
