use serde_json::json;

use super::stored::rows;
use crate::support::{Company, assert_contains};

fn balances(company: &Company) -> Vec<String> {
    rows(
        company,
        "SELECT employee_id || ' ' || leave_type || ' ' || balance || ' ' || unit FROM leave_balances ORDER BY 1",
    )
}

#[tokio::test]
async fn an_employee_sees_a_balance_with_its_date_and_no_file_name() {
    let company = Company::staffed();
    company.import(
        "leave",
        "As of: 31.12.2026\nWork Email;Leave Type;Balance (Hours)\nmina@example.com;Vacation;12,50\n",
        "",
    );
    let portal = company.serve().await;
    let source = json!({ "name": "HR system", "as_of": "2026-12-31" });
    assert_eq!(
        portal.client("mina").call("get_employee_info", json!({})).await["leave"],
        json!([{ "leave_type": "Vacation", "balance": "12.5", "unit": "hours", "source": source }])
    );
}

#[test]
fn an_older_file_never_replaces_a_newer_balance() {
    let company = Company::staffed();
    for row in ["10,2026-11-30", "-1.5,2026-12-31", "20,2026-10-31"] {
        company.import("leave", format!("Employee ID,Leave Type,Balance,As Of\nmina,Vacation,{row}\n"), "--accept");
    }
    assert_eq!(balances(&company), ["mina Vacation -1.5 days"]);
}

#[test]
fn unknown_people_and_conflicting_balances_are_problems() {
    let company = Company::staffed();
    let file = "Employee ID,Leave \
        Type,Balance\nmina,Sick,1\nmina,sick,2\nnobody,Sick,3\nines,Sick,lots\ndov,Sick,4\ndov,Sick,4\n";
    let refusal = company.import_fails("leave", file, "");
    for problem in ["Row 3, Leave Type", "Row 4, Employee ID", "Row 5, Balance"] {
        assert_contains(&refusal, problem);
    }
    company.import("leave", file, "--skip-invalid --accept");
    assert_eq!(balances(&company), ["dov Sick 4 days"]);
}

#[test]
fn a_far_future_date_cannot_lock_a_balance() {
    let file = "Employee ID,Leave Type,Balance,As Of\nmina,Vacation,1,2126-12-31\n";
    assert_contains(Company::staffed().import_fails("leave", file, ""), "more than a year ahead");
}

#[test]
fn a_later_balance_replaces_one_of_another_spelling_by_the_date_in_its_title() {
    let company = Company::staffed();
    for (date, row) in [("Date: 11/30/2026", "Annual leave,12"), ("12/31/2026", "Annual Leave,7")] {
        company.import("leave", format!("As of {date}\nEmployee ID,Leave Type,Balance\nmina,{row}\n"), "--accept");
    }
    let stored: Vec<String> = rows(&company, "SELECT balance || ' ' || as_of FROM leave_balances");
    assert_eq!(stored, ["7 2026-12-31"]);
}

#[test]
fn a_missing_unit_is_asked_for_once() {
    let company = Company::staffed();
    let file = |balance: &str| format!("Associate ID,Policy Name,Balance Amount\nmina,PTO,{balance}\n");
    assert_contains(company.import_fails("leave", file("88.25"), ""), "Proposed: hours");
    company.import("leave", file("88.25"), "--accept");
    company.import("leave", file("8"), "");
    assert_eq!(balances(&company), ["mina PTO 8 hours"]);
}

#[test]
fn types_may_be_groups_headings_or_columns_and_people_may_be_groups() {
    let files = [
        "Leave Type,Staff,Opening Balance,Taken,Left\nCasual,,,,\n,mina,9,1,8\n,dov,3,1,2\nSick,,,,\n,mina,6,1,5\n",
        "Employee ID,Opening Balance,Balance\nCasual\nmina,9,8\ndov,3,2\nSick\nmina,6,5\n",
        "Employee ID,Department,Casual,Sick,Year\nmina,Lab,8,5,2026\ndov,Lab,2,,2026\n",
        "Employee ID,Leave Type,Balance\nmina,,\n,Casual,8\n,Sick,5\ndov,,\n,Casual,2\n",
        "Name,Leave Type,Balance\nMina Aldane,Casual,8\n,Sick,5\nDov Lindqvist,Casual,2\n,Casual,2\n",
    ];
    for file in files {
        let company = Company::staffed();
        company.import("leave", file, "--accept");
        assert_eq!(balances(&company), ["dov Casual 2 days", "mina Casual 8 days", "mina Sick 5 days"], "{file}");
    }
}
