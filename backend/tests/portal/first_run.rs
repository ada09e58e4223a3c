//! From an empty folder to an employee's own payslip.

use serde_json::json;

use crate::support::{Company, PEOPLE, assert_contains};

#[tokio::test]
async fn two_files_and_a_key_give_an_employee_their_profile_and_payslip() {
    let company = Company::empty();
    assert_contains(company.fails("key create --employee mina"), "import people");
    assert_contains(company.import("people", PEOPLE, ""), "Added: 8");
    company.pay(
        "mina,2027-01-29,earning,Salary,4000.00,USD\nmina,2027-01-29,tax,Income \
        tax,906.00,USD\nmina,2027-01-29,net,Net,3094.00,USD\n",
    );
    let portal = company.serve().await;
    let mina = portal.client("mina");

    let me = mina.call("get_employee_info", json!({})).await;
    assert_eq!((&me["name"], &me["manager"]["name"]), (&json!("Mina Aldane"), &json!("Hugo Ferreira")));
    let result = mina.mcp("tools/call", json!({ "name": "get_payroll" })).await.unwrap();
    assert_eq!(result["structuredContent"]["payslip"]["net"], "3094.00");
    assert_contains(&result["content"][0]["text"], "Net pay on 29 Jan 2027: $3,094.00, from $4,000.00 gross");

    for path in ["/mcp", "/tools/get_payroll", "/invoke/get_payroll"] {
        assert_eq!(portal.anonymous().post(path).json(&json!({})).send().await.unwrap().status(), 401, "{path}");
    }
    assert_eq!(
        portal.anonymous().with_key("demo-employee").refused("get_payroll", json!({})).await["code"],
        "unauthorized"
    );
}

#[tokio::test]
async fn a_key_is_shown_once_and_stops_when_revoked() {
    let company = Company::staffed();
    let (portal, key) = (company.serve().await, company.key("mina"));
    let listing = company.ok("key list");
    assert!(listing.contains("mina") && !listing.contains(&key));
    let mina = portal.anonymous().with_key(&key);
    mina.call("get_travel", json!({})).await;
    company.ok(&format!("key revoke {}", listing.lines().nth(1).unwrap().split(' ').next().unwrap()));
    assert_eq!(mina.refused("get_travel", json!({})).await["code"], "unauthorized");
    assert_contains(company.fails("key create --employee nobody"), "no employee has the ID");
}

#[tokio::test]
async fn the_demo_has_a_raise_a_bonus_and_a_request_in_each_state() {
    let company = Company::empty();
    let portal = company.demo().await;
    let mina = portal.anonymous();
    assert_eq!(mina.call("explain_pay_change", json!({})).await["changes"][0]["effect"], "570.00");
    assert_contains(mina.call("get_payroll", json!({ "year": 2026 })).await, "Annual bonus");
    let travel = mina.call("get_travel", json!({})).await;
    for status in ["draft", "submitted", "returned", "approved", "rejected", "withdrawn", "exported", "paid"] {
        assert!(super::requests::column(&travel["requests"], "status").contains(&json!(status)), "{status}");
    }
    let manager = mina.with_key("demo-manager").call("get_employee_info", json!({})).await;
    assert_eq!(mina.call("get_employee_info", json!({})).await["manager"]["name"], manager["name"]);
    assert_eq!(mina.with_key("mistyped").refused("get_payroll", json!({})).await["code"], "unauthorized");
    // A second start finds the company there, and adds nothing.
    assert_eq!(company.demo().await.anonymous().call("get_travel", json!({})).await, travel);
}

#[test]
fn a_taken_port_and_a_misspelt_setting_are_named() {
    let (company, taken) = (Company::empty(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    company.write(".env", format!("PORT={}\n", taken.local_addr().unwrap().port()));
    assert_contains(company.fails("serve"), "already in use. Stop the program that holds it, or set PORT");
    company.write(".env", "PUBLIC_ULR=https://example.com\n");
    assert_contains(company.fails("serve"), "PUBLIC_ULR in .env is not a setting. Did you mean PUBLIC_URL?");
}
