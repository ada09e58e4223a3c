//! Where a browser may be sent with a code.

use url::Url;

const LOOPBACK: &str = "loopback";

fn parse(uri: &str) -> Option<Url> {
    let is_plain = |url: &Url| url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    Url::parse(uri)
        .ok()
        .filter(|url| is_plain(url) && uri.len() <= 500 && uri.bytes().all(|byte| byte.is_ascii_graphic()))
}

pub fn is_loopback(uri: &str) -> bool {
    parse(uri).is_some_and(|url| {
        url.scheme() == "http" && matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    })
}

/// Https, or plain http to the same computer. MCP allows nothing else, whatever an admin lists.
pub fn is_safe(uri: &str) -> bool {
    is_loopback(uri) || parse(uri).is_some_and(|url| url.scheme() == "https")
}

/// What a person is shown of a URL.
pub fn host(uri: &str) -> String {
    parse(uri).and_then(|url| url.host_str().map(String::from)).unwrap_or_default()
}

/// The https origins in `OAUTH_REDIRECT_URIS`, which are those of the admitted chat hosts.
pub fn origins(admitted: &[String]) -> Vec<String> {
    let sites = admitted.iter().filter_map(|entry| parse(entry)).filter(|url| url.scheme() == "https");
    sites.map(|url| url.origin().ascii_serialization()).collect()
}

/// Whether an entry of `OAUTH_REDIRECT_URIS` can admit anything.
pub fn is_usable_entry(entry: &str) -> bool {
    entry == LOOPBACK || (is_safe(entry) && entry.strip_suffix('*').is_none_or(|prefix| prefix.ends_with('/')))
}

/// By `OAUTH_REDIRECT_URIS`.
pub fn is_admitted(uri: &str, admitted: &[String]) -> bool {
    let is_segment =
        |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let admits = |entry: &String| match entry.strip_suffix('*') {
        _ if entry == LOOPBACK => is_loopback(uri),
        Some(prefix) => prefix.ends_with('/') && uri.strip_prefix(prefix).is_some_and(is_segment),
        None => entry == uri,
    };
    is_safe(uri) && admitted.iter().any(admits)
}

/// To the letter, but for the port of a loopback address, which a native program cannot know beforehand.
pub fn matches(given: &str, registered: &str) -> bool {
    let without_port = |uri: &str| {
        let rest = uri.strip_prefix("http://")?;
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let host = authority.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(authority, |(host, _)| host);
        Some(format!("{host}{path}"))
    };
    given == registered
        || (is_loopback(given)
            && is_loopback(registered)
            && without_port(given).is_some_and(|it| Some(it) == without_port(registered)))
}

#[cfg(test)]
mod tests {
    use portal_config::{Layers, Settings};

    use super::*;

    #[test]
    fn only_known_hosts_and_loopback_are_admitted() {
        let admitted = Settings::new(&Layers::defaults(false)).unwrap().oauth_redirect_uris;
        for uri in [
            "https://chatgpt.com/connector/oauth/a-B_1",
            "https://claude.ai/api/mcp/auth_callback",
            "http://[::1]:9/cb",
        ] {
            assert!(is_admitted(uri, &admitted), "{uri}");
        }
        let refused = "https://chatgpt.com/connector/oauth/../x https://chatgpt.com/connector/oauth/a?b \
            https://chatgpt.com/connector/oauth/ \
            https://claude.ai.example.com/api/mcp/auth_callback http://localhost.example.com/ \
            http://localhost@example.com/ \
            http://localhost/#a javascript://localhost/ loopback";
        for uri in refused.split_whitespace() {
            assert!(!is_admitted(uri, &admitted), "{uri}");
        }
    }

    #[test]
    fn only_a_loopback_port_may_differ() {
        assert!(matches("http://127.0.0.1:5000/cb", "http://127.0.0.1/cb"));
        assert!(matches("http://[::1]:5000/cb", "http://[::1]/cb"));
        assert!(!matches("http://127.0.0.1:5000/cb/", "http://127.0.0.1/cb"));
        assert!(!matches("http://localhost:5000/cb", "http://127.0.0.1/cb"));
        assert!(!matches("https://claude.ai:444/cb", "https://claude.ai/cb"));
    }
}
