use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains, eventually};

#[tokio::test]
async fn a_foreign_amount_is_converted_once_at_the_rate_entered() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let hugo = portal.client("hugo");
    let cleo = portal.client("cleo");
    let lines = json!([
        with(taxi("100.00"), json!({ "currency": "EUR", "rate": "1.10" })),
        with(taxi("1000000"), json!({ "currency": "IQD", "inverse_rate": "1310" })),
        with(taxi("12,50"), json!({ "currency": "gbp", "charged": "16.02" })),
    ]);
    let approved = approve(&cleo, &approve(&hugo, &submit(&mina, &draft(&mina, lines).await).await).await).await;
    assert_eq!(column(&approved["claim"]["lines"], "total"), ["110.00", "763.36", "16.02"]);
    assert_eq!(
        mina.call("get_travel", json!({})).await["owed"],
        json!([{ "currency": "USD", "total": "889.38", "approved": "889.38" }])
    );
    assert_contains(company.ok("export reimbursements"), ",889.38,USD,");
}

#[tokio::test]
async fn a_bad_line_names_its_field_and_saves_nothing() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let cases = [
        (json!({ "amount": "--5" }), "amount"),
        (json!({ "amount": "1.005" }), "amount"),
        (json!({ "amount": "1,005" }), "amount"),
        (json!({ "amount": "1.200" }), "amount"),
        (json!({ "amount": "12.000", "currency": "JPY", "charged": "80" }), "amount"),
        (json!({ "amount": "€5" }), "amount"),
        (json!({ "amount": "9".repeat(20) }), "amount"),
        (json!({ "amount": 5.1 }), "amount"),
        (json!({ "date": "2027-02-30" }), "date"),
        (json!({ "category": "yacht" }), "category"),
        (json!({ "currency": "EUR" }), "charged"),
        (json!({ "currency": "ABC" }), "currency"),
        (json!({ "rate": "1.1" }), "rate"),
        (json!({ "currency": "EUR", "rate": "0" }), "rate"),
        (json!({ "currency": "EUR", "rate": "1.1", "charged": "6" }), "rate"),
        (json!({ "category": "mileage", "distance": "3" }), "amount"),
        (json!({ "category": "mileage", "amount": null, "distance": "1.200", "date": "2026-12-01" }), "distance"),
        (json!({ "description": " " }), "description"),
        (json!({ "tip": "2" }), "tip"),
        (json!({ "vat": [{ "rate": "0.19" }] }), "vat.0.rate"),
        (json!({ "vat": [{ "rate": "19", "gross": "5.01" }] }), "vat.0.gross"),
        (json!({ "vat": [{ "rate": "19" }, { "rate": "7" }] }), "vat.1.gross"),
        (json!({ "vat": [{ "rate": "19", "vat": "2" }] }), "vat.0.vat"),
    ];
    for (fault, field) in cases {
        let refusal = mina
            .refused("save_claim", json!({ "title": "Taxis", "lines": [taxi("5"), with(taxi("5"), fault.clone())] }))
            .await;
        assert_eq!(refusal["field"], format!("lines.1.{field}"), "{fault}: {refusal}");
    }
    assert_eq!(mina.refused("save_trip", with(trip(), json!({ "end": "2027-07-13" }))).await["field"], "end");
    assert_eq!(mina.refused("save_trip", with(trip(), json!({ "start": "0027-07-13" }))).await["field"], "start");
    assert_eq!(mina.call("get_travel", json!({})).await["requests"], json!([]));
    assert_eq!(mina.refused("submit_request", id(&draft(&mina, json!([])).await)).await["code"], "conflict");
}

#[tokio::test]
async fn a_retry_with_the_same_key_creates_nothing() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let arguments = |amount| json!({ "title": "Taxi", "lines": [taxi(amount)], "idempotency_key": "k" });
    let first = mina.call("save_claim", arguments("5")).await;
    assert_eq!(mina.call("save_claim", arguments("5")).await, first);
    assert_eq!(mina.refused("save_claim", arguments("6")).await["code"], "conflict");
    assert_ne!(portal.client("ines").call("save_claim", arguments("5")).await["id"], first["id"]);
}

#[tokio::test]
async fn breaches_and_duplicates_are_flagged_to_both_sides_and_lead_the_queue() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let hugo = portal.client("hugo");
    let plain = submit(&mina, &attach(&mina, &draft(&mina, json!([taxi("20")])).await, "taxi").await).await;
    assert_eq!(plain["flags"], json!([]));
    let per_diem =
        json!({ "category": "per_diem", "destination": "standard", "start": "2027-02-01", "end": "2027-02-03" });
    let lines = json!([
        taxi("20.00"),
        with(taxi("100.01"), json!({ "category": "meals" })),
        with(taxi("80"), json!({ "date": "2026-12-11" })),
        with(taxi("1"), json!({ "date": "2027-02-12" })),
        per_diem,
        with(per_diem.clone(), json!({ "start": "2027-02-03", "end": "2027-02-04" })),
    ]);
    let flagged = submit(&mina, &attach(&mina, &draft(&mina, lines).await, "again").await).await;
    let flags = json!([
        "Line 1 may repeat a line of C-1001.",
        "Line 2 is over the $100.00 limit for Meals.",
        "Line 3 is claimed more than 60 days late.",
        "Line 4 is dated in the future.",
        "Line 6 may repeat line 5.",
        "Lines 2, 3 need receipts. One receipt is for no line.",
        "One of its receipts is also attached to C-1001.",
    ]);
    assert_eq!((&flagged["flags"], &reload(&hugo, &flagged).await["flags"]), (&flags, &flags));
    assert_eq!(queue(&hugo).await, ["C-1002", "C-1001"]);

    mina.call("withdraw_request", id(&plain)).await;
    mina.call("withdraw_request", id(&flagged)).await;
    assert_eq!(draft(&mina, json!([taxi("20")])).await["flags"], json!([]));
}

#[tokio::test]
async fn a_receipt_is_checked_by_its_content_and_size() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let claim = draft(&mina, json!([taxi("90")])).await;
    let upload = |content: &[u8]| {
        json!({
            "id": claim["id"],
            "upload": { "name": "scan.pdf", "base64": BASE64_STANDARD.encode(content) },
        })
    };
    let pdf = |size: usize| [&b"%PDF-"[..], &vec![b'x'; size - 5]].concat();
    assert_contains(mina.refused("attach_receipt", upload(b"<svg onload=go()>")).await, "must be a PDF");
    assert_contains(mina.refused("attach_receipt", upload(&pdf((5 << 20) + 1))).await, "at most 5 MB");
    // Refused by its form, before any look-up or connection.
    let hosted =
        json!({ "id": claim["id"], "file": { "download_url": format!("{}/healthz", portal.url), "file_id": "f" } });
    assert_contains(mina.refused("attach_receipt", hosted).await, "not https");

    assert_eq!(claim["flags"], json!(["Line 1 needs a receipt."]));
    mina.call("attach_receipt", upload(&pdf(900))).await;
    let attached = mina.call("attach_receipt", upload(&pdf(900))).await;
    assert_eq!(
        (column(&attached["claim"]["receipts"], "name"), &attached["flags"]),
        (vec![json!("scan.pdf")], &json!([]))
    );
    submit(&mina, &claim).await;
    let removal = json!({ "id": claim["id"], "receipt_id": attached["claim"]["receipts"][0]["id"] });
    assert_eq!(mina.refused("remove_receipt", removal).await["code"], "conflict");
}

fn per_diem(destination: &str) -> Value {
    json!({ "category": "per_diem", "destination": destination, "start": "2027-02-07", "end": "2027-02-09" })
}

#[tokio::test]
async fn allowances_bound_the_lines_beside_them() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let lodging = |amount| with(taxi(amount), json!({ "category": "lodging" }));
    let elsewhere = with(lodging("70"), json!({ "date": "2027-02-01" }));
    let within = draft(&mina, json!([per_diem("standard"), lodging("226"), elsewhere])).await;
    assert_eq!(within["flags"], json!(["Line 2 needs a receipt."]));
    mina.call("withdraw_request", id(&within)).await;
    let drive = json!({ "category": "mileage", "amount": null, "distance": "10", "scheme": "hmrc", "charged": "900" });
    let meal = with(taxi("70"), json!({ "category": "meals" }));
    let lines = json!([per_diem("standard"), lodging("226.01"), meal, with(taxi("1"), drive)]);
    let flags = json!([
        "Line 4 uses another country's rates.",
        "Line 3 is a meal on a day with a per diem.",
        "Line 4 is an allowance in another currency, converted at the claimant's own figure.",
        "Lodging of $226.01 is over the $226.00 cap for these nights, which is before tax.",
        "Line 2 needs a receipt.",
    ]);
    assert_eq!(draft(&mina, lines).await["flags"], flags);
}

#[tokio::test]
async fn allowances_follow_the_claimants_own_country_where_it_has_a_scheme() {
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Country\nnils,Nils Ohlen,DE\nlea,Léa Voss,FR\n", "--partial");
    let portal = company.serve().await;
    let dov = portal.client("dov");
    let nils = portal.client("nils");
    let drive = with(taxi("1"), json!({ "category": "mileage", "amount": null, "distance": "100" }));
    let claim = draft(&dov, json!([drive])).await;
    assert_eq!((&claim["total"], &claim["currency"]), (&json!("55.00"), &json!("GBP")));
    for place in ["Berlin, DE", "Köln, Germany"] {
        assert_eq!(draft(&nils, json!([per_diem(place)])).await["total"], "56.00", "{place}");
    }
    let estimate = |place, scheme: Option<&str>| json!({ "destination": place, "scheme": scheme, "start": "2027-02-07", "end": "2027-02-09" });
    assert_eq!(nils.call("estimate_trip", estimate("Hamburg, DE", None)).await["meals_total"], "56.00");
    let in_kilometres = with(drive.clone(), json!({ "distance": "120" }));
    assert_eq!(draft(&nils, json!([in_kilometres])).await["total"], "36.00");

    // France has no scheme, and she gets no other country's.
    let lea = portal.client("lea");
    let limits = lea.call("estimate_trip", estimate("Lyon", None)).await;
    assert_eq!(
        (&limits["meals_total"], &limits["limits"]),
        (&json!("0.00"), &json!([{ "category": "meals", "each_line": "90.00" }]))
    );
    assert_contains(
        lea.refused("save_claim", json!({ "title": "Lyon", "lines": [per_diem("Lyon")] })).await,
        "Claim what you spent",
    );
    assert_eq!(draft(&lea, json!([drive])).await["claim"]["lines"][0]["awaits_rate"], true);

    company.configure(
        "[mileage.france]\ncountry = \"FR\"\ncurrency = \"EUR\"\nunit = \"km\"
        rates = [{ from = \"2027-01-01\", to = \"2027-12-31\", rate = \"0.50\", source = \"Invented\" }]",
    );
    let portal = company.serve().await;
    portal.start_background_work();
    let lea = portal.client("lea");
    eventually(async || lea.call("get_travel", json!({})).await["requests"][0]["total"] == "50.00").await;
}

#[tokio::test]
async fn an_approver_sees_the_place_and_the_times_that_were_priced() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let times = json!({ "description": "Chicago", "start": "2027-02-07 07:05:00", "end": "2027-02-08T20:00" });
    let claim = draft(&portal.client("mina"), json!([with(per_diem("standard"), times)])).await;
    let line = &claim["claim"]["lines"][0];
    assert_eq!(
        [&line["description"], &line["working"], &line["entered"]["description"], &line["entered"]["start"]],
        ["Chicago, Standard rate", "Left 07:05, back 20:00 · 2 × 51.00", "Chicago", "2027-02-07T07:05"]
    );
}

#[tokio::test]
async fn a_claims_flag_follows_its_trip() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let hugo = portal.client("hugo");
    let trip = submit(&mina, &mina.call("save_trip", trip()).await).await;
    let claim = mina.call("save_claim", json!({ "title": "Taxi", "lines": [taxi("5")], "trip_id": trip["id"] })).await;
    let unapproved = json!(["Its trip, T-1001, is not approved."]);
    assert_eq!(submit(&mina, &claim).await["flags"], unapproved);
    approve(&hugo, &trip).await;
    assert_eq!(reload(&hugo, &claim).await["flags"], json!([]));
    mina.call("withdraw_request", id(&trip)).await;
    assert_eq!(reload(&hugo, &claim).await["flags"], unapproved);
}
