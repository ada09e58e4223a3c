//! Exchanging an authorization code.

use chrono::TimeDelta;

use super::actors::*;
use crate::support::assert_contains;

const OTHER_VERIFIER: &str = "another-verifier-of-the-right-length-0123456789";

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_verifier_or_a_changed_redirect_burns_the_code() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    for change in [
        ("code_verifier", OTHER_VERIFIER),
        ("code_verifier", ""),
        ("redirect_uri", "https://claude.ai/api/mcp/auth_callback"),
    ] {
        let code = host.code(&office.provider, account("mina")).await;
        assert_oauth_error(&host.exchange(&code, &[change]).await, 400, "invalid_grant");
        assert_oauth_error(&host.exchange(&code, &[]).await, 400, "invalid_grant");
    }
    assert_eq!(office.ok("audit").matches("sign_in.refused.code_mismatch").count(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_replayed_code_ends_the_sign_in_only_with_its_verifier() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let code = host.code(&office.provider, account("mina")).await;
    let tokens = Tokens::of(&host.exchange(&code, &[]).await);
    portal.advance(TimeDelta::minutes(5));
    assert_oauth_error(&host.exchange(&code, &[("code_verifier", OTHER_VERIFIER)]).await, 400, "invalid_grant");
    assert_eq!(host.post("/oauth/revoke", &[("token", &code)]).await.status, 200);
    assert_eq!(holder(&portal, &tokens.access).await.unwrap(), "mina");

    assert_oauth_error(&host.exchange(&code, &[]).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &tokens.access).await, None);
    assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
    assert_contains(office.ok("audit --actor mina"), "sign_in.refused.code_replayed");
}

#[tokio::test(flavor = "multi_thread")]
async fn of_two_exchanges_at_once_one_wins() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let code = host.code(&office.provider, account("mina")).await;
    let (one, other) = tokio::join!(host.exchange(&code, &[]), host.exchange(&code, &[]));
    assert_eq!((one.status.min(other.status), one.status.max(other.status)), (200, 400));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_code_is_for_one_client_one_resource_and_two_minutes() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, other) = (Host::register(&portal.url).await, Host::register(&portal.url).await);
    let code = host.code(&office.provider, account("mina")).await;
    let late = host.code(&office.provider, account("mina")).await;
    assert_oauth_error(&other.exchange(&code, &[]).await, 400, "invalid_grant");
    assert_oauth_error(
        &host.exchange(&code, &[("resource", "https://other.example/mcp")]).await,
        400,
        "invalid_target",
    );
    assert_oauth_error(&host.exchange(&code, &[("grant_type", "password")]).await, 400, "unsupported_grant_type");
    assert_oauth_error(&host.refresh(&code).await, 400, "invalid_grant");
    assert_eq!(holder(&portal, &code).await, None);
    assert_eq!(host.exchange(&code, &[]).await.status, 200);
    portal.advance(TimeDelta::minutes(2));
    assert_oauth_error(&host.exchange(&late, &[]).await, 400, "invalid_grant");
}
