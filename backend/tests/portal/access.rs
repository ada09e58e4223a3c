//! Every tool, for every role, on their own records and on someone else's, over every transport.

use std::collections::BTreeSet;

use mcp_app_kit::testing::{Client, Transport};
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

/// Mina owns the records. Ines is her colleague, Hugo her manager and Odile his; the last three hold a role each.
const PEOPLE: [&str; 7] = ["mina", "ines", "hugo", "odile", "cleo", "gita", "pavel"];
const ALL: &str = "mina ines hugo odile cleo gita pavel";

/// One of Mina's records in each state that a row needs, made afresh for each row that changes it.
#[derive(Clone, Copy)]
enum On {
    Nothing,
    Payslip,
    Draft,
    Trip,
    Claim,
    ClaimAtFinance,
    ProfileChange,
    Letter,
    SalaryLetter,
    IssuedLetter,
    Receipt,
    Batch,
    Approved,
    InBatch,
    Withdrawn,
}

type Row = (&'static str, On, fn(&Value) -> Value, &'static str);

fn table() -> Vec<Row> {
    fn receipt(claim: &Value) -> &Value {
        &claim["claim"]["receipts"][0]["id"]
    }
    let none: fn(&Value) -> Value = |_| json!({});
    vec![
        ("get_employee_info", On::Nothing, none, ALL),
        ("find_colleague", On::Nothing, none, ALL),
        ("update_my_info", On::Nothing, |_| json!({ "phone": "555 0100" }), ALL),
        ("get_payroll", On::Nothing, none, ALL),
        ("get_payslip", On::Nothing, none, ALL),
        ("get_payslip", On::Payslip, id, "mina"),
        ("explain_pay_change", On::Nothing, none, ALL),
        ("explain_pay_change", On::Payslip, id, "mina"),
        ("get_documents", On::Nothing, none, ALL),
        ("set_personal_email", On::Nothing, |_| json!({ "email": "me@home.example" }), ALL),
        ("request_letter", On::Nothing, |_| json!({ "purpose": "A flat" }), ALL),
        ("get_request", On::Letter, id, "mina gita"),
        ("get_request", On::SalaryLetter, id, "mina pavel"),
        ("decide_request", On::Letter, |it| click(it, "approve"), "gita"),
        ("decide_request", On::SalaryLetter, |it| click(it, "reject"), "pavel"),
        ("get_download_link", On::IssuedLetter, |it| json!({ "kind": "letter", "id": it["id"] }), "mina"),
        ("get_travel", On::Nothing, none, ALL),
        (
            "estimate_trip",
            On::Nothing,
            |_| json!({ "destination": "standard", "start": "2027-02-01", "end": "2027-02-03" }),
            ALL,
        ),
        ("save_trip", On::Nothing, |_| trip(), ALL),
        ("save_claim", On::Nothing, |_| json!({ "title": "New", "lines": [] }), ALL),
        (
            "save_claim",
            On::Draft,
            |it| json!({ "id": it["id"], "revision": it["revision"], "title": "Edited", "lines": [] }),
            "mina",
        ),
        ("attach_receipt", On::Draft, |it| json!({ "id": it["id"], "upload": { "name": "a", "base64": PNG } }), "mina"),
        ("remove_receipt", On::Draft, |it| json!({ "id": it["id"], "receipt_id": receipt(it) }), "mina"),
        ("submit_request", On::Draft, id, "mina"),
        ("withdraw_request", On::Claim, id, "mina"),
        ("get_request", On::Draft, id, "mina"),
        ("get_request", On::Trip, id, "mina hugo"),
        ("get_request", On::Claim, id, "mina hugo cleo"),
        ("get_request", On::ProfileChange, id, "mina gita"),
        ("get_approvals", On::Nothing, none, ALL),
        ("decide_request", On::Trip, |it| click(it, "approve"), "hugo"),
        ("decide_request", On::Claim, |it| click(it, "reject"), "hugo"),
        ("decide_request", On::ClaimAtFinance, |it| click(it, "approve"), "cleo"),
        ("decide_request", On::ProfileChange, |it| click(it, "reject"), "gita"),
        ("decide_in_queue", On::Claim, |it| click(it, "return"), "hugo"),
        ("decide_request", On::Approved, |it| click(it, "return"), "cleo"),
        (
            "reduce_line",
            On::Claim,
            |it| json!({ "id": it["id"], "revision": it["revision"], "line": 1, "amount": "1", "reason": "Less" }),
            "hugo",
        ),
        ("approve_unflagged", On::Nothing, |_| json!({ "revision": 1 }), ""),
        ("copy_claim", On::Withdrawn, id, "mina"),
        ("find_expenses", On::Nothing, none, ALL),
        ("search_handbook", On::Nothing, |_| json!({ "keywords": ["receipt"] }), ALL),
        ("read_policy", On::Nothing, none, ALL),
        ("get_time_off", On::Nothing, none, ALL),
        ("get_team", On::Nothing, none, ALL),
        ("get_home", On::Nothing, none, ALL),
        ("take_out_of_batch", On::InBatch, id, "cleo"),
        (
            "get_download_link",
            On::Batch,
            |it| json!({ "kind": "batch", "id": it["number"].to_string(), "format": "csv" }),
            "cleo",
        ),
        ("set_delegate", On::Nothing, none, ALL),
        ("get_repayments", On::Nothing, none, "cleo"),
        ("create_batch", On::Nothing, none, "cleo"),
        ("mark_batch_paid", On::Batch, |it| json!({ "number": it["number"] }), "cleo"),
        ("get_download_link", On::Payslip, |it| json!({ "kind": "payslip", "id": it["id"] }), "mina"),
        ("get_download_link", On::Draft, |it| json!({ "kind": "receipt", "id": receipt(it) }), "mina"),
        ("get_download_link", On::Receipt, |it| json!({ "kind": "receipt", "id": receipt(it) }), "mina hugo cleo"),
        ("get_download_link", On::Batch, |it| json!({ "kind": "batch", "id": it["number"].to_string() }), "cleo"),
        (
            "render_view",
            On::Nothing,
            |_| {
                json!({
                    "view": "travel",
                    "data": { "owed": [], "requests": [], "paging": { "page": 1, "has_more": false } },
                })
            },
            ALL,
        ),
    ]
}

async fn make(on: On, [mina, _, hugo, _, cleo, gita, _]: &[Client; 7]) -> Value {
    let letter = async |include_salary| {
        submit(
            mina,
            &mina.call("request_letter", json!({ "purpose": "A loan", "include_salary": include_salary })).await,
        )
        .await
    };
    let with_receipt = async || attach(mina, &draft(mina, json!([taxi("20")])).await, "taxi").await;
    match on {
        On::Nothing => Value::Null,
        On::Payslip => mina.call("get_payslip", json!({})).await,
        On::Draft => with_receipt().await,
        On::Receipt => submit(mina, &with_receipt().await).await,
        On::Trip => submit(mina, &mina.call("save_trip", trip()).await).await,
        On::Claim => claim(mina, "20").await,
        On::ClaimAtFinance => approve(hugo, &claim(mina, "20").await).await,
        On::ProfileChange => {
            if let open @ Value::String(_) = &mina.call("get_employee_info", json!({})).await["open_change"] {
                mina.call("withdraw_request", json!({ "id": open })).await;
            }
            submit(mina, &mina.call("update_my_info", json!({ "address": "1 Example Way" })).await).await
        }
        On::Letter => letter(false).await,
        On::SalaryLetter => letter(true).await,
        On::IssuedLetter => approve(gita, &letter(false).await).await,
        On::Withdrawn => mina.call("withdraw_request", id(&claim(mina, "20").await)).await,
        On::Approved => approve(cleo, &approve(hugo, &claim(mina, "20").await).await).await,
        On::InBatch => {
            let approved = approve(cleo, &approve(hugo, &claim(mina, "20").await).await).await;
            cleo.call("create_batch", json!({})).await;
            approved
        }
        On::Batch => {
            approve(cleo, &approve(hugo, &claim(mina, "20").await).await).await;
            cleo.call("create_batch", json!({})).await["batches"][0].take()
        }
    }
}

/// `approve_unflagged` names no record: it works the caller's own queue, and refuses a revision that is not that queue's.
/// A manager is told that an approved claim is decided already.
fn refusals(tool: &str, on: On) -> &'static [&'static str] {
    match (tool, on) {
        ("approve_unflagged", _) => &["conflict"],
        (_, On::Approved) => &["not_found", "forbidden", "conflict"],
        _ => &["not_found", "forbidden"],
    }
}

fn paid_company() -> Company {
    let company = Company::staffed();
    company.configure("rate_limit_per_minute = 0");
    let pay = |(at, who): (usize, &&str)| {
        format!("{who},2026-12-31,earning,Salary,100,USD\n{who},2027-01-29,earning,Salary,777{at}.77,USD\n")
    };
    company.pay(&PEOPLE.iter().enumerate().map(pay).collect::<String>());
    company
}

#[tokio::test]
async fn each_tool_answers_only_those_whom_the_table_names() {
    let company = paid_company();
    let portal = company.serve().await;
    let tools: BTreeSet<_> =
        portal.server.descriptors().iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect();
    assert_eq!(tools, table().iter().map(|row| row.0.to_owned()).collect(), "every tool needs a row");

    let clients = PEOPLE.map(|who| portal.client(who));
    for transport in Transport::ALL {
        for (tool, on, arguments, allowed) in table() {
            let arguments = arguments(&make(on, &clients).await);
            let stranger = portal.anonymous().over(transport).refused(tool, arguments.clone()).await;
            assert_eq!(stranger["code"], "unauthorized", "{tool} over {transport:?}");
            // Those who must be refused go first, while the record is still in a state to be changed.
            let mut people: Vec<_> = PEOPLE.into_iter().zip(&clients).collect();
            people.sort_by_key(|(who, _)| allowed.contains(who));
            for (who, client) in people {
                let case = format!("{tool} {arguments} as {who} over {transport:?}");
                match client.over(transport).try_call(tool, arguments.clone()).await {
                    Ok(data) => assert!(
                        allowed.contains(who) && (who == "mina" || !data.to_string().contains("7770.77")),
                        "{case}"
                    ),
                    Err(error) => assert!(
                        !allowed.contains(who) && refusals(tool, on).iter().any(|code| error["code"] == *code),
                        "{case}: {error}"
                    ),
                }
            }
        }
    }
}

#[tokio::test]
async fn a_tool_list_holds_only_what_the_roles_allow() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let cleo = portal.client("cleo");
    for transport in Transport::ALL {
        assert!(!mina.over(transport).tool_names().await.contains(&"get_repayments".into()));
        assert!(cleo.over(transport).tool_names().await.contains(&"get_repayments".into()));
    }
    assert!(!mina.over(Transport::Rest).tool_names().await.contains(&"decide_request".into()));
    company.ok("role revoke cleo finance");
    assert_eq!(cleo.refused("get_repayments", json!({})).await["code"], "forbidden");
}

#[tokio::test]
async fn someone_elses_record_answers_like_one_that_does_not_exist() {
    let company = paid_company();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let hugo = portal.client("hugo");
    let payslip = mina.call("get_payslip", json!({})).await;
    let private = draft(&mina, json!([])).await;
    for (tool, record) in [("get_payslip", &payslip), ("get_request", &private), ("withdraw_request", &private)] {
        assert_eq!(hugo.refused(tool, id(record)).await, hugo.refused(tool, json!({ "id": "C-9999" })).await);
    }
    assert_eq!(hugo.refused("get_payslip", json!({ "employee": "Mina Aldane" })).await["field"], "employee");
}

#[tokio::test]
async fn writes_reads_of_pay_and_refusals_are_audited_without_amounts() {
    let company = paid_company();
    let portal = company.serve().await;
    let mina = portal.anonymous().with_key(company.ok("key create --employee mina --label laptop").trim());
    let payslip = mina.call("get_payslip", json!({})).await;
    claim(&mina, "64.25").await;
    portal.client("hugo").refused("get_payslip", id(&payslip)).await;

    let trail = company.ok("audit");
    let read = format!("2027-02-10T09:00:00.000Z,mina,laptop,pay.read_payslip,{}", payslip["id"].as_str().unwrap());
    for entry in [
        &read,
        "mina,laptop,request.submit,C-1001",
        "hugo,key,refused.not_found,get_payslip",
        "run.release,2",
        "role.grant,cleo finance",
    ] {
        assert_contains(&trail, entry);
    }
    assert!(!trail.contains("7770.77") && !trail.contains("64.25"));
    assert_eq!(
        company
            .ok("audit --actor mina --action request --subject C-1001 --since 2027-02-10 --until 2027-02-10")
            .lines()
            .count(),
        3
    );
    assert_eq!(company.ok("audit --actor mina --until 2027-02-09").lines().count(), 1);
}

#[tokio::test]
async fn nothing_is_written_or_shown_that_cannot_be_audited() {
    let company = paid_company();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    company.database.execute("ALTER TABLE audit RENAME TO elsewhere");
    assert_eq!(mina.refused("get_payroll", json!({})).await["code"], "internal");
    assert_eq!(mina.refused("save_trip", trip()).await["code"], "internal");
    assert_eq!(mina.call("get_travel", json!({})).await["requests"], json!([]));
}
