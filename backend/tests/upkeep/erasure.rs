//! Erasing a leaver.

use std::{fs, process::Command};

use serde_json::json;

use super::stage::*;
use crate::{
    portal::requests::{approve, attach, claim, click, draft, reload, submit as send, taxi, with},
    support::{Company, PEOPLE, assert_contains},
};

const HEADER: &str = "Employee ID,Name,Email,Manager ID,Hire Date,Address,Personal Email,Status\n";
const TRACES: [&str; 8] =
    ["zephyrine", "quillfeather", "zq@example", "zq77", "home.example", "marmalade lane", "555 0199", "876500"];

fn zephyrine(hired: &str, status: &str) -> String {
    format!(
        "{HEADER}zq77,Zéphyrine Quillfeather,zq@example.com,hugo,{hired},\"12 Marmalade Lane, Leeds\",z@home.example,{status}\n"
    )
}

/// All that a backup or a dump holds, and for SQLite its live files too.
fn everything_stored(company: &Company) -> String {
    let bytes = match company.database.url.strip_prefix("sqlite://") {
        Some(file) => {
            company.ok("backup fresh.db");
            let files = [company.folder.path().join("fresh.db"), file.into(), format!("{file}-wal").into()];
            let bytes = files.iter().flat_map(|it| fs::read(it).unwrap_or_default()).collect();
            fs::remove_file(&files[0]).unwrap();
            bytes
        }
        None => {
            let dump = Command::new("pg_dump").arg(&company.database.url).output().expect("pg_dump is needed");
            assert!(dump.status.success(), "{}", String::from_utf8_lossy(&dump.stderr));
            dump.stdout
        }
    };
    String::from_utf8_lossy(&bytes).to_lowercase().replace('é', "e")
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_of_an_erased_person_is_left_and_no_import_brings_them_back() {
    let stage = Stage::new(Company::staffed(), "");
    let company = &stage.company;
    company.import("people", zephyrine("2020-01-06", "Active"), "--partial --accept");
    company.import("people", "Employee ID,Name,Manager ID\nmina,Mina Aldane,zq77\n", "--partial --accept");
    let pay = "Name,Pay Date,Kind,Description,Amount,Currency\n\"Quillfeather, Zephyrine\",2027-01-25,earning,Salary,8765.00,USD\n\
        Mina Aldane,2027-01-25,earning,Salary,100.00,USD\n";
    company.write("Zephyrine_Quillfeather.csv", pay);
    company.ok("import pay Zephyrine_Quillfeather.csv --accept --confirm-names --release");
    company.import("leave", "Employee ID,Leave Type,Balance,Unit\nzq77,Vacation,3,days\n", "");
    company.write("zq77-2026.pdf", crate::support::pdf::of_pages(&["Tax form"]));
    company.ok("import documents zq77-2026.pdf --accept");
    let portal = company.serve().await;
    let [her, mina, hugo, cleo] = ["zq77", "mina", "hugo", "cleo"].map(|it| portal.client(it));
    let own =
        draft(&her, json!([with(taxi("20.00"), json!({ "description": "Quillfeather from 12 Marmalade Lane" }))]))
            .await;
    let own = send(&her, &attach(&her, &own, "Zephyrine-Quillfeather taxi.png").await).await;
    send(&her, &her.call("update_my_info", json!({ "phone": "555 0199" })).await).await;
    send(&her, &her.call("request_letter", json!({ "purpose": "A flat" })).await).await;
    her.call("get_payslip", json!({})).await;
    let dinner = with(
        taxi("30.00"),
        json!({ "description": "With ZEPHYRINE QUILLFEATHER", "attendees": ["Quillfeather, Zéphyrine"] }),
    );
    let others = send(&mina, &draft(&mina, json!([dinner])).await).await;
    her.call("decide_request", with(click(&others, "approve"), json!({ "comment": "Ask zq@example.com" }))).await;
    claim(&mina, "5.00").await;
    assert_contains(company.fails("person erase zq77 --yes"), "has not left");
    company.import("people", zephyrine("2020-01-06", "Terminated"), "--partial --accept");
    assert_contains(company.fails("person erase zq77 --yes"), "C-1001 are not settled");
    approve(&cleo, &approve(&hugo, &own).await).await;
    company.ok("export reimbursements");
    company.ok("batch paid 1");
    let gita = stage.browser(&portal, "gita").await;
    gita.upload(zephyrine("2020-01-06", "Active")).await;

    let plan = company.ok("person erase zq77");
    assert_contains(&plan, "Payslips: 1. Documents: 1. Letters, profile changes and drafts: 2.");
    assert_contains(&plan, "until their retention ends: 1. Receipts, as they are: 1.");
    let stored = everything_stored(company);
    assert!(TRACES.iter().all(|it| stored.contains(it)), "the search finds them while they are there");
    let revision = gita.get("/portal/admin/erase?id=zq77").await.field("revision");
    let erase = async |name| {
        submit(&gita, "/portal/admin/erase", &[("id", "zq77"), ("revision", &revision), ("name", name)]).await
    };
    erase("Mina Aldane").await.assert_shows(400, "nothing was erased");
    assert_eq!(erase("zephyrine quillfeather").await.status, 303);
    portal.start_background_work();
    settled(&portal).await;
    let stored = everything_stored(company);
    let left: Vec<_> = TRACES
        .iter()
        .filter_map(|it| stored.find(it))
        .map(|at| &stored[stored.floor_char_boundary(at.saturating_sub(80))..stored.floor_char_boundary(at + 80)])
        .collect();
    assert!(left.is_empty(), "{left:#?}");

    let kept = reload(&cleo, &own).await;
    assert_eq!((&kept["total"], kept["claim"]["receipts"].as_array().unwrap().len()), (&json!("20.00"), 1));
    assert_contains(reload(&mina, &others).await, "With [erased]");
    assert_contains(company.ok("export accounting --batch 1"), "20.00");
    assert_contains(company.ok("run list"), "1 payslip");
    let everyone = format!("{PEOPLE}zq77,Zéphyrine Quillfeather,zq@example.com,,,hugo,2020-01-06,US\n");
    assert_contains(company.import("people", everyone, "--accept"), "has been erased");
    assert_contains(company.import("pay", pay.replace("01-25", "01-28"), "--accept"), "has been erased");
    company.import("leave", "Employee ID,Leave Type,Balance,Unit\nzq77,Vacation,3,days\nmina,Vacation,1,days\n", "");
    assert_eq!(count(&portal, "employees WHERE id = 'zq77'").await, 0);
    let joiners_pay = "Employee ID,Name,Pay Date,Kind,Description,Amount,Currency\nzq77,Tom Lane,2027-01-29,earning,Salary,1.00,USD\n";
    assert_contains(company.import_fails("pay", joiners_pay, "--accept"), "zq77");
    let mut rehire = gita.upload(zephyrine("2099-01-06", "Active")).await;
    rehire.answer("missing", "active");
    assert_eq!(rehire.apply("import").await["is_done"], true);
    let rehired = "employees WHERE id = 'zq77' AND email IS NULL";
    assert_eq!(count(&portal, rehired).await, 1, "a new employment, whose address payroll must confirm");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_that_somebody_else_has_stays_theirs() {
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Status\nm2,Mina Rosa Aldane,Terminated\n", "--partial --accept");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let lines = ["For Mina Aldane", "For Mína Rósa Aldáne"].map(|it| with(taxi("5.00"), json!({ "description": it })));
    let own = draft(&mina, json!(lines)).await;
    assert_contains(company.ok("person erase m2 --yes"), "somebody else has that name");
    let lines = reload(&mina, &own).await["claim"]["lines"].take();
    assert_eq!([&lines[0]["description"], &lines[1]["description"]], ["For Mina Aldane", "For [erased]"]);
}
