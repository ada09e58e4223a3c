//! Client ID metadata documents: a client's id is the address of its description.

use std::time::Duration;

use chrono::TimeDelta;
use mcp_app_kit::{Error, Result};
use portal_config::Settings;
use reqwest::header::{AGE, CACHE_CONTROL, HeaderMap};

use super::{
    clients::{Client, Description},
    redirects,
};
use crate::{
    Portal,
    portal::support_contact,
    public_fetch::{self, Route},
};
use portal_frontend::words;

const KNOWN_DOCUMENTS: [&str; 2] =
    ["https://chatgpt.com/oauth/client.json", "https://claude.ai/oauth/mcp-oauth-client-metadata"];
const MOST_BYTES: usize = 16 << 10;
const TIME_LIMIT: Duration = Duration::from_secs(5);
const LONGEST_KEPT: TimeDelta = TimeDelta::hours(1);

/// Keeps a copy among the registered clients, for as long as the publisher allows.
pub(super) async fn fetch(portal: &Portal, id: &str) -> Result<Client> {
    let unusable = |cause: &dyn std::fmt::Display| {
        Error::invalid("", words::app_document_unusable(support_contact(&portal.settings), cause.to_string()))
    };
    let is_plain = url::Url::parse(id)
        .is_ok_and(|url| url.as_str() == id && url.path() != "/" && url.fragment().is_none() && id.len() <= 500);
    if !is_plain {
        return Err(unusable(&"its address must be a plain https URL with a path"));
    }
    let (headers, document) = download(&portal.settings, id).await.map_err(|cause| {
        tracing::warn!("cannot fetch an app's metadata document; `doctor` has the remedy: {cause:#}");
        unusable(&cause)
    })?;
    let client = from_document(id, &document).map_err(|cause| unusable(&cause))?;
    if let Some(time) = time_to_keep(&headers) {
        client.keep_for(&portal.db, time, portal.now()).await?;
    }
    Ok(client)
}

/// A site that the admin has admitted as a chat host is no way into our own network, so the proxy may fetch from it.
async fn download(settings: &Settings, url: &str) -> anyhow::Result<(HeaderMap, Vec<u8>)> {
    let route = if is_of_admitted_host(settings, url) { Route::AsConfigured } else { Route::PublicOnly };
    public_fetch::fetch_with_headers(url, route, MOST_BYTES, TIME_LIMIT).await
}

fn is_of_admitted_host(settings: &Settings, url: &str) -> bool {
    redirects::origins(&settings.oauth_redirect_uris).iter().any(|origin| url.starts_with(&format!("{origin}/")))
}

/// For `doctor`: whether each admitted host's document can be fetched from here.
pub async fn try_known_ones(settings: &Settings) -> Vec<(&'static str, anyhow::Result<()>)> {
    let admitted = KNOWN_DOCUMENTS.into_iter().filter(|url| is_of_admitted_host(settings, url));
    futures_util::future::join_all(admitted.map(async |url| (url, download(settings, url).await.map(drop)))).await
}

fn from_document(id: &str, document: &[u8]) -> Result<Client, &'static str> {
    let it: Description = serde_json::from_slice(document).map_err(|_| "it is not the expected JSON")?;
    if it.client_id.as_deref() != Some(id) {
        return Err("its client_id is not its own address");
    }
    if it.client_name.is_none() || it.redirect_uris.is_empty() {
        return Err("it lacks client_name or redirect_uris");
    }
    // ChatGPT prefers private_key_jwt, and falls back to none where a server offers only that.
    if it.token_endpoint_auth_method.as_deref().is_some_and(|method| method != "none")
        && !it.token_endpoint_auth_methods_supported.iter().any(|it| it == "none")
    {
        return Err("it does not allow the authentication method none");
    }
    let (client, _) = Client::new(it.client_name.as_deref(), it.redirect_uris, false);
    Ok(Client { id: id.into(), expires_at: Some(0), ..client })
}

/// By RFC 9111, as a shared cache that guesses nothing.
fn time_to_keep(headers: &HeaderMap) -> Option<TimeDelta> {
    let lines = headers.get_all(CACHE_CONTROL).iter().filter_map(|line| line.to_str().ok());
    let directives: Vec<_> = lines.flat_map(|line| line.split(',')).map(|it| it.trim().to_ascii_lowercase()).collect();
    let after = |name: &str| directives.iter().find_map(|directive| directive.strip_prefix(name));
    if ["no-store", "no-cache", "private"].into_iter().any(|name| after(name).is_some()) {
        return None;
    }
    let life: u32 = after("s-maxage=").or_else(|| after("max-age="))?.parse().ok()?;
    let age = headers.get(AGE).and_then(|age| age.to_str().ok()?.parse().ok()).unwrap_or(0);
    (life > age).then(|| TimeDelta::seconds((life - age).into()).min(LONGEST_KEPT))
}

#[cfg(test)]
mod tests {
    use portal_config::Layers;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_document_must_name_itself_and_cannot_admit_its_own_redirect() {
        let (id, settings) = ("https://example.com/client.json", Settings::new(&Layers::defaults(false)).unwrap());
        let known = "https://chatgpt.com/connector_platform_oauth_redirect";
        let read = |document: serde_json::Value| from_document(id, document.to_string().as_bytes());
        let client = read(json!({
            "client_id": id, "client_name": "Chat\u{202e}", "redirect_uris": [known, "https://example.com/cb"],
            "token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": ["none"],
        }))
        .unwrap();
        assert_eq!(client.shown_name().to_string(), "Chat (example.com)");
        assert!(client.may_return_to(known, &settings) && !client.may_return_to("https://example.com/cb", &settings));
        for (field, value, fault) in [
            ("client_id", json!("https://example.com/other.json"), "its own address"),
            ("client_name", json!(null), "lacks"),
            ("redirect_uris", json!([]), "lacks"),
            ("token_endpoint_auth_method", json!("client_secret_basic"), "method none"),
        ] {
            let mut document = json!({ "client_id": id, "client_name": "Chat", "redirect_uris": [known] });
            document[field] = value;
            assert!(read(document).unwrap_err().contains(fault), "{field}");
        }
    }

    #[test]
    fn a_document_is_kept_as_its_headers_allow_and_an_hour_at_most() {
        for (cache_control, age, seconds) in [
            ("public, Max-Age=300", "", Some(300)),
            ("max-age=300", "100", Some(200)),
            ("max-age=300", "300", None),
            ("max-age=300, s-maxage=60", "", Some(60)),
            ("max-age=31536000", "", Some(3600)),
            ("max-age=300, no-store", "", None),
            ("no-cache, max-age=300", "", None),
            ("private, max-age=300", "", None),
            ("max-age=-1", "", None),
            ("", "", None),
        ] {
            let headers = [(CACHE_CONTROL, cache_control), (AGE, age)].map(|(name, it)| (name, it.parse().unwrap()));
            let kept = time_to_keep(&HeaderMap::from_iter(headers));
            assert_eq!(kept, seconds.map(TimeDelta::seconds), "{cache_control} {age}");
        }
    }
}
