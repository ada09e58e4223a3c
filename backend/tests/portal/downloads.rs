use chrono::TimeDelta;
use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, PEOPLE, Running, assert_contains, pdf};

async fn link(portal: &Running<'_>, client: &Client, kind: &str, id: &Value) -> String {
    let url = client.call("get_download_link", json!({ "kind": kind, "id": id })).await["url"].take();
    url.as_str().unwrap().strip_prefix(&portal.url).unwrap().into()
}

async fn payslip_link(portal: &Running<'_>, who: &str) -> String {
    let client = portal.client(who);
    link(portal, &client, "payslip", &client.call("get_payslip", json!({})).await["id"]).await
}

#[tokio::test]
async fn a_payslip_is_a_pdf_where_a_font_can_draw_it_and_a_page_with_a_way_back_where_not() {
    let company = Company::empty();
    // No font has a letter from the last private-use plane.
    company.import("people", "Employee ID,Name\n1,Łucja Żak\n2,ليلى حسن\n3,Ada \u{10fffd}\n", "");
    let lines = |id| (0..60).map(move |at| format!("{id},2027-01-29,earning,Shift {at},148800000.00,IDR\n"));
    company.pay(&[1, 2, 3].into_iter().flat_map(lines).collect::<String>());
    let portal = company.serve().await;
    let get = async |who| portal.anonymous().get(&payslip_link(&portal, who).await).send().await.unwrap();

    let file = get("1").await;
    assert_eq!(file.headers()["content-disposition"], "attachment; filename=\"payslip-2027-01-29.pdf\"");
    let second_page = pdf::pages_of(&file.bytes().await.unwrap()).remove(1);
    for wanted in
        ["Payslip for Łucja Żak (1)", "This pay 2027 to date", "Shift 59 IDR 148,800,000.00 IDR 148,800,000.00"]
    {
        assert_contains(second_page.replace('\u{a0}', " "), wanted);
    }
    assert_eq!(get("2").await.headers()["content-type"], "application/pdf");
    let page = get("3").await.text().await.unwrap();
    for wanted in ["148,800,000.00", "Print this page", "/portal\""] {
        assert_contains(&page, wanted);
    }
}

#[tokio::test]
async fn the_providers_own_documents_come_first() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    company.write("files/mina_2027-01-29.pdf", "%PDF-1.7 the official payslip");
    company.write("files/mina_2026_W-2.pdf", "%PDF-1.7 the tax form");
    company.ok("import documents files");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let get = async |path: String| portal.anonymous().get(&path).send().await.unwrap().text().await.unwrap();
    assert_eq!(get(payslip_link(&portal, "mina").await).await, "%PDF-1.7 the official payslip");
    let form = mina.call("get_payroll", json!({})).await["tax_forms"][0].take();
    assert_eq!(get(link(&portal, &mina, "tax_form", &form["id"]).await).await, "%PDF-1.7 the tax form");
    assert_eq!(
        portal.client("hugo").refused("get_download_link", json!({ "kind": "tax_form", "id": form["id"] })).await["code"],
        "not_found"
    );
    assert_eq!(company.ok("audit --action document.download").lines().count(), 3);
}

#[tokio::test]
async fn a_link_dies_with_time_and_with_its_owners_access() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    let portal = company.serve().await;
    let status = async |path: &str| portal.anonymous().get(path).send().await.unwrap().status();
    let early = payslip_link(&portal, "mina").await;
    portal.advance(TimeDelta::seconds(121));
    let late = payslip_link(&portal, "mina").await;
    assert_eq!((status(&early).await.as_u16(), status(&late).await.as_u16()), (404, 200));
    company.import("people", PEOPLE.lines().filter(|row| !row.starts_with("mina")).collect::<Vec<_>>().join("\n"), "");
    assert_eq!(status(&late).await, 404);
}

#[tokio::test]
async fn a_receipt_is_saved_by_a_browser_under_a_harmless_name() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let claim = attach(&mina, &draft(&mina, json!([taxi("9")])).await, "../a\"\r\nSet-Cookie: b.html").await;
    let response = portal
        .anonymous()
        .get(&link(&portal, &mina, "receipt", &claim["claim"]["receipts"][0]["id"]).await)
        .send()
        .await
        .unwrap();
    assert_eq!(response.headers()["content-type"], "image/png");
    assert_eq!(response.headers()["content-disposition"], "attachment; filename=\"c-1001-a-set-cookie-b.png\"");
}

#[tokio::test]
async fn a_probe_leaves_no_audit_entry() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    let portal = company.serve().await;
    let probe = portal.anonymous().request(reqwest::Method::HEAD, &payslip_link(&portal, "mina").await);
    assert_eq!(probe.send().await.unwrap().status(), 200);
    assert_eq!(company.ok("audit --action document.download").lines().count(), 1, "the header alone");
}

#[tokio::test]
async fn a_discarded_draft_loses_its_receipts_and_a_withdrawn_claim_keeps_them() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    for (is_submitted, receipts_left) in [(false, 0), (true, 1)] {
        let line = json!({ "date": "2027-02-01", "category": "ground", "description": "Taxi", "amount": "20" });
        let id = mina.call("save_claim", json!({ "title": "Taxi", "lines": [line] })).await["id"].take();
        mina.call("attach_receipt", json!({ "id": id, "upload": { "name": "taxi.pdf", "base64": "JVBERi0xLjc=" } }))
            .await;
        if is_submitted {
            mina.call("submit_request", json!({ "id": id })).await;
        }
        mina.call("withdraw_request", json!({ "id": id })).await;
        assert_eq!(portal.portal.db.one::<i64>("SELECT COUNT(*) FROM receipts", &[]).await.unwrap(), receipts_left);
    }
}
