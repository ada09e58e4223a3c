//! Reaching whom to ask.

use askama::filters::urlencode_strict;
use chrono::NaiveDate;
use mcp_app_words::{Phrase, Spelling};
use portal_model::{Contact, is_safe_link};

use crate::{Worded, spelling, words as t};

fn encoded(text: &str) -> String {
    urlencode_strict(text).map(|it| it.to_string()).unwrap_or_default()
}

pub fn mail_link(address: &str) -> String {
    format!("mailto:{}", encoded(address).replace("%40", "@"))
}

/// A view may be given any data, so its links are checked again here.
pub fn web_link(contact: &Contact) -> Option<&str> {
    contact.link.as_deref().filter(|link| is_safe_link(link))
}

struct Message {
    address: String,
    subject: Phrase,
    body: Phrase,
}

impl Spelling for Message {
    fn text(&self, locale: &str) -> String {
        let [subject, body] = [&self.subject, &self.body].map(|words| encoded(&words.text(locale)));
        format!("{}?subject={subject}&body={body}", mail_link(&self.address))
    }
}

/// A link to a message about a payslip that is filled in, or else to the contact's page.
pub fn pay_query(
    contact: &Contact,
    pay_date: NaiveDate,
    net: Phrase,
    facts: impl IntoIterator<Item = Phrase>,
) -> Option<Phrase> {
    let Some(address) = contact.email.clone() else { return web_link(contact).map(Phrase::verbatim) };
    let lines = [t::query_net(spelling::date(pay_date), net)].into_iter().chain(facts);
    let body = Phrase::joined(lines.chain([Phrase::verbatim(""), t::query_prompt()]), "\r\n");
    Some(Phrase::spelt(Message { address, subject: t::query_subject(spelling::date(pay_date)), body }))
}

/// For a model.
pub fn in_text(contact: &Contact) -> String {
    let ways: Vec<_> = [&contact.name, &contact.email, &contact.link].into_iter().flatten().cloned().collect();
    format!("{}: {}", contact.topic.words(), ways.join(", "))
}

/// For a model, where the portal cannot do something.
pub fn whom(contact: Option<&Contact>) -> String {
    contact.map_or("Ask HR.".into(), |it| format!("{}.", in_text(it)))
}
