//! Someone who is disabled at the provider loses their chat access at the next refresh.

use super::actors::*;
use crate::support::assert_contains;

#[tokio::test(flavor = "multi_thread")]
async fn a_disabled_account_is_signed_out_at_its_next_refresh_and_nobody_else_is() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, mut tokens) = office.connect(&portal, "mina").await;
    let (other_host, other) = office.connect(&portal, "hugo").await;
    // The provider's tokens work once, so this also shows that each new one is kept.
    for _ in 0..3 {
        tokens = Tokens::of(&host.refresh(&tokens.refresh).await);
    }
    assert_eq!(office.provider.state().refreshes, 3);

    office.provider.state().disabled.push("account-mina".into());
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &tokens.access).await, None);
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_contains(office.ok("audit --actor mina"), "sign_out.provider");
    assert_eq!(other_host.refresh(&other.refresh).await.status, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_does_not_ask_the_provider_and_an_outage_only_skips_the_check() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    let at_once = futures_util::future::join_all([(); 4].map(|()| host.refresh(&first.refresh))).await;
    let twins: Vec<_> = at_once.iter().map(Tokens::of).collect();
    assert_eq!(office.provider.state().refreshes, 1);

    office.provider.state().is_down = true;
    let during = Tokens::of(&host.refresh(&twins[3].refresh).await);
    office.provider.state().is_down = false;
    office.provider.state().disabled.push("account-mina".into());
    assert_oauth_error(&host.refresh(&during.refresh).await, 400, "invalid_grant");
}

#[tokio::test(flavor = "multi_thread")]
async fn without_offline_access_sign_in_works_unchecked() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, browser) = (Host::register(&portal.url).await, Browser::new(&portal.url));
    let asks_offline = |departure: &Page| departure.parameter("scope").unwrap().contains("offline_access");
    assert!(!asks_offline(&browser.post("/portal/sign-in", &[]).await), "a web session never refreshes");

    let departure = host.consent(&browser).await;
    assert!(asks_offline(&departure));
    let state = departure.parameter("state").unwrap();
    let issuer = &office.provider.issuer;
    let again = browser.get(&format!("/oauth/callback?error=invalid_scope&state={state}&iss={issuer}")).await;
    assert!(!asks_offline(&again));
    let code = browser.get(&office.provider.sign_in(&again, account("mina"))).await.parameter("code").unwrap();
    let refused_scope = Tokens::of(&host.exchange(&code, &[]).await);

    // This refresh token would end with the provider's own session.
    office.provider.state().granted_scope = "openid";
    let not_granted = host.sign_in(&office.provider, account("mina")).await;
    office.provider.state().metadata["scopes_supported"] = serde_json::json!(["openid"]);
    assert!(!asks_offline(&host.consent(&browser).await));
    for tokens in [refused_scope, not_granted] {
        assert_eq!(host.refresh(&tokens.refresh).await.status, 200);
    }
    assert_eq!(office.provider.state().refreshes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_provider_gets_its_token_once_and_its_late_answer_is_kept() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    let delay = office.provider.state().delay.clone();
    let held = delay.write().await;
    let unchecked = Tokens::of(&host.refresh(&first.refresh).await);
    let meanwhile = Tokens::of(&host.refresh(&unchecked.refresh).await);
    assert_eq!(office.provider.state().refreshes, 1);

    drop(held);
    while rows(&portal, "grants WHERE check_claimed_until IS NOT NULL").await > 0 {
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    assert_eq!(host.refresh(&meanwhile.refresh).await.status, 200);
    assert_eq!(office.provider.state().refreshes, 2);
}
