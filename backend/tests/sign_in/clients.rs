//! Clients that register themselves, and clients that an admin adds. Fetching a metadata document is tested as
//! pure functions, in `sign_in/client_document.rs` and `outside.rs`.

use chrono::TimeDelta;
use serde_json::json;

use super::actors::*;
use crate::support::assert_contains;

const UNREGISTERED: &str = "not registered here";

#[tokio::test(flavor = "multi_thread")]
async fn registration_keeps_only_admitted_redirects() {
    let office = Office::new();
    let portal = office.serve().await;
    let register = |uris| Host::registration(&portal.url, json!({ "redirect_uris": uris }));
    assert_eq!(register(json!([CHATGPT, "https://other.example/cb"])).await.json()["redirect_uris"], json!([CHATGPT]));
    for uris in
        [json!([]), json!(["https://other.example/cb"]), json!(["javascript:alert(1)"]), json!(vec![CHATGPT; 11])]
    {
        assert_oauth_error(&register(uris).await, 400, "invalid_redirect_uri");
    }
    assert_oauth_error(&register(json!("text")).await, 400, "invalid_client_metadata");
    let signed = json!({ "redirect_uris": [CHATGPT], "token_endpoint_auth_method": "private_key_jwt" });
    assert_oauth_error(&Host::registration(&portal.url, signed).await, 400, "invalid_client_metadata");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_list_admits_https_hosts_and_shuts_the_old_ones_out() {
    let office = Office::new();
    let before = office.serve().await;
    let (host, tokens) = office.connect(&before, "mina").await;
    office.reconfigure("oauth_redirect_uris = [\"https://chat.example/cb\", \"http://chat.example/cb\"]");
    let portal = office.serve().await;
    host.at(&portal.url).ask(&[]).await.assert_shows(400, "OAUTH_REDIRECT_URIS");
    assert_oauth_error(&host.at(&portal.url).refresh(&tokens.refresh).await, 400, "invalid_grant");
    for (uri, status) in
        [("https://chat.example/cb", 201), ("http://chat.example/cb", 400), ("http://127.0.0.1/cb", 400)]
    {
        assert_eq!(Host::registration(&portal.url, json!({ "redirect_uris": [uri] })).await.status, status, "{uri}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn past_the_cap_the_oldest_unused_registration_gives_way_unless_its_sign_in_is_under_way() {
    let office = Office::new();
    let portal = office.serve().await;
    let (used, _) = office.connect(&portal, "mina").await;
    let (idle, signing_in) = (Host::register(&portal.url).await, Host::register(&portal.url).await);
    portal.advance(TimeDelta::hours(1));
    let browser = Browser::new(&portal.url);
    let callback = office.provider.sign_in(&signing_in.consent(&browser).await, account("hugo"));
    let just_registered = Host::register(&portal.url).await;
    office.database.execute(
        "WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 2500)
        INSERT INTO oauth_clients (id, name, redirect_uris, is_used, expires_at)
        SELECT 'filler-' || n, 'Filler', '[]', 0, (SELECT MAX(expires_at) + 1 FROM oauth_clients WHERE is_used = 0)
        FROM counter",
    );
    portal.advance(TimeDelta::minutes(1));
    Host::register(&portal.url).await;
    idle.ask(&[]).await.assert_shows(400, UNREGISTERED);
    assert_eq!(signing_in.exchange(&browser.get(&callback).await.parameter("code").unwrap(), &[]).await.status, 200);
    assert_eq!((used.ask(&[]).await.status, just_registered.ask(&[]).await.status), (200, 200));

    portal.advance(TimeDelta::hours(1));
    Host::register(&portal.url).await;
    assert!(rows(&portal, "oauth_clients WHERE is_used = 0").await <= 2000);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_registration_expires_sooner_if_unused() {
    let office = Office::new();
    let portal = office.serve().await;
    let ((used, _), unused) = (office.connect(&portal, "mina").await, Host::register(&portal.url).await);
    portal.advance(TimeDelta::days(7));
    unused.ask(&[]).await.assert_shows(400, UNREGISTERED);
    assert_oauth_error(&unused.refresh("any").await, 401, "invalid_client");
    portal.advance(TimeDelta::days(202));
    assert_eq!(used.ask(&[]).await.status, 200);
    portal.advance(TimeDelta::days(1));
    used.ask(&[]).await.assert_shows(400, UNREGISTERED);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_is_required_and_may_come_form_encoded_in_a_header() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register_as(&portal.url, "Chat", CHATGPT, "client_secret_basic").await;
    let code = host.code(&office.provider, account("mina")).await;
    for secret in ["", "wrong"] {
        let impostor = Host { secret: secret.into(), ..host.clone() };
        assert_oauth_error(&impostor.exchange(&code, &[]).await, 401, "invalid_client");
    }
    assert_contains(office.ok("audit"), "sign_in.refused.client");
    let mut tokens = Tokens::of(&host.exchange(&code, &[]).await);
    for secret in [host.secret.clone(), host.secret.bytes().map(|byte| format!("%{byte:02X}")).collect()] {
        let request = portal.anonymous().post("/oauth/token").basic_auth(&host.id, Some(secret));
        let form = [("grant_type", "refresh_token"), ("refresh_token", &tokens.refresh)];
        tokens = Tokens::of(&Page::of(request.form(&form)).await);
    }
    assert_eq!(holder(&portal, &tokens.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_static_client_needs_no_listing_and_lasts_until_removed() {
    let office = Office::new();
    let portal = office.serve().await;
    assert_contains(office.fails("client add Intranet --redirect-uri http://intranet.example/cb"), "not an https");
    let redirect_uri = "https://intranet.example/cb";
    let printed = office.ok(&format!("client add Intranet --redirect-uri {redirect_uri}"));
    let words: Vec<_> = printed.split_whitespace().collect();
    let host = Host {
        url: portal.url.clone(),
        id: words[1].into(),
        secret: words[3].into(),
        redirect_uri: redirect_uri.into(),
    };
    let listing = office.ok("client list");
    assert!(listing.contains(&host.id) && !listing.contains(&host.secret));

    host.sign_in(&office.provider, account("mina")).await;
    portal.advance(TimeDelta::days(1000));
    let tokens = Tokens::of(&host.refresh(&host.sign_in(&office.provider, account("mina")).await.refresh).await);
    let (_, unrelated) = office.connect(&portal, "mina").await;
    office.ok(&format!("client remove {}", host.id));
    assert_eq!(holder(&portal, &tokens.access).await, None);
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 401, "invalid_client");
    assert_eq!(holder(&portal, &unrelated.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_kept_document_serves_a_sign_in_and_use_does_not_keep_it_longer() {
    let office = Office::new();
    let portal = office.serve().await;
    // This address is refused before any look-up, so nothing is ever fetched.
    let id = "https://localhost/client.json";
    let host = Host { url: portal.url.clone(), id: id.into(), secret: String::new(), redirect_uri: CHATGPT.into() };
    office.database.execute(&format!(
        "INSERT INTO oauth_clients (id, name, redirect_uris, is_used, expires_at)
         VALUES ('{id}', 'Chat', '[{CHATGPT:?}]', 0, {})",
        portal.portal.now().timestamp() + 300
    ));
    host.ask(&[]).await.assert_shows(200, "Chat (localhost)");
    let tokens = host.sign_in(&office.provider, account("mina")).await;

    portal.advance(TimeDelta::seconds(300));
    host.ask(&[]).await.assert_shows(400, "not a public name");
    let other = Host { id: "https://localhost/other.json".into(), ..host.clone() };
    assert_oauth_error(&other.refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &Tokens::of(&host.refresh(&tokens.refresh).await).access).await.unwrap(), "mina");
}
