//! HR's pages for the handbook, for whom to ask and for time off.

use serde_json::json;

use super::actors::*;
use crate::{portal::requests::column, support::assert_contains};

fn hidden<'a>(page: &'a str, name: &str) -> &'a str {
    page.split(&format!("name=\"{name}\" value=\"")).nth(1).unwrap().split('"').next().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn only_an_admin_changes_them() {
    let office = Office::new();
    let portal = office.serve().await;
    for who in ["mina", "cleo", "pavel"] {
        let browser = office.web_session(&portal.url, who).await;
        let csrf = browser.csrf_token().await;
        for page in ["/portal/admin/handbook", "/portal/admin/contacts", "/portal/admin/time-off"] {
            assert_eq!(
                [browser.get(page).await.status, browser.post(page, &[("csrf", &csrf)]).await.status],
                [403; 2],
                "{who} {page}"
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn contacts_are_checked_and_a_stale_form_overwrites_nothing() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "gita").await;
    let (csrf, page) = (browser.csrf_token().await, browser.get("/portal/admin/contacts?country=gb").await.body);
    let save = async |link: &str| {
        let form = [
            ("csrf", &*csrf),
            ("country", "GB"),
            ("revision", hidden(&page, "revision")),
            ("booking_leave.link", link),
        ];
        browser.post("/portal/admin/contacts", &form).await
    };
    let refused = save("javascript:go()").await;
    refused.assert_shows(400, "starting with https://");
    assert_contains(&refused.body, "value=\"javascript:go()\"");
    assert_eq!([save("https://hr.example/").await.status, save("https://other.example/").await.status], [303, 409]);
    assert_eq!(portal.client("dov").call("get_time_off", json!({})).await["booking"]["link"], "https://hr.example/");
    assert_eq!(portal.client("mina").call("get_time_off", json!({})).await["booking"], json!(null));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_policy_and_a_hidden_balance_are_gone_at_once() {
    let office = Office::new();
    office.write("pets.md", "Dogs are welcome.");
    office.ok("import policies pets.md");
    office.import(
        "leave",
        "Employee ID,Leave Type,Balance,Unit\nmina,Vacation,20,days\n",
        "--answer holiday:Vacation=yes",
    );
    let portal = office.serve().await;
    let hugo = portal.client("hugo");
    let seen = async || {
        let found = hugo.call("search_handbook", json!({ "keywords": ["dog"] })).await["passages"].take();
        [
            column(&found, "text").len(),
            column(&hugo.call("get_team", json!({})).await["reports"][2]["balances"], "balance").len(),
        ]
    };
    assert_eq!(seen().await, [1, 1]);
    let browser = office.web_session(&portal.url, "gita").await;
    let (csrf, page) = (browser.csrf_token().await, browser.get("/portal/admin/handbook").await.body);
    for (digest, status) in [("stale", 409), (hidden(&page, "digest"), 303)] {
        let form = [("csrf", &*csrf), ("id", hidden(&page, "id")), ("digest", digest)];
        assert_eq!(browser.post("/portal/admin/handbook", &form).await.status, status);
    }
    browser.post("/portal/admin/time-off", &[("csrf", &csrf), ("action", "mark"), ("leave_type", "Vacation")]).await;
    assert_eq!(seen().await, [0, 0]);
}
