//! A model fills every optional argument with a blank, and that must change nothing.

use serde_json::json;

use crate::support::Company;

#[tokio::test]
async fn a_blank_id_or_key_neither_blocks_the_next_claim_nor_takes_it_off_its_trip() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let trip = json!({ "destination": "Denver", "purpose": "Visit", "start": "2027-03-01", "end": "2027-03-02" });
    let trip = mina.call("save_trip", trip).await;
    let claim = |id: &str, trip_id: &str, amount: &str| {
        let line = json!({
            "date": "2027-02-01", "category": "ground", "description": "Taxi", "amount": amount,
            "currency": "", "rate": "", "distance": "", "unit": "", "start": "", "provided_meals": [],
        });
        json!({ "id": id, "title": "Taxi", "lines": [line], "trip_id": trip_id, "idempotency_key": "" })
    };
    let first = mina.call("save_claim", claim("", trip["id"].as_str().unwrap(), "10")).await;
    assert_ne!(mina.call("save_claim", claim("", "", "20")).await["id"], first["id"]);
    let mut edit = claim(first["id"].as_str().unwrap(), "", "30");
    edit["revision"] = 1.into();
    assert_eq!(mina.call("save_claim", edit.clone()).await["claim"]["trip_id"], trip["id"]);
    edit["revision"] = 2.into();
    edit["remove_trip"] = true.into();
    assert!(mina.call("save_claim", edit).await["claim"]["trip_id"].is_null());
}

#[tokio::test]
async fn only_the_remove_list_erases_a_detail() {
    let company = Company::empty();
    let people = "Employee ID,Name,Phone,Home Address,Emergency Contact\nmina,Mina Aldane,555,1 Elm Street,Robin\n";
    company.import("people", people, "");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let changed_by = async |update| {
        let draft = mina.call("update_my_info", update).await;
        draft["changes"].as_array().unwrap().iter().map(|change| change["field"].clone()).collect::<Vec<_>>()
    };
    for contacts in [json!([]), json!(""), json!([{ "name": "", "relation": "", "phone": "" }])] {
        let padded = json!({
            "preferred_name": "Min", "phone": "", "address": " ", "emergency_contacts": contacts,
            "remove": [], "clear_omitted": false,
        });
        assert_eq!(changed_by(padded).await, ["preferred_name"]);
    }
    let removal = json!({ "remove": ["phone", "emergency_contacts"] });
    assert_eq!(changed_by(removal).await, ["preferred_name", "phone", "emergency_contacts"]);
    let both = mina.refused("update_my_info", json!({ "address": "2 Elm Street", "remove": ["address"] })).await;
    assert_eq!(both["field"], "remove");
}
