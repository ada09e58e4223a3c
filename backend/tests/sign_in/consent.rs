//! The authorization request, the consent page, and their tie to one browser.

use chrono::TimeDelta;
use serde_json::json;

use super::actors::*;
use crate::support::assert_contains;

const START_AGAIN: &str = "was started in another browser";

#[tokio::test(flavor = "multi_thread")]
async fn the_page_names_the_client_safely_and_cannot_be_framed() {
    let office = Office::new();
    let portal = office.serve().await;
    let page = Host::register_as(&portal.url, "<img src=x>\u{202e}Chat", CHATGPT, "none").await.ask(&[]).await;
    page.assert_shows(200, "<strong><bdi>chatgpt.com</bdi></strong>");
    assert_contains(page.content(), "img src=x");
    assert!(!page.body.contains("<img") && !page.body.contains('\u{202e}') && !page.body.contains("on this computer"));
    assert_eq!(page.header("x-frame-options"), "DENY");
    assert_contains(page.header("content-security-policy"), "frame-ancestors 'none'");

    let local = Host::register_as(&portal.url, "Chat", "http://127.0.0.1/cb", "none").await;
    local.ask(&[]).await.assert_shows(200, "a program on this computer");
}

#[tokio::test(flavor = "multi_thread")]
async fn denying_tells_the_client_and_spends_the_attempt() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let attempt = browser.get(&host.authorization(&[])).await.field("attempt");
    let denied = browser.post("/oauth/consent", &[("attempt", &attempt), ("answer", "deny")]).await;
    assert!(denied.redirect().starts_with(CHATGPT));
    let told = ["error", "state", "iss", "code"].map(|name| denied.parameter(name).unwrap_or_default());
    assert_eq!(told, ["access_denied", "a b&c", PUBLIC_URL, ""]);
    let too_late = browser.post("/oauth/consent", &[("attempt", &attempt), ("answer", "allow")]).await;
    assert_eq!(too_late.redirect(), denied.redirect());
}

#[tokio::test(flavor = "multi_thread")]
async fn both_clicks_of_a_double_click_lead_to_the_same_sign_in() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let attempt = browser.get(&host.authorization(&[])).await.field("attempt");
    let allow = [("attempt", attempt.as_str()), ("answer", "allow")];
    let (first, second) = tokio::join!(browser.post("/oauth/consent", &allow), browser.post("/oauth/consent", &allow));
    assert_eq!(first.redirect(), second.redirect());
    assert!(browser.get(&office.provider.sign_in(&second, account("mina"))).await.parameter("code").is_some());
    browser.post("/oauth/consent", &allow).await.assert_shows(400, START_AGAIN);
}

#[tokio::test(flavor = "multi_thread")]
async fn after_a_wrong_account_another_can_be_chosen_for_the_same_connection() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let refused = browser.get(&office.provider.sign_in(&host.consent(&browser).await, account("stranger"))).await;
    refused.assert_shows(403, "stranger@example.com");
    let again = browser.post("/oauth/consent", &[("attempt", &refused.field("attempt")), ("answer", "allow")]).await;
    assert_eq!(again.parameter("prompt").unwrap(), "login consent");
    let answer = browser.get(&office.provider.sign_in(&again, account("mina"))).await;
    assert_eq!(answer.parameter("state").unwrap(), "a b&c");
    assert_eq!(host.exchange(&answer.parameter("code").unwrap(), &[]).await.status, 200);

    office.provider.state().metadata["prompt_values_supported"] = json!(["select_account"]);
    let on_the_web = browser.post("/portal/sign-in", &[("another_account", "true")]).await;
    assert_eq!(on_the_web.parameter("prompt").unwrap(), "select_account");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_resource_may_be_repeated_if_each_is_ours() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let twice = [("resource", RESOURCE), ("resource", PUBLIC_URL)];
    host.ask(&twice).await.assert_shows(200, "Connect");
    assert_eq!(host.exchange(&host.code(&office.provider, account("mina")).await, &twice).await.status, 200);
    let with_another = host.ask(&[("resource", "https://other.example"), ("resource", RESOURCE)]).await;
    assert_eq!(with_another.parameter("error").unwrap(), "invalid_target");
}

#[tokio::test(flavor = "multi_thread")]
async fn consent_cannot_be_given_by_another_browser_or_skipped() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, own, other) = (Host::register(&portal.url).await, Browser::new(&portal.url), Browser::new(&portal.url));
    let attempt = own.get(&host.authorization(&[])).await.field("attempt");
    let allow = [("attempt", attempt.as_str()), ("answer", "allow")];
    other.post("/oauth/consent", &allow).await.assert_shows(400, START_AGAIN);
    other.get(&host.authorization(&[])).await;
    other.post("/oauth/consent", &allow).await.assert_shows(400, START_AGAIN);
    own.get(&format!("/oauth/callback?code=any&state={attempt}")).await.assert_shows(400, START_AGAIN);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_forged_foreign_used_or_old_state_is_refused() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, own, other) = (Host::register(&portal.url).await, Browser::new(&portal.url), Browser::new(&portal.url));
    let callback = office.provider.sign_in(&host.consent(&own).await, account("mina"));
    own.get(&callback.replace("state=", "state=x")).await.assert_shows(400, START_AGAIN);
    other.get(&callback).await.assert_shows(400, START_AGAIN);
    let late = office.provider.sign_in(&host.consent(&other).await, account("hugo"));
    other.get(&callback).await.assert_shows(400, START_AGAIN);
    assert_eq!(rows(&portal, "grants").await, 0);
    assert_contains(office.ok("audit"), "sign_in.refused.state");

    assert!(own.get(&callback).await.parameter("code").is_some());
    own.get(&callback).await.assert_shows(400, START_AGAIN);
    portal.advance(TimeDelta::minutes(10));
    other.get(&late).await.assert_shows(400, START_AGAIN);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faulty_request_returns_only_to_an_address_that_an_admin_named() {
    let office = Office::new();
    let portal = office.serve().await;
    let known = Host::register(&portal.url).await;
    let local = Host::register_as(&portal.url, "Chat", "http://127.0.0.1/cb", "none").await;
    for (change, error) in [
        (("code_challenge_method", "plain"), "invalid_request"),
        (("code_challenge_method", ""), "invalid_request"),
        (("code_challenge", ""), "invalid_request"),
        (("response_type", ""), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("resource", "https://other.example/mcp"), "invalid_target"),
    ] {
        let answer = known.ask(&[change]).await;
        assert_eq!(["error", "iss"].map(|name| answer.parameter(name).unwrap()), [error, PUBLIC_URL], "{change:?}");
        local.ask(&[change]).await.assert_shows(400, error);
    }
    known.ask(&[("state", &"s".repeat(2049))]).await.assert_shows(400, "state");
    known.ask(&[("state", "one"), ("state", "two")]).await.assert_shows(400, "repeated");
    for resource in ["", PUBLIC_URL, "HTTPS://Portal.Example/mcp/"] {
        known.ask(&[("resource", resource)]).await.assert_shows(200, "Connect");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_redirect_must_match_but_for_a_loopback_port() {
    let office = Office::new();
    let portal = office.serve().await;
    let known = Host::register(&portal.url).await;
    for uri in [&format!("{CHATGPT}/"), &format!("{CHATGPT}?a=b"), "https://claude.ai/api/mcp/auth_callback"] {
        known.ask(&[("redirect_uri", uri)]).await.assert_shows(400, "did not register");
    }
    let mut local = Host::register_as(&portal.url, "Chat", "http://127.0.0.1/cb", "none").await;
    for uri in ["http://127.0.0.1:5000/other", "http://localhost:5000/cb", "http://127.0.0.1:5000\\other/cb"] {
        local.ask(&[("redirect_uri", uri)]).await.assert_shows(400, "did not register");
    }
    local.redirect_uri = "http://127.0.0.1:5000/cb".into();
    assert!(local.authorize(&office.provider, account("mina")).await.redirect().starts_with(&local.redirect_uri));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_client_with_one_redirect_may_leave_it_out() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let unsaid = [("redirect_uri", "")];
    let attempt = browser.get(&host.authorization(&unsaid)).await.field("attempt");
    let departure = browser.post("/oauth/consent", &[("attempt", &attempt), ("answer", "allow")]).await;
    let answer = browser.get(&office.provider.sign_in(&departure, account("mina"))).await;
    assert!(answer.redirect().starts_with(CHATGPT));
    assert_eq!(host.exchange(&answer.parameter("code").unwrap(), &unsaid).await.status, 200);

    let two = Host::registration(&portal.url, json!({ "redirect_uris": [CHATGPT, "http://127.0.0.1/cb"] })).await;
    let two = Host { id: two.json()["client_id"].as_str().unwrap().into(), ..host };
    two.ask(&unsaid).await.assert_shows(400, "lacks redirect_uri");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_allowed_origin_may_get_tokens_but_neither_read_nor_answer_the_page() {
    let (office, site) = (Office::with("allowed_origins = [\"https://tools.example\"]"), "https://tools.example");
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let attempt = browser.get(&host.authorization(&[])).await.field("attempt");
    let allow = || browser.http.post("/oauth/consent").form(&[("attempt", &*attempt), ("answer", "allow")]);
    for request in [browser.http.get(&host.authorization(&[])), allow()] {
        browser.send(request.header("origin", site)).await.assert_shows(403, "did not come from the portal");
    }
    let departure = browser.send(allow().header("origin", PUBLIC_URL)).await;
    let code = browser.get(&office.provider.sign_in(&departure, account("mina"))).await.parameter("code").unwrap();
    let form =
        [("grant_type", "authorization_code"), ("client_id", &host.id), ("code", &code), ("code_verifier", VERIFIER)];
    let reply = Page::of(browser.http.post("/oauth/token").header("origin", site).form(&form)).await;
    assert_eq!((reply.status, reply.header("access-control-allow-origin")), (200, site));
}
