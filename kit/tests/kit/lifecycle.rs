//! Starting and stopping.

use std::{sync::Arc, time::Duration};

use mcp_app_kit::{
    Options, Server,
    http::{Listener, Shutdown},
    prelude::*,
    testing::{Client, Transport},
};
use serde_json::json;
use tempfile::tempdir;
use tokio::sync::Notify;

use crate::{fixtures::*, process::Process};

#[test]
fn a_taken_port_names_the_setting() {
    let folder = tempdir().unwrap();
    let holder = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
    let port = holder.address().port().to_string();
    for setting in ["PORT", "FRONTEND_PORT"] {
        let ended =
            Process::start("counter", folder.path(), &[(setting, &port), ("FRONTEND_HOST", "127.0.0.1")]).wait();
        ended.assert_failed(&format!("port {port} is already in use"));
        ended.assert_failed(&format!("set {setting} to"));
    }
}

#[test]
fn without_a_key_only_loopback_is_served() {
    let folder = tempdir().unwrap();
    for host in ["0.0.0.0", "::"] {
        let ended = Process::start("counter", folder.path(), &[("HOST", host), ("MCP_APPS_API_KEY", " ")]).wait();
        ended.assert_failed("Set MCP_APPS_API_KEY");
    }
}

#[test]
fn an_invalid_setting_is_named() {
    let folder = tempdir().unwrap();
    for (name, value) in [("PORT", "eighty"), ("PUBLIC_URL", "localhost:80"), ("RATE_LIMIT_PER_MINUTE", "-1")] {
        Process::start("counter", folder.path(), &[(name, value)]).wait().assert_failed(name);
    }
}

#[tokio::test]
async fn the_environment_wins_over_the_dotenv_file() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join(".env"), "MCP_APPS_API_KEY=filed\nALLOWED_HOSTS=one,two\n").unwrap();
    let mut process = Process::start("counter", folder.path(), &[("MCP_APPS_API_KEY", "given")]);
    let client = process.client();
    assert_eq!(send(client.with_key("given").get("/apps").header("host", "two")).await.status, 200);
    assert_eq!(send(client.with_key("filed").get("/apps")).await.status, 401);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn sigterm_ends_open_streams_and_the_log_holds_calls_without_their_data() {
    let folder = tempdir().unwrap();
    let mut process = Process::start("todo", folder.path(), &[]);
    let client = process.client();
    client.over(Transport::Mcp).call("add_todo_item", json!({ "title": "Private matter" })).await;
    let stream = client.get("/mcp").send().await.unwrap();
    process.terminate();
    assert_contains(&stream.text().await.unwrap(), "event: endpoint");
    let ended = process.wait();
    assert!(ended.is_success, "{}", ended.stderr);
    assert_contains(&ended.stderr, "tool=add_todo_item outcome=ok");
    assert!(!ended.stderr.contains("Private"));
}

#[tokio::test]
async fn shutdown_lets_a_call_under_way_answer() {
    for transport in [Transport::Mcp, Transport::Rest] {
        let shutdown = Shutdown::default();
        let started = Arc::new(Notify::new());
        let app = App::sharing("a", "A", "For a test.", started.clone()).dynamic_tool(
            Tool::write("save", "Saves slowly.", Everyone),
            json!({ "type": "object" }),
            async |call, _| {
                call.state.notify_one();
                tokio::time::sleep(Duration::from_millis(100)).await;
                Ok(json!({ "saved": true }))
            },
        );
        let listener = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
        let client = Client::new(&format!("http://{}", listener.address())).over(transport);
        let (endpoint, _) = Server::new(Options::local(0)).app(app).build(&shutdown).unwrap();
        let stop = async {
            started.notified().await;
            shutdown.begin();
        };
        let (served, answer, ()) =
            tokio::join!(listener.serve(endpoint, &shutdown), client.call("save", json!({})), stop);
        served.unwrap();
        assert_eq!(answer["saved"], true);
    }
}
