//! Who may upload what, and a pay run's way from a file to a payslip.

use serde_json::json;

use super::actors::*;
use crate::support::{PAY_HEADER, PEOPLE, assert_contains};

async fn upload(browser: &Browser, fields: &[(&str, &str)], file: &str) -> Page {
    upload_in("en", browser, fields, file).await
}

pub async fn upload_in(locale: &str, browser: &Browser, fields: &[(&str, &str)], file: &str) -> Page {
    let part = |name: &str, rest: &str, value: &str| {
        format!("--edge\r\nContent-Disposition: form-data; name=\"{name}\"{rest}\r\n\r\n{value}\r\n")
    };
    let fields: String = fields.iter().map(|(name, value)| part(name, "", value)).collect();
    let request = browser
        .http
        .post("/portal/admin/import")
        .header("x-csrf-token", browser.csrf_token().await)
        .header("accept-language", locale)
        .header("content-type", "multipart/form-data; boundary=edge")
        .body(format!("{fields}{}--edge--\r\n", part("file", "; filename=\"export.csv\"", file)));
    browser.send(request).await
}

#[tokio::test(flavor = "multi_thread")]
async fn each_role_gets_its_own_part_of_the_page() {
    let office = Office::new();
    office.pay("mina,2027-01-25,earning,Salary,4000.00,USD\n");
    let portal = office.serve().await;
    let roles: [(&str, &[&str]); 5] = [
        ("mina", &[]),
        ("hugo", &[]),
        ("cleo", &["rates"]),
        ("gita", &["people", "leave", "rates"]),
        ("pavel", &["pay"]),
    ];
    for (employee, kinds) in roles {
        let browser = office.web_session(&portal.url, employee).await;
        let status = |is_allowed| if is_allowed { 200 } else { 403 };
        let page = browser.get("/portal/admin").await;
        assert_eq!(page.status, status(!kinds.is_empty()), "{employee}");
        assert_eq!(page.body.contains("<h2>Pay runs"), employee == "pavel", "{employee}");
        for kind in ["people", "pay", "leave", "rates"] {
            assert_eq!(page.body.contains(&format!("<option value=\"{kind}\"")), kinds.contains(&kind));
            let preview = upload(&browser, &[("kind", kind), ("dry_run", "true")], PEOPLE).await;
            assert_eq!(preview.status, status(kinds.contains(&kind)), "{employee} {kind}: {}", preview.body);
        }
        assert_eq!(browser.get("/portal/admin/profile-changes.csv").await.status, status(employee == "gita"));
        let csrf = browser.csrf_token().await;
        let withdrawal =
            browser.post("/portal/admin/runs", &[("csrf", &csrf), ("id", "1"), ("action", "withdraw")]).await;
        assert_eq!(withdrawal.status, if employee == "pavel" { 303 } else { 403 }, "{employee}");
    }
    assert_contains(office.ok("audit --actor gita"), "refused.forbidden,import_pay");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_revoked_role_ends_at_the_next_page() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    assert_eq!(browser.get("/portal/admin").await.status, 200);
    office.ok("role revoke pavel payroll");
    browser.get("/portal/admin").await.assert_shows(403, "is for admins");
}

#[tokio::test(flavor = "multi_thread")]
async fn pay_is_previewed_imported_released_and_withdrawn() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let mina = portal.client("mina");
    let file = format!("{PAY_HEADER}mina,2027-01-25,earning,Salary,4000.00,USD\n");
    let net = async || mina.try_call("get_payslip", json!({})).await.ok().map(|payslip| payslip["net"].clone());

    assert_eq!(upload(&browser, &[("kind", "pay"), ("dry_run", "true")], &file).await.json()["refused"], false);
    assert_eq!(rows(&portal, "pay_runs").await, 0);
    assert_eq!(upload(&browser, &[("kind", "pay"), ("pay_date", "")], &file).await.json()["refused"], false);
    assert_eq!((rows(&portal, "pay_runs").await, net().await), (1, None));

    let page = browser.get("/portal/admin").await;
    for (action, seen) in [("release", Some(json!("4000.00"))), ("withdraw", None)] {
        let form = [("csrf", &*page.field("csrf")), ("id", &page.field("id")), ("action", action)];
        assert_eq!(browser.post("/portal/admin/runs", &form).await.redirect(), "/portal/admin#runs");
        assert_eq!(net().await, seen);
    }
    let trail = office.ok("audit --actor pavel");
    for action in ["pay.preview", "run.import", "run.release", "run.withdraw"] {
        assert_contains(&trail, &format!("web page,{action}"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faulty_upload_is_explained_and_changes_nothing() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let file = format!("{PAY_HEADER}<b>nobody,2027-01-25,earning,Salary,4000.00,USD\n");
    let report = upload(&browser, &[("kind", "pay")], &file).await.json();
    assert_eq!(report["refused"], true);
    assert_contains(&report["html"], "nobody");
    assert!(!report["html"].to_string().contains("<b>nobody"));
    upload(&browser, &[("kind", "documents")], &file).await.assert_shows(400, "Choose what the file holds");
    upload(&browser, &[("kind", "pay"), ("colour", "red")], &file).await.assert_shows(400, "--colour");
    assert_eq!(rows(&portal, "pay_runs").await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_admin_cannot_point_someones_pay_at_another_account() {
    let office = Office::new();
    office.pay("mina,2027-01-25,earning,Salary,4000,USD\nines,2027-01-25,earning,Salary,3000,USD\n");
    office.write("forms/dov_2026_P60.pdf", "%PDF-1.7\n");
    office.ok("import documents forms");
    let portal = office.serve().await;
    office.web_session(&portal.url, "ines").await;
    let browser = office.web_session(&portal.url, "gita").await;
    let moved = ["Mina@Example.com", "ines@example.com", "dov@example.com", "hugo@example.com"];
    let file = moved.iter().fold(PEOPLE.to_owned(), |file, address| file.replace(address, &format!("new.{address}")));
    let address = async |who| portal.client(who).call("get_employee_info", json!({})).await["email"].clone();

    assert_contains(upload(&browser, &[("kind", "people")], &file).await.body, "Email not changed: dov, ines, mina.");
    assert_eq!(address("mina").await, "Mina@Example.com");
    assert_eq!(address("ines").await, "ines@example.com");
    // He has no pay here.
    assert_eq!(address("hugo").await, "new.hugo@example.com");

    upload(&browser, &[("kind", "people")], &PEOPLE.replace("Mina@Example.com", "")).await;
    assert_eq!(address("mina").await, "Mina@Example.com");

    let reused = PEOPLE.replace("Mina Aldane,Mina@Example.com", "Nils Ohlen,nils@example.com");
    assert_contains(upload(&browser, &[("kind", "people")], &reused).await.body, "A new person needs a new ID");

    office.ok("role grant gita payroll");
    upload(&browser, &[("kind", "people")], &file).await;
    assert_eq!(address("mina").await, "new.Mina@Example.com");
}
