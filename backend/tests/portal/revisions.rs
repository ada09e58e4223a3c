//! A write acts on what its caller saw, and a receipt stays with its line.

use serde_json::{Value, json};

use super::requests::*;
use crate::support::Company;

#[tokio::test]
async fn every_write_to_a_request_refuses_an_old_revision_and_changes_nothing() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let claim = attach(&mina, &draft(&mina, json!([taxi("70")])).await, "taxi").await;
    let mut changed_trip = trip();
    changed_trip["id"] = mina.call("save_trip", trip()).await["id"].take();
    assert_eq!(mina.refused("save_trip", changed_trip.clone()).await["field"], "revision");
    changed_trip["revision"] = 1.into();
    let trip = mina.call("save_trip", changed_trip.clone()).await;
    let change = mina.call("update_my_info", json!({ "phone": "555 0100", "revision": 0 })).await;
    let id = &claim["id"];
    for (tool, arguments) in [
        ("save_trip", changed_trip),
        ("save_claim", json!({ "id": id, "revision": 1, "title": "Old", "lines": [taxi("20")] })),
        ("attach_receipt", json!({ "id": id, "revision": 1, "upload": { "name": "again", "base64": PNG } })),
        ("remove_receipt", json!({ "id": id, "revision": 1, "receipt_id": claim["claim"]["receipts"][0]["id"] })),
        ("submit_request", json!({ "id": id, "revision": 1 })),
        ("withdraw_request", json!({ "id": id, "revision": 1 })),
        ("update_my_info", json!({ "address": "1 Example Way", "clear_omitted": true, "revision": 0 })),
    ] {
        assert_eq!(mina.refused(tool, arguments).await["code"], "conflict", "{tool}");
    }
    for request in [claim, trip, change] {
        assert_eq!(reload(&mina, &request).await, request);
    }
}

#[tokio::test]
async fn a_batch_holds_only_the_claims_that_were_shown() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, hugo, cleo] = ["mina", "hugo", "cleo"].map(|who| portal.client(who));
    let mut revisions = Vec::new();
    for amount in ["20", "50"] {
        approve(&cleo, &approve(&hugo, &claim(&mina, amount).await).await).await;
        revisions.push(json!({ "revision": cleo.call("get_repayments", json!({})).await["revision"] }));
    }
    assert_eq!(cleo.refused("create_batch", revisions[0].clone()).await["code"], "conflict");
    assert_eq!(cleo.call("create_batch", revisions[1].clone()).await["batches"][0]["totals"][0]["total"], "70.00");
}

#[tokio::test]
async fn a_receipt_follows_its_line_and_is_left_over_when_that_goes() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let hotel =
        |amount| json!({ "date": "2027-02-07", "category": "lodging", "description": "Hotel", "amount": amount });
    let mut claim = draft(&mina, json!([taxi("80"), hotel("172.60")])).await;
    let for_line = |line| json!({ "id": claim["id"], "line": line, "upload": { "name": "hotel", "base64": PNG } });
    assert_eq!(mina.refused("attach_receipt", for_line(3)).await["field"], "line");
    claim = mina.call("attach_receipt", for_line(2)).await;
    assert_eq!(claim["flag_facts"], json!([{ "is": "needs_receipts", "lines": [1], "attached": 0 }]));
    for (lines, line) in [
        (json!([hotel("172.60"), taxi("80")]), json!(1)),
        (json!([taxi("5"), taxi("80"), hotel("72.60")]), json!(3)),
        (json!([taxi("5"), taxi("80"), taxi("90")]), Value::Null),
    ] {
        let edit = json!({ "id": claim["id"], "revision": claim["revision"], "title": "Visit", "lines": lines });
        claim = mina.call("save_claim", edit).await;
        assert_eq!(claim["claim"]["receipts"][0]["line"], line);
    }
    assert_eq!(claim["flag_facts"], json!([{ "is": "needs_receipts", "lines": [2, 3], "attached": 1 }]));
}
