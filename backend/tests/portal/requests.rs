//! Steps that many tests take with a request.

use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

pub const PNG: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8/5+hHgAHggJ/PchI7wAAAABJRU5ErkJggg==";

pub fn taxi(amount: &str) -> Value {
    json!({ "date": "2027-02-08", "category": "ground", "description": "Taxi", "amount": amount })
}

pub fn trip() -> Value {
    json!({ "destination": "Denver, CO", "purpose": "Site visit", "start": "2027-07-14", "end": "2027-07-15" })
}

pub async fn draft(client: &Client, lines: Value) -> Value {
    client.call("save_claim", json!({ "title": "Site visit", "lines": lines })).await
}

pub async fn submit(client: &Client, request: &Value) -> Value {
    client.call("submit_request", id(request)).await
}

pub async fn claim(client: &Client, amount: &str) -> Value {
    submit(client, &draft(client, json!([taxi(amount)])).await).await
}

pub fn id(request: &Value) -> Value {
    json!({ "id": request["id"] })
}

pub fn click(request: &Value, decision: &str) -> Value {
    json!({ "id": request["id"], "revision": request["revision"], "decision": decision, "comment": "Seen." })
}

pub async fn approve(client: &Client, request: &Value) -> Value {
    client.call("decide_request", click(request, "approve")).await
}

pub async fn reload(client: &Client, request: &Value) -> Value {
    client.call("get_request", id(request)).await
}

pub async fn queue(client: &Client) -> Vec<Value> {
    column(&client.call("get_approvals", json!({})).await["requests"], "id")
}

pub fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

pub async fn attach(client: &Client, request: &Value, name: &str) -> Value {
    client.call("attach_receipt", json!({ "id": request["id"], "upload": { "name": name, "base64": PNG } })).await
}

pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}
