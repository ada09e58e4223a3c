use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

/// In GSA's layout. Chicago has its published rates for these months, and the other rates are invented.
const TABLE: &str = "\
ID,STATE,DESTINATION,COUNTY/LOCATION DEFINED,SEASON BEGIN,SEASON END,Lodging Rate,M&IE,Effective Date
1,IL,Chicago,Cook / Lake,October 1,November 30,223,92,2025-10-01
1,IL,Chicago,Cook / Lake,December 1,September 30,142,92,2025-10-01
2,IL,East St. Louis / O'Fallon,St. Clair,,,151,86,2025-10-01
3,MA,Boston / Cambridge,\"Suffolk, city of Cambridge\",,,301,92,2025-10-01
4,MA,Burlington / Woburn,Middlesex less the city of Cambridge,,,171,86,2025-10-01
5,DC,District of Columbia,\"Washington DC (also the cities of Falls Church and Fairfax, and the counties of \
Arlington and Fairfax, in Virginia; and the counties of Prince George's in Maryland)\",,,251,92,2025-10-01
";

fn journey(scheme: &str, destination: &str, start: &str, end: &str, meals: &[(&str, &str, &str)]) -> Value {
    let meals: Value =
        meals.iter().map(|(date, meal, source)| json!({ "date": date, "meal": meal, "source": source })).collect();
    json!({ "scheme": scheme, "destination": destination, "start": start, "end": end, "provided_meals": meals })
}

async fn days(client: &Client, journey: Value) -> Vec<Value> {
    column(&client.call("estimate_trip", journey).await["days"], "meals")
}

#[tokio::test]
async fn us_standard_rates() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let us = |start, end, meals| journey("us-gsa", "standard", start, end, meals);
    let provided = [
        ("2027-02-02", "lunch", "conference"),
        ("2027-02-02", "breakfast", "hotel"),
        ("2027-02-03", "breakfast", "hotel"),
    ];
    let estimate = mina.call("estimate_trip", us("2027-02-01T08:00", "2027-02-03T18:00", &provided)).await;
    assert_eq!(column(&estimate["days"], "meals"), ["51.00", "49.00", "51.00"]);
    assert_eq!((&estimate["meals_total"], &estimate["lodging_cap"]), (&json!("151.00"), &json!("226.00")));
    assert_eq!(estimate["days"][1]["working"], "Full day 68.00, hotel breakfast not deducted, less lunch 19.00");

    let all_three = ["breakfast", "lunch", "dinner"].map(|meal| ("2027-02-02", meal, "employer"));
    assert_eq!(days(&mina, us("2027-02-01T08:00", "2027-02-02T22:00", &all_three)).await, ["51.00", "5.00"]);
    assert_eq!(days(&mina, us("2027-02-01T07:00", "2027-02-01T19:00", &[])).await, ["0.00"]);
    assert_eq!(days(&mina, us("2027-02-01T07:00", "2027-02-01T19:01", &[])).await, ["51.00"]);
    assert_eq!(
        mina.call("estimate_trip", us("2026-09-29T08:00", "2026-10-02T18:00", &[])).await["lodging_cap"],
        "333.00"
    );
}

#[tokio::test]
async fn german_rates() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let de = |start, end, meals| journey("de", "Hamburg", start, end, meals);
    let breakfasts = [("2027-02-02", "breakfast", "hotel"), ("2027-02-03", "breakfast", "hotel")];
    let estimate = mina.call("estimate_trip", de("2027-02-01T20:00", "2027-02-03T09:00", &breakfasts)).await;
    assert_eq!(column(&estimate["days"], "meals"), ["14.00", "22.40", "8.40"]);
    assert_eq!(
        (&estimate["meals_total"], &estimate["currency"], &estimate["lodging_cap"]),
        (&json!("44.80"), &json!("EUR"), &Value::Null)
    );
    assert_eq!(days(&mina, de("2027-02-01T08:00", "2027-02-01T16:00", &[])).await, ["0.00"]);
    assert_eq!(days(&mina, de("2027-02-01T08:00", "2027-02-01T16:01", &[])).await, ["14.00"]);
    let fed = [("2027-02-01", "lunch", "employer"), ("2027-02-01", "dinner", "employer")];
    assert_eq!(days(&mina, de("2027-02-01T08:00", "2027-02-01T18:00", &fed)).await, ["0.00"]);
    let mut night_shift = de("2027-02-01T21:00", "2027-02-02T06:00", &[]);
    night_shift["overnight"] = false.into();
    assert_eq!(days(&mina, night_shift).await, ["0.00", "14.00"]);
}

#[tokio::test]
async fn a_listed_place_has_its_seasons_and_an_unlisted_one_gets_a_choice() {
    let company = Company::staffed();
    company.import("rates", TABLE, "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let to = |place| journey("us-gsa", place, "2025-11-30T08:00", "2025-12-02T18:00", &[]);
    let chicago = mina.call("estimate_trip", to("Chicago, IL")).await;
    assert_eq!((&chicago["lodging_cap"], &chicago["meals_total"]), (&json!("365.00"), &json!("230.00")));
    let names = [
        ("cook county, illinois", "Chicago, IL"),
        ("LAKE IL", "Chicago, IL"),
        ("O’Fallon, IL, USA", "East St. Louis / O'Fallon, IL"),
        ("Cambridge, MA", "Boston / Cambridge, MA"),
        ("Middlesex, MA", "Burlington / Woburn, MA"),
        ("Washington, D.C.", "District of Columbia, DC"),
        ("Arlington, VA", "District of Columbia, DC"),
        ("Prince George's County, MD", "District of Columbia, DC"),
    ];
    for (typed, row) in names {
        assert_eq!(mina.call("estimate_trip", to(typed)).await["destination"], row, "{typed}");
    }
    let unlisted = mina.refused("estimate_trip", to("Evanston, IL")).await;
    assert_contains(unlisted["error"].as_str().unwrap(), "“Chicago, IL”, “East St. Louis / O'Fallon, IL”, “standard”");

    // A season that ends on 28 February holds on the 29th.
    company.import(
        "rates",
        "STATE,DESTINATION,SEASON BEGIN,SEASON END,FY28 Lodging Rate,FY28 M&IE\nFL,Miami,October \
        1,February 28,200,92\nFL,Miami,March 1,September 30,100,92\n",
        "",
    );
    let leap = mina.call("estimate_trip", journey("us-gsa", "Miami, FL", "2028-02-29", "2028-03-02", &[])).await;
    assert_eq!(leap["lodging_cap"], "300.00");
}

#[tokio::test]
async fn a_missing_rate_is_an_error_that_says_how_to_add_it() {
    let company = Company::staffed();
    company.import("rates", TABLE, "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let refusal = async |journey| mina.refused("estimate_trip", journey).await;
    assert_contains(refusal(journey("us-gsa", "Chicago, IL", "2026-09-30", "2026-10-02", &[])).await, "import rates");
    assert_contains(
        refusal(journey("us-gsa", "standard", "2027-09-30", "2027-10-02", &[])).await,
        "no rate for 1 Oct 2027",
    );
    assert_contains(refusal(journey("us-gsa", "Honolulu, HI", "2026-01-05", "2026-01-07", &[])).await, "continental");
    let mut abroad = journey("de", "Paris", "2027-02-01", "2027-02-03", &[]);
    abroad["country"] = "FR".into();
    assert_contains(refusal(abroad).await, "no rate for 1 Feb 2027 in France");
    assert_eq!(refusal(journey("de", "Bonn", "2027-02-01", "2027-02-01", &[])).await["field"], "start");
    assert_eq!(refusal(journey("de", "Bonn", "2027-02-03", "2027-02-01", &[])).await["field"], "end");
    let end_of_time = journey("de", "Bonn", "+262142-12-31T08:00", "+262142-12-31T22:00", &[]);
    assert_eq!(refusal(end_of_time).await["field"], "start");
    let drive = json!({ "date": "2027-01-04", "category": "mileage", "description": "Drive", "distance": "10" });
    assert_eq!(
        draft(&mina, json!([drive])).await["flags"],
        json!(["Line 1 has no amount until finance enters its rate."])
    );

    company.configure(
        "[[mileage.irs.rates]]\nfrom = \"2027-01-01\"\nto = \"2027-12-31\"\nrate = \"0.80\"\nsource = \"Invented\"",
    );
    let portal = company.serve().await;
    assert_eq!(draft(&portal.client("mina"), json!([drive])).await["total"], "8.00");
}

#[tokio::test]
async fn mileage_follows_the_date_and_the_distance_so_far() {
    let company = Company::staffed();
    company.configure("[travel.opening_distance]\ndov = { 2026 = \"9000\" }");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let dov = portal.client("dov");
    let drive = |scheme: &str, date: &str, distance: &str| {
        json!({
            "date": date,
            "category": "mileage",
            "description": "Drive",
            "distance": distance,
            "scheme": scheme,
        })
    };
    let mut in_kilometres = drive("irs", "2026-07-01", "160.9344");
    in_kilometres["unit"] = "km".into();
    let lines = json!([
        drive("irs", "2026-06-30", "100"),
        drive("irs", "2026-07-01", "100"),
        drive("irs", "2026-03-10", "37"),
        in_kilometres
    ]);
    assert_eq!(column(&draft(&mina, lines).await["claim"]["lines"], "total"), ["72.50", "76.00", "26.83", "76.00"]);

    // Drafted first, so only submission can know of the 900 miles before it.
    let later = draft(&dov, json!([drive("hmrc", "2027-02-01", "300")])).await;
    let earlier = submit(
        &dov,
        &draft(&dov, json!([drive("hmrc", "2026-04-06", "900"), drive("hmrc", "2026-04-05", "100")])).await,
    )
    .await;
    assert_eq!(column(&earlier["claim"]["lines"], "total"), ["495.00", "45.00"]);
    let later = submit(&dov, &later).await;
    assert_eq!(
        (&later["total"], &later["claim"]["lines"][0]["working"]),
        (&json!("105.00"), &json!("100 mi × 0.55 + 200 mi × 0.25"))
    );
    portal.client("hugo").call("decide_request", click(&earlier, "return")).await;
    assert_eq!(submit(&dov, &earlier).await["total"], earlier["total"]);
}
