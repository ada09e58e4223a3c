//! The pages for rates and accounts, and receipts beside a claim.

use serde_json::json;

use super::actors::*;
use crate::{portal::requests::*, support::assert_contains};

#[tokio::test(flavor = "multi_thread")]
async fn finance_enters_a_missing_rate_and_the_waiting_claim_is_priced() {
    let office = Office::new();
    let portal = office.serve().await;
    let mina = portal.client("mina");
    let drive = json!({ "date": "2027-01-04", "category": "mileage", "description": "Drive", "distance": "100" });
    let claim = submit(&mina, &draft(&mina, json!([drive])).await).await;
    let enter = async |who: &str, last_day: &str| {
        let browser = office.web_session(&portal.url, who).await;
        let csrf = browser.csrf_token().await;
        let rate = [("scheme", "mileage irs"), ("first_day", "2027-01-01"), ("rate", "0.80"), ("source", "Invented")];
        browser.post("/portal/admin/rates", &[&rate[..], &[("csrf", &csrf), ("last_day", last_day)]].concat()).await
    };
    let browser = office.web_session(&portal.url, "cleo").await;
    browser.get("/portal/admin/rates").await.assert_shows(200, "Claims are waiting for these");
    assert_eq!([enter("mina", "2027-12-31").await.status, enter("pavel", "2027-12-31").await.status], [403; 2]);
    let refused = enter("cleo", "2026-12-31").await;
    refused.assert_shows(400, "a last day that is not before it");
    assert_contains(&refused.body, "value=\"Invented\"");

    assert_eq!(enter("cleo", "2027-12-31").await.status, 303);
    assert_eq!(reload(&mina, &claim).await["total"], "80.00");
    let csrf = browser.csrf_token().await;
    browser.post("/portal/admin/rates", &[("csrf", &csrf), ("remove", "1")]).await;
    assert_eq!(
        [&reload(&mina, &claim).await["total"], &draft(&mina, json!([drive])).await["total"]],
        ["80.00", "0.00"]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn only_finance_sets_accounts_and_only_those_who_see_a_claim_see_its_receipt() {
    let office = Office::new();
    let portal = office.serve().await;
    let mina = portal.client("mina");
    let claim = submit(&mina, &attach(&mina, &draft(&mina, json!([taxi("20")])).await, "taxi").await).await;
    let receipt = format!("/portal/receipts/{}", claim["claim"]["receipts"][0]["id"].as_str().unwrap());
    for (who, sets, sees) in [("ines", 403, 404), ("gita", 403, 404), ("hugo", 403, 200), ("cleo", 303, 200)] {
        let browser = office.web_session(&portal.url, who).await;
        let csrf = browser.csrf_token().await;
        let saved = browser.post("/portal/admin/accounts", &[("csrf", &csrf), ("category.ground", who)]).await;
        assert_eq!([saved.status, browser.get(&receipt).await.status], [sets, sees], "{who}");
    }
    approve(&portal.client("cleo"), &approve(&portal.client("hugo"), &claim).await).await;
    office.ok("export reimbursements");
    assert_contains(office.ok("export accounting --batch 1"), "Mina Aldane,cleo,20.00");
}
