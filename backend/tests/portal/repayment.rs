use std::process::Stdio;

use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, Running, assert_contains};

async fn approved_claims(portal: &Running<'_>, titles: &[&str]) -> Vec<Value> {
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let mut claims = Vec::new();
    for title in titles {
        let submitted =
            submit(&mina, &mina.call("save_claim", json!({ "title": title, "lines": [taxi("64")] })).await).await;
        claims.push(approve(&cleo, &approve(&hugo, &submitted).await).await);
    }
    claims
}

#[tokio::test]
async fn a_batch_holds_each_claim_once_can_be_written_again_and_is_safe_to_open() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let claims = approved_claims(&portal, &["=HYPERLINK(\"x\")", "Taxi;@SUM(1)"]).await;
    // A file that cannot be made starts no batch.
    assert_contains(company.fails("export reimbursements --out missing/batch.csv"), "cannot create");
    let batch = company.ok("export reimbursements");
    let rows: Vec<_> = batch.lines().skip(1).collect();
    assert_eq!(
        rows,
        [
            "1,C-1001,mina,Mina Aldane,,\"'=HYPERLINK(\"\"x\"\")\",64.00,USD,2027-02-10",
            "1,C-1002,mina,Mina Aldane,,Taxi;'@SUM(1),64.00,USD,2027-02-10"
        ]
    );
    assert_eq!(company.ok("export reimbursements").lines().count(), 1);
    assert_eq!(company.ok("export reimbursements --batch 1"), batch);

    let mina = portal.client("mina");
    assert_eq!(reload(&mina, &claims[0]).await["status"], "exported");
    company.ok("batch paid 1");
    let paid = reload(&mina, &claims[0]).await;
    company.ok("batch paid 1");
    assert_eq!((&paid["status"], &reload(&mina, &claims[0]).await), (&json!("paid"), &paid));
    assert_eq!(mina.call("get_travel", json!({})).await["owed"], json!([]));
    assert_contains(company.fails("batch paid 2"), "no batch 2");
}

#[tokio::test]
async fn simultaneous_exports_hold_each_claim_once() {
    let company = Company::staffed();
    approved_claims(&company.serve().await, &["Taxi"; 10]).await;
    let exports = [(); 4].map(|()| {
        company.command("export reimbursements").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    });
    let outputs = exports.map(|export| export.wait_with_output().unwrap());
    assert!(outputs.iter().all(|output| output.status.success()));
    let written: String = outputs.iter().map(|output| String::from_utf8_lossy(&output.stdout)).collect();
    assert!((1001..=1010).all(|number| written.matches(&format!("C-{number}")).count() == 1), "{written}");
}

#[tokio::test]
async fn a_released_payslip_line_pays_the_claim_that_it_names() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let claims = approved_claims(&portal, &["One", "Two"]).await;
    let mina = portal.client("mina");
    let pay = "Employee ID,Pay Date,Kind,Description,Amount,Currency
        mina,2027-02-26,earning,Salary,100,USD\nmina,2027-02-26,reimbursement,Expenses c1001,64,USD
        ines,2027-02-26,reimbursement,Expenses C-1002,64,USD\n";
    company.import("pay", pay, "");
    assert_eq!(reload(&mina, &claims[0]).await["status"], "approved");
    company.ok("run release 1");
    let paid = reload(&mina, &claims[0]).await;
    assert_eq!(
        (&paid["status"], &paid["claim"]["payslip_id"]),
        (&json!("paid"), &mina.call("get_payslip", json!({})).await["id"])
    );
    assert_eq!(reload(&portal.client("hugo"), &claims[0]).await["claim"]["payslip_id"], Value::Null);

    // The money may have gone, so the claim is not offered for payment again.
    company.ok("run withdraw 1");
    assert_eq!(reload(&mina, &claims[0]).await["claim"]["payslip_id"], Value::Null);
    let batch = company.ok("export reimbursements");
    assert!(batch.contains("C-1002") && !batch.contains("C-1001"), "{batch}");
}

#[tokio::test]
async fn no_batch_pays_what_a_payslip_has_paid() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    approved_claims(&portal, &["One", "Two"]).await;
    company.ok("export reimbursements");
    let undecided = approve(&hugo, &claim(&mina, "64").await).await;
    let released = company.pay("mina,2027-02-26,reimbursement,Expenses C-1001 and C-1003,128,USD\n");
    assert_contains(released, "Batch 1 also holds 1 of the claims that this run pays");

    let unpaid = company.ok("export reimbursements --batch 1");
    assert!(unpaid.contains("C-1002") && !unpaid.contains("C-1001"), "{unpaid}");
    assert_contains(company.ok("batch list"), "$128.00 in 2 claims, less $64.00 in 1 claim paid by payslip");
    let queue = cleo.call("get_approvals", json!({})).await.to_string();
    assert!(queue.contains("A payslip names it already") && !queue.contains("128"), "{queue}");
    assert_eq!(approve(&cleo, &reload(&cleo, &undecided).await).await["status"], "paid");
    assert_eq!(company.ok("export reimbursements").lines().count(), 1);
    company.ok("batch paid 1");
    assert_eq!(company.ok("export reimbursements --batch 1"), unpaid);
    assert_eq!(cleo.call("get_repayments", json!({})).await["batches"][0]["paid_by_payslip"][0]["total"], "64.00");
}

#[tokio::test]
async fn a_payslip_line_for_another_amount_is_shown_on_the_claim() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let (claims, mina) = (approved_claims(&portal, &["One", "Two"]).await, portal.client("mina"));
    company.pay("mina,2027-02-26,reimbursement,C-1001,20,USD\nmina,2027-02-26,reimbursement,C-1002,64,USD\n");
    assert_contains(reload(&mina, &claims[0]).await, "Payslips pay less");
    assert!(!reload(&mina, &claims[1]).await.to_string().contains("Payslips pay"));
}

#[tokio::test]
async fn a_claim_that_a_payslip_named_before_its_approval_keeps_saying_so() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let unsent = draft(&mina, json!([taxi("30")])).await;
    assert_contains(company.pay("mina,2027-02-26,reimbursement,C-1001,30,USD\n"), "C-1001: A payslip names it");
    let grown = json!({ "id": unsent["id"], "revision": reload(&mina, &unsent).await["revision"], "title": "Taxis", "lines": [taxi("30"), taxi("70")] });
    let submitted = submit(&mina, &mina.call("save_claim", grown).await).await;
    let short = "Payslips pay less for it than was claimed.";
    assert_eq!(submitted["flags"], json!(["A payslip names it already, so no batch will pay it.", short]));
    let paid = approve(&cleo, &approve(&hugo, &submitted).await).await;
    assert_eq!((&paid["status"], &paid["flags"]), (&json!("paid"), &json!([short])));
}

#[tokio::test]
async fn payroll_is_told_of_a_claim_that_payslips_pay_twice_or_no_longer() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let (claims, mina) = (approved_claims(&portal, &["One", "Two", "Three"]).await, portal.client("mina"));
    let pay = |date: &str, lines: &[&str]| {
        let rows = lines.iter().map(|line| format!("mina,{date},reimbursement,{line},USD\n"));
        company.pay(&format!("mina,{date},earning,Salary,100,USD\n{}", rows.collect::<String>()))
    };
    let first = pay("2027-01-29", &["C-1001,64", "C-1002,64", "Taxi C-1003,60", "Tip C-1003,4", "C-1999,5"]);
    assert_contains(&first, "names C-1999, which is no claim of theirs");
    assert!(!first.contains("C-100"), "{first}");
    assert_contains(pay("2027-02-26", &["C-1001,64"]), "C-1001: Payslips pay more for it than was claimed.");

    let corrected = pay("2027-01-29", &["C-1003,64"]);
    assert_contains(corrected, "C-1002: A payslip named it, but that pay was taken back.");
    for (claim, flags) in claims.iter().zip([0, 1, 0]) {
        let claim = reload(&mina, claim).await;
        assert_eq!(
            (&claim["status"], claim["flags"].to_string().matches("payslip").count()),
            (&json!("paid"), flags),
            "{claim}"
        );
    }
}

#[tokio::test]
async fn a_reversed_or_withdrawn_line_leaves_an_unpaid_claim_to_a_batch() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    approved_claims(&portal, &["Reversed"]).await;
    let undecided = claim(&mina, "30").await;
    let lines = ["Expenses C-1001,64", "Reversal C-1001,-64", "C-1002,30"];
    company.pay(&lines.map(|line| format!("mina,2027-02-26,reimbursement,{line},USD\n")).concat());
    assert_contains(company.ok("run withdraw 1"), "C-1002: A payslip named it, but that pay was taken back.");
    approve(&cleo, &approve(&hugo, &reload(&hugo, &undecided).await).await).await;
    let batch = company.ok("export reimbursements");
    assert!(batch.contains("C-1001") && batch.contains("C-1002"), "{batch}");
}

#[tokio::test]
async fn a_reversal_counts_for_its_own_claim_and_only_while_it_stands() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let claims = [claim(&mina, "100").await, claim(&mina, "200").await];
    company.pay("mina,2027-01-29,reimbursement,C-1001 C-1002,300,USD\n");
    company.pay("mina,2027-02-12,reimbursement,C-1001,-100,USD\n");
    company.pay("mina,2027-02-26,reimbursement,C-1002,-200,USD\n");
    company.ok("run withdraw 3");
    for (claim, status) in claims.iter().zip(["approved", "paid"]) {
        assert_eq!(approve(&cleo, &approve(&hugo, &reload(&hugo, claim).await).await).await["status"], status);
    }
}
