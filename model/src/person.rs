use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

named_enum! {
    /// Where a person stands with the company.
    #[derive(Default)]
    Standing {
        /// Before their first day. They can sign in, but are in no directory, and are nobody's manager or stand-in.
        #[default]
        Joining = "joining",
        Active = "active",
        Left = "left",
        /// A leaver before the day on which they come back. They cannot sign in yet.
        Returning = "returning",
    }
}

impl Standing {
    pub fn has_access(self) -> bool {
        matches!(self, Self::Joining | Self::Active)
    }
}

// What a person may ask to change about themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PersonalDetails {
    pub preferred_name: Option<String>,
    pub phone: Option<String>,
    pub address: Option<String>,
    pub emergency_contacts: Vec<EmergencyContact>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EmergencyContact {
    #[schemars(length(min = 1, max = 200))]
    pub name: String,
    #[schemars(length(max = 200))]
    pub relation: Option<String>,
    #[schemars(length(max = 200))]
    pub phone: Option<String>,
}

/// Something that an export says of a person or a payslip, under the export's own label. The portal only shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Labelled {
    pub label: String,
    pub value: String,
}

named_enum! {
    Detail {
        PreferredName = "preferred_name",
        Phone = "phone",
        Address = "address",
        EmergencyContacts = "emergency_contacts",
    }
}

/// The value of one [`Detail`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum DetailValue {
    Text(Option<String>),
    Contacts(Vec<EmergencyContact>),
}

impl DetailValue {
    /// On one line, and empty where there is none.
    pub fn spelt(&self) -> String {
        let contact = |it: &EmergencyContact| {
            let parts = [Some(&it.name), it.relation.as_ref(), it.phone.as_ref()];
            parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(", ")
        };
        match self {
            Self::Text(text) => text.clone().unwrap_or_default(),
            Self::Contacts(contacts) => contacts.iter().map(contact).collect::<Vec<_>>().join("; "),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailChange {
    pub field: Detail,
    pub before: DetailValue,
    pub after: DetailValue,
}

impl PersonalDetails {
    pub const MOST_EMERGENCY_CONTACTS: usize = 3;

    pub fn get(&self, detail: Detail) -> DetailValue {
        match detail {
            Detail::PreferredName => DetailValue::Text(self.preferred_name.clone()),
            Detail::Phone => DetailValue::Text(self.phone.clone()),
            Detail::Address => DetailValue::Text(self.address.clone()),
            Detail::EmergencyContacts => DetailValue::Contacts(self.emergency_contacts.clone()),
        }
    }

    pub fn set(&mut self, detail: Detail, value: DetailValue) {
        let (text, contacts) = match value {
            DetailValue::Text(text) => (text, Vec::new()),
            DetailValue::Contacts(contacts) => (None, contacts),
        };
        match detail {
            Detail::PreferredName => self.preferred_name = text,
            Detail::Phone => self.phone = text,
            Detail::Address => self.address = text,
            Detail::EmergencyContacts => self.emergency_contacts = contacts,
        }
    }

    pub fn with(mut self, changes: &[DetailChange]) -> Self {
        changes.iter().for_each(|change| self.set(change.field, change.after.clone()));
        self
    }

    pub fn changes_to(&self, wanted: &Self) -> Vec<DetailChange> {
        let change = |&field| DetailChange { field, before: self.get(field), after: wanted.get(field) };
        Detail::ALL.iter().map(change).filter(|change| change.before != change.after).collect()
    }
}
