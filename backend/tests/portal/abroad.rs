//! Journeys abroad and foreign amounts. The figures are the authorities' for 2026, in the layouts that they are imported in.

use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

const GERMAN_TABLE: &str = "\
country,country_name,place,full_day,part_day,lodging_flat
AT,Österreich,,50,33,117
BE,Belgien,,59,40,141
CH,Schweiz,Genf,70,47,197
CH,Schweiz,,70,47,195
FR,Frankreich,\"Paris sowie die Departments 77, 78, 91 bis 95\",58,39,159
FR,Frankreich,,53,36,105
GB,Vereinigtes Königreich,London,66,44,163
GB,Vereinigtes Königreich,,52,35,99
IT,Italien,Rom,48,32,150
IT,Italien,,42,28,150
LU,Luxemburg,,63,42,139
SG,Singapur,,71,48,277
";
const AMERICAN_TABLE: &str = "\
Country,Location,Season Start Date,Season End Date,Lodging,Meals & Incidentals,Publication Date
OTHER FOREIGN LOCALITIES,Other Foreign Localities,2026-01-01,2026-12-31,55.0,43.0,\"April 1, 2026\"
UNITED KINGDOM,[Other],2026-01-01,2026-12-31,252.0,108.0,\"April 1, 2026\"
UNITED KINGDOM,London,2026-01-01,2026-12-31,424.0,174.0,\"April 1, 2026\"
";
/// The rates of 2 April are the ECB's, and the others are invented.
const EXCHANGE_RATES: &str = "Date,USD,JPY,BGN,GBP,\n2026-04-07,1.2,190,N/A,0.9,\n2026-04-02,1.1525,180,N/A,0.87253,\n";

fn company() -> Company {
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Country,Manager ID\nnils,Nils Ohlen,DE,hugo\n", "--partial");
    for (name, table) in [("bmf-2026.csv", GERMAN_TABLE), ("state.csv", AMERICAN_TABLE), ("ecb.csv", EXCHANGE_RATES)] {
        company.write(name, table);
        company.ok(&format!("import rates {name}"));
    }
    company
}

/// Its days are those of April 2026, as `13T08:00`.
fn journey(destination: &str, start: &str, end: &str, meals: &[(u8, &str)]) -> Value {
    let meal =
        |(day, meal): &(u8, &str)| json!({ "date": format!("2026-04-{day}"), "meal": meal, "source": "conference" });
    let meals: Value = meals.iter().map(meal).collect();
    json!({ "destination": destination, "start": format!("2026-04-{start}"), "end": format!("2026-04-{end}"), "provided_meals": meals })
}

fn stopping(journey: Value, stops: &[(&str, u8)]) -> Value {
    let stop = |(place, day): &(&str, u8)| json!({ "destination": place, "arrival": format!("2026-04-{day}") });
    with(journey, json!({ "stops": stops.iter().map(stop).collect::<Value>() }))
}

async fn days(client: &Client, journey: Value) -> String {
    let estimate = client.call("estimate_trip", journey).await;
    column(&estimate["days"], "meals").iter().map(|it| it.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn each_day_takes_the_rate_that_its_countrys_rules_choose() {
    let company = company();
    let portal = company.serve().await;
    let three_days = |place, meals| journey(place, "13T08:00", "15T18:00", meals);
    let cases = [
        ("nils", three_days("London", &[(14, "breakfast"), (15, "breakfast")]), "44.00 52.80 30.80"),
        ("nils", stopping(three_days("Paris", &[]), &[("Brussels", 14)]), "39.00 59.00 40.00"),
        (
            "nils",
            stopping(journey("Singapore", "13T20:00", "17T09:00", &[]), &[("Singapore", 14)]),
            "14.00 71.00 71.00 71.00 48.00",
        ),
        (
            "nils",
            stopping(journey("Singapore", "13T20:00", "16T09:00", &[]), &[("Singapore", 15)]),
            "14.00 50.00 71.00 48.00",
        ),
        ("nils", journey("Zurich", "13T08:00", "13T17:00", &[(13, "lunch")]), "19.00"),
        ("nils", three_days("Bahamas", &[]), "42.00 63.00 42.00"),
        ("nils", three_days("Rome", &[]), "32.00 48.00 32.00"),
        ("nils", three_days("Rom", &[]), "32.00 48.00 32.00"),
        ("nils", stopping(three_days("Paris", &[]), &[("Hamburg", 14)]), "39.00 58.00 14.00"),
        ("mina", three_days("London", &[(14, "dinner")]), "130.50 105.00 130.50"),
        ("mina", three_days("Tokyo", &[]), "32.25 43.00 32.25"),
        ("mina", journey("standard", "13T22:00", "14T01:00", &[]), "0.00 0.00"),
        ("dov", journey("Manchester", "13T09:30", "13T20:30", &[]), "20.00"),
        ("dov", journey("Manchester", "13T09:30", "13T14:00", &[]), "0.00"),
    ];
    for (who, journey, expected) in cases {
        assert_eq!(days(&portal.client(who), journey.clone()).await, expected, "{journey}");
    }
    let nils = portal.client("nils");
    assert_contains(
        &nils.call("estimate_trip", three_days("Lyon", &[])).await["days"][0]["working"],
        "France, general rate",
    );
    let next_year = json!({ "destination": "Paris", "start": "2027-01-11", "end": "2027-01-13" });
    assert_contains(nils.refused("estimate_trip", next_year).await, "no rate for 11 Jan 2027 in France");
    assert!(portal.client("dov").call("estimate_trip", three_days("Paris", &[])).await["limits"].is_array());
}

#[tokio::test]
async fn a_foreign_amount_takes_the_reference_rate_of_its_own_day_and_a_far_rate_is_flagged() {
    let company = company();
    let portal = company.serve().await;
    portal.set_clock("2026-04-20T09:00:00Z");
    let mina = portal.client("mina");
    let spent = |amount, currency: &str, more| {
        with(with(taxi(amount), json!({ "date": "2026-04-06", "currency": currency })), more)
    };
    let line = &draft(&mina, json!([spent("100", "GBP", json!({}))])).await["claim"]["lines"][0];
    assert_eq!([&line["total"], &line["working"]], ["132.09", "£100.00 × 1.1525 ÷ 0.87253, ECB rate of 2 Apr"]);
    let stale = json!({ "title": "Late", "lines": [spent("100", "GBP", json!({ "date": "2026-04-15" }))] });
    assert_eq!(mina.refused("save_claim", stale).await["field"], "lines.0.charged");

    let yen = [
        ("1000", json!({ "rate": "0.0065" })),
        ("1100", json!({ "rate": "0.065" })),
        ("1200", json!({ "charged": "7.80" })),
    ];
    let flags =
        &draft(&mina, yen.map(|(amount, rate)| spent(amount, "JPY", rate)).into_iter().collect()).await["flags"];
    let expected = [
        "Line 2 is converted 915% above the ECB's rate.",
        "The exchange rate of line 2 is more than 5% from that of line 1.",
        "The exchange rate of line 3 is more than 5% from that of line 2.",
    ];
    assert_eq!(flags, &json!(expected));
    let dinars = spent("1000000", "IQD", json!({ "rate": "0.00076335878" }));
    assert_eq!(draft(&mina, json!([dinars])).await["total"], "763.36");
}

#[tokio::test]
async fn a_line_waits_for_its_table_and_nobody_approves_it_until_then() {
    let company = company();
    company.configure("webhook_url = \"http://127.0.0.1:1/never-answers\"");
    let portal = company.serve().await;
    let [nils, hugo] = ["nils", "hugo"].map(|who| portal.client(who));
    let paris = json!({ "category": "per_diem", "destination": "Paris", "start": "2027-02-01", "end": "2027-02-03" });
    let claim = submit(&nils, &draft(&nils, json!([paris, taxi("20")])).await).await;
    draft(&nils, json!([with(paris, json!({ "start": "2027-01-04", "end": "2027-01-05" }))])).await;
    assert_eq!((&claim["total"], portal.news_for("cleo").await), (&json!("20.00"), vec!["needs_rate".to_owned()]));
    assert_contains(hugo.refused("decide_request", click(&claim, "approve")).await, "Line 1 has no amount");

    company.write("invented-2027.csv", GERMAN_TABLE);
    assert_contains(company.ok("import rates invented-2027.csv"), "2 claims that were waiting");
    assert_eq!(hugo.refused("decide_request", click(&claim, "approve")).await["code"], "conflict");
    let priced = approve(&hugo, &reload(&hugo, &claim).await).await;
    assert_eq!((&priced["total"], &priced["flags"]), (&json!("156.00"), &json!([])));
}
