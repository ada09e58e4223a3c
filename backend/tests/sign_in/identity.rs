//! Which employee an account is, if any.

use serde_json::{Value, json};

use super::actors::*;
use crate::support::{PEOPLE, assert_contains};

fn minas_address(subject: &str, is_verified: Value) -> Value {
    json!({ "sub": subject, "email": "MINA@example.com", "email_verified": is_verified })
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unverified_address_a_stranger_and_two_matches_are_told_whom_to_ask() {
    let office = Office::with("support_contact = \"the People desk\"");
    let portal = office.serve().await;
    office.database.execute("UPDATE employees SET email_key = 'ines@example.com' WHERE id = 'dov'");
    let host = Host::register(&portal.url).await;
    for (claims, message, reason) in [
        (minas_address("someone", json!(false)), "did not vouch", "unverified"),
        (minas_address("someone", json!("false")), "did not vouch", "unverified"),
        (account("stranger"), "No current employee", "no_match"),
        (account("ines"), "More than one employee", "several_matches"),
    ] {
        let page = host.authorize(&office.provider, claims.clone()).await;
        page.assert_shows(403, message);
        assert_contains(page.content(), "Please ask the People desk.");
        assert_contains(office.ok("audit"), &format!("sign_in.refused.{reason},{}", claims["sub"].as_str().unwrap()));
    }
    assert_eq!((rows(&portal, "grants").await, rows(&portal, "identities").await), (0, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_account_is_pinned_until_a_reset() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, first) = office.connect(&portal, "mina").await;
    let successor = minas_address("successor", json!(true));
    host.authorize(&office.provider, successor.clone()).await.assert_shows(403, "with another account");

    let renamed = json!({ "sub": "account-mina", "email": "hugo@example.com", "email_verified": true });
    assert_eq!(holder(&portal, &host.sign_in(&office.provider, renamed).await.access).await.unwrap(), "mina");

    let key = office.key("mina");
    office.ok("reset-sign-in mina");
    assert_eq!((holder(&portal, &first.access).await, holder(&portal, &key).await), (None, None));
    assert_eq!(holder(&portal, &host.sign_in(&office.provider, successor).await.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn user_info_vouches_only_for_its_own_address_and_subject() {
    let office = Office::new();
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let thin_token = json!({ "sub": "thin", "email": "hugo@example.com" });
    for (user_info, message) in [
        (json!({ "sub": "thin", "email": "mina@example.com" }), "did not vouch"),
        (json!({ "sub": "thin", "email_verified": true }), "did not vouch"),
        (minas_address("someone-else", json!(true)), "did not confirm"),
    ] {
        office.provider.state().user_info = user_info;
        host.authorize(&office.provider, thin_token.clone()).await.assert_shows(403, message);
    }
    office.provider.state().user_info = minas_address("thin", json!(true));
    assert_eq!(holder(&portal, &host.sign_in(&office.provider, thin_token).await.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_leaver_loses_everything_at_once_and_for_good() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, tokens) = office.connect(&portal, "mina").await;
    let (key, browser) = (office.key("mina"), office.web_session(&portal.url, "mina").await);
    let code = host.code(&office.provider, account("mina")).await;
    assert!(browser.is_signed_in().await && holder(&portal, &key).await.is_some());

    let others: Vec<_> = PEOPLE.lines().filter(|line| !line.starts_with("mina")).collect();
    office.import("people", others.join("\n"), "--allow-deactivations");
    host.authorize(&office.provider, account("mina")).await.assert_shows(403, "no longer an employee");
    for is_rehired in [false, true] {
        if is_rehired {
            office.import("people", PEOPLE, "");
        }
        assert_eq!((holder(&portal, &tokens.access).await, holder(&portal, &key).await), (None, None));
        assert_oauth_error(&host.refresh(&tokens.refresh).await, 400, "invalid_grant");
        assert_oauth_error(&host.exchange(&code, &[]).await, 400, "invalid_grant");
        assert!(!browser.is_signed_in().await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn correcting_an_address_ends_the_access_of_the_account_that_had_the_wrong_one() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, wrong) = office.connect(&portal, "mina").await;
    let corrected = office.import("people", PEOPLE.replace("Mina@Example.com", "tarn@example.com"), "");
    assert_contains(corrected, "Signed out, because their email changed: mina.");
    assert_eq!(holder(&portal, &wrong.access).await, None);
    host.authorize(&office.provider, account("mina")).await.assert_shows(403, "no longer the one on record");
    assert_contains(office.ok("audit --subject mina"), "sign_in.refused.other_address");

    // The same account under the new address, as after a marriage, needs no reset.
    let renamed = json!({ "sub": "account-mina", "email": "tarn@example.com", "email_verified": true });
    assert_eq!(holder(&portal, &host.sign_in(&office.provider, renamed.clone()).await.access).await.unwrap(), "mina");
    office.import("people", PEOPLE.replace("Mina@Example.com", ""), "");
    host.authorize(&office.provider, renamed).await.assert_shows(403, "no longer the one on record");
}
