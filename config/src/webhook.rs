use anyhow::bail;
use url::Url;

use crate::{Layers, Secret};

#[derive(Clone, Debug)]
pub struct Webhook {
    pub url: Secret,
    pub format: WebhookFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WebhookFormat {
    /// The portal's own event, for a program.
    Json,
    Slack,
    Teams,
    GoogleChat,
}

impl Webhook {
    pub(crate) fn from_layers(layers: &Layers) -> anyhow::Result<Option<Self>> {
        let Some(url) = layers.optional::<Url>("webhook_url")? else { return Ok(None) };
        let format = match layers.optional::<String>("webhook_format")?.map(|name| name.to_lowercase()).as_deref() {
            None => format_of(&url),
            Some("json") => WebhookFormat::Json,
            Some("slack") => WebhookFormat::Slack,
            Some("teams") => WebhookFormat::Teams,
            Some("google-chat") => WebhookFormat::GoogleChat,
            Some(_) => bail!("WEBHOOK_FORMAT must be one of json, slack, teams, google-chat"),
        };
        Ok(Some(Self { url: url.as_str().parse()?, format }))
    }
}

/// Teams and Slack's workflows cannot be told from flows that expect the portal's own event, so those need the setting.
fn format_of(url: &Url) -> WebhookFormat {
    match url.host_str() {
        Some("hooks.slack.com") if url.path().starts_with("/services/") => WebhookFormat::Slack,
        Some("chat.googleapis.com") => WebhookFormat::GoogleChat,
        _ => WebhookFormat::Json,
    }
}
