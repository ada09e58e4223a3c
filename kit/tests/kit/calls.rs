//! The one call path, as each transport shows it.

use std::{sync::Arc, time::Duration};

use mcp_app_kit::{
    Server,
    prelude::*,
    testing::{TestServer, Transport},
};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::{counter, ecommerce_ops, fixtures::*};

#[tokio::test]
async fn bad_input_names_its_field() {
    let server = TestServer::of(ecommerce_ops::app(Store::in_memory(Vec::new())));
    let order = |item: Value| json!({ "id": "A", "customer": "B", "items": [item] });
    let cases = [
        (json!({ "id": "A", "customer": "B" }), "items"),
        (json!({ "id": "A", "custmer": "B", "items": [] }), "custmer"),
        (order(json!({ "sku": "M", "quantity": 0, "unit_cents": 1 })), "items.0.quantity"),
        (order(json!({ "sku": "M", "quantity": 1 })), "items.0.unit_cents"),
        (order(json!({ "sku": "M\0", "quantity": 1, "unit_cents": 1 })), "items.0.sku"),
    ];
    for transport in Transport::ALL {
        for (arguments, field) in &cases {
            let error = server.client().over(transport).refused("ingest_order", arguments.clone()).await;
            assert_eq!((&error["code"], &error["field"]), (&json!("invalid_input"), &json!(field)), "{transport:?}");
        }
    }
}

#[tokio::test]
async fn null_leaves_out_a_known_argument_and_hides_no_unknown_one() {
    let server = TestServer::of(counter::app());
    assert_eq!(server.client().call("increment_counter", json!({ "by": null })).await["count"], 1);
    assert_eq!(server.client().refused("increment_counter", json!({ "step": null })).await["field"], "step");
}

#[tokio::test]
async fn roles_decide_who_lists_and_calls_and_each_call_is_recorded() {
    let gatekeeper = KeyIsName::default();
    let app = with_echo(empty_app("a"), Tool::read("audit", "Audits.", AnyRole(&["admin"])));
    let server = TestServer::start(|options| Server::new(options).app(app).gatekeeper(gatekeeper.clone()));
    for transport in Transport::ALL {
        let [admin, guest] = ["admin", "guest"].map(|name| server.client().over(transport).with_key(name));
        assert_eq!(admin.tool_names().await, ["audit"]);
        assert!(guest.tool_names().await.is_empty());
        admin.call("audit", json!({})).await;
        assert_eq!(guest.refused("audit", json!({})).await["code"], "forbidden");
    }
    assert_eq!(gatekeeper.records(), ["admin audit ok", "guest audit forbidden"].repeat(Transport::ALL.len()));
}

#[tokio::test]
async fn a_failure_or_a_panic_keeps_its_cause_from_the_caller() {
    let tool = |name| Tool::read(name, "Breaks.", Everyone);
    let schema = json!({ "type": "object" });
    let app = empty_app("a")
        .dynamic_tool(tool("fail"), schema.clone(), async |_, _| Err(anyhow::anyhow!("private cause").into()))
        .dynamic_tool(tool("panic"), schema, async |_, _| panic!("private cause"));
    let server = TestServer::of(app);
    for transport in Transport::ALL {
        for tool in ["fail", "panic"] {
            let error = server.client().over(transport).refused(tool, json!({})).await;
            assert_eq!(error["code"], "internal");
            assert!(!error.to_string().contains("private"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_tool_that_hangs_is_stopped_and_recorded() {
    let gatekeeper = KeyIsName::default();
    let tool = Tool::read("hang", "Hangs.", Everyone);
    let app = empty_app("a").dynamic_tool(tool, json!({ "type": "object" }), |_, _| std::future::pending());
    let server = TestServer::start(|options| {
        Server::new(options).app(app).gatekeeper(gatekeeper.clone()).time_limit(Duration::from_millis(20))
    });
    for transport in Transport::ALL {
        let error = server.client().over(transport).with_key("ann").refused("hang", json!({})).await;
        assert_eq!(error["code"], "unavailable");
    }
    assert_eq!(gatekeeper.records(), ["ann hang unavailable"].repeat(Transport::ALL.len()));
}

#[tokio::test]
async fn a_call_is_finished_and_recorded_when_its_client_hangs_up() {
    for transport in Transport::ALL {
        let gatekeeper = KeyIsName::default();
        let started = Arc::new(Notify::new());
        let app = App::sharing("a", "A", "For a test.", started.clone()).dynamic_tool(
            Tool::write("save", "Saves slowly.", Everyone),
            json!({ "type": "object" }),
            async |call, arguments| {
                call.state.notify_one();
                tokio::time::sleep(Duration::from_millis(100)).await;
                Ok(arguments)
            },
        );
        let server = TestServer::start(|options| Server::new(options).app(app).gatekeeper(gatekeeper.clone()));
        let client = server.client().over(transport).with_key("ann");
        let calling = tokio::spawn(async move { client.call("save", json!({})).await });
        started.notified().await;
        calling.abort();
        eventually(&format!("a record over {transport:?}"), async || gatekeeper.records() == ["ann save ok"]).await;
    }
}

#[tokio::test]
async fn initialize_agrees_on_each_earlier_protocol_version() {
    let server = TestServer::of(counter::app());
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let params =
            json!({ "protocolVersion": version, "capabilities": {}, "clientInfo": { "name": "t", "version": "1" } });
        let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
        let reply = send(server.client().post("/mcp").json(&hello)).await;
        assert_eq!(reply.json()["result"]["protocolVersion"], version);
        assert_eq!(reply.header("mcp-session-id"), None);
    }
}

#[tokio::test]
async fn an_app_reports_its_own_version_and_never_the_kits() {
    for (app, version) in [(counter::app().version("7.1.0"), "7.1.0"), (counter::app(), "0.0.0")] {
        let server = TestServer::of(app);
        let client = server.client();
        let client_info = json!({ "name": "t", "version": "1" });
        let params = json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client_info });
        let hello = json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params });
        assert_eq!(send(client.post("/mcp").json(&hello)).await.json()["result"]["serverInfo"]["version"], version);
        assert_eq!(send(client.get("/")).await.json()["version"], version);
        assert_eq!(send(client.get("/openapi.json")).await.json()["info"]["version"], version);
    }
}

#[tokio::test]
async fn text_that_looks_like_part_of_a_reply_stays_text() {
    let server = TestServer::of(with_echo(empty_app("echo"), Tool::read("echo", "Echoes.", Everyone)));
    let lookalike = "\"structuredContent\":{}";
    let data = json!({ "structuredContent": {}, "note": lookalike });
    let call = json!({ "name": "echo", "arguments": data });
    let message = json!({ "jsonrpc": "2.0", "id": lookalike, "method": "tools/call", "params": call });
    let reply = send(server.client().post("/mcp").json(&message)).await.json();
    assert_eq!((&reply["id"], &reply["result"]["structuredContent"]), (&json!(lookalike), &data));
    assert_eq!(reply["result"]["content"][0]["text"], data.to_string());
}
