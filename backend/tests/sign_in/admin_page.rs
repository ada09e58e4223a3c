//! Who may upload and see what, and a pay run's way from a file to a payslip.

use chrono::TimeDelta;
use employee_portal::db::Blob;
use serde_json::json;

use super::actors::*;
use crate::support::{PAY_HEADER, PEOPLE, assert_contains, eventually};

fn salary(date: &str) -> String {
    format!("{PAY_HEADER}mina,{date},earning,Salary,4000.00,USD\n")
}

async fn change_run(browser: &Browser, id: &str, status: &str, action: &str) -> Page {
    let csrf = browser.csrf_token().await;
    browser.post("/portal/admin/runs", &[("csrf", &csrf), ("id", id), ("status", status), ("action", action)]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn each_role_gets_its_own_part_of_the_page() {
    let office = Office::new();
    office.import("pay", salary("2027-01-25"), "--release --source bureau");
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
        assert_eq!(
            ["<h2>Pay runs", "<bdi>bureau"].map(|part| page.body.contains(part)),
            [employee == "pavel"; 2],
            "{employee}"
        );
        assert_eq!(browser.send_file(PEOPLE).await.status, status(!kinds.is_empty()), "{employee}");
        for kind in ["people", "pay", "leave", "rates"].into_iter().filter(|_| !kinds.is_empty()) {
            let preview = browser.upload(PEOPLE).await.of_kind(kind).preview().await;
            assert_eq!(preview.status, status(kinds.contains(&kind)), "{employee} {kind}: {}", preview.body);
        }
        assert_eq!(browser.get("/portal/admin/source?id=2").await.status == 200, employee == "pavel", "{employee}");
        assert_eq!(browser.get("/portal/admin/profile-changes.csv").await.status, status(employee == "gita"));
        let withdrawal = change_run(&browser, "1", "released", "withdraw").await;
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
async fn pay_is_recognised_previewed_imported_released_and_withdrawn() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let mina = portal.client("mina");
    let net = async || mina.try_call("get_payslip", json!({})).await.ok().map(|payslip| payslip["net"].clone());

    let upload = browser.upload(salary("2027-01-25")).await;
    assert_eq!(upload.preview().await.json()["kind"], "pay");
    assert_contains(upload.shown().await, "One payslip, as Mina Aldane will see it");
    assert_eq!([rows(&portal, "pay_runs").await, rows(&portal, "sources").await], [0, 1]);
    assert_eq!(upload.apply("import").await["is_done"], true);
    assert_eq!((rows(&portal, "pay_runs").await, net().await), (1, None));

    let steps = [
        ("draft", "release", Some(json!("4000.00")), "Run 1 is released: 1 payslip is visible."),
        ("released", "withdraw", None, "Nobody sees the payslips of run 1."),
    ];
    for (status, action, seen, outcome) in steps {
        let next = change_run(&browser, "1", status, action).await.redirect().to_owned();
        browser.get(&next).await.assert_shows(200, outcome);
        assert_eq!(net().await, seen);
    }
    change_run(&browser, "1", "draft", "release").await.assert_shows(409, "run 1 has changed meanwhile");
    let trail = office.ok("audit --actor pavel");
    for action in ["pay.preview", "source.save", "run.import", "run.release", "run.withdraw"] {
        assert_contains(&trail, &format!("web page,{action}"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scheduled_run_is_released_when_its_pay_date_begins_unless_it_was_called_off() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    for date in ["2027-02-24", "2027-02-25"] {
        assert_eq!(browser.upload(salary(date)).await.apply("release_on_pay_day").await["is_done"], true);
    }
    change_run(&browser, "1", "draft", "keep_as_draft").await.redirect();
    let mina = portal.client("mina");
    portal.start_background_work();
    portal.set_clock("2027-02-24T23:59:00Z");
    assert!(mina.try_call("get_payslip", json!({})).await.is_err());
    portal.set_clock("2027-02-25T00:00:00Z");
    eventually(async || mina.try_call("get_payslip", json!({})).await.is_ok()).await;
    assert_eq!(mina.call("get_payroll", json!({})).await["history"].as_array().unwrap().len(), 1);
    assert_contains(office.ok("audit --subject 2"), "schedule,run.release");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_run_can_be_reached() {
    let office = Office::new();
    office.pay(&(1..=28).map(|day| format!("mina,2026-03-{day:02},earning,Salary,{day},USD\n")).collect::<String>());
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    browser.get("/portal/admin?page=2").await.assert_shows(200, "/portal/admin?page=3#runs");
    browser.get("/portal/admin?page=3").await.assert_shows(200, "Run 1 · ");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plan_that_has_changed_since_it_was_shown_is_shown_again_and_not_applied() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let upload = browser.upload(salary("2027-01-25")).await;
    let shown = upload.shown().await;
    office.pay("mina,2027-01-25,earning,Salary,3900.00,USD\n");
    let reply = upload.apply_as("release", &shown).await;
    assert_contains(&reply["html"], "the portal changed after this was shown");
    assert_contains(&reply["html"], "It corrects run 1");
    assert_eq!(rows(&portal, "pay_runs").await, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_upload_is_its_senders_alone_unreadable_in_the_database_and_kept_no_longer_than_needed() {
    let office = Office::new();
    office.ok("role grant gita payroll");
    let portal = office.serve().await;
    let [pavel, gita] = [office.web_session(&portal.url, "pavel").await, office.web_session(&portal.url, "gita").await];
    let upload = pavel.upload(salary("2027-01-25")).await;
    let Blob(stored) = portal.portal.db.one("SELECT sealed FROM uploads", &[]).await.unwrap();
    assert!(!String::from_utf8_lossy(&stored).contains("Salary"));
    let others = gita.upload("").await;
    others.post("/portal/admin/import", &upload.round).await.assert_shows(404, "no longer kept");
    others.post("/portal/admin/uploads/discard", &json!({ "upload": others.round["upload"] })).await;
    upload.apply("import").await;
    assert_eq!(rows(&portal, "uploads").await, 0);

    let forgotten = pavel.upload(salary("2027-02-25")).await;
    portal.advance(TimeDelta::minutes(61));
    forgotten.preview().await.assert_shows(404, "no longer kept");
    portal.start_background_work();
    eventually(async || rows(&portal, "uploads").await == 0).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn only_payroll_is_shown_cells_that_may_be_pay() {
    let office = Office::new();
    let portal = office.serve().await;
    let gita = office.web_session(&portal.url, "gita").await;
    let staff = "Employee ID,Name,Email,Salary,Grade,SSN\nmina,Mina Aldane,Mina@Example.com,98765,G-17,078-05-1120\n";
    let pay = "Employee ID,Pay Date,Salary,Net Pay\nmina,2027-01-29,98765,98765\n";
    let unknown = "Wer,Wieviel\nmina,98765\n";
    let shown = async |file| {
        let mut upload = gita.upload(file).await;
        if file == staff {
            upload = upload.of_kind("people");
            upload.answer("column:Salary", "private");
        }
        upload.shown().await
    };
    assert_contains(shown(pay).await, "only someone with the payroll role");
    assert_contains(shown(staff).await, "Mina@Example.com");
    for file in [staff, pay, unknown] {
        let page = shown(file).await;
        assert!(!page.contains("98765") && !page.contains("G-17"), "{page}");
    }
    office.ok("role grant gita payroll");
    for file in [staff, pay, unknown] {
        let page = shown(file).await;
        assert!(page.contains("98765") && !page.contains("078-05"), "{page}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_faulty_upload_is_explained_without_options_and_changes_nothing() {
    let office = Office::new();
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let mut upload = browser.upload(salary("2027-01-25") + "<b>nobody,2027-01-25,earning,Salary,4000.00,USD\n").await;
    let shown = upload.shown().await;
    assert_contains(&shown, "nobody");
    assert!(!["<b>nobody", "data-apply", "--"].iter().any(|part| shown.contains(part)), "{shown}");
    assert_eq!((upload.apply("import").await["is_done"].as_bool(), rows(&portal, "pay_runs").await), (Some(false), 0));
    upload.answer("problems", "skip");
    assert_contains(&upload.apply("import").await["html"], "left out (1 problem)");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_source_is_edited_as_it_was_seen_and_a_forgotten_answer_is_asked_again() {
    let office = Office::new();
    let file = |date: &str| format!("Employee ID,Pay Date,Salary,Xq7,Net Pay\nmina,{date},4000,25,3975\n");
    office.import("pay", file("2027-01-29"), "--accept --release --source bureau");
    let portal = office.serve().await;
    let browser = office.web_session(&portal.url, "pavel").await;
    let page = browser.get("/portal/admin/source?id=2").await;
    page.assert_shows(200, "Xq7 → Deduction");
    let (csrf, revision) = (page.field("csrf"), page.field("revision"));
    let save = async |pay_days: &str| {
        let typed = [
            ("name", "UK bureau"),
            ("employer", "Larkspur UK Ltd"),
            ("pay_days", pay_days),
            ("forget column:Xq7", "yes"),
        ];
        browser
            .post(
                "/portal/admin/source",
                &[&[("csrf", &*csrf), ("id", "2"), ("revision", &revision)][..], &typed].concat(),
            )
            .await
    };
    let refusal = save("whenever").await;
    refusal.assert_shows(400, "is not a pay calendar");
    assert_eq!(refusal.field("employer"), "Larkspur UK Ltd");
    save("18").await.redirect();
    save("19").await.assert_shows(409, "has changed meanwhile");

    let payroll = portal.client("mina").call("get_payroll", json!({})).await;
    assert_eq!([&payroll["next_pay_day"], &payroll["payslip"]["employer"]], ["2027-02-18", "Larkspur UK Ltd"]);
    assert_contains(office.import_fails("pay", file("2027-02-26"), ""), r#"What is the column "Xq7"?"#);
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
    let import = async |file: &str| browser.upload(file).await.of_kind("people").apply("import").await["html"].take();
    let moved = ["Mina@Example.com", "ines@example.com", "dov@example.com", "hugo@example.com"];
    let file = moved.iter().fold(PEOPLE.to_owned(), |file, address| file.replace(address, &format!("new.{address}")));
    let address = async |who| portal.client(who).call("get_employee_info", json!({})).await["email"].clone();

    assert_contains(import(&file).await, "Email not changed: dov, ines, mina.");
    assert_eq!(address("mina").await, "Mina@Example.com");
    assert_eq!(address("ines").await, "ines@example.com");
    // He has no pay here.
    assert_eq!(address("hugo").await, "new.hugo@example.com");

    import(&PEOPLE.replace("Mina@Example.com", "")).await;
    assert_eq!(address("mina").await, "Mina@Example.com");
    let numbered = PEOPLE.replace("Job Title", "Payroll Number");
    assert_contains(import(&numbered).await, "Payroll number not changed: dov, ines, mina, pavel.");

    let reused = PEOPLE.replace("Mina Aldane,Mina@Example.com", "Nils Ohlen,nils@example.com");
    assert_contains(import(&reused).await, "A new person needs a new ID");

    office.ok("role grant gita payroll");
    import(&file).await;
    assert_eq!(address("mina").await, "new.Mina@Example.com");
}
