//! Personal details changed through the portal, which stand over the HR system's until it catches up.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use portal_model::{Detail, DetailChange, DetailValue, EmergencyContact, PersonalDetails, RequestId};
use serde::{Deserialize, Serialize};

use super::Employee;
use crate::spelling;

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

    /// Drops each approved value that the HR system now holds.
    pub fn catch_up(&mut self, before: &PersonalDetails) {
        let Some(mut changes) = self.changes.take() else { return };
        let is_settled = |detail: Detail, approved: &ApprovedValue| {
            let imported = self.personal.get(detail);
            match say_the_same(&imported, &before.get(detail)) {
                true => imported == approved.value && approved.earlier.is_empty(),
                false => say_the_same(&imported, &approved.value),
            }
        };
        changes.retain(|detail, approved| !is_settled(*detail, approved));
        self.changes = Some(changes).filter(|changes| !changes.is_empty());
    }

    /// The approved values against which the HR system has just set a new one of its own.
    pub fn contested_since(&self, before: &PersonalDetails) -> Vec<(Detail, ApprovedValue)> {
        let is_contested = |(detail, approved): &(&Detail, &ApprovedValue)| {
            let known = [before.get(**detail)];
            !known.iter().chain(&approved.earlier).any(|value| say_the_same(value, &self.personal.get(**detail)))
        };
        self.changes.iter().flatten().filter(is_contested).map(|(detail, it)| (*detail, it.clone())).collect()
    }

    pub fn give_way(&mut self, detail: Detail) {
        self.changes.take_if(|changes| changes.remove(&detail).is_some() && changes.is_empty());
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

/// Whatever their case, accents and punctuation. A file has room for one emergency contact.
fn say_the_same(one: &DetailValue, other: &DetailValue) -> bool {
    let key = |value: &DetailValue| match value {
        DetailValue::Contacts(all) => {
            spelling::key(&DetailValue::Contacts(all.iter().take(1).cloned().collect()).spelt())
        }
        text => spelling::key(&text.spelt()),
    };
    key(one) == key(other)
}
