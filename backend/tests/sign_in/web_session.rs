//! Signing in to `/portal`, its cookie, and what guards its forms.

use chrono::TimeDelta;
use serde_json::json;

use super::actors::*;
use crate::support::{Company, assert_contains};

const FORGED: &str = "did not come from the portal";

#[tokio::test(flavor = "multi_thread")]
async fn a_key_signs_in_where_no_provider_is_set_and_takes_its_session_with_it() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let (browser, key) = (Browser::new(&portal.url), company.key("mina"));
    browser.post("/portal/sign-in", &[("key", "wrong")]).await.assert_shows(403, "That key is not valid");
    assert_contains(company.ok("audit"), "web page,refused.credential");
    assert!(!browser.is_signed_in().await);

    let reply = browser.post("/portal/sign-in", &[("key", &key)]).await;
    let cookie = browser.cookie("portal_session").unwrap();
    assert_eq!(reply.header("set-cookie"), format!("portal_session={cookie}; HttpOnly; SameSite=Lax; Path=/portal"));
    assert_ne!(cookie, key);
    for section in ["", "/pay", "/travel", "/approvals", "/directory", "/apps"] {
        browser.get(&format!("/portal{section}")).await.assert_shows(200, "Mina Aldane");
    }
    browser.get("/portal/repayments").await.assert_shows(403, "Go to the portal");
    browser.get("/portal/nowhere").await.assert_shows(404, "no such page");
    company.ok(&format!("key revoke {key}"));
    assert!(!browser.is_signed_in().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn neither_a_token_nor_with_a_provider_a_key_opens_a_session() {
    let office = Office::new();
    let portal = office.serve().await;
    let (_, tokens) = office.connect(&portal, "mina").await;
    let browser = Browser::new(&portal.url);
    let reply = browser.post("/portal/sign-in", &[("key", &office.key("mina"))]).await;
    assert!(reply.redirect().starts_with(&office.provider.issuer));
    assert!(!browser.is_signed_in().await);
    assert_contains(browser.send(browser.http.get("/portal").bearer_auth(&tokens.access)).await.redirect(), "sign-in");

    office.configure(&format!("public_url = {PUBLIC_URL:?}"));
    let keys_only = office.serve().await;
    let refused = Browser::new(&keys_only.url).post("/portal/sign-in", &[("key", &tokens.access)]).await;
    refused.assert_shows(403, "That key is not valid");
}

#[tokio::test(flavor = "multi_thread")]
async fn over_https_the_cookie_is_host_only_opens_no_api_and_expires() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = Browser::new(&portal.url);
    let departure = browser.post("/portal/sign-in", &[]).await;
    let arrival = browser.get(&office.provider.sign_in(&departure, account("mina"))).await;
    for (reply, name) in [(departure, "__Host-portal_browser"), (arrival, "__Host-portal_session")] {
        let value = browser.cookie(name).unwrap();
        assert_eq!(reply.header("set-cookie"), format!("{name}={value}; HttpOnly; SameSite=Lax; Secure; Path=/"));
    }
    let csrf = browser.csrf_token().await;
    for path in ["/mcp", "/tools/get_payroll", "/invoke/get_payroll"] {
        let request = browser.http.post(path).header("x-csrf-token", &csrf).json(&json!({}));
        assert_eq!(browser.send(request).await.status, 401, "{path}");
    }
    assert_eq!((browser.get("/mcp").await.status, browser.get("/list_tools").await.status), (401, 401));
    assert_eq!(holder(&portal, &browser.cookie("__Host-portal_session").unwrap()).await, None);

    portal.advance(TimeDelta::hours(12) - TimeDelta::seconds(1));
    assert!(browser.is_signed_in().await);
    portal.advance(TimeDelta::seconds(1));
    assert!(!browser.is_signed_in().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn every_post_needs_the_session_s_own_csrf_token() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let of_another_session = office.web_session(&portal.url, "pavel").await.csrf_token().await;
    for path in ["sign-out", "apps", "admin/runs", "admin/import", "tools/get_payroll"] {
        let path = format!("/portal/{path}");
        browser.post(&path, &[]).await.assert_shows(403, FORGED);
        let request = browser.http.post(&path).header("x-csrf-token", &of_another_session);
        browser.send(request.form(&[("csrf", &of_another_session)])).await.assert_shows(403, FORGED);
    }
    assert_eq!(office.ok("audit --actor pavel").matches("refused.csrf").count(), 10);
    let call = browser.http.post("/portal/tools/get_employee_info").header("x-csrf-token", browser.csrf_token().await);
    assert_contains(&browser.send(call).await.json()["html"], "Pavel Ringwood");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_other_site_can_sign_a_browser_in() {
    let company = Company::staffed();
    company.configure("allowed_origins = [\"https://tools.example\"]");
    let portal = company.serve().await;
    let (browser, key) = (Browser::new(&portal.url), company.key("mina"));
    for (origin, status) in
        [("https://other.example", 403), ("null", 403), ("https://tools.example", 403), (&portal.url, 303)]
    {
        let request = browser.http.post("/portal/sign-in").header("origin", origin).form(&[("key", &key)]);
        assert_eq!(browser.send(request).await.status, status, "{origin}");
        assert_eq!(browser.is_signed_in().await, status == 303);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn signing_out_ends_the_session_on_the_server() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "mina").await;
    let (copy, csrf) = (browser.copy_at(&portal.url), browser.csrf_token().await);
    assert_eq!(browser.post("/portal/sign-out", &[("csrf", &csrf)]).await.redirect(), "/portal/sign-in");
    assert_eq!(browser.cookie("__Host-portal_session"), None);
    assert!(!copy.is_signed_in().await);
    assert_eq!(copy.send(copy.http.post("/portal/tools/get_payroll").header("x-csrf-token", csrf)).await.status, 401);
    assert_contains(office.ok("audit --actor mina"), "sign_out.web");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_person_sees_and_disconnects_only_their_own_apps() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, tokens) = office.connect(&portal, "mina").await;
    let (mina, gita) = (office.web_session(&portal.url, "mina").await, office.web_session(&portal.url, "gita").await);
    let listing = mina.get("/portal/apps").await;
    listing.assert_shows(200, "Chat at chatgpt.com");
    let id = listing.field("id");

    gita.get("/portal/apps").await.assert_shows(200, "Nothing is connected");
    gita.post("/portal/apps", &[("csrf", &gita.csrf_token().await), ("id", &id)])
        .await
        .assert_shows(404, "not connected");
    assert_eq!(holder(&portal, &tokens.access).await.unwrap(), "mina");

    assert_eq!(
        mina.post("/portal/apps", &[("csrf", &listing.field("csrf")), ("id", &id)]).await.redirect(),
        "/portal/apps"
    );
    assert_eq!(holder(&portal, &tokens.access).await, None);
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
}

#[tokio::test(flavor = "multi_thread")]
async fn sign_in_goes_on_to_a_page_of_the_portal_and_nowhere_else() {
    let office = Office::new();
    let portal = office.serve().await;
    let (browser, link) = (Browser::new(&portal.url), "/portal/request?id=C-1042");
    assert_eq!(browser.get(browser.get(link).await.redirect()).await.field("next"), link);
    let outside = [
        "https://other.example/portal/",
        "//other.example/portal/",
        "/\\other.example",
        "/portal/../oauth/authorize",
        "/portal/%2e%2e/mcp",
        "/portal/\r\nset-cookie: a=b",
        "/portals",
    ];
    for (next, reached) in outside.map(|next| (next, "/portal")).into_iter().chain([(link, link)]) {
        let departure = browser.post("/portal/sign-in", &[("next", next)]).await;
        assert_eq!(
            browser.get(&office.provider.sign_in(&departure, account("mina"))).await.redirect(),
            reached,
            "{next}"
        );
    }
}
