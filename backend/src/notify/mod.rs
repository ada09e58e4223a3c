//! Notifications, because a chat cannot send any. Each becomes a job in the transaction that causes it.
//!
//! A message holds no amount and nothing that a person typed: it says what happened, and links to the portal.

pub mod mail;
mod message;
mod webhook;

use chrono::NaiveDate;
pub use mail::check_settings;
use mcp_app_words::ENGLISH;
use message::Message;
use portal_config::Settings;
use portal_model::{EmployeeId, News, RequestId, RequestKind};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    db::Reader,
    jobs::{self, Kind},
    portal::{Operation, Portal},
};

pub const LEAVERS_PAGE: &str = "/portal/leavers";

/// Names, addresses and languages are looked up when it is sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notification {
    pub news: News,
    #[serde(flatten)]
    pub subject: Subject,
    pub recipients: Vec<EmployeeId>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Subject {
    Request { kind: RequestKind, request: RequestId, requester: EmployeeId },
    Payslip { pay_date: NaiveDate },
    Recipient {},
}

pub fn is_on(settings: &Settings) -> bool {
    settings.smtp.is_some() || settings.webhook.is_some()
}

pub async fn enqueue(op: &Operation<'_>, notification: Notification) -> anyhow::Result<()> {
    // These two are for one mailbox, and no channel.
    if op.settings.webhook.is_some() && !matches!(notification.news, News::PersonalEmail | News::Left) {
        jobs::add(op, Kind::Webhook, [&notification]).await?;
    }
    let Notification { news, subject, recipients } = notification;
    // One job for each mail, so that a retry for one recipient sends nobody else a second.
    let mails = recipients.into_iter().filter(|_| op.settings.smtp.is_some());
    jobs::add(op, Kind::Mail, mails.map(|it| Notification { news, subject: subject.clone(), recipients: vec![it] }))
        .await
}

/// For news that is about no request and no pay date.
pub async fn tell(op: &Operation<'_>, news: News, recipients: Vec<EmployeeId>) -> anyhow::Result<()> {
    if recipients.is_empty() {
        return Ok(());
    }
    enqueue(op, Notification { news, subject: Subject::Recipient {}, recipients }).await
}

/// That address decides who sees their pay once they have left, so their work address hears of each change.
pub async fn personal_email_changed(op: &Operation<'_>, employee: &EmployeeId) -> anyhow::Result<()> {
    op.audit("people.change_personal_email", employee).await?;
    tell(op, News::PersonalEmail, vec![employee.clone()]).await
}

pub async fn undelivered(db: &Reader) -> anyhow::Result<i64> {
    Ok(jobs::count(db, Kind::Mail).await? + jobs::count(db, Kind::Webhook).await?)
}

pub async fn deliver_forever(portal: &Portal) {
    let mail = async {
        if portal.settings.smtp.is_some() {
            portal.worker(Kind::Mail).work_forever(|id, notification| send_mail(portal, id, notification)).await;
        }
    };
    let webhook = async {
        if portal.settings.webhook.is_some() {
            portal.worker(Kind::Webhook).work_forever(|id, notification| post(portal, id, notification)).await;
        }
    };
    tokio::join!(mail, webhook);
}

async fn send_mail(portal: &Portal, id: String, notification: Notification) -> anyhow::Result<()> {
    let Message { subject, path, recipients } = Message::of(portal, &notification).await?;
    let Some(person) = recipients.first() else { return Ok(()) };
    let today = portal.settings.time_zone.date_at(portal.now());
    let (address, path) = match notification.news {
        News::PersonalEmail => (&person.email, path.as_str()),
        _ if person.standing_on(today).has_access() => (&person.email, path.as_str()),
        News::Payslip | News::Document | News::Left if person.may_fetch_documents(portal, today).await? => {
            (&person.personal_email, LEAVERS_PAGE)
        }
        _ => return Ok(()),
    };
    let Some(address) = address else { return Ok(()) };
    let subject = subject.text(person.language.as_deref().unwrap_or(ENGLISH));
    mail::send(&portal.settings, &id, address, &subject, &portal.settings.url(path)).await
}

/// In English, because a program or a shared channel reads it.
async fn post(portal: &Portal, id: String, notification: Notification) -> anyhow::Result<()> {
    let Message { subject, path, recipients } = Message::of(portal, &notification).await?;
    let present = recipients.iter().filter(|it| it.standing.has_access());
    let recipients: Vec<_> = present.map(|it| json!({ "id": it.id, "email": it.email })).collect();
    let request = match &notification.subject {
        Subject::Request { request, .. } => Some(request),
        _ if recipients.is_empty() => return Ok(()),
        _ => None,
    };
    let event = json!({
        "event": notification.news,
        "request": request,
        "recipients": recipients,
        // Chat tools that show `text` read angle brackets as links and mentions.
        "text": subject.to_string().replace(['<', '>'], " "),
        "url": portal.settings.url(&path),
    });
    webhook::send(&portal.settings, portal.http()?, &id, event).await
}
