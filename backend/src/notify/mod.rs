//! Notifications, because a chat cannot send any. Each becomes a job in the transaction that causes it.
//!
//! A message holds no amount and nothing that a person typed: it says what happened, and links to the portal.

mod mail;
mod webhook;

pub use mail::check_settings;
use portal_config::Settings;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    Portal,
    approvals::Record,
    db::{Db, Transaction},
    jobs::{self, Kind, Worker},
    people,
};

#[derive(Clone, Copy)]
pub enum News {
    Waiting,
    NeedsApprover,
    /// To the requester: approved, returned, rejected or paid.
    Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Message {
    Mail { to: String, subject: String, url: String },
    Webhook(serde_json::Value),
}

pub async fn enqueue(
    tx: &Transaction,
    settings: &Settings,
    record: &Record,
    news: News,
    recipients: &[String],
) -> anyhow::Result<()> {
    if settings.smtp.is_none() && settings.webhook.is_none() {
        return Ok(());
    }
    let (requester, status) =
        (people::store::name_of(tx, &record.employee_id).await?, record.status.label().to_lowercase());
    let (event, ending) = match news {
        News::Waiting => ("waiting", "is waiting for approval".to_owned()),
        News::NeedsApprover => ("needs_approver", "needs an approver".to_owned()),
        News::Outcome => (status.as_str(), format!("was {status}")),
    };
    let text = format!("{} {} from {requester} {ending}", record.kind().label(), record.id);
    let url = settings.url(&format!("/portal/request?id={}", record.id));
    let (mut messages, mut people) = (Vec::new(), Vec::new());
    for id in recipients {
        let recipient = people::store::get(tx, id).await?;
        if recipient.is_active {
            people.push(json!({ "id": id, "email": recipient.email }));
            let address = recipient.email.filter(|_| settings.smtp.is_some());
            messages.extend(address.map(|to| Message::Mail { to, subject: text.clone(), url: url.clone() }));
        }
    }
    if settings.webhook.is_some() {
        // Chat tools that show `text` read angle brackets as links and mentions.
        let text = text.replace(['<', '>'], " ");
        messages.push(Message::Webhook(
            json!({ "event": event, "request": record.id, "recipients": people, "text": text, "url": url }),
        ));
    }
    for message in messages {
        let channel = if matches!(message, Message::Mail { .. }) { Kind::Mail } else { Kind::Webhook };
        jobs::add(tx, channel, &message).await?;
    }
    Ok(())
}

pub async fn undelivered(db: &Db) -> anyhow::Result<i64> {
    Ok(jobs::count(db, Kind::Mail).await? + jobs::count(db, Kind::Webhook).await?)
}

pub async fn deliver_forever(portal: &Portal) {
    let settings = &portal.settings;
    let send = |id: String, message| async move {
        match message {
            Message::Mail { to, subject, url } => mail::send(settings, &id, &to, &subject, &url).await,
            Message::Webhook(event) => webhook::send(settings, portal.http()?, &id, event).await,
        }
    };
    let work_on = |kind, is_set_up: bool| async move {
        if !is_set_up {
            return std::future::pending().await;
        }
        Worker { db: &portal.db, clock: &portal.clock, kind }.work_forever(send).await;
    };
    tokio::join!(work_on(Kind::Mail, settings.smtp.is_some()), work_on(Kind::Webhook, settings.webhook.is_some()));
}
