use std::time::{Duration, Instant};

use mcp_app_kit::{
    Server,
    bridge::{
        Bridge,
        Provider::{self, Anthropic, OpenAi},
    },
    prelude::*,
    testing::TestServer,
};
use serde_json::{Value, json};

use crate::{counter, fixtures::*, mock_provider::*, process::Process};

const PROVIDERS: [Provider; 2] = [OpenAi, Anthropic];

fn add_two_then_read() -> [(&'static str, Value); 2] {
    [("increment_counter", json!({ "by": 2 })), ("get_counter", json!({}))]
}

async fn converse(provider: Provider, server: &TestServer, wanted: &[(&str, Value)]) -> Vec<Received> {
    let mock = MockProvider::start(provider, vec![calls(provider, wanted), says(provider, "Done.")]);
    assert_eq!(mock.bridge_to(&server.url).ask("Add two.").await.unwrap(), "Done.");
    mock.received()
}

async fn failure_of(bridge: Bridge) -> String {
    format!("{:#}", bridge.ask("Add two.").await.unwrap_err())
}

#[tokio::test]
async fn openai_gets_back_its_reasoning_and_an_output_for_each_call() {
    let server = TestServer::of(counter::app());
    let Received { path, headers, body } = converse(OpenAi, &server, &add_two_then_read()).await.remove(1);
    assert_eq!((&*path, headers["authorization"].to_str().unwrap()), ("/v1/responses", "Bearer provider-key"));
    assert_eq!((&body["model"], &body["store"]), (&json!("test-model"), &json!(false)));
    let tool = json!({
        "type": "function", "name": "get_counter", "description": "Shows the counter.", "strict": false,
        "parameters": { "type": "object", "properties": {}, "additionalProperties": false },
    });
    assert_eq!(body["tools"][0], tool);
    let output = |id| json!({ "type": "function_call_output", "call_id": id, "output": r#"{"count":2}"# });
    let question = vec![json!({ "role": "user", "content": "Add two." })];
    let input = [question, reasoning_and_calls(OpenAi, &add_two_then_read()), vec![output("call_0"), output("call_1")]];
    assert_eq!(body["input"], json!(input.concat()));
}

#[tokio::test]
async fn anthropic_gets_back_its_thinking_and_all_results_in_one_message() {
    let server = TestServer::of(counter::app());
    let Received { path, headers, body } = converse(Anthropic, &server, &add_two_then_read()).await.remove(1);
    assert_eq!(path, "/v1/messages");
    assert_eq!([&headers["x-api-key"], &headers["anthropic-version"]], ["provider-key", "2026-10-21"]);
    assert!(body["max_tokens"].is_u64());
    assert_eq!(body["tools"][0]["input_schema"]["type"], "object");
    let result =
        |id| json!({ "type": "tool_result", "tool_use_id": id, "content": r#"{"count":2}"#, "is_error": false });
    let messages = json!([
        { "role": "user", "content": "Add two." },
        { "role": "assistant", "content": reasoning_and_calls(Anthropic, &add_two_then_read()) },
        { "role": "user", "content": [result("call_0"), result("call_1")] },
    ]);
    assert_eq!(body["messages"], messages);
}

#[tokio::test]
async fn a_failed_call_goes_back_to_the_model() {
    let server = TestServer::of(counter::app());
    let wanted = [("increment_counter", json!({ "by": "two" }))];
    let output = converse(OpenAi, &server, &wanted).await[1].body["input"][3]["output"].take();
    assert_contains(output.as_str().unwrap(), r#""field":"by""#);
    let result = converse(Anthropic, &server, &wanted).await[1].body["messages"][2]["content"][0].take();
    assert_eq!((&result["is_error"], &result["content"]), (&json!(true), &output));
}

#[tokio::test]
async fn an_app_only_tool_is_neither_offered_nor_run() {
    let gatekeeper = KeyIsName::default();
    let app = with_echo(empty_app("a"), Tool::write("approve", "For a click.", Everyone).app_only());
    let server =
        TestServer::start(|options| Server::new(options).app(app).app(counter::app()).gatekeeper(gatekeeper.clone()));
    for provider in PROVIDERS {
        let guesses = [("approve", json!({})), ("get_counter/../approve", json!({}))];
        let mock = MockProvider::start(provider, vec![calls(provider, &guesses), says(provider, "I cannot.")]);
        Bridge { server_key: Some("ann".into()), ..mock.bridge_to(&server.url) }.ask("Approve.").await.unwrap();
        let offered = mock.received()[0].body["tools"].to_string();
        assert!(!offered.contains("approve") && !offered.contains("render_view"), "{offered}");
        assert_contains(&mock.received()[1].body.to_string(), "Tool not found: approve");
    }
    assert_eq!(gatekeeper.records(), [""; 0]);
}

#[tokio::test]
async fn the_step_limit_stops_a_model_before_a_call_that_it_would_never_hear_of() {
    for provider in PROVIDERS {
        let server = TestServer::of(counter::app());
        let mock = MockProvider::start(provider, (0..4).map(|_| calls(provider, &add_two_then_read())).collect());
        assert_contains(&failure_of(mock.bridge_to(&server.url)).await, "after 3 steps");
        assert_eq!(mock.received().len(), 3);
        assert_eq!(server.client().call("get_counter", json!({})).await["count"], 4);
    }
}

#[tokio::test]
async fn the_calls_of_a_reply_cut_short_are_not_run() {
    let server = TestServer::of(counter::app());
    let endings = [(OpenAi, "max_output_tokens"), (Anthropic, "max_tokens"), (Anthropic, "schema_enforcement_failed")];
    for (provider, ending) in endings {
        let reply = turn(provider, reasoning_and_calls(provider, &add_two_then_read()), ending);
        assert_contains(&failure_of(MockProvider::start(provider, vec![reply]).bridge_to(&server.url)).await, ending);
    }
    assert_eq!(server.client().call("get_counter", json!({})).await["count"], 0);
}

#[tokio::test]
async fn a_silent_provider_times_out() {
    let server = TestServer::of(counter::app());
    let mock = MockProvider::start(OpenAi, Vec::new());
    let bridge = Bridge { timeout: Duration::from_millis(300), ..mock.bridge_to(&server.url) };
    assert_contains(&failure_of(bridge).await, "no answer came in time");
}

#[tokio::test]
async fn a_retry_waits_as_long_as_it_is_asked_to() {
    let server = TestServer::of(counter::app());
    let replies = vec![
        fails(429, &[("retry-after", "1")]),
        fails(529, &[("retry-after-ms", "100"), ("retry-after", "3600")]),
        fails(503, &[("retry-after", "Thu, 01 Jan 2015 00:00:00 GMT")]),
        says(Anthropic, "Done."),
    ];
    let mock = MockProvider::start(Anthropic, replies);
    let started = Instant::now();
    assert_eq!(mock.bridge_to(&server.url).ask("Hello.").await.unwrap(), "Done.");
    assert!(started.elapsed() >= Duration::from_millis(1100));
}

#[tokio::test]
async fn retries_end_with_the_reason() {
    let server = TestServer::of(counter::app());
    let cases = [
        (401, ("retry-after", "0"), 1, "Scripted failure (see OPENAI_API_KEY"),
        (429, ("x-should-retry", "false"), 1, "Scripted failure"),
        (429, ("retry-after", "3600"), 1, "3600 s"),
        (500, ("retry-after", "0"), 4, "Scripted failure"),
    ];
    for (status, header, attempts, words) in cases {
        let mock = MockProvider::start(OpenAi, (0..5).map(|_| fails(status, &[header])).collect());
        assert_contains(&failure_of(mock.bridge_to(&server.url)).await, words);
        assert_eq!(mock.received().len(), attempts, "{status} with {header:?}");
    }
}

#[tokio::test]
async fn a_locked_or_empty_server_is_explained_before_the_provider_is_asked() {
    let mock = MockProvider::start(OpenAi, Vec::new());
    let locked = counter_with(|options| options.api_key = Some("sesame".into()));
    let empty = TestServer::of(empty_app("a"));
    assert_contains(&failure_of(mock.bridge_to(&locked.url)).await, "401 Unauthorized. Set MCP_APPS_API_KEY");
    assert_contains(&failure_of(mock.bridge_to(&empty.url)).await, "No tools available");
    assert!(mock.received().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_examples_take_their_settings_from_the_environment() {
    let server = counter_with(|options| options.api_key = Some("sesame".into()));
    let folder = tempfile::tempdir().unwrap();
    let proxy = MockProvider::start(Anthropic, vec![fails(400, &[])]);
    for (provider, example, prefix) in [(OpenAi, "gpt_bridge", "OPENAI"), (Anthropic, "claude_bridge", "ANTHROPIC")] {
        let mock = MockProvider::start(provider, vec![says(provider, "It is at 0.")]);
        let [base_url, model, key] = ["BASE_URL", "MODEL", "API_KEY"].map(|suffix| format!("{prefix}_{suffix}"));
        let settings = [
            (&*key, "provider-key"),
            (&base_url, &mock.url),
            (&model, "chosen"),
            ("MCP_APPS_BASE_URL", &server.url),
            ("MCP_APPS_API_KEY", "sesame"),
            // Loopback requests must pass it by.
            ("HTTP_PROXY", &proxy.url),
        ];
        Process::start(example, folder.path(), &settings[1..]).wait().assert_failed(&format!("set {key}"));
        assert_contains(&Process::start(example, folder.path(), &settings).wait().stdout, "It is at 0.");
        assert_eq!(mock.received()[0].body["model"], "chosen");
    }
}
