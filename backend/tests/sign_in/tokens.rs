//! Lifetimes, rotation and revocation.

use chrono::TimeDelta;

use super::actors::*;
use crate::support::assert_contains;

#[tokio::test(flavor = "multi_thread")]
async fn an_access_token_expires_and_a_sign_in_has_a_maximum_age() {
    let office = Office::with("access_token_minutes = 10\nsign_in_days = 2");
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    portal.advance(TimeDelta::seconds(599));
    assert_eq!(holder(&portal, &first.access).await.unwrap(), "mina");
    portal.advance(TimeDelta::seconds(1));
    assert_eq!(holder(&portal, &first.access).await, None);

    portal.advance(TimeDelta::days(2) - TimeDelta::minutes(11));
    let reply = host.refresh(&first.refresh).await;
    assert_eq!(reply.json()["expires_in"], 60);
    portal.advance(TimeDelta::minutes(1));
    assert_eq!(holder(&portal, &Tokens::of(&reply).access).await, None);
    assert_oauth_error(&host.refresh(&Tokens::of(&reply).refresh).await, 400, "invalid_grant");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_serves_one_purpose_one_client_and_one_audience() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, tokens) = office.connect(&portal, "mina").await;
    assert_eq!(holder(&portal, &tokens.refresh).await, None);
    assert_oauth_error(&host.refresh(&tokens.access).await, 400, "invalid_grant");
    assert_oauth_error(&Host::register(&portal.url).await.refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_eq!(Browser::new(&portal.url).get(&format!("/list_tools?access_token={}", tokens.access)).await.status, 401);
    let of_the_provider = office.provider.state().issued.clone();
    for token in of_the_provider {
        assert_eq!(holder(&portal, &token).await, None);
    }

    office.configure(&format!("public_url = \"https://other.example\"\n{}", office.provider.settings()));
    let other = office.serve().await;
    assert_eq!(holder(&other, &tokens.access).await, None);
    assert_oauth_error(&host.at(&other.url).refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &tokens.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn reusing_a_refresh_token_ends_its_family_and_no_other() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    let unrelated = host.sign_in(&office.provider, account("mina")).await;
    let second = Tokens::of(&host.refresh(&first.refresh).await);
    assert_ne!(second.refresh, first.refresh);
    portal.advance(TimeDelta::seconds(181));
    assert_oauth_error(&host.refresh(&first.refresh).await, 400, "invalid_grant");
    assert_oauth_error(&host.refresh(&second.refresh).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &second.access).await, None);
    assert_eq!(holder(&portal, &unrelated.access).await.unwrap(), "mina");
    assert_contains(office.ok("audit --actor mina"), "sign_in.refused.token_reused");
}

#[tokio::test(flavor = "multi_thread")]
async fn either_twin_of_a_retry_works_and_using_one_ends_the_other_after_the_grace() {
    let office = Office::new();
    let portal = office.serve().await;
    for chosen in [0, 1] {
        let (host, first) = office.connect(&portal, "mina").await;
        let original = Tokens::of(&host.refresh(&first.refresh).await);
        portal.advance(TimeDelta::seconds(180));
        let twins = [original, Tokens::of(&host.refresh(&first.refresh).await)];
        portal.advance(TimeDelta::hours(1));
        let next = Tokens::of(&host.refresh(&twins[chosen].refresh).await);
        portal.advance(TimeDelta::seconds(180));
        let from_the_other = Tokens::of(&host.refresh(&twins[1 - chosen].refresh).await);
        portal.advance(TimeDelta::seconds(1));
        assert_oauth_error(&host.refresh(&twins[1 - chosen].refresh).await, 400, "invalid_grant");

        let last = Tokens::of(&host.refresh(&next.refresh).await);
        portal.advance(TimeDelta::seconds(181));
        assert_oauth_error(&host.refresh(&from_the_other.refresh).await, 400, "invalid_grant");
        assert_eq!(holder(&portal, &last.access).await.unwrap(), "mina");
    }
    assert_contains(office.ok("audit --actor mina"), "sign_in.refused.twin_ended");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_whose_reply_arrived_is_no_retry() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    let second = Tokens::of(&host.refresh(&first.refresh).await);
    let third = Tokens::of(&host.refresh(&second.refresh).await);
    assert_oauth_error(&host.refresh(&first.refresh).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &third.access).await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn revoking_either_token_ends_both_but_only_for_their_client() {
    let office = Office::new();
    let portal = office.serve().await;
    let other = Host::register(&portal.url).await;
    for by_refresh_token in [true, false] {
        let (host, tokens) = office.connect(&portal, "mina").await;
        let form = [("token", if by_refresh_token { &*tokens.refresh } else { &*tokens.access })];
        assert_eq!(other.post("/oauth/revoke", &form).await.status, 200);
        assert_eq!(holder(&portal, &tokens.access).await.unwrap(), "mina");
        assert_eq!(host.post("/oauth/revoke", &form).await.status, 200);
        assert_eq!(holder(&portal, &tokens.access).await, None);
        assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
        assert_eq!(host.post("/oauth/revoke", &form).await.status, 200, "an unknown token is no error");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sign_ins_survive_a_restart_even_when_half_done() {
    let office = Office::new();
    let before = office.serve().await;
    let (host, tokens) = office.connect(&before, "mina").await;
    let browser = office.web_session(&before.url, "mina").await;
    let callback = office.provider.sign_in(&host.consent(&browser).await, account("mina"));
    drop(before);

    let after = office.serve().await;
    let (host, browser) = (host.at(&after.url), browser.copy_at(&after.url));
    assert_eq!(holder(&after, &tokens.access).await.unwrap(), "mina");
    assert_eq!(host.refresh(&tokens.refresh).await.status, 200);
    assert!(browser.is_signed_in().await);
    assert_eq!(host.exchange(&browser.get(&callback).await.parameter("code").unwrap(), &[]).await.status, 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unused_refresh_token_expires_within_a_long_sign_in() {
    let office = Office::with("sign_in_days = 365");
    let portal = office.serve().await;
    let (host, mut tokens) = office.connect(&portal, "mina").await;
    for _ in 0..2 {
        portal.advance(TimeDelta::days(45) - TimeDelta::seconds(1));
        tokens = Tokens::of(&host.refresh(&tokens.refresh).await);
    }
    portal.advance(TimeDelta::days(45));
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
}
