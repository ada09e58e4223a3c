//! The pseudo-locale accents each letter of every message. So a plain word on a page is either data, or hard-coded.

use std::collections::BTreeSet;

use mcp_app_words::PSEUDO_LOCALE;
use serde_json::{Value, json};

use super::actors::*;
use crate::{
    portal::requests::*,
    support::{Company, PAY_HEADER, PEOPLE, assert_contains},
};

fn plain_words(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_alphabetic());
    // Codes such as USD and CSV are the same in every language.
    words.filter(|word| word.len() > 1 && word.is_ascii() && word.contains(char::is_lowercase)).collect()
}

/// What a person sees or hears of some HTML, less what is marked as code.
fn readable(html: &str) -> String {
    let mut text = String::new();
    for (tag, after) in html.split('<').filter_map(|piece| piece.split_once('>')) {
        for attribute in [" aria-label=\"", " placeholder=\"", " title=\"", " alt=\""] {
            text.extend(
                tag.split_once(attribute).and_then(|(_, rest)| rest.split('"').next()).map(|it| format!("{it} ")),
            );
        }
        text += if tag == "code" { " " } else { after };
        text += " ";
    }
    text
}

/// The strings of a result that came from a person or a file. The others are names of variants, or English.
fn typed_text(value: &Value) -> String {
    let ours = [
        "flags",
        "what",
        "working",
        "decided",
        "notice",
        "status",
        "kind",
        "category",
        "categories",
        "field",
        "is",
        "role",
        "decision",
        "part",
        "meal",
    ];
    match value {
        Value::String(text) => format!("{text} "),
        Value::Array(items) => items.iter().map(typed_text).collect(),
        Value::Object(members) => {
            let has = |name| !value[name].is_null();
            let is_derived = |name: &str| match name {
                "name" | "text" => has("fact"),
                "description" => has("per_diem") || has("is_merged"),
                "title" => value["kind"] == "profile_change",
                "before" => value["is_new"] == true,
                "after" => value["is_removed"] == true,
                "destination" => value["is_standard_rate"] == true,
                "scheme" => has("standard_scheme"),
                "unit" => has("balance"),
                _ => ours.contains(&name),
            };
            members.iter().filter(|(name, _)| !is_derived(name)).map(|(_, member)| typed_text(member)).collect()
        }
        _ => String::new(),
    }
}

#[track_caller]
fn assert_nothing_hard_coded(html: &str, data: &str, place: &str) {
    let body = html.split_once("</style>").map_or(html, |(_, body)| body);
    let text = readable(body.split("<script>").next().unwrap());
    assert!(!text.is_ascii(), "{place} is not in the pseudo-locale");
    assert_eq!(&plain_words(&text) - &plain_words(data), BTreeSet::new(), "{place}: {text}");
}

#[tokio::test]
async fn no_view_has_hard_coded_text() {
    let company = Company::empty();
    let portal = company.demo().await;
    let views = portal_frontend::views();
    let [mina, hugo, cleo, gita] =
        ["employee", "manager", "finance", "admin"].map(|who| portal.anonymous().with_key(&format!("demo-{who}")));
    let journey = json!({ "destination": "standard", "start": "2027-02-01T08:00", "end": "2027-02-03T18:00" });
    let mut per_diem = journey.clone();
    per_diem["category"] = "per_diem".into();
    let drive = json!({ "date": "2027-02-01", "category": "mileage", "description": "Lab", "distance": "9", "scheme": "hmrc", "rate": "1.2" });
    let mut calls = vec![
        (&mina, "my-info", "get_employee_info", json!({})),
        (&mina, "directory", "find_colleague", json!({})),
        (&mina, "payroll", "get_payroll", json!({})),
        (&mina, "payslip", "get_payslip", json!({})),
        (&mina, "pay-change", "explain_pay_change", json!({})),
        (&mina, "travel", "get_travel", json!({})),
        (&mina, "estimate", "estimate_trip", journey),
        (
            &mina,
            "request",
            "save_claim",
            json!({ "title": "Visit", "lines": [per_diem, drive, taxi("80"), taxi("80")] }),
        ),
        (&mina, "request", "update_my_info", json!({ "preferred_name": "Min", "remove": ["phone"] })),
        (&cleo, "repayments", "get_repayments", json!({})),
    ];
    calls.extend([&hugo, &cleo, &gita].map(|approver| (approver, "approvals", "get_approvals", json!({}))));
    let own = column(&mina.call("get_travel", json!({})).await["requests"], "id");
    calls.extend(own.into_iter().map(|id| (&mina, "request", "get_request", json!({ "id": id }))));
    calls.extend(queue(&hugo).await.into_iter().map(|id| (&hugo, "request", "get_request", json!({ "id": id }))));
    for (client, view, tool, arguments) in calls {
        let result = client.call(tool, arguments).await;
        assert_nothing_hard_coded(
            &views.render(view, result.clone(), PSEUDO_LOCALE).unwrap(),
            &typed_text(&result),
            tool,
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_page_or_refusal_has_hard_coded_text() {
    let office = Office::new();
    office.ok("role grant gita payroll");
    office.pay("gita,2027-01-29,earning,\u{10fffd},100,USD\n");
    let portal = office.serve().await;
    let (host, tokens) = office.connect(&portal, "gita").await;
    let gita = office.web_session(&portal.url, "gita").await;
    let chat = portal.anonymous().with_key(&tokens.access);
    let payslip = json!({ "kind": "payslip", "id": chat.call("get_payslip", json!({})).await["id"] });
    let link = portal.client("gita").call("get_download_link", payslip).await["url"].take();
    let departure = gita.post("/portal/sign-in", &[]).await;
    let data = format!("{PEOPLE} Employee Portal Chat chatgpt.com pay.csv people nobody");
    for address in [
        "/portal/sign-in",
        "/portal/apps",
        "/portal/admin",
        "/portal/admin/source?id=2",
        "/portal/admin/lines",
        "/portal/leavers",
        "/portal/leavers/link?token=spent",
        "/portal/nowhere",
        "/portal/repayments",
        "/portal/request?id=C-1",
        "/portal/pay-change",
        "/downloads/expired",
        "/oauth/callback?state=unknown",
        link.as_str().unwrap().strip_prefix(PUBLIC_URL).unwrap(),
        &host.authorization(&[]),
        &host.authorization(&[("client_id", "unknown")]),
        &office.provider.sign_in(&departure, account("nobody")),
    ] {
        let page = gita.send(gita.http.get(address).header("accept-language", PSEUDO_LOCALE)).await;
        assert_nothing_hard_coded(&page.body, &data, address);
    }
    let token = gita.csrf_token().await;
    let line = |field: &str, value: &str| {
        let mut line = taxi("5");
        line[field] = value.into();
        json!({ "title": "Taxi", "lines": [line] })
    };
    for arguments in
        [line("amount", "five"), line("category", "yacht"), line("currency", "EUR"), line("date", "soon"), json!({})]
    {
        let request = gita.http.post("/portal/tools/save_claim").header("x-csrf-token", &token);
        let refusal = gita.send(request.header("accept-language", PSEUDO_LOCALE).json(&arguments)).await.json();
        assert_eq!(plain_words(refusal["error"].as_str().unwrap()), BTreeSet::new(), "{refusal}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_browser_outranks_the_record_and_a_program_gets_english() {
    let office = Office::new();
    office.import("people", "Employee ID,Name,Language\nmina,Mina Aldane,Deutsch\n", "--partial");
    office.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "mina").await;
    for (accepted, language) in [("en-GB,de;q=0.8", "en"), ("fr,de-AT;q=0.9,en;q=0.8", "de"), ("fr", "de"), ("", "de")]
    {
        let page = browser.send(browser.http.get("/portal/pay").header("accept-language", accepted)).await;
        assert_contains(&page.body, &format!("<html lang=\"{language}\">"));
    }
    let mina = portal.client("mina");
    let payslip = json!({ "kind": "payslip", "id": mina.call("get_payslip", json!({})).await["id"] });
    let link = mina.call("get_download_link", payslip).await["url"].take();
    let pdf = browser.http.get(link.as_str().unwrap().strip_prefix(PUBLIC_URL).unwrap()).send().await.unwrap();
    assert_eq!(pdf.headers()["content-disposition"], "attachment; filename=\"gehaltsabrechnung-2027-01-29.pdf\"");
    assert_eq!(claim(&mina, "5").await["timeline"][1]["what"], "Submitted");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_report_of_an_import_has_hard_coded_text() {
    let office = Office::new();
    office.ok("role grant gita payroll");
    let portal = office.serve().await;
    let gita = office.web_session(&portal.url, "gita").await;
    let pay = format!("{PAY_HEADER}mina,2027-01-29,earning,Salary,100,USD\nmina,2027-01-29,tax,Levy,10,USD\n");
    for (kind, file) in [
        ("people", PEOPLE.replace("Test Engineer,Engineering,hugo", "Tester,Engineering,nobody")),
        ("people", "Employee ID,Name,Email,Hire Date,Country\nnew,,wrong,soon,Mars\nnext,Nora,,2060-01-01,\n".into()),
        ("pay", pay.clone()),
        ("pay", format!("{pay}mina,2027-01-29,net,Net,80,USD\nghost,2027-01-29,earning,Salary,1,USD\n")),
        ("leave", "Employee ID,Leave Type,Balance\nmina,Vacation,3\ndov,Vacation,many\n".into()),
        ("pay", "Name,Basic,Xq7,Gross,Net Pay\nMina Aldane,100,7,100,93\n".into()),
        ("rates", "Place,Price\nParis,3\n".into()),
    ] {
        let mut upload = gita.upload(file.clone()).await.of_kind(kind);
        upload.locale = PSEUDO_LOCALE;
        assert_nothing_hard_coded(&upload.shown().await, &format!("{file} {PEOPLE} export.csv people"), kind);
    }
}
