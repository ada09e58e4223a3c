//! First and last days, which take effect in each person's own time zone with no import.

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, Running, assert_contains, eventually};

/// Commands run on the real clock, so these tests' dates lie far ahead, and the server's clock is set to them.
async fn serve_at<'a>(company: &'a Company, moment: &str) -> Running<'a> {
    let portal = company.serve().await;
    portal.set_clock(moment);
    portal
}

async fn directory(portal: &Running<'_>, query: &str) -> Vec<Value> {
    column(&portal.client("odile").call("find_colleague", json!({ "query": query })).await["people"], "name")
}

async fn standing(portal: &Running<'_>, id: &str) -> String {
    portal.portal.db.one(&format!("SELECT standing FROM employees WHERE id = '{id}'"), &[]).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_last_day_ends_access_at_local_midnight_and_then_moves_the_queue() {
    let company = Company { time_zone: "America/Chicago", ..Company::staffed() };
    let leavers = "Employee ID,Name,Termination Date,Time Zone\n\
        hugo,Hugo Ferreira,2060-03-01,\ncleo,Cleo Marchetti,2060-03-01,Asia/Tokyo\n";
    assert_contains(
        company.import("people", leavers, "--partial"),
        "Leaving later: 2 (cleo Cleo Marchetti (1 Mar 2060), hugo Hugo Ferreira (1 Mar 2060))",
    );
    let portal = serve_at(&company, "2060-03-01T14:59:00Z").await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let waiting = claim(&mina, "5").await;
    assert_eq!(queue(&cleo).await.len(), 0);

    portal.set_clock("2060-03-02T05:59:00Z");
    assert_eq!(cleo.refused("get_approvals", json!({})).await["code"], "unauthorized", "no job has run yet");
    assert_eq!(queue(&hugo).await.len(), 1);
    portal.start_background_work();
    eventually(async || standing(&portal, "cleo").await == "left").await;
    assert_eq!(standing(&portal, "hugo").await, "active");
    assert!(!company.ok("role list").contains("cleo"));

    portal.advance(TimeDelta::minutes(1));
    eventually(async || standing(&portal, "hugo").await == "left").await;
    assert_eq!(reload(&mina, &waiting).await["holder"]["name"], "Odile Varga");
    assert_eq!(directory(&portal, "hugo").await, [""; 0]);
    assert_contains(company.ok("audit --subject hugo"), ",,schedule,people.deactivate,hugo");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_joiner_is_in_no_directory_and_approves_nothing_until_their_first_day() {
    let company = Company::staffed();
    let joiner = "Employee ID,Name,Hire Date,Manager ID\n\
        nora,Nora Quill,2060-03-01,odile\nmina,Mina Aldane,2021-06-07,nora\n";
    assert_contains(company.import("people", joiner, "--partial"), "Starting later: 1 (nora Nora Quill (1 Mar 2060))");
    let portal = serve_at(&company, "2060-02-29T23:59:00Z").await;
    portal.start_background_work();
    let [mina, nora] = ["mina", "nora"].map(|who| portal.client(who));
    let waiting = claim(&mina, "5").await;
    assert_eq!(waiting["holder"]["name"], "Odile Varga");
    assert_eq!(nora.call("get_employee_info", json!({})).await["id"], "nora");
    assert_eq!(nora.refused("get_request", id(&waiting)).await["code"], "not_found");
    assert_eq!(mina.call("get_employee_info", json!({})).await["manager"], Value::Null);
    assert_eq!(directory(&portal, "nora").await, [""; 0]);
    assert_eq!(directory(&portal, "").await.len(), 8);

    portal.advance(TimeDelta::minutes(1));
    eventually(async || standing(&portal, "nora").await == "active").await;
    assert_eq!(directory(&portal, "nora").await, ["Nora Quill"]);
    assert_eq!(queue(&nora).await, [waiting["id"].clone()]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_leaver_comes_back_only_by_a_later_start_and_only_on_that_day() {
    let company = Company::staffed();
    let dov = |columns: &str, cells: &str| {
        company.import("people", format!("Employee ID,Name,{columns}\ndov,Dov Lindqvist,{cells}\n"), "--partial")
    };
    dov("Termination Date", "2025-06-30");
    let portal = serve_at(&company, "2060-02-29T12:00:00Z").await;
    let another_last_day = "Employee ID,Name,Status,Termination Date\ndov,Dov Lindqvist,Active,2025-06-29\n";
    assert_contains(company.import_fails("people", another_last_day, "--partial"), "Proposed: left");
    for (columns, cells) in [("Status", "Active"), ("Status,Termination Date", "Active,2025-06-30")] {
        assert_contains(dov(columns, cells), "they have left and stay inactive: dov");
        assert_eq!(standing(&portal, "dov").await, "left");
    }
    dov("Termination Date,Rehire Date", "2025-06-30,2060-03-01");
    assert_contains(company.fails("key create --employee dov"), "inactive");
    portal.start_background_work();
    portal.advance(TimeDelta::days(1));
    eventually(async || standing(&portal, "dov").await == "active").await;
    assert_eq!(directory(&portal, "dov").await, ["Dov Lindqvist"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_last_day_that_is_taken_back_ends_nothing() {
    let company = Company::staffed();
    for last_day in ["2060-03-01", ""] {
        company.import(
            "people",
            format!("Employee ID,Name,Termination Date\ndov,Dov Lindqvist,{last_day}\n"),
            "--partial",
        );
    }
    let portal = serve_at(&company, "2060-04-01T12:00:00Z").await;
    assert!(!portal.portal.db.has_row("SELECT 1 FROM jobs", &[]).await.unwrap());
    assert_eq!(portal.client("dov").call("get_employee_info", json!({})).await["id"], "dov");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stand_in_is_told_on_their_first_day_and_keeps_the_queue_until_their_own_midnight() {
    let company = Company::staffed();
    company.configure("webhook_url = \"http://127.0.0.1:1/never-answers\"");
    company.import("people", "Employee ID,Name,Time Zone\nines,Inés Calloway,america/chicago\n", "--partial");
    let portal = company.serve().await;
    portal.start_background_work();
    let [mina, hugo, ines] = ["mina", "hugo", "ines"].map(|who| portal.client(who));
    claim(&mina, "5").await;
    hugo.call("set_delegate", json!({ "delegate": "ines", "from": "2027-02-12", "to": "2027-02-12" })).await;
    portal.set_clock("2027-02-12T05:59:00Z");
    assert_eq!((queue(&ines).await.len(), portal.news_for("ines").await.len()), (0, 0));
    portal.set_clock("2027-02-12T06:00:00Z");
    eventually(async || portal.news_for("ines").await == ["waiting C-1001"]).await;
    portal.set_clock("2027-02-13T05:59:00Z");
    assert_eq!(queue(&ines).await, ["C-1001"]);
    portal.set_clock("2027-02-13T06:00:00Z");
    assert_eq!(queue(&ines).await, [""; 0]);
}

#[tokio::test]
async fn a_change_looks_only_at_the_requests_below_it() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, pavel] = ["mina", "pavel"].map(|who| portal.client(who));
    let below = claim(&mina, "5").await;
    let elsewhere = claim(&pavel, "6").await;
    // Any routing of this one would put it back.
    company.database.execute("UPDATE requests SET waiting_on = 'person:gita' WHERE employee_id = 'pavel'");
    company.import("people", "Employee ID,Name,Status\nhugo,Hugo Ferreira,inactive\n", "--partial");
    assert_eq!(reload(&mina, &below).await["holder"]["name"], "Odile Varga");
    assert_eq!(reload(&pavel, &elsewhere).await["holder"]["name"], "Gita Rudkin");
}

#[test]
fn an_unknown_time_zone_is_named() {
    let company = Company::staffed();
    let report = company.import("people", "Employee ID,Name,Time Zone\ndov,Dov Lindqvist,Central\n", "--partial");
    assert_contains(report, "so the company's is used: \"Central\"");
    assert_contains(Company { time_zone: "Mars", ..company }.fails("run list"), "TIME_ZONE");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_coming_last_day_survives_a_fault_in_its_row_and_many_at_once_are_asked_about() {
    let company = Company::staffed();
    let faulty = "Employee ID,Name,Email,Termination Date\ndov,Dov Lindqvist,no address,2060-03-01\n";
    company.import("people", faulty, "--partial --skip-invalid");
    let portal = serve_at(&company, "2060-03-02T00:00:00Z").await;
    assert_eq!(portal.client("dov").refused("get_travel", json!({})).await["code"], "unauthorized");

    let soon = chrono::Utc::now().date_naive() + TimeDelta::days(5);
    let several = format!(
        "Employee ID,Name,End Date\nmina,Mina Aldane,{soon}\nines,Inés Calloway,{soon}\ncleo,Cleo Marchetti,{soon}\n"
    );
    assert_contains(company.import_fails("people", several, "--partial"), "would deactivate 3 of 8");
}
