//! What real chat hosts send, and what they need to be told.

use chrono::{DateTime, NaiveDate, Utc};
use mcp_app_kit::{
    Caller, Gatekeeper, Options, Server,
    prelude::*,
    testing::{Client, TestServer, Transport},
};
use serde_json::{Value, json};

use crate::fixtures::*;

#[derive(Template, Serialize, Deserialize, JsonSchema)]
#[template(source = "{% for _ in 0..times %}{{ word }}{% endfor %}", ext = "html")]
struct Chant {
    word: String,
    times: usize,
}

impl View for Chant {
    const NAME: &str = "chant";

    fn text(&self) -> String {
        self.word.clone()
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Order {
    title: String,
    id: Option<String>,
    day: Option<NaiveDate>,
    count: Option<u32>,
    urgent: Option<bool>,
    items: Option<Vec<Item>>,
    file: Option<Item>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Item {
    name: String,
    size: Option<u32>,
}

impl Answer for Order {
    fn text(&self) -> String {
        self.title.clone()
    }
}

/// Keys that start with `oauth-` stand for sign-ins through a chat host.
struct SignIns;

#[async_trait::async_trait]
impl Gatekeeper for SignIns {
    async fn identify(&self, credential: Option<&str>, _: DateTime<Utc>) -> Result<Caller> {
        let caller = Caller::new("ann", Vec::new(), "test");
        Ok(match credential.and_then(|key| key.strip_prefix("oauth-")) {
            Some(sign_in) => caller.with_widget_pass(format!("pass-of-{sign_in}")),
            None => caller,
        })
    }
}

fn server() -> TestServer {
    let chant = async |_: Call<()>, _: NoInput| Ok(Chant { word: "ho".into(), times: 1 });
    let app = empty_app("a")
        .widget(Tool::read("show", "Shows.", Everyone), chant)
        .widget(Tool::write("approve", "Approves.", Everyone).app_only(), chant)
        .widget(Tool::read("link", "Links.", Everyone).private(), chant)
        .tool(Tool::write("order", "Orders.", Everyone).file_params(&["file"]), async |_, order: Order| Ok(order));
    TestServer::start(|options| {
        let options = Options { oauth_scopes: Some(vec!["all".into()]), web_page: Some("/home"), ..options };
        Server::new(options).app(app).gatekeeper(SignIns)
    })
}

const OVER_MCP: [Transport; 3] = [Transport::Mcp, Transport::McpWithInitialize, Transport::LegacySse];

async fn result_of(client: &Client, tool: &str, arguments: Value) -> Value {
    client.mcp("tools/call", json!({ "name": tool, "arguments": arguments })).await.unwrap()
}

#[tokio::test]
async fn a_chat_hosts_origin_is_admitted_only_where_a_token_is_asked_for() {
    let server = server();
    let client = server.client();
    for origin in ["https://claude.ai", "https://chatgpt.com"] {
        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" });
        for request in [client.post("/mcp").json(&ping), client.post("/tools/show"), client.get("/list_tools")] {
            assert_eq!(send(request.header("origin", origin)).await.status, 200, "{origin}");
        }
        for page in ["/preview", "/docs", "/home", "/oauth/authorize"] {
            send(client.get(page).header("origin", origin)).await.assert_refused(403, "ALLOWED_ORIGINS");
        }
    }
    send(client.post("/mcp").header("origin", "https://claude.ai.example"))
        .await
        .assert_refused(403, "ALLOWED_ORIGINS");
}

#[tokio::test]
async fn descriptors_carry_both_spellings_and_hidden_tools_name_no_template() {
    let server = server();
    for transport in OVER_MCP {
        let client = server.client().over(transport);
        let listing = client.mcp("tools/list", json!({})).await.unwrap();
        let tools = listing["tools"].as_array().unwrap();
        assert!(tools[0]["_meta"]["ui"]["resourceUri"].is_string());
        assert_eq!(tools[0]["_meta"]["ui/resourceUri"], tools[0]["_meta"]["ui"]["resourceUri"]);
        assert!(!tools[1].to_string().contains("ui://"), "{}", tools[1]);
        assert!(!result_of(&client, "approve", json!({})).await.to_string().contains("ui://"));
        for tool in tools {
            assert_eq!(tool["securitySchemes"], json!([{ "type": "oauth2", "scopes": ["all"] }]), "{transport:?}");
        }
    }
}

#[tokio::test]
async fn a_click_needs_the_pass_of_its_own_sign_in_which_only_meta_carries() {
    let server = server();
    for transport in OVER_MCP {
        let client = server.client().over(transport).with_key("oauth-one");
        let mut reply = result_of(&client, "get_widget_pass", json!({})).await;
        let pass = reply["_meta"]["app/pass"].take();
        assert!(!reply.to_string().contains(pass.as_str().unwrap()));
        for tool in ["approve", "link"] {
            for arguments in [json!({}), json!({ "widget_pass": "" }), json!({ "widget_pass": "pass-of-two" })] {
                let refusal = client.refused(tool, arguments).await;
                assert_eq!(refusal["code"], "widget_only");
                assert_contains(refusal["error"].as_str().unwrap(), &format!("{}/home", server.url));
            }
            client.call(tool, json!({ "widget_pass": pass })).await;
            client.with_key("key").call(tool, json!({})).await;
            client.over(Transport::Rest).call(tool, json!({})).await;
        }
    }
}

#[tokio::test]
async fn padding_means_not_given_and_quoted_values_are_read() {
    let server = server();
    let client = server.client();
    let padded = json!({ "title": "", "id": "", "day": " ", "count": "", "items": [{ "name": "" }], "file": "" });
    let bare = client.call("order", json!({ "title": "" })).await;
    assert_eq!(client.call("order", padded).await, bare);
    assert_eq!(client.call("order", json!({ "title": "", "file": { "name": "", "size": null } })).await, bare);

    let quoted = json!({ "title": "12", "count": "3", "urgent": "true", "items": r#"[{"name":"7","size":"2"}]"# });
    let plain = json!({ "title": "12", "count": 3, "urgent": true, "items": [{ "name": "7", "size": 2 }] });
    assert_eq!(client.call("order", quoted).await, client.call("order", plain).await);
    for (field, value) in [("count", "three"), ("items", "{}"), ("unknown", "")] {
        assert_eq!(client.refused("order", json!({ "title": "", field: value })).await["field"], field);
    }
    let refusal = client.refused("order", json!({ "title": "", "file": "chat_upload://image_0" })).await;
    assert_contains(refusal["error"].as_str().unwrap(), "in the widget");
}

#[tokio::test]
async fn no_view_renders_without_end() {
    let server = server();
    let chant = |times: usize| json!({ "view": "chant", "data": { "word": "ho", "times": times } });
    assert_eq!(server.client().call("render_view", chant(1 << 20)).await["html"].as_str().unwrap().len(), 2 << 20);
    assert_eq!(server.client().refused("render_view", chant(1 << 40)).await["code"], "too_large");
}

#[tokio::test]
async fn a_browser_at_the_root_is_sent_to_the_web_page_and_a_program_is_not() {
    let server = server();
    let browser = send(server.client().get("/").header("accept", "text/html,*/*;q=0.8")).await;
    assert_eq!((browser.status, browser.header("location")), (307, Some("/home")));
    assert_eq!(send(server.client().get("/")).await.json()["appCount"], 1);
}

#[tokio::test]
async fn a_refusal_reaches_a_widget_in_each_language_and_a_program_in_english() {
    let server = server();
    let refusal = server.client().refused("order", json!({})).await;
    assert_eq!(refusal["messages"], json!({ "de": "Bitte ausfüllen.", "en": "This is required." }));
    let over_rest = server.client().over(Transport::Rest).refused("order", json!({})).await;
    assert_eq!(over_rest, json!({ "error": "title: This is required.", "code": "invalid_input", "field": "title" }));
}
