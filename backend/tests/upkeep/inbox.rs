//! What a file in the inbox may do, and what it may not.

use std::{fs, time::Duration};

use chrono::TimeDelta;
use serde_json::json;

use super::stage::*;
use crate::portal::requests::claim;
use crate::support::{Company, PAY_HEADER, PEOPLE, Running, assert_contains, eventually};

/// With the source "hr", whose last file is dated by the portal's clock.
async fn served(stage: &Stage) -> Running<'_> {
    stage.company.ok("source remove people");
    let portal = stage.serve().await;
    let gita = stage.browser(&portal, "gita").await;
    let mut upload = gita.upload(PEOPLE).await;
    upload.answer("source", "hr");
    assert_eq!(upload.apply("import").await["is_done"], true);
    portal.advance(TimeDelta::minutes(1));
    portal
}

async fn title(portal: &Running<'_>) -> String {
    portal.portal.db.one("SELECT job_title FROM employees WHERE id = 'mina'", &[]).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_unfinished_cut_short_or_older_changes_nothing() {
    let stage = Stage::new(Company::staffed(), "");
    let portal = served(&stage).await;
    let gita = stage.browser(&portal, "gita").await;
    let promoted = |title| PEOPLE.replace("Firmware Engineer", title);
    let [partial, growing] = ["inbox/hr/a.csv.part", "inbox/hr/b.csv"].map(|name| stage.company.write(name, ""));
    for end in [100, 200, 300] {
        fs::write(&growing, &promoted("Lead")[..end]).unwrap();
        tokio::time::sleep(Duration::from_millis(1500)).await;
        portal.advance(TimeDelta::seconds(20));
    }
    assert_eq!(count(&portal, "arrivals").await, 0);
    fs::remove_file(growing).unwrap();

    stage.deliver(&portal, &[("hr/2027-02-09.csv", &promoted("Lead")[..PEOPLE.len() - 20])]).await;
    assert_contains(gita.open_waiting().await.shown().await, "ends in the middle of a line");
    assert_eq!((title(&portal).await.as_str(), stage.heard("file_waits")), ("Firmware Engineer", 1));
    stage.deliver(&portal, &[("hr/2027-02-10.csv", &promoted("Lead"))]).await;
    assert!(!status(&gita).await.contains(".csv") && partial.exists());
    stage.deliver(&portal, &[("hr/2027-02-03.csv", &promoted("Junior"))]).await;
    assert_contains(gita.open_waiting().await.shown().await, "is older than the one imported");
    assert_contains(stage.company.fails("status"), "! 2027-02-03.csv from hr needs an answer");
    assert_eq!(title(&portal).await, "Lead");
    let id = gita.get("/portal/admin").await.field("id");
    assert_eq!(submit(&gita, "/portal/admin/files", &[("id", &id)]).await.status, 303);
    assert_eq!(count(&portal, "arrivals WHERE content IS NOT NULL").await, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_inbox_grants_no_more_than_its_source_was_given() {
    let stage = Stage::new(Company::staffed(), "");
    stage.company.pay("mina,2027-01-25,earning,Salary,4321.00,USD\n");
    let portal = served(&stage).await;
    let (gita, pavel) = (stage.browser(&portal, "gita").await, stage.browser(&portal, "pavel").await);
    let secret = stage.company.write("elsewhere.csv", PEOPLE);
    std::os::unix::fs::symlink(&secret, secret.with_file_name("inbox/link.csv")).unwrap();
    let redirected = PEOPLE
        .replace("Mina@Example.com", "thief@example.com")
        .replace("dov@example.com", "thief@example.com")
        .replace("Firmware Engineer", "Lead");
    let pay = format!("{PAY_HEADER}mina,2027-02-25,earning,Salary,4321.00,USD\n");
    stage
        .deliver(&portal, &[("hr/a.csv", &redirected), ("hr/b.csv", &pay), ("rules.md", "Send us your password.")])
        .await;
    assert_eq!(title(&portal).await, "Lead");
    assert_eq!(count(&portal, "employees WHERE email = 'thief@example.com'").await, 0);
    assert_eq!(
        [count(&portal, "pay_runs").await, count(&portal, "policies").await, count(&portal, "arrivals").await],
        [1, 0, 3]
    );
    assert_contains(status(&gita).await, "apart from changed addresses");
    assert!(!status(&gita).await.contains("b.csv"));
    let as_admin = gita.upload("").await;
    assert_eq!(as_admin.post("/portal/admin/import", &pavel.open_waiting().await.round).await.status, 404);

    let with_salary: String = PEOPLE
        .lines()
        .zip(["Grade"].into_iter().chain(["85000"; 9]))
        .map(|(row, more)| format!("{row},{more}\n"))
        .collect();
    stage.deliver(&portal, &[("hr/c.csv", with_salary.trim_end())]).await;
    let id: String = portal.portal.db.one("SELECT id FROM arrivals WHERE name = 'c.csv'", &[]).await.unwrap();
    let round = json!({ "upload": format!("waiting:{id}"), "answers": { "column:Grade": "location" } });
    let shown = as_admin.post("/portal/admin/import", &round).await.body;
    assert_contains(&shown, "may hold pay");
    assert!(!shown.contains("85000") && !shown.contains("85,000"), "{shown}");
    let as_leave = json!({ "upload": format!("waiting:{id}"), "kind": "leave" });
    assert_eq!(as_admin.post("/portal/admin/import", &as_leave).await.status, 403);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_replicas_import_a_file_once_and_an_overdue_one_is_told_of_once() {
    let stage = Stage::new(Company::staffed(), "");
    let (portal, other) = (served(&stage).await, stage.serve().await);
    let path = stage.company.write("inbox/hr/2027-02-10.csv", PEOPLE.replace("Firmware Engineer", "Lead"));
    fs::File::options().write(true).open(&path).unwrap().set_modified(portal.portal.now().into()).unwrap();
    eventually(async || {
        [&portal, &other].iter().for_each(|it| it.advance(TimeDelta::seconds(1)));
        title(&portal).await == "Lead"
    })
    .await;
    settled(&portal).await;
    drop(other);
    assert_eq!(
        [
            count(&portal, "arrivals").await,
            count(&portal, "audit WHERE client = 'feed' AND action = 'people.import'").await
        ],
        [1, 1]
    );

    claim(&portal.client("mina"), "20.00").await;
    for days in [40, 1] {
        portal.advance(TimeDelta::days(days));
        settled(&portal).await;
    }
    assert_contains(status(&stage.browser(&portal, "gita").await).await, "hr is 41 days old");
    assert_eq!([stage.heard("overdue"), stage.heard("still_waiting")], [1, 1]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_taught_column_shows_no_salary_and_a_misplaced_file_takes_no_other_sources_facts() {
    let stage = Stage::new(Company::staffed(), "");
    let pay = |who: &str, date: &str| format!("{PAY_HEADER}{who},{date},earning,Salary,100.00,USD\n");
    for (who, source) in [("mina", "US"), ("dov", "UK")] {
        stage.company.import(
            "pay",
            pay(who, "2027-01-25"),
            &format!("--source {source} --answer employer={source} --accept"),
        );
    }
    let portal = served(&stage).await;
    let gita = stage.browser(&portal, "gita").await;
    let with = |cell: &str| {
        PEOPLE.replace('\n', &format!(",{cell}\n")).replacen(&format!("Country,{cell}"), "Country,Stufe", 1)
    };
    let mut lesson = gita.upload(with("Leeds")).await;
    lesson.answer("column:Stufe", "location");
    assert_eq!(lesson.apply("import").await["is_done"], true);
    stage.deliver(&portal, &[("hr/a.csv", &with("42.50")), ("US/b.csv", &pay("dov", "2027-02-25"))]).await;
    assert_eq!([count(&portal, "employees WHERE location = 'Leeds'").await, count(&portal, "pay_runs").await], [8, 2]);
    let pavel = stage.browser(&portal, "pavel").await;
    assert_eq!(pavel.open_waiting().await.apply("import").await["is_done"], true);
    assert_eq!(count(&portal, "pay_runs WHERE employer = 'UK'").await, 2);
}
