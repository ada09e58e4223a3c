use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use chrono::{DateTime, TimeDelta};
use mcp_app_kit::{Access::Everyone, Options, Server, Store, Tool, http::Shutdown, testing::TestServer};
use serde_json::{Value, json};

use crate::{counter, ecommerce_ops, field_dispatch, fixtures::*, process::Process, support_hub, todo};

fn all() -> [(&'static str, TestServer); 5] {
    [
        ("counter", TestServer::of(counter::app())),
        ("todo", TestServer::of(todo::app())),
        ("support_hub", TestServer::of(support_hub::app(Store::in_memory(Vec::new())))),
        ("ecommerce_ops", TestServer::of(ecommerce_ops::app(Store::in_memory(Vec::new())))),
        ("field_dispatch", TestServer::of(field_dispatch::app(Store::in_memory(Vec::new())))),
    ]
}

fn order(id: &str, quantity: u32) -> Value {
    json!({ "id": id, "customer": "Cafe", "items": [{ "sku": "MUG", "quantity": quantity, "unit_cents": 1205 }] })
}

fn work_order() -> Value {
    json!({ "title": "Leak", "site": "Depot", "sla_hours": 8 })
}

#[tokio::test]
async fn no_example_has_a_problem() {
    for (name, server) in all() {
        assert_eq!(server.problems(), [""; 0], "{name}");
    }
}

#[tokio::test]
async fn descriptors_match_their_snapshots() {
    for (name, server) in all() {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/snapshots/{name}.json"));
        if std::env::var("UPDATE_SNAPSHOTS").is_ok_and(|value| value == "1") {
            fs::write(&file, format!("{:#}\n", json!(server.descriptors()))).unwrap();
        }
        let committed: Vec<Value> = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        assert!(server.descriptors() == committed, "{name} changed: run with UPDATE_SNAPSHOTS=1 and read the diff");
    }
}

#[tokio::test]
async fn todo_keeps_the_names_shape_and_uri_that_clients_know() {
    let server = TestServer::of(todo::app());
    let client = server.client();
    let tools = ["list_todos", "add_todo_item", "toggle_todo_item", "delete_todo_item", "render_view"];
    assert_eq!(client.tool_names().await, tools);
    let result = client.mcp("tools/call", json!({ "name": "list_todos" })).await.unwrap();
    assert_eq!(result["structuredContent"], json!({ "todoList": { "title": "My List", "todos": [] } }));
    assert_eq!(result["_meta"]["openai/outputTemplate"], "ui://widget/todo.html");
    assert_eq!(read_resource(&client, "ui://widget/todo.html").await["mimeType"], "text/html+skybridge");
    assert_contains(
        &client.mcp("resources/list", json!({})).await.unwrap().to_string(),
        "\"uri\":\"ui://widget/todo.html",
    );

    let todos = async |tool, arguments| client.call(tool, arguments).await["todoList"]["todos"].take();
    let id = todos("add_todo_item", json!({ "title": "Review" })).await[0]["id"].take();
    assert_contains(id.as_str().unwrap(), "todo-");
    assert_eq!(todos("add_todo_item", json!({ "title": " " })).await[0]["title"], "New item");
    let chosen = json!({ "todoId": id });
    assert_eq!(
        todos("toggle_todo_item", chosen.clone()).await[1],
        json!({ "id": id, "title": "Review", "isComplete": true })
    );
    for _ in 0..2 {
        assert_eq!(todos("delete_todo_item", chosen.clone()).await.as_array().unwrap().len(), 1);
    }
    assert_eq!(client.refused("toggle_todo_item", chosen).await["code"], "not_found");
}

#[tokio::test]
async fn todos_with_one_title_are_ticked_apart_and_a_repeated_tick_holds() {
    let server = TestServer::of(todo::app());
    let client = server.client();
    let todos = async |tool, arguments| client.call(tool, arguments).await["todoList"]["todos"].take();
    let first = todos("add_todo_item", json!({ "title": "Milk" })).await[0]["id"].take();
    todos("add_todo_item", json!({ "title": "Milk" })).await;
    for _ in 0..2 {
        let listed = todos("toggle_todo_item", json!({ "todoId": first, "isComplete": true })).await;
        assert_eq!([&listed[0]["isComplete"], &listed[1]["isComplete"]], [false, true]);
    }
}

#[tokio::test]
async fn a_ticket_follows_its_flow() {
    let server = TestServer::of(support_hub::app(Store::in_memory(Vec::new())));
    let client = server.client();
    let to = |status| json!({ "id": 1, "status": status });
    let triage = json!({ "id": 1, "priority": "high", "assignee": "Ann" });
    client.call("create_ticket", json!({ "subject": "Locked out" })).await;
    assert_eq!(client.refused("set_ticket_status", to("resolved")).await["code"], "conflict");
    assert_eq!(client.call("triage_ticket", triage.clone()).await["tickets"][0]["status"], "open");
    assert_eq!(client.refused("set_ticket_status", to("closed")).await["code"], "conflict");
    for status in ["waiting", "resolved", "closed"] {
        assert_eq!(client.call("set_ticket_status", to(status)).await["tickets"][0]["status"], status);
    }
    assert_eq!(client.refused("triage_ticket", triage).await["code"], "conflict");
    let refusal = client.refused("set_ticket_status", to("open")).await;
    assert_eq!(refusal["error"], "Ticket 1 is closed. Create a new ticket if the problem is back.");
}

#[tokio::test]
async fn a_question_finds_its_article_whatever_its_punctuation_and_filler() {
    let server = TestServer::of(support_hub::app(Store::in_memory(Vec::new())));
    let cases: [(_, &[&str]); 6] = [
        ("REFUND", &["Get a refund"]),
        ("refund?", &["Get a refund"]),
        ("How do I change the address on my invoices?", &["Correct an invoice"]),
        ("I can't sign-in: password!", &["Reset a password"]),
        ("link", &["Export your data", "Reset a password"]),
        ("the weather", &[]),
    ];
    for (query, titles) in cases {
        let found = server.client().call("search_knowledge_base", json!({ "query": query })).await;
        assert_eq!(found["articles"].as_object().unwrap().keys().collect::<Vec<_>>(), titles, "{query}");
    }
}

#[tokio::test]
async fn every_row_of_a_long_list_is_on_a_page_and_the_model_is_told_so() {
    let [_, _, (_, hub), (_, shop), (_, dispatch)] = all();
    for at in 0..26 {
        hub.client().call("create_ticket", json!({ "subject": "Locked out" })).await;
        shop.client().call("ingest_order", order(&format!("A-{at}"), 1)).await;
        dispatch.client().call("create_work_order", work_order()).await;
    }
    let lists =
        [(hub, "list_tickets", "tickets"), (shop, "get_revenue_summary", "orders"), (dispatch, "get_sla_risk", "jobs")];
    for (server, tool, rows) in lists {
        let client = server.client();
        let first = client.mcp("tools/call", json!({ "name": tool })).await.unwrap();
        assert_contains(first["content"][0]["text"].as_str().unwrap(), &format!("page 1 of 2; call {tool} with"));
        let shown = first["structuredContent"][rows].as_array().unwrap();
        assert_eq!(shown.len(), 25);
        for page in [2, 99] {
            let last = client.call(tool, json!({ "page": page })).await;
            assert_eq!((last[rows].as_array().unwrap().len(), &last["page"]), (1, &json!(2)));
            assert!(!shown.contains(&last[rows][0]), "{tool}");
            assert_eq!(server.problems_showing(&view_of(&server, tool), last), [""; 0]);
        }
    }
}

fn view_of(server: &TestServer, tool: &str) -> String {
    let descriptor = server.descriptors().into_iter().find(|it| it["name"] == tool).unwrap();
    descriptor["_meta"]["ui"]["resourceUri"].as_str().unwrap().into()
}

#[tokio::test]
async fn an_old_order_that_has_not_shipped_comes_before_finished_ones() {
    let server = TestServer::of(ecommerce_ops::app(Store::in_memory(Vec::new())));
    let client = server.client();
    client.call("ingest_order", order("old", 1)).await;
    for id in (0..25).map(|at| format!("A-{at}")) {
        client.call("ingest_order", order(&id, 1)).await;
        client.call("update_shipment", json!({ "id": id, "status": "cancelled" })).await;
    }
    assert_eq!(client.call("get_revenue_summary", json!({})).await["orders"][0]["id"], "old");
}

#[tokio::test]
async fn every_request_that_the_docs_offer_works_in_the_order_shown() {
    for (name, server) in all() {
        let client = server.client();
        let paths = send(client.get("/openapi.json")).await.json()["paths"].take();
        for (path, methods) in paths.as_object().unwrap() {
            let operation = methods.get("post").unwrap_or(&methods["get"]);
            let parameter = operation["parameters"][0]["example"].as_str().unwrap_or_default().replace('/', "%2F");
            let path = path.replace("{name}", &parameter).replace("{uri}", &parameter);
            let request = match operation["requestBody"]["content"].as_object() {
                Some(types) => client.post(&path).json(&types.values().next().unwrap()["example"]),
                None => client.get(&path),
            };
            let answer = send(request).await;
            assert_eq!(answer.status, 200, "{name} {path}: {}", answer.text);
        }
    }
}

#[tokio::test]
async fn a_tool_without_an_example_is_offered_only_what_it_requires() {
    let properties = json!({
        "title": { "type": "string" },
        "day": { "type": "string", "format": "date" },
        "kind": { "enum": ["gift", "sale"] },
        "cents": { "type": "array", "minItems": 1, "items": { "type": "integer", "minimum": 0, "maximum": 100_000_000 } },
        "erase_all": { "type": "boolean" },
    });
    let schema = json!({ "type": "object", "required": ["title", "day", "kind", "cents"], "properties": properties });
    let server =
        TestServer::of(
            empty_app("a").dynamic_tool(Tool::write("book", "Books.", Everyone), schema, async |_, it| Ok(it)),
        );
    let document = send(server.client().get("/openapi.json")).await.json();
    assert_eq!(
        document["paths"]["/tools/book"]["post"]["requestBody"]["content"]["application/json"]["example"],
        json!({ "title": "TITLE", "day": "2027-02-01", "kind": "gift", "cents": [1] })
    );
}

#[test]
fn an_example_that_does_not_fit_its_tool_stops_start_up() {
    let app = with_echo(empty_app("a"), Tool::read("echo", "Echoes.", Everyone).example(json!([])));
    let error = Server::new(Options::local(0)).app(app).build(&Shutdown::default()).err().unwrap();
    assert_contains(&error.to_string(), "the example of the tool echo does not fit");
}

#[tokio::test]
async fn an_order_counts_once_and_ships_before_it_arrives() {
    let server = TestServer::of(ecommerce_ops::app(Store::in_memory(Vec::new())));
    let client = server.client();
    let to = |id, status| json!({ "id": id, "status": status });
    for arguments in [order("A", 2), order("A", 2), order("B", 1)] {
        client.call("ingest_order", arguments).await;
    }
    assert_eq!(client.refused("ingest_order", order("A", 3)).await["code"], "conflict");
    assert_eq!(client.refused("update_shipment", to("A", "delivered")).await["code"], "conflict");
    assert_eq!(client.refused("update_shipment", to("A", "shipped")).await["field"], "tracking");
    client.call("update_shipment", json!({ "id": "A", "status": "shipped", "tracking": "1Z" })).await;
    assert_eq!(client.refused("update_shipment", to("A", "cancelled")).await["code"], "conflict");
    let summary = client.call("update_shipment", to("B", "cancelled")).await;
    assert_eq!([&summary["revenue"], &summary["refunded"]], ["24.10", "12.05"]);
}

#[tokio::test]
async fn work_comes_at_risk_with_time_and_is_assigned_before_it_starts() {
    let now = Arc::new(Mutex::new(DateTime::UNIX_EPOCH));
    let app = field_dispatch::app(Store::in_memory(Vec::new()));
    let clock = now.clone();
    let server =
        TestServer::start(|options| Server::new(options).app(app).clock(Arc::new(move || *clock.lock().unwrap())));
    let client = server.client();
    client.call("create_work_order", work_order()).await;
    for (minutes, at_risk) in [(360, 0), (1, 1), (600, 1)] {
        *now.lock().unwrap() += TimeDelta::minutes(minutes);
        assert_eq!(client.call("get_sla_risk", json!({})).await["at_risk"], at_risk);
    }
    let to = |status| json!({ "id": 1, "status": status });
    assert_eq!(client.refused("move_work_order", to("started")).await["code"], "conflict");
    assert_eq!(client.refused("move_work_order", to("assigned")).await["field"], "technician");
    client.call("move_work_order", json!({ "id": 1, "status": "assigned", "technician": "Ann" })).await;
    client.call("move_work_order", to("started")).await;
    assert_eq!(client.call("move_work_order", to("completed")).await["active"], 0);
    assert_eq!(client.refused("move_work_order", to("open")).await["code"], "conflict");
}

#[tokio::test]
async fn what_was_answered_outlives_a_kill() {
    let cases = [
        ("support_hub", "create_ticket", json!({ "subject": "Locked out" }), "list_tickets", "active"),
        ("ecommerce_ops", "ingest_order", order("A", 1), "get_revenue_summary", "to_ship"),
        ("field_dispatch", "create_work_order", work_order(), "get_sla_risk", "active"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (example, write, arguments, read, count) in cases {
        let start = || Process::start(example, folder.path(), &[]);
        start().client().call(write, arguments).await;
        assert_eq!(start().client().call(read, json!({})).await[count], 1, "{example}");
    }
}
