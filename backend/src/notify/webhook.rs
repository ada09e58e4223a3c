//! Posts one message to the webhook, in the shape that its service takes.

use anyhow::{Context, ensure};
use portal_config::{Settings, WebhookFormat};
use serde_json::{Value, json};

pub(super) async fn send(settings: &Settings, http: &reqwest::Client, id: &str, event: Value) -> anyhow::Result<()> {
    let webhook = settings.webhook.as_ref().context("WEBHOOK_URL is no longer set")?;
    let request = http.post(webhook.url.expose()).json(&body(webhook.format, id, event));
    let status = request.send().await.map_err(reqwest::Error::without_url)?.status();
    ensure!(status.is_success(), "the webhook answered {status}");
    Ok(())
}

/// The event's text holds a person's name, which must not turn into a link or a mention. It has no angle brackets.
fn body(format: WebhookFormat, id: &str, mut event: Value) -> Value {
    let [text, url] = ["text", "url"].map(|field| event[field].as_str().unwrap_or_default().to_owned());
    let label = portal_frontend::words::open_in_portal().to_string();
    match format {
        WebhookFormat::Json => {
            event["id"] = id.into();
            event
        }
        WebhookFormat::Slack => json!({ "text": format!("{}. <{url}|{label}>", text.replace('&', "&amp;")) }),
        WebhookFormat::GoogleChat => json!({ "text": format!("{text}. <{url}|{label}>") }),
        WebhookFormat::Teams => {
            let card = json!({
                "type": "AdaptiveCard",
                "version": "1.4",
                // A TextBlock would read the text as Markdown.
                "body": [{ "type": "RichTextBlock", "inlines": [{ "type": "TextRun", "text": text }] }],
                "actions": [{ "type": "Action.OpenUrl", "title": label, "url": url }],
            });
            let attachment = json!({ "contentType": "application/vnd.microsoft.card.adaptive", "content": card });
            json!({ "type": "message", "attachments": [attachment] })
        }
    }
}
