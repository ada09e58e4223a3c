//! Notifications, because a chat cannot send any. Each becomes a job in the transaction that causes it.
//!
//! A message holds no amount and nothing that a person typed: it says what happened, and links to the portal.

mod mail;
mod webhook;

pub use mail::check_settings;
use mcp_app_words::ENGLISH;
use portal_frontend::{Phrase, Worded, words as t};
use portal_model::{EmployeeId, News, RequestId, RequestKind};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    db::Reader,
    jobs::{self, Kind, Worker},
    people::{self, Employee},
    portal::{Operation, Portal},
};

/// Names, addresses and languages are looked up when it is sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Notification {
    pub news: News,
    pub kind: RequestKind,
    pub request: RequestId,
    pub requester: EmployeeId,
    pub recipients: Vec<EmployeeId>,
}

pub async fn enqueue(op: &Operation<'_>, notification: Notification) -> anyhow::Result<()> {
    if op.settings.webhook.is_some() {
        jobs::add(op, Kind::Webhook, &notification).await?;
    }
    // One job for each mail, so that a retry for one recipient sends nobody else a second.
    for recipient in notification.recipients.iter().filter(|_| op.settings.smtp.is_some()) {
        jobs::add(op, Kind::Mail, &Notification { recipients: vec![recipient.clone()], ..notification.clone() })
            .await?;
    }
    Ok(())
}

pub async fn undelivered(db: &Reader) -> anyhow::Result<i64> {
    Ok(jobs::count(db, Kind::Mail).await? + jobs::count(db, Kind::Webhook).await?)
}

pub async fn deliver_forever(portal: &Portal) {
    let worker = |kind| Worker { db: &portal.db, clock: &portal.clock, kind };
    let mail = async {
        if portal.settings.smtp.is_some() {
            worker(Kind::Mail).work_forever(|id, notification| send_mail(portal, id, notification)).await;
        }
    };
    let webhook = async {
        if portal.settings.webhook.is_some() {
            worker(Kind::Webhook).work_forever(|id, notification| post(portal, id, notification)).await;
        }
    };
    tokio::join!(mail, webhook);
}

struct Message {
    subject: Phrase,
    url: String,
    /// Less whoever has left since.
    recipients: Vec<Employee>,
}

impl Notification {
    async fn message(&self, portal: &Portal) -> anyhow::Result<Message> {
        let requester = people::store::name_of(&portal.db, &self.requester).await?;
        let request = t::news_subject(self.kind.words(), self.request.as_str(), requester);
        let subject = match self.news {
            News::Waiting => t::news_waiting(request),
            News::NeedsApprover => t::news_needs_approver(request),
            News::Approved => t::news_approved(request),
            News::Returned => t::news_returned(request),
            News::Rejected => t::news_rejected(request),
            News::Paid => t::news_paid(request),
        };
        let mut recipients = Vec::new();
        for id in &self.recipients {
            recipients.push(people::store::get(&portal.db, id).await?);
        }
        recipients.retain(|recipient| recipient.standing.has_access());
        Ok(Message { subject, url: portal.settings.url(&format!("/portal/request?id={}", self.request)), recipients })
    }
}

async fn send_mail(portal: &Portal, id: String, notification: Notification) -> anyhow::Result<()> {
    let Message { subject, url, recipients } = notification.message(portal).await?;
    let Some(Employee { email: Some(address), language, .. }) = recipients.first() else { return Ok(()) };
    mail::send(&portal.settings, &id, address, &subject.text(language.as_deref().unwrap_or(ENGLISH)), &url).await
}

/// In English, because a program or a shared channel reads it.
async fn post(portal: &Portal, id: String, notification: Notification) -> anyhow::Result<()> {
    let Message { subject, url, recipients } = notification.message(portal).await?;
    let recipients: Vec<_> = recipients.iter().map(|it| json!({ "id": it.id, "email": it.email })).collect();
    let event = json!({
        "event": notification.news,
        "request": notification.request,
        "recipients": recipients,
        // Chat tools that show `text` read angle brackets as links and mentions.
        "text": subject.to_string().replace(['<', '>'], " "),
        "url": url,
    });
    webhook::send(&portal.settings, portal.http()?, &id, event).await
}
