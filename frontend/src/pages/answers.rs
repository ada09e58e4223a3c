//! HR's pages for the handbook, for whom to ask, and for time off.

use askama::Template;
use chrono::NaiveDate;
use mcp_app_words::Phrase;
use portal_model::{Audience, CompanyDay, Contact, DayKind, Matter};
use serde::{Deserialize, Serialize};

use super::{Frame, SCRIPT, STYLE};
use crate::{Worded, spelling, words as t};

#[derive(Serialize, Deserialize)]
pub struct PolicyRow {
    pub id: String,
    pub name: String,
    pub title: String,
    pub audience: Audience,
    pub imported_on: NaiveDate,
    pub digest: String,
}

#[derive(Template)]
#[template(path = "pages/handbook.html")]
pub struct HandbookPage {
    pub frame: Frame,
    pub policies: Vec<PolicyRow>,
}

/// An empty country stands for all of them.
#[derive(Serialize, Deserialize)]
pub struct KnownContacts {
    pub countries: Vec<String>,
    pub country: String,
    pub contacts: Vec<Contact>,
    pub revision: i64,
}

#[derive(Template)]
#[template(path = "pages/contacts.html")]
pub struct ContactsPage {
    pub frame: Frame,
    pub known: KnownContacts,
    pub is_saved: bool,
    /// With the name of its field, if it has one.
    pub error: Option<(String, Phrase)>,
}

impl ContactsPage {
    /// The label, the name and the value of each of a topic's fields.
    fn fields(&self, topic: &Matter) -> [(Phrase, String, &str); 3] {
        let stored = self.known.contacts.iter().find(|it| it.topic == *topic);
        let values =
            stored.map_or([""; 3], |it| [&it.name, &it.email, &it.link].map(|it| it.as_deref().unwrap_or_default()));
        let fields = [(t::contact_name(), "name", 0), (t::email(), "email", 1), (t::contact_link(), "link", 2)];
        fields.map(|(label, name, at)| (label, format!("{topic}.{name}"), values[at]))
    }

    fn error_in(&self, field: &str) -> Option<&Phrase> {
        self.error.as_ref().filter(|(own, _)| own == field).map(|(_, error)| error)
    }
}

#[derive(Serialize, Deserialize)]
pub struct TimeOffSettings {
    /// Each type of balance, and whether it is holiday.
    pub types: Vec<(String, Option<bool>)>,
    pub days: Vec<CompanyDay>,
    /// The countries and regions whose public holidays the portal lacks, each with the number of its people.
    pub unknown_places: Vec<(String, Option<String>, usize)>,
}

#[derive(Template)]
#[template(path = "pages/time-off.html")]
pub struct TimeOffPage {
    pub frame: Frame,
    pub known: TimeOffSettings,
    /// A new day's date, name, kind, country and region.
    pub typed: [String; 5],
    pub is_saved: bool,
    pub error: Option<Phrase>,
}
