//! The admin pages for the letter and for notes on lines, and who may bring which documents.

use serde_json::json;

use super::actors::*;
use crate::support::{assert_contains, pdf};

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_edits_the_letter_and_a_faulty_or_stale_text_comes_back() {
    let office = Office::new();
    let portal = office.serve().await;
    assert_eq!(office.web_session(&portal.url, "pavel").await.get("/portal/admin/letter").await.status, 403);
    let gita = office.web_session(&portal.url, "gita").await;
    let opened = gita.get("/portal/admin/letter").await;
    let (csrf, revision) = (opened.field("csrf"), opened.field("revision"));
    let save = async |template| {
        gita.post(
            "/portal/admin/letter",
            &[("csrf", &csrf), ("language", "en"), ("revision", &revision), ("template", template)],
        )
        .await
    };
    save("Hello [nmae]").await.assert_shows(400, "[nmae] is not one of the blanks");
    save("Hello [name]").await.assert_shows(400, "needs a line with [salary]");
    save("[name] works in [department].\r\nThey earn [salary].").await.redirect();
    save("A second try [salary]").await.assert_shows(409, "A second try");
    let letter = portal.client("mina").call("request_letter", json!({ "purpose": "A flat" })).await;
    assert_eq!(letter["letter"]["paragraphs"], json!(["Mina Aldane works in Engineering."]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_line_is_explained_in_the_browser_and_only_payroll_is_offered_names() {
    let office = Office::new();
    office.pay("mina,2027-01-29,earning,Salary,100,USD\nmina,2027-01-29,tax,NY SDI,1,USD\n");
    let portal = office.serve().await;
    let page_of = async |who| office.web_session(&portal.url, who).await.get("/portal/admin/lines").await;
    assert_eq!(page_of("cleo").await.status, 403);
    assert!(page_of("pavel").await.body.contains("NY SDI") && !page_of("gita").await.body.contains("NY SDI"));
    let pavel = office.web_session(&portal.url, "pavel").await;
    let note = [("csrf", &*pavel.csrf_token().await), ("name", "ny sdi"), ("explanation", "Disability insurance")];
    pavel.post("/portal/admin/lines", &note).await.redirect();
    assert_contains(
        office.web_session(&portal.url, "mina").await.get("/portal/pay").await.body,
        "Disability insurance",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn payslips_take_the_payroll_role_and_their_owners_hear_of_papers() {
    let office = Office::with("webhook_url = \"http://127.0.0.1:1/never-answers\"");
    let today = chrono::Utc::now().date_naive();
    office.pay(&format!(
        "mina,{today},earning,Salary,1,USD\nines,{today},earning,Salary,1,USD\nines,2020-01-31,earning,Salary,1,USD\n"
    ));
    let portal = office.serve().await;
    let gita = office.web_session(&portal.url, "gita").await;
    let payslip = pdf::of_pages(&["Payslip\nMina Aldane"]);
    assert_contains(gita.upload(payslip).await.shown().await, "take the payroll role");
    let contract = gita.upload(pdf::of_pages(&["Contract\nMina Aldane"])).await;
    assert_eq!(contract.apply("import").await["is_done"], true);
    let news = portal.news_for("mina").await;
    assert!(news.len() == 2 && news[0] == "document" && news[1].starts_with("payslip 20"), "{news:?}");
    assert_eq!(portal.news_for("ines").await.len(), 1);
}
