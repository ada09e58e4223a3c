//! Fetches from an address that a caller chose, which must therefore never be one inside our own network.

use std::{
    net::{IpAddr, SocketAddr},
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use reqwest::header::HeaderMap;
use url::{Host, Url};

#[derive(Clone, Copy)]
pub enum Route {
    /// Directly, and only to public addresses.
    PublicOnly,
    /// Through `HTTPS_PROXY` if that is set. Only for a site that the admin has named.
    AsConfigured,
}

/// Gets `url` over https from a public address, following no redirect.
pub async fn fetch(url: &str, most_bytes: usize, time_limit: Duration) -> anyhow::Result<Vec<u8>> {
    Ok(fetch_with_headers(url, Route::PublicOnly, most_bytes, time_limit).await?.1)
}

pub async fn fetch_with_headers(
    url: &str,
    route: Route,
    most_bytes: usize,
    time_limit: Duration,
) -> anyhow::Result<(HeaderMap, Vec<u8>)> {
    let url = Url::parse(url).context("it is not a URL")?;
    let host = admissible_host(&url)?;
    let download = async {
        let client = match route {
            Route::PublicOnly => client_for_public_addresses_of(host).await?,
            Route::AsConfigured => mcp_app_kit::http::client().build()?,
        };
        let request = client.get(url.clone()).header("user-agent", "employee-portal");
        let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
        ensure!(response.status() == 200, "it answered {}", response.status());
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            ensure!(body.len() + chunk.len() <= most_bytes, "it is larger than {} KiB", most_bytes >> 10);
            body.extend(chunk);
        }
        Ok((response.headers().clone(), body))
    };
    tokio::time::timeout(time_limit, download).await.context("it took too long")?
}

async fn client_for_public_addresses_of(host: &str) -> anyhow::Result<reqwest::Client> {
    let found = tokio::net::lookup_host((host, 443)).await;
    let addresses: Vec<SocketAddr> = found.into_iter().flatten().collect();
    // One answer for an unknown name and an inside one, so that a caller cannot learn which names exist here.
    ensure!(are_all_public(&addresses), "its host has no public address");
    // Pinned, so that a second look-up cannot answer differently.
    Ok(mcp_app_kit::http::client().no_proxy().resolve_to_addrs(host, &addresses).build()?)
}

fn admissible_host(url: &Url) -> anyhow::Result<&str> {
    ensure!(url.scheme() == "https" && url.port().is_none(), "it is not https on the standard port");
    ensure!(url.username().is_empty() && url.password().is_none(), "it holds a user name or password");
    match url.host() {
        Some(Host::Domain(name)) if name.trim_end_matches('.').contains('.') => Ok(name),
        _ => bail!("its host is not a public name"),
    }
}

fn are_all_public(addresses: &[SocketAddr]) -> bool {
    !addresses.is_empty() && addresses.iter().all(|address| is_public(address.ip()))
}

/// By IANA's registries of special-purpose addresses.
fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 0, 0 | 2, _]
                | [192, 88, 99, _]
                | [192, 168, ..]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        // Global unicast alone, less the ranges that embed an IPv4 address or serve documentation.
        IpAddr::V6(address) => match address.segments() {
            [0x2001, ..=0x01ff | 0x0db8, ..] | [0x2002 | 0x3fff, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_pass() {
        let inside = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.169.254 172.31.255.255 192.0.0.8 192.168.1.1 \
            198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 fc00::1 fe80::1 ff02::1 2001::1 \
            2001:db8::1 2002:a00:1::";
        for address in inside.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["8.8.8.8", "100.128.0.1", "172.32.0.1", "2606:4700::1111"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn a_name_needs_an_address_and_no_inside_one() {
        let (public, inside) = ("8.8.8.8:443".parse().unwrap(), "10.0.0.1:443".parse().unwrap());
        assert!(are_all_public(&[public]));
        assert!(!are_all_public(&[public, inside]) && !are_all_public(&[]));
    }

    #[test]
    fn only_named_https_hosts_pass() {
        let refused = "http://example.com/a https://example.com:8443/a https://u@example.com/a https://localhost/a \
            https://127.0.0.1/a https://2130706433/a https://[::1]/a file:///a";
        for url in refused.split_whitespace() {
            assert!(admissible_host(&url.parse().unwrap()).is_err(), "{url}");
        }
        assert_eq!(admissible_host(&"https://example.com/client.json".parse().unwrap()).unwrap(), "example.com");
    }
}
