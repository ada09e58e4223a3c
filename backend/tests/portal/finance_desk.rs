//! What approvers and finance do with claims, beyond a yes or a no.

use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

fn reduction(claim: &Value, line: usize, amount: &str) -> Value {
    json!({ "id": claim["id"], "revision": claim["revision"], "line": line, "amount": amount, "reason": "Minibar" })
}

#[tokio::test]
async fn a_receipt_counts_for_its_own_line_alone() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let claim = draft(&mina, json!([taxi("20"), with(taxi("300"), json!({ "category": "lodging" }))])).await;
    let receipt = attach(&mina, &claim, "taxi").await["claim"]["receipts"][0]["id"].take();
    let flags_with_it_on = async |line| {
        mina.call("attach_receipt", json!({ "id": claim["id"], "receipt_id": receipt, "line": line })).await["flags"]
            .take()
    };
    assert_eq!(flags_with_it_on(1).await, json!(["Line 2 needs a receipt."]));
    assert_eq!(flags_with_it_on(2).await, json!([]));

    mina.call("withdraw_request", id(&submit(&mina, &claim).await)).await;
    let copy = mina.call("copy_claim", id(&claim)).await;
    assert_eq!([&copy["status"], &copy["total"]], ["draft", "320.00"]);
    assert_eq!((&copy["claim"]["receipts"][0]["line"], &copy["flags"]), (&json!(2), &json!([])));
}

#[tokio::test]
async fn a_line_is_reduced_or_refused_and_stays_so_until_it_is_edited() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let lines = json!([with(taxi("60"), json!({ "vat": [{ "rate": "20" }] })), taxi("10"), taxi("-5")]);
    let claim = submit(&mina, &draft(&mina, lines).await).await;
    for (line, amount, field) in [(1, "60", "amount"), (1, "61", "amount"), (3, "0", "line"), (4, "0", "line")] {
        assert_eq!(hugo.refused("reduce_line", reduction(&claim, line, amount)).await["field"], field);
    }
    let slip = hugo.call("reduce_line", reduction(&claim, 1, "3")).await;
    let reduced = hugo.call("reduce_line", reduction(&slip, 1, "30")).await;
    let line = &reduced["claim"]["lines"][0];
    assert_eq!([&reduced["total"], &line["vat"], &line["reduced"]["claimed"]], ["35.00", "5.00", "60.00"]);

    let at_finance = approve(&hugo, &reduced).await;
    assert_eq!(cleo.refused("reduce_line", reduction(&at_finance, 1, "31")).await["field"], "amount");
    let refused = cleo.call("reduce_line", reduction(&at_finance, 2, "0")).await;
    assert_contains(&refused["timeline"], "Line 2 refused by Cleo Marchetti");
    cleo.call("decide_request", click(&refused, "return")).await;
    assert_eq!(submit(&mina, &claim).await["total"], "25.00");
    assert_contains(mina.refused("submit_request", id(&draft(&mina, json!([taxi("-5")])).await)).await, "below zero");
}

#[tokio::test]
async fn finance_stops_a_claim_until_it_is_paid() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let mistake = approve(&cleo, &approve(&hugo, &claim(&mina, "20").await).await).await;
    let right = approve(&cleo, &approve(&hugo, &claim(&mina, "30").await).await).await;
    cleo.call("create_batch", json!({})).await;
    assert_contains(
        cleo.refused("decide_request", click(&reload(&cleo, &mistake).await, "return")).await,
        "Take it out",
    );
    portal.set_clock("2027-02-12T09:00:00Z");
    let taken_out = cleo.call("take_out_of_batch", id(&mistake)).await;
    let by_approval_day = cleo.call("get_repayments", json!({ "cut_off": "2027-02-10" })).await;
    assert_eq!(by_approval_day["ready"][0]["total"], "20.00");
    assert_eq!(cleo.call("decide_request", click(&taken_out, "return")).await["status"], "returned");
    let text = mina.mcp("tools/call", json!({ "name": "get_travel", "arguments": {} })).await.unwrap();
    assert_contains(&text["content"], "C-1001 (Site visit): returned");

    let batches = cleo.call("mark_batch_paid", json!({ "number": 1 })).await;
    assert_eq!(batches["batches"][0]["totals"], json!([{ "claims": 1, "total": "30.00", "currency": "USD" }]));
    assert!(!company.ok("export reimbursements --batch 1").contains("C-1001"));
    assert_eq!(cleo.refused("take_out_of_batch", id(&right)).await["code"], "conflict");
    assert_eq!(cleo.refused("decide_request", click(&reload(&cleo, &right).await, "return")).await["code"], "conflict");
}

#[tokio::test]
async fn one_click_approves_exactly_the_unflagged_claims_that_were_counted() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, ines, hugo] = ["mina", "ines", "hugo"].map(|who| portal.client(who));
    let (flagged, first) = (claim(&mina, "500").await, claim(&mina, "20").await);
    let (leavers, _) = (claim(&ines, "7").await, claim(&mina, "21").await);
    company.import(
        "people",
        "Employee ID,Name,Status\nines,Inés Calloway,Terminated\n",
        "--partial --allow-deactivations",
    );
    let unflagged = async || hugo.call("get_approvals", json!({})).await["unflagged"].take();
    let stale = unflagged().await;
    assert_eq!(stale["totals"], json!([{ "claims": 2, "total": "41.00", "currency": "USD" }]));
    let seen = reload(&hugo, &first).await;
    assert_eq!((&seen["previous"], &seen["next"]), (&flagged["id"], &leavers["id"]));

    claim(&mina, "22").await;
    assert_eq!(hugo.refused("approve_unflagged", json!({ "revision": stale["revision"] })).await["code"], "conflict");
    let left = hugo.call("approve_unflagged", json!({ "revision": unflagged().await["revision"] })).await;
    assert_eq!(column(&left["requests"], "id"), [flagged["id"].clone(), leavers["id"].clone()]);
    assert_eq!(column(&left["requests"], "has_left"), [Value::Null, json!(true)]);
}

#[tokio::test]
async fn a_stand_ins_own_claim_goes_up_while_they_stand_in() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, ines, hugo] = ["mina", "ines", "hugo"].map(|who| portal.client(who));
    let own = claim(&mina, "20").await;
    claim(&ines, "30").await;
    assert_contains(&hugo.call("get_approvals", json!({})).await["colleagues"], "ines@example.com");
    hugo.call("set_delegate", json!({ "delegate": "MINA@example.com", "to": "2027-03-01" })).await;
    assert_eq!(reload(&mina, &own).await["holder"]["name"], "Odile Varga");
    assert_eq!(mina.refused("decide_request", click(&reload(&mina, &own).await, "approve")).await["code"], "forbidden");
    let covering = mina.call("get_approvals", json!({})).await;
    assert_eq!([&covering["stands_in_for"][0], &covering["requests"][0]["in_place_of"]], ["Hugo Ferreira"; 2]);
    hugo.call("set_delegate", json!({})).await;
    assert_eq!(reload(&mina, &own).await["holder"]["name"], "Hugo Ferreira");
}
