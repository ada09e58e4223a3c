use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains, pdf};

#[tokio::test]
async fn an_approved_letter_is_a_pdf_among_the_documents() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let draft = mina.call("request_letter", json!({ "purpose": "A flat\n[salary]" })).await;
    assert_eq!(
        mina.refused("get_download_link", json!({ "kind": "letter", "id": draft["id"] })).await["code"],
        "not_found"
    );
    assert_eq!(mina.call("get_documents", json!({})).await["open_letters"][0]["status"], "draft");
    let submitted = submit(&mina, &draft).await;
    company.import("people", "Employee ID,Name,Job Title\nmina,Mina Aldane,Director\n", "--partial");
    approve(&portal.client("gita"), &submitted).await;

    let listed = mina.call("get_documents", json!({})).await["documents"][0].take();
    let text = pdf::pages_of(&portal.download(&mina, "letter", &listed["id"]).await).concat();
    for wanted in
        ["10 Feb 2027", "Mina Aldane is employed", "Firmware Engineer", "7 Jun 2021", "purpose: A flat [salary]"]
    {
        assert_contains(&text, wanted);
    }
    assert!(!text.contains("gross salary"));
}

#[tokio::test]
async fn payroll_types_the_salary_and_only_the_download_holds_it() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, pavel] = ["mina", "pavel"].map(|who| portal.client(who));
    let letter =
        submit(&mina, &mina.call("request_letter", json!({ "purpose": "A loan", "include_salary": true })).await).await;
    let mut approval = click(&letter, "approve");
    assert_eq!(pavel.refused("decide_request", approval.clone()).await["field"], "salary");
    approval["salary"] = "USD 96,000 a year".into();
    pavel.call("decide_in_queue", approval).await;
    assert!(!reload(&mina, &letter).await.to_string().contains("96,000"));
    assert_contains(
        &pdf::pages_of(&portal.download(&mina, "letter", &letter["id"]).await)[0],
        "salary is USD 96,000 a year",
    );
}

#[tokio::test]
async fn no_admin_sees_a_letter_with_a_salary_even_when_nobody_can_approve_it() {
    let company = Company::staffed();
    company.configure("webhook_url = \"http://127.0.0.1:1/never-answers\"");
    let portal = company.serve().await;
    let [pavel, gita] = ["pavel", "gita"].map(|who| portal.client(who));
    let letter =
        submit(&pavel, &pavel.call("request_letter", json!({ "purpose": "A loan", "include_salary": true })).await)
            .await;
    assert_eq!(letter["letter"]["lacks_approver"], true);
    company.ok("role revoke pavel payroll");
    assert_eq!((queue(&gita).await, portal.news_for("gita").await), (Vec::<Value>::new(), Vec::new()));
    assert_eq!(gita.refused("get_request", id(&letter)).await["code"], "not_found");
    company.ok("role grant cleo payroll");
    assert_eq!(queue(&portal.client("cleo")).await, [letter["id"].clone()]);
}
