//! A provider that is down, changes its key, or answers wrongly.

use serde_json::json;

use super::actors::*;
use crate::support::assert_contains;

const UNCONFIRMED: &str = "did not confirm who you are";

#[tokio::test(flavor = "multi_thread")]
async fn an_id_token_that_is_not_ours_is_refused() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    for (claim, value) in [
        ("aud", json!("another-app")),
        ("aud", json!(["portal", "another-app"])),
        ("iss", json!("https://other.example")),
        ("exp", json!(1_000_000_000)),
        ("nonce", json!("of-another-sign-in")),
        ("unsigned", json!(true)),
    ] {
        let mut claims = account("mina");
        claims[claim] = value;
        host.authorize(&office.provider, claims).await.assert_shows(403, UNCONFIRMED);
    }
    assert_eq!(rows(&portal, "grants").await, 0);
    assert_contains(office.ok("audit"), "sign_in.refused.provider");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_answer_must_name_the_issuer_if_the_provider_says_it_will() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    for (is_promised, replacement, status) in
        [(true, "&iss=x", 403), (true, "&other=", 403), (false, "&iss=x", 403), (false, "&other=", 303)]
    {
        office.provider.state().metadata["authorization_response_iss_parameter_supported"] = is_promised.into();
        let callback = office.provider.sign_in(&host.consent(&browser).await, account("mina"));
        assert_eq!(
            browser.get(&callback.replace("&iss=", replacement)).await.status,
            status,
            "{is_promised} {replacement}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refusal_reaches_the_client_only_if_it_is_the_provider_s() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let refuse_as = async |issuer: &str| {
        let state = host.consent(&browser).await.parameter("state").unwrap();
        browser.get(&format!("/oauth/callback?error=access_denied&state={state}&iss={issuer}")).await
    };
    for issuer in ["", "https://other.example"] {
        refuse_as(issuer).await.assert_shows(403, UNCONFIRMED);
    }
    let answer = refuse_as(&office.provider.issuer).await;
    assert_eq!(["error", "state"].map(|name| answer.parameter(name).unwrap()), ["access_denied", "a b&c"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_outage_stops_only_new_sign_ins() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, tokens) = office.connect(&portal, "mina").await;
    let browser = office.web_session(&portal.url, "mina").await;
    let callback = office.provider.sign_in(&host.consent(&browser).await, account("mina"));

    office.provider.state().is_down = true;
    for page in [browser.get(&callback).await, host.consent(&browser).await, browser.post("/portal/sign-in", &[]).await]
    {
        page.assert_shows(503, "is not answering. Try again");
    }
    let restarted = office.serve().await;
    let refreshed = Tokens::of(&host.at(&restarted.url).refresh(&tokens.refresh).await);
    assert_eq!(holder(&portal, &refreshed.access).await.unwrap(), "mina");
    assert!(browser.is_signed_in().await);

    office.provider.state().is_down = false;
    assert_eq!(holder(&portal, &office.connect(&portal, "hugo").await.1.access).await.unwrap(), "hugo");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_key_works_once_published_and_needs_no_restart() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, _) = office.connect(&portal, "mina").await;
    let keys = office.provider.replace_key();
    host.authorize(&office.provider, account("hugo")).await.assert_shows(403, UNCONFIRMED);
    office.provider.state().published_keys = keys;
    assert_eq!(holder(&portal, &host.sign_in(&office.provider, account("hugo")).await.access).await.unwrap(), "hugo");
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_is_sent_to_a_sign_in_page_in_plain_http() {
    let office = Office::new();
    let portal = office.serve().await;
    office.provider.state().metadata["authorization_endpoint"] = "http://provider.example/authorize".into();
    Browser::new(&portal.url).post("/portal/sign-in", &[]).await.assert_shows(503, "sign-in service");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_vendors_own_ways_are_accepted() {
    let office = Office::with("oidc_trusted_domains = [\"@Example.com\"]");
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let with = |changes: serde_json::Value| {
        let mut claims = account("mina");
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        claims
    };
    let okta = json!({ "email_verified": false });
    let auth0 = json!({ "updated_at": "2025-12-23T10:59:07.841Z" });
    let zitadel = json!({ "aud": ["project", "portal"], "azp": "portal" });
    for claims in [okta, auth0, zitadel] {
        office.ok("reset-sign-in mina");
        assert_eq!(holder(&portal, &host.sign_in(&office.provider, with(claims)).await.access).await.unwrap(), "mina");
    }
    let for_a_sibling = with(json!({ "aud": ["sibling", "portal"], "azp": "sibling" }));
    host.authorize(&office.provider, for_a_sibling).await.assert_shows(403, UNCONFIRMED);
    let elsewhere = json!({ "sub": "x", "email": "hugo@mail.example.com", "email_verified": false });
    host.authorize(&office.provider, elsewhere).await.assert_shows(403, "did not vouch");
}
