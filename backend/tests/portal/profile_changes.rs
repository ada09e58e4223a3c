//! A person's own change against the HR system's, and what they are told of it.

use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

const WEBHOOK: &str = "webhook_url = \"http://127.0.0.1:1/never-answers\"";

fn hr_has(address: &str, phone: &str) -> String {
    format!("Employee ID,Name,Home Address,Phone\nmina,Mina Aldane,\"{address}\",{phone}\n")
}

async fn ask(mina: &Client, change: Value) -> Value {
    submit(mina, &mina.call("update_my_info", change).await).await
}

async fn info(client: &Client) -> Value {
    client.call("get_employee_info", json!({})).await
}

#[tokio::test]
async fn an_approved_address_stands_until_an_admin_says_otherwise() {
    let company = Company::staffed();
    company.configure(WEBHOOK);
    company.import("people", hr_has("1 Old Road, Dayton", "1"), "--partial");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    approve(&portal.client("gita"), &ask(&mina, json!({ "address": "2 New Way", "phone": "+1 312 555 0199" })).await)
        .await;
    company.import("people", hr_has("1 OLD ROAD DAYTON", "1"), "--partial");
    assert_eq!(info(&mina).await["address"], "2 New Way");
    assert_contains(company.ok("export profile-changes"), "phone,1,+1 312 555 0199,");

    assert_contains(
        company.import_fails("people", hr_has("1 Old Rd", "1"), "--partial"),
        "Mina Aldane changed it here",
    );
    company.import("people", hr_has("1 Old Rd", "1"), "--partial --accept");
    assert_contains(company.ok("export profile-changes"), "1 Old Rd,2 New Way");
    company.import("people", hr_has("1 Old Rd", "1"), "--partial");
    company.import("people", hr_has("3 Third Street", "1"), "--partial --answer detail=replace");
    portal.set_clock(&chrono::Utc::now().to_rfc3339());
    let now = info(&mina).await;
    assert_eq!((&now["address"], &now["phone"]), (&json!("3 Third Street"), &json!("+1 312 555 0199")));
    assert_contains(portal_frontend::views().render("my-info", now, "en").unwrap(), "which has replaced yours");
    assert_eq!(portal.news_for("mina").await, ["approved P-1001", "contested P-1001", "contested P-1001"]);
}

#[tokio::test]
async fn a_returned_or_rejected_change_shows_with_its_reason() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, gita] = ["mina", "gita"].map(|who| portal.client(who));
    gita.call("decide_request", click(&ask(&mina, json!({ "address": "2 New Wya" })).await, "return")).await;
    let returned = info(&mina).await["last_change"].take();
    assert_eq!((&returned["reason"], &returned["drafted"]["address"]), (&json!("⟦Seen.⟧"), &json!("2 New Wya")));
    let again = ask(&mina, json!({ "address": "2 New Way", "revision": returned["revision"] })).await;
    gita.call("decide_request", click(&again, "reject")).await;
    let profile = info(&mina).await;
    assert_eq!((&profile["last_change"]["status"], &profile["open_change"]), (&json!("rejected"), &Value::Null));
    assert!(!profile.to_string().contains("people.csv"));
}

#[tokio::test]
async fn a_form_that_was_left_open_changes_only_what_was_typed() {
    let company = Company::staffed();
    company.import("people", hr_has("1 Old Road", "222"), "--partial");
    let portal = company.serve().await;
    let shown = json!({ "phone": "111", "address": "1 Old Road", "emergency_contacts": [] }).to_string();
    let form = json!({ "revision": 0, "clear_omitted": true, "shown": shown, "phone": "111", "address": "2 New Way" });
    assert_eq!(column(&portal.client("mina").call("update_my_info", form).await["changes"], "field"), ["address"]);
}

#[tokio::test]
async fn a_company_can_let_a_phone_number_skip_approval() {
    let company = Company::staffed();
    company.configure("changes_without_approval = [\"phone\", \"emergency_contacts\"]");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    assert_eq!(ask(&mina, json!({ "phone": "555 0100" })).await["status"], "approved");
    assert_eq!(ask(&mina, json!({ "phone": "555 0101", "address": "2 New Way" })).await["status"], "submitted");
    assert_eq!(info(&mina).await["phone"], "555 0100");
    assert_contains(company.ok("export profile-changes"), "555 0100");
    company.configure("changes_without_approval = [\"address\"]");
    assert_contains(company.fails("run list"), "can hold phone and emergency_contacts");
}

#[tokio::test]
async fn people_are_found_by_parts_and_spellings_of_their_names_in_alphabetical_order() {
    let company = Company::empty();
    let people =
        "Employee ID,Name,Preferred Name\n1,Siobhan O'Brien,Shiv\n2,Zoe Lindberg,\n3,Émile Bergeron,\n4,Jan Müller,
        5,김민수,\n6,Anna Mueller,\n7,bell Walters,\n";
    company.import("people", people, "");
    let portal = company.serve().await;
    let client = portal.client("1");
    let cases: [(&str, &[&str]); 7] = [
        ("Brien", &["Siobhan O'Brien"]),
        ("berg", &["Émile Bergeron", "Zoe Lindberg"]),
        ("Mueller", &["Anna Mueller", "Jan Müller"]),
        ("Müller", &["Anna Mueller", "Jan Müller"]),
        ("민수", &["김민수"]),
        ("al", &[]),
        ("b", &["bell Walters", "Émile Bergeron", "Siobhan O'Brien"]),
    ];
    for (query, names) in cases {
        assert_eq!(
            column(&client.call("find_colleague", json!({ "query": query })).await["people"], "name"),
            names,
            "{query}"
        );
    }
    assert_eq!(client.call("find_colleague", json!({ "query": "shiv" })).await["people"][0]["preferred_name"], "Shiv");
}

#[tokio::test]
async fn a_leave_type_that_a_newer_file_lacks_is_gone_for_its_people_and_its_source() {
    let company = Company::staffed();
    let leave = |rows: &str, source: &str| {
        company.import(
            "leave",
            format!("Employee ID,Leave Type,Balance,Unit,As Of\n{rows}"),
            &format!("--source {source}"),
        )
    };
    leave("mina,PTO,3,days,2026-11-30\nines,PTO,3,days,2026-11-30\n", "hr");
    leave("mina,Overtime,8,hours,2026-11-30\n", "clock");
    assert_contains(leave("mina,Vacation,4,days,2026-12-31\n", "hr"), "are removed: 1");
    leave("ines,Older,4,days,2026-10-31\n", "hr");
    let portal = company.serve().await;
    assert_eq!(column(&info(&portal.client("mina")).await["leave"], "leave_type"), ["Overtime", "Vacation"]);
    assert_eq!(column(&info(&portal.client("ines")).await["leave"], "leave_type"), ["Older", "PTO"]);
}
