use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, assert_contains};

#[tokio::test]
async fn everyone_finds_exactly_the_claims_that_they_can_open() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let people = ["mina", "ines", "dov", "hugo", "odile", "cleo", "gita", "pavel"];
    let [mina, ines, dov, hugo, odile, cleo, ..] = people.map(|who| portal.client(who));
    let mut claims = vec![draft(&mina, json!([taxi("1")])).await, claim(&dov, "2").await];
    hugo.call("set_delegate", json!({ "delegate": "pavel", "to": "2027-03-01" })).await;
    claims.push(approve(&portal.client("pavel"), &claim(&ines, "3").await).await);
    claims.push(approve(&cleo, &approve(&hugo, &claim(&mina, "4").await).await).await);
    claims.push(cleo.call("decide_request", click(&approve(&hugo, &claim(&mina, "5").await).await, "return")).await);
    claims.push(hugo.call("decide_request", click(&claim(&mina, "6").await, "reject")).await);
    claims.push(mina.call("withdraw_request", id(&claim(&mina, "7").await)).await);
    claims.push(approve(&odile, &claim(&hugo, "8").await).await);
    claims.push(claim(&odile, "9").await);
    company.import("people", "Employee ID,Name,Manager ID\nmina,Mina Aldane,gita\n", "--partial");
    for who in people {
        let client = portal.client(who);
        let mut can_open = Vec::new();
        for claim in claims.iter().rev() {
            can_open.extend(client.try_call("get_request", id(claim)).await.ok().map(|_| claim["id"].clone()));
        }
        assert_eq!(
            column(&client.call("find_expenses", json!({ "group_by": "status" })).await["claims"], "id"),
            can_open,
            "{who}"
        );
    }
}

#[tokio::test]
async fn totals_are_of_the_matching_lines_and_the_file_has_the_same() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let [mina, dov, cleo] = ["mina", "dov", "cleo"].map(|who| portal.client(who));
    let hotel =
        json!({ "category": "lodging", "date": "2027-01-31", "description": "=Hotel 100%", "cost_center": "R&D" });
    submit(&mina, &draft(&mina, json!([taxi("20"), with(taxi("70"), hotel), taxi("-5")])).await).await;
    claim(&dov, "9").await;
    draft(&cleo, json!([taxi("1000")])).await;
    let cases = [
        (json!({}), "Ground 9.00, lodging 70.00, ground 15.00"),
        (json!({ "group_by": "month", "currency": "usd" }), "2027-01 70.00, 2027-02 15.00"),
        (json!({ "group_by": "person", "from": "2027-02-01" }), "Dov Lindqvist 9.00, Mina Aldane 15.00"),
        (json!({ "group_by": "cost_center", "person": "aldane" }), "R&D 70.00,  15.00"),
        (json!({ "cost_center": "r&d", "to": "2027-01-31" }), "lodging 70.00"),
        (json!({ "query": "100%" }), "lodging 70.00"),
        (json!({ "query": "%_%" }), ""),
        (json!({ "person": "me", "status": "draft", "category": "Ground" }), "ground 1000.00"),
    ];
    for (search, expected) in cases {
        let found = cleo.call("find_expenses", search.clone()).await;
        let spelt = |group: &Value| format!("{} {}", group["name"].as_str().unwrap(), group["total"].as_str().unwrap());
        let groups: Vec<_> = found["groups"].as_array().unwrap().iter().map(spelt).collect();
        assert_eq!(groups.join(", ").to_lowercase(), expected.to_lowercase(), "{search}");
    }
    let link = mina.call("get_download_link", json!({ "kind": "expenses", "id": "all" })).await;
    let path = format!("/downloads/{}", link["url"].as_str().unwrap().rsplit('/').next().unwrap());
    let file = portal.anonymous().get(&path).send().await.unwrap().text().await.unwrap();
    assert_eq!(file.lines().count(), 4, "her own three lines");
    assert_contains(&file, "'=Hotel 100%,R&D,70.00");
    assert_contains(&file, ",-5.00,");
}
