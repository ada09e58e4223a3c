//! A person's own data, the auditor's file, and retention.

use std::fs;

use chrono::TimeDelta;
use serde_json::json;

use super::stage::*;
use crate::{
    portal::requests::{approve, attach, draft, submit as send, taxi},
    support::{Company, PAY_HEADER, Running, assert_contains},
};

async fn paid_claim(company: &Company, portal: &Running<'_>, who: &str) {
    let owner = portal.client(who);
    let claim = attach(&owner, &draft(&owner, json!([taxi("20.50")])).await, "taxi.png").await;
    approve(&portal.client("cleo"), &approve(&portal.client("hugo"), &send(&owner, &claim).await).await).await;
    company.ok("export reimbursements");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_gets_their_own_data_and_an_auditor_gets_no_pay() {
    let stage = Stage::new(Company::staffed(), "");
    let company = &stage.company;
    company.pay("mina,2027-01-25,earning,=Salary,4321.00,USD\nines,2027-01-25,earning,Salary,7777.00,USD\n");
    company.import(
        "pay",
        format!("{PAY_HEADER}mina,2027-01-29,earning,Unreleased,6543.00,USD\n"),
        "--accept --off-cycle",
    );
    let portal = company.serve().await;
    paid_claim(company, &portal, "mina").await;
    draft(&portal.client("ines"), json!([taxi("99.00")])).await;
    let script = portal.anonymous().with_key(company.ok("key create --employee mina --label budget-app").trim());
    script.call("get_payslip", json!({})).await;

    let mina = stage.browser(&portal, "mina").await;
    mina.get("/portal/privacy").await.assert_shows(200, "budget-app");
    assert!(!stage.browser(&portal, "ines").await.get("/portal/privacy").await.body.contains("budget-app"));
    let own = unzipped(mina.download("/portal/privacy/data.zip").await);
    assert_contains(&own["pay-lines.csv"], "earning,'=Salary,4321.00,USD");
    assert_contains(&own["requests.csv"], "C-1001,claim,mina,Mina Aldane,Site visit,exported,20.50,USD,1");
    assert_contains(&own["profile.json"], "Firmware Engineer");
    assert_contains(&own["activity.csv"], "budget-app,pay.read_payslip");
    assert!(own.contains_key("receipts/c-1001-line-1-receipt-1.png"), "{:?}", own.keys());
    assert!(own.values().all(|it| ["7777", "6543.00", "99.00"].iter().all(|other| !it.contains(&format!(",{other}")))));
    company.ok("person export mina --out mina.zip");
    assert!(unzipped(fs::read(company.folder.path().join("mina.zip")).unwrap()).keys().eq(own.keys()));

    let path = "/portal/admin/auditor.zip?from=2027-01-01&to=2099-12-31";
    for who in ["mina", "gita", "pavel"] {
        assert_eq!(stage.browser(&portal, who).await.get(path).await.status, 403);
    }
    let audited = unzipped(stage.browser(&portal, "cleo").await.download(path).await);
    assert_contains(&audited["approvals.csv"], "decided,Hugo Ferreira,Seen.");
    assert_contains(&audited["batches.csv"], "20.50,USD,1");
    assert_contains(&audited["trail.csv"], "request.approve,C-1001,Cleo Marchetti");
    assert!(
        audited.contains_key("receipts/c-1001-line-1-receipt-1.png") && !audited["requests.csv"].contains("C-1002")
    );
    assert!(audited.values().all(|it| !it.contains("4321.00") && !it.contains("pay.read")));
    company.ok("export audit --from 2020-01-01 --to 2020-12-31 --out none.zip");
    assert_eq!(unzipped(fs::read(company.folder.path().join("none.zip")).unwrap())["requests.csv"].lines().count(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_deleted_but_what_a_rule_for_its_kind_and_country_names() {
    let stage = Stage::new(Company::staffed(), "");
    let company = &stage.company;
    company.pay("mina,2025-12-31,earning,Salary,1.00,USD\nmina,2026-01-01,earning,Salary,2.00,USD\ndov,2025-12-31,earning,Salary,3.00,GBP\n");
    company.import(
        "people",
        "Employee ID,Name,Termination Date\nines,Inés Calloway,2026-06-30\n",
        "--partial --accept",
    );
    company.import("absences", "Employee ID,Leave Type,Start Date,End Date\nmina,Sick,2026-03-02,2026-03-03\n", "");
    let portal = stage.serve().await;
    paid_claim(company, &portal, "mina").await;
    company.ok("batch paid 1");
    portal.set_clock("2099-06-01T09:00:00Z");
    settled(&portal).await;
    let counts = async || {
        let tables = ["payslips", "requests", "receipts", "absences", "employees WHERE id = 'ines'"];
        futures_util::future::join_all(tables.map(|it| count(&portal, it))).await
    };
    assert_eq!(counts().await, [3, 1, 1, 1, 1]);

    portal.set_clock("2029-06-01T09:00:00Z");
    company
        .database
        .execute("UPDATE jobs SET due_at = 0 WHERE kind = 'retention'; UPDATE requests SET updated_at = 1800000000");
    settled(&portal).await;
    let gita = stage.browser(&portal, "gita").await;
    gita.get("/portal/admin/retention?kind=pay&years=0").await.assert_shows(200, "from 1 to 50");
    let rules = [
        ("pay", "United Kingdom", "6", "0"),
        ("pay", "", "3", "1"),
        ("claims", "US", "1", "1"),
        ("absences", "", "2", "1"),
        ("leavers", "", "2", "1"),
        ("trail", "", "50", "0"),
    ];
    for (kind, country, years, deleted) in rules {
        let rule = [("kind", kind), ("country", country), ("years", years), ("action", "set")];
        let set =
            async |count| submit(&gita, "/portal/admin/retention", &[&rule[..], &[("count", count)]].concat()).await;
        assert_eq!([set("7").await.status, set(deleted).await.status], [409, 303], "{kind}");
    }
    let removal = [("kind", "pay"), ("country", "GB"), ("years", "6"), ("action", "remove")];
    submit(&gita, "/portal/admin/retention", &removal).await.assert_shows(409, "Set this rule to 3 years first");
    portal.advance(TimeDelta::hours(23));
    company.database.execute("UPDATE jobs SET due_at = 0 WHERE kind = 'retention'");
    settled(&portal).await;
    assert_eq!(counts().await, [3, 1, 1, 1, 1], "a new rule can be taken back for a day");
    portal.advance(TimeDelta::days(1));
    settled(&portal).await;
    assert_eq!(counts().await, [2, 0, 0, 0, 0]);
    assert_eq!(count(&portal, "payslips WHERE net = 100").await, 0);
}
