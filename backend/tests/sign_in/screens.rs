//! Each screen of `/portal` has an address, and the admin page's tools exist nowhere else.

use mcp_app_kit::testing::Transport;
use serde_json::{Value, json};

use super::actors::*;
use crate::portal::requests::{taxi, trip};

async fn call(browser: &Browser, tool: &str, arguments: Value) -> Value {
    let request =
        browser.http.post(&format!("/portal/tools/{tool}")).header("x-csrf-token", browser.csrf_token().await);
    browser.send(request.json(&arguments)).await.json()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_address_of_a_reply_shows_the_same_screen_also_after_signing_in() {
    let office = Office::new();
    office.pay("cleo,2026-12-31,earning,Salary,90,USD\ncleo,2027-01-29,earning,Salary,100,USD\n");
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "cleo").await;
    let meals = json!([{ "date": "2027-02-02", "meal": "lunch", "source": "employer" }]);
    for (tool, arguments) in [
        ("get_employee_info", json!({})),
        ("get_payroll", json!({ "year": 2026 })),
        ("get_payslip", json!({ "pay_date": "2026-12-31" })),
        ("explain_pay_change", json!({})),
        ("find_colleague", json!({ "query": "Inés & 1" })),
        ("get_travel", json!({ "page": 2 })),
        (
            "estimate_trip",
            json!({ "destination": "standard", "start": "2027-02-01T08:00", "end": "2027-02-03T18:00", "provided_meals": meals }),
        ),
        ("save_trip", trip()),
        ("save_claim", json!({ "title": "Taxi", "lines": [taxi("5")] })),
        ("set_delegate", json!({})),
        ("create_batch", json!({})),
    ] {
        let reply = call(&browser, tool, arguments).await;
        let address = reply["address"].as_str().unwrap_or_else(|| panic!("{tool}: {reply}"));
        let again = browser.send(browser.http.get(address).header("x-csrf-token", "stale")).await.json();
        assert_eq!((&again["html"], &again["person"]), (&reply["html"], &json!("cleo")), "{address}");

        let stranger = Browser::new(&portal.url);
        let next = stranger.get(stranger.get(address).await.redirect()).await.field("next").replace("&#38;", "&");
        assert_eq!(next, address);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_token_or_key_can_list_or_call_an_admin_action() {
    let office = Office::new();
    office.ok("role grant gita payroll");
    let portal = office.serve().await;
    let (_, tokens) = office.connect(&portal, "gita").await;
    let tools = [
        "list_runs",
        "change_run",
        "keep_upload",
        "import_people",
        "import_pay",
        "save_source",
        "export_profile_changes",
    ];
    for client in [portal.anonymous().with_key(&tokens.access), portal.client("gita")] {
        let reference = client.get("/openapi.json").send().await.unwrap().text().await.unwrap();
        let listed = client.tool_names().await;
        assert!(reference.contains("get_payroll") && listed.contains(&"get_payroll".into()));
        for tool in tools {
            assert!(!reference.contains(tool) && !listed.contains(&tool.into()), "{tool}");
            for transport in Transport::ALL {
                let refusal = client.over(transport).refused(tool, json!({})).await.to_string();
                assert!(refusal.contains("Tool not found"), "{tool} over {transport:?}: {refusal}");
            }
        }
    }
}
