//! A leaver gets at their documents, and at nothing else.

use chrono::TimeDelta;
use mcp_app_kit::testing::Transport;
use serde_json::json;

use super::actors::*;
use crate::{
    portal::requests::column,
    support::{Running, assert_contains},
};

const COOKIE: &str = "__Host-portal_leaver";

fn record(personal_email: &str, last_day: &str) -> String {
    format!("Employee ID,Name,Personal Email,Termination Date\nmina,Mina Aldane,{personal_email},{last_day}\n")
}

fn office_with_leaver() -> Office {
    // The command goes by the real clock, and these tests must pass in later years too.
    let office = Office::with("leaver_months = 250");
    office.pay("mina,2026-11-25,earning,Salary,100,USD\nines,2026-11-25,earning,Salary,200,USD\n");
    office.import("people", record("mina@home.example", "2026-11-30"), "--partial");
    office
}

fn token(office: &Office) -> String {
    office.ok("document link mina").trim().rsplit('=').next().unwrap().into()
}

/// The command's links date from the real clock.
async fn serve_now(office: &Office) -> Running<'_> {
    let portal = office.serve().await;
    portal.set_clock(&chrono::Utc::now().to_rfc3339());
    portal
}

async fn signed_in(office: &Office, portal: &Running<'_>) -> Browser {
    let browser = Browser::new(&portal.url);
    browser.post("/portal/leavers/link", &[("token", &token(office))]).await.redirect();
    browser
}

async fn sees_documents(browser: &Browser) -> bool {
    browser.get("/portal/leavers").await.body.contains("kind=payslip")
}

#[tokio::test(flavor = "multi_thread")]
async fn a_link_is_spent_by_one_post_and_opens_pay_that_comes_later() {
    let office = office_with_leaver();
    let portal = serve_now(&office).await;
    let (browser, token) = (Browser::new(&portal.url), token(&office));
    for _ in 0..2 {
        browser.get(&format!("/portal/leavers/link?token={token}")).await.assert_shows(200, "Open my documents");
    }
    assert!(!sees_documents(&browser).await);
    let foreign =
        browser.http.post("/portal/leavers/link").header("origin", "https://chatgpt.com").form(&[("token", &token)]);
    assert_eq!(browser.send(foreign).await.status, 403);
    browser.post("/portal/leavers/link", &[("token", &token)]).await.redirect();
    Browser::new(&portal.url)
        .post("/portal/leavers/link", &[("token", &token)])
        .await
        .assert_shows(404, "has been used");

    office.write("mina_2026_W-2.pdf", "%PDF-1.7 her form");
    office.ok("import documents mina_2026_W-2.pdf");
    let page = browser.get("/portal/leavers").await.body;
    let id = page.split("kind=tax_form&amp;id=").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(browser.get(&format!("/portal/leavers/file?kind=tax_form&id={id}")).await.body, "%PDF-1.7 her form");
    let trail = office.ok("audit");
    for entry in
        ["sign_in.leaver_link,mina", "mina,leavers' page,sign_in.leaver,", "mina,leavers' page,document.download"]
    {
        assert_contains(&trail, entry);
    }
    let copy = browser.copy_at(&portal.url);
    browser.post("/portal/leavers/sign-out", &[]).await.redirect();
    assert!(!sees_documents(&copy).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_leavers_pass_opens_no_other_route() {
    let office = office_with_leaver();
    let portal = serve_now(&office).await;
    let browser = signed_in(&office, &portal).await;
    let theirs = portal.client("ines").call("get_payslip", json!({})).await["id"].take();
    for target in [format!("payslip&id={}", theirs.as_str().unwrap()), "batch&id=1".into(), "receipt&id=1".into()] {
        assert_eq!(browser.get(&format!("/portal/leavers/file?kind={target}")).await.status, 404, "{target}");
    }
    let pages = [
        "",
        "/pay",
        "/payslip",
        "/pay-change",
        "/documents",
        "/travel",
        "/estimate",
        "/request",
        "/approvals",
        "/directory",
        "/repayments",
        "/apps",
        "/admin",
        "/admin/source",
        "/admin/lines",
        "/admin/letter",
        "/admin/profile-changes.csv",
    ];
    let posts = [
        "/tools/get_documents",
        "/apps",
        "/admin/uploads",
        "/admin/import",
        "/admin/runs",
        "/admin/lines",
        "/admin/letter",
    ];
    let tools = column(&portal.server.descriptors().into(), "name");
    for pass in [browser.cookie(COOKIE).unwrap(), token(&office)] {
        let cookies = format!("{COOKIE}={pass}; __Host-portal_session={pass}");
        let http = portal.anonymous();
        let gets = pages.map(|path| http.get(&format!("/portal{path}")));
        for request in gets.into_iter().chain(posts.map(|path| http.post(&format!("/portal{path}")))) {
            assert!(Page::of(request.header("cookie", &cookies)).await.redirect().starts_with("/portal/sign-in"));
        }
        for (transport, tool) in Transport::ALL.into_iter().flat_map(|it| tools.iter().map(move |tool| (it, tool))) {
            let refusal = http.with_key(&pass).over(transport).refused(tool.as_str().unwrap(), json!({})).await;
            assert_eq!(refusal["code"], "unauthorized", "{tool}");
        }
        assert_eq!(Page::of(http.get(&format!("/downloads/{pass}"))).await.status, 404);
    }
    let host = Host::register(&portal.url).await;
    let departure = host.consent(&browser).await;
    assert_eq!(browser.get(&office.provider.sign_in(&departure, account("mina"))).await.status, 403);
}

#[tokio::test(flavor = "multi_thread")]
async fn access_ends_with_time_or_a_new_address() {
    let office = office_with_leaver();
    let portal = serve_now(&office).await;
    let browser = signed_in(&office, &portal).await;
    assert!(sees_documents(&browser).await);
    office.import("people", record("other@home.example", "2026-11-30"), "--partial");
    assert!(!sees_documents(&browser).await);

    let (browser, unspent) = (signed_in(&office, &portal).await, token(&office));
    portal.advance(TimeDelta::minutes(61));
    assert!(!sees_documents(&browser).await);
    portal.advance(TimeDelta::days(3));
    assert_eq!(browser.post("/portal/leavers/link", &[("token", &unspent)]).await.status, 404);

    office.import("people", record("other@home.example", "2000-11-30"), "--partial");
    assert_contains(office.fails("document link mina"), "left more than LEAVER_MONTHS ago");
    assert_contains(office.fails("document link ines"), "has not left");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_payroll_or_its_owner_sets_the_address_of_someone_with_pay() {
    let office = Office::with("smtp_url = \"smtp://127.0.0.1:1\"\nmail_from = \"portal@example.com\"");
    office.pay("mina,2020-11-25,earning,Salary,100,USD\n");
    let portal = office.serve().await;
    let mina = portal.client("mina");
    let address = async || mina.call("get_employee_info", json!({})).await["personal_email"].take();
    let gita = office.web_session(&portal.url, "gita").await;
    let mut upload = gita.upload(record("gita@home.example", "")).await.of_kind("people");
    upload.answer("missing", "active");
    assert_contains(upload.apply("import").await, "The personal email was not changed for mina");
    assert!(address().await.is_null());

    office.import("people", record("first@home.example", ""), "--partial");
    assert_eq!(mina.refused("set_personal_email", json!({ "email": "a b@c" })).await["field"], "email");
    mina.call("set_personal_email", json!({ "email": "own@home.example" })).await;
    for unchanged_or_empty in ["FIRST@home.example", ""] {
        office.import("people", record(unchanged_or_empty, ""), "--partial");
        assert_eq!(address().await, "own@home.example");
    }
    assert_eq!(rows(&portal, "jobs WHERE kind = 'mail' AND payload LIKE '%personal_email%'").await, 2);
}
