//! Roles, sign-ins, keys, the trail and the travel policy, in the browser.

use serde_json::json;

use super::stage::*;
use crate::{
    portal::requests::{approve, claim},
    sign_in::actors::{Browser, Office, holder},
    support::{Company, PEOPLE, assert_contains},
};

async fn change(browser: &Browser, id: &str, action: &str, role: &str) -> u16 {
    submit(browser, "/portal/admin/person", &[("id", id), ("action", action), ("role", role), ("label", "script")])
        .await
        .status
}

#[tokio::test(flavor = "multi_thread")]
async fn an_empty_portal_shows_its_first_admin_the_steps() {
    let company = Company::empty();
    let said = company.ok("first-admin --id 007 --name Gita --email gita@example.com");
    assert_contains(company.fails("first-admin --id 8 --name Eve --email eve@example.com"), "an admin already");
    assert_contains(company.fails("status"), "[ ] Import your people");
    let portal = company.serve().await;
    let browser = Browser::new(&portal.url);
    browser.post("/portal/sign-in", &[("key", said.lines().last().unwrap())]).await;
    assert_contains(status(&browser).await, "Import your people");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_page_lets_an_admin_reach_pay_and_no_other_role_opens_them() {
    let office = Office::new();
    let portal = office.serve().await;
    let session = async |who| office.web_session(&portal.url, who).await;
    let [gita, pavel, cleo, mina] =
        [session("gita").await, session("pavel").await, session("cleo").await, session("mina").await];
    for page in ["trail", "trail.csv", "retention", "travel-policy", "erase?id=mina", "people", "person?id=mina"] {
        let path = format!("/portal/admin/{page}");
        let for_payroll = if page.starts_with("pe") { 200 } else { 403 };
        let statuses = [mina.get(&path).await.status, cleo.get(&path).await.status, pavel.get(&path).await.status];
        assert_eq!(statuses, [403, 403, for_payroll], "{page}");
    }
    for (who, id, action, role, status) in [
        (&gita, "gita", "grant", "payroll", 403),
        (&gita, "mina", "make_key", "", 403),
        (&gita, "gita", "revoke", "admin", 403),
        (&gita, "pavel", "revoke", "payroll", 403),
        (&pavel, "pavel", "grant", "admin", 403),
        (&pavel, "mina", "reset", "", 403),
        (&cleo, "mina", "grant", "finance", 403),
        (&pavel, "ines", "grant", "payroll", 303),
        (&gita, "mina", "grant", "admin", 303),
    ] {
        assert_eq!(change(who, id, action, role).await, status, "{id} {action} {role}");
    }
    let made =
        submit(&mina, "/portal/admin/person", &[("id", "mina"), ("action", "make_key"), ("label", "script")]).await;
    let key = made.body.split("class=\"secret\">").nth(1).unwrap().split('<').next().unwrap();
    assert_eq!(holder(&portal, key).await.as_deref(), Some("mina"));
    office.import("people", PEOPLE.replace("Mina@Example.com", "ines@example.com"), "");
    assert_eq!(holder(&portal, key).await, None, "whoever had the old address made it");
    assert_contains(status(&gita).await, "2 people cannot sign in");
    gita.get("/portal/admin/people?among=locked_out&query=ines").await.assert_shows(200, "Shares an address");

    let (_, tokens) = office.connect(&portal, "dov").await;
    let connection = gita.get("/portal/admin/person?id=dov").await.field("connection");
    submit(&gita, "/portal/admin/person", &[("id", "dov"), ("action", "disconnect"), ("connection", &connection)])
        .await;
    assert_eq!(holder(&portal, &tokens.access).await, None);
    assert_eq!(change(&gita, "cleo", "reset", "").await, 303);
    assert!(!cleo.is_signed_in().await);
    let trail = gita.get("/portal/admin/trail?who=pavel+ring&action=role").await;
    trail.assert_shows(200, "Granted a role: <bdi>Inés Calloway</bdi>");
    assert!(!trail.body.contains("Mina Aldane"));
    gita.get("/portal/admin/trail?who=a").await.assert_shows(200, "Several people match");
    assert_contains(
        gita.get("/portal/admin/trail.csv?subject=ines").await.body,
        "role.grant,ines payroll,Pavel Ringwood",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_travel_policy_has_one_home_for_each_part() {
    let stage = Stage::new(Company::staffed(), "[travel.receipt_above]\nUSD = \"500\"");
    let portal = stage.company.serve().await;
    let gita = stage.browser(&portal, "gita").await;
    let page = gita.get("/portal/admin/travel-policy").await;
    page.assert_shows(200, "IT has set this part");
    let revision = page.field("revision");
    let save = async |limit| {
        let fields = [
            ("revision", &*revision),
            ("trip 1", "manager"),
            ("claim 2", "finance"),
            ("category ground", "yes"),
            ("new category", "Home office"),
            ("limit ground USD", limit),
            ("receipt USD", "1"),
            ("late", "30"),
        ];
        submit(&gita, "/portal/admin/travel-policy", &fields).await
    };
    save("-4").await.assert_shows(400, "is no amount in USD");
    assert_eq!([save("40").await.status, save("50").await.status], [303, 409]);
    let mina = portal.client("mina");
    let over = claim(&mina, "45.00").await;
    assert_eq!(over["flags"].as_array().unwrap().len(), 1, "over its limit, and in no need of a receipt: {over}");
    assert_eq!(approve(&portal.client("cleo"), &over).await["status"], "approved");
    let desk = json!([{ "date": "2027-02-08", "category": "home_office", "description": "Lamp", "amount": "9" }]);
    assert_eq!(mina.call("save_claim", json!({ "title": "Desk", "lines": desk })).await["total"], "9.00");
    assert_contains(mina.call("search_handbook", json!({ "keywords": ["late", "deadline"] })).await, "30 days");
}
