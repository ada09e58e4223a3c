use serde_json::json;

use super::requests::*;
use crate::support::{Company, PEOPLE, assert_contains};

#[tokio::test]
async fn the_directory_ignores_case_accents_and_order_and_shows_only_work_details() {
    let company = Company::staffed();
    let more: String = (0..12).map(|at| format!("s{at:02},Sam Sandberg,,Sales Associate,Sales,,,US\n")).collect();
    company.import("people", format!("{PEOPLE}{more}"), "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let names =
        async |query: &str| column(&mina.call("find_colleague", json!({ "query": query })).await["people"], "name");
    for query in ["INES", "inés", "callo in", "engineer test", "ines@example.com"] {
        assert_eq!(names(query).await, ["Inés Calloway"], "{query}");
    }
    for query in ["%", "nobody", "ines sales"] {
        assert_eq!(names(query).await, [""; 0], "{query}");
    }
    // Each of the twelve has three words that start so, and is listed once.
    for (page, count, has_more) in [(1, 10, true), (2, 2, false)] {
        let found = mina.call("find_colleague", json!({ "query": "sa", "page": page })).await;
        assert_eq!((column(&found["people"], "name").len(), &found["paging"]["has_more"]), (count, &json!(has_more)));
    }
    let hugo = json!({
        "name": "Hugo Ferreira",
        "job_title": "Engineering Manager",
        "department": "Engineering",
        "email": "hugo@example.com",
        "manager": "Odile Varga",
        "report_count": 3,
        "reports": ["Dov Lindqvist", "Inés Calloway", "Mina Aldane"],
    });
    assert_eq!(mina.call("find_colleague", json!({ "query": "hugo" })).await["people"], json!([hugo]));

    company.import(
        "people",
        "Employee ID,Name,Status\nines,Inés Calloway,inactive\ndov,Dov Tarn,active\n",
        "--partial",
    );
    assert_eq!((names("calloway").await.len(), names("lindqvist").await.len(), names("tarn").await.len()), (0, 0, 1));
}

#[tokio::test]
async fn an_approved_change_survives_imports_until_the_hr_system_catches_up() {
    let company = Company::staffed();
    let hr = |address: &str, phone: &str| {
        company.import(
            "people",
            format!("Employee ID,Name,Address,Phone\nmina,Mina Aldane,{address},{phone}\n"),
            "--partial --answer detail=replace",
        )
    };
    hr("1 Old Road", "555 0100");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let gita = portal.client("gita");
    let details = async || {
        let me = mina.call("get_employee_info", json!({})).await;
        json!([me["address"], me["phone"]])
    };
    assert_contains(mina.refused("update_my_info", json!({ "address": "1 Old Road" })).await, "Nothing differs");
    assert_eq!(mina.refused("update_my_info", json!({ "iban": "DE00" })).await["field"], "iban");
    mina.call("update_my_info", json!({ "address": "=2 New Street" })).await;
    let change = mina.call("update_my_info", json!({ "phone": "555 0199" })).await;
    assert_eq!(
        change["changes"][1],
        json!({ "field": "address", "before": "1 Old Road", "after": "=2 New Street", "is_new": false, "is_removed": false })
    );
    let change = submit(&mina, &change).await;
    assert_eq!(mina.refused("update_my_info", json!({ "phone": "1" })).await["code"], "conflict");
    assert_eq!(details().await, json!(["1 Old Road", "555 0100"]));

    approve(&gita, &change).await;
    hr("1 Old Road", "555 0100");
    assert_eq!(details().await, json!(["=2 New Street", "555 0199"]));
    assert_contains(
        company.ok("export profile-changes"),
        "mina,Mina Aldane,address,1 Old Road,'=2 New Street,2027-02-10,P-1001",
    );
    hr("1 Old Road", "555 0199");
    assert_eq!(company.ok("export profile-changes").lines().count(), 2);
    hr("2 New St.", "555 0111");
    assert_eq!(details().await, json!(["2 New St.", "555 0111"]));
    assert_eq!(company.ok("export profile-changes").lines().count(), 1);
}

#[tokio::test]
async fn an_earlier_change_that_reaches_the_hr_system_late_does_not_undo_a_later_one() {
    let company = Company::staffed();
    let hr = |address: &str| {
        company.import("people", format!("Employee ID,Name,Address\nmina,Mina Aldane,{address}\n"), "--partial")
    };
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let gita = portal.client("gita");
    for last in ["3 New St", "1 Old St"] {
        hr("1 Old St");
        for address in ["2 Mid St", last] {
            approve(&gita, &submit(&mina, &mina.call("update_my_info", json!({ "address": address })).await).await)
                .await;
        }
        hr("2 Mid St");
        assert_eq!(mina.call("get_employee_info", json!({})).await["address"], last);
        assert_contains(company.ok("export profile-changes"), &format!("2 Mid St,{last}"));
        hr(last);
        assert_eq!(company.ok("export profile-changes").lines().count(), 1);
    }
}

#[tokio::test]
async fn emergency_contacts_outlive_files_with_room_for_one() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let gita = portal.client("gita");
    let change = async |update| {
        let draft = mina.call("update_my_info", update).await;
        approve(&gita, &submit(&mina, &draft).await).await;
    };
    let after_import = async |name: &str, field| {
        company.import("people", format!("Employee ID,Name,Emergency Contact\nmina,Mina Aldane,{name}\n"), "--partial");
        json!(column(&mina.call("get_employee_info", json!({})).await["emergency_contacts"], field))
    };
    change(json!({ "emergency_contacts": [{ "name": "Bo", "phone": "1" }, { "name": "Una", "phone": "2" }] })).await;
    assert_eq!(after_import("Bo", "phone").await, json!(["1", "2"]));
    assert_eq!(after_import("Ada", "phone").await, json!([null, "2"]));
    for first in ["Una", "", ""] {
        assert_eq!(after_import(first, "name").await, json!(["Una"]));
    }
    change(json!({ "remove": ["emergency_contacts"] })).await;
    assert_eq!(after_import("", "name").await, json!([]));
}
