//! Whom to ask, by topic and country.

use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use portal_frontend::{Worded, words as t};
use portal_model::{Contact, EmployeeId, Matter, is_safe_link};

use crate::{db::Reader, params, portal::Operation, spelling};

const LONGEST_NAME: usize = 120;
const LONGEST_ADDRESS: usize = 300;

/// One person's, with at most one for each topic.
pub struct Contacts(pub Vec<Contact>);

impl Contacts {
    /// Their country's contact outranks the company's, and `SUPPORT_CONTACT` stands in for "anything else".
    pub async fn of(db: &Reader, settings: &Settings, employee: &EmployeeId) -> anyhow::Result<Self> {
        let sql = "SELECT topic, name, email, link FROM contacts
            WHERE country IN ('', (SELECT country FROM employees WHERE id = $1)) ORDER BY country DESC";
        let mut contacts: Vec<Contact> = db.all(sql, &params![employee]).await?;
        contacts.extend(settings.support_contact.as_deref().map(from_setting));
        contacts.sort_by_key(|it| it.topic);
        contacts.dedup_by_key(|it| it.topic);
        Ok(Self(contacts))
    }

    /// Or else the one for anything else.
    pub fn about(&self, topic: Matter) -> Option<Contact> {
        self.0.iter().find(|it| [topic, Matter::AnythingElse].contains(&it.topic)).cloned()
    }

    /// Those whose topic, in any language, or whose name has every word of `query`.
    pub fn matching(mut self, query: &str) -> Vec<Contact> {
        let query = spelling::words(query);
        self.0.retain(|it| {
            let topics = it.topic.words().translations().into_iter().map(|(_, words)| words);
            let text = format!(" {}", spelling::words(&topics.chain(it.name.clone()).collect::<Vec<_>>().join(" ")));
            !query.is_empty() && query.split(' ').all(|word| text.contains(&format!(" {word}")))
        });
        self.0
    }
}

fn from_setting(text: &str) -> Contact {
    let email = spelling::is_email(text).then(|| text.to_owned());
    let link = (email.is_none() && is_safe_link(text)).then(|| text.to_owned());
    let name = (email.is_none() && link.is_none()).then(|| text.to_owned());
    Contact { topic: Matter::AnythingElse, name, email, link }
}

/// Those that are set for exactly this country, or with an empty one for all.
pub async fn set_for(db: &Reader, country: &str) -> anyhow::Result<Vec<Contact>> {
    db.all("SELECT topic, name, email, link FROM contacts WHERE country = $1 ORDER BY topic", &params![country]).await
}

pub async fn replace(op: &Operation<'_>, country: &str, contacts: &[Contact]) -> Result<()> {
    op.execute("DELETE FROM contacts WHERE country = $1", &params![country]).await?;
    for Contact { topic, name, email, link } in contacts {
        let fault = |field: &str, fault| Err(Error::invalid(format!("{topic}.{field}"), fault));
        let is_unfit = |text: &Option<String>, is_right: fn(&str) -> bool| {
            text.as_deref().is_some_and(|it| it.len() > LONGEST_ADDRESS || !is_right(it))
        };
        match () {
            () if [name, email, link].iter().all(|it| it.is_none()) => continue,
            () if is_unfit(name, |it| it.chars().count() <= LONGEST_NAME) => {
                return fault("name", t::too_many_characters(LONGEST_NAME));
            }
            () if is_unfit(email, spelling::is_email) => return fault("email", t::give_one_address()),
            () if is_unfit(link, is_safe_link) => return fault("link", t::give_whole_link()),
            () => {}
        }
        let sql = "INSERT INTO contacts (country, topic, name, email, link) VALUES ($1, $2, $3, $4, $5)";
        op.execute(sql, &params![country, topic, name, email, link]).await?;
    }
    Ok(op.audit("contacts.save", country).await?)
}
