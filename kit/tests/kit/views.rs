//! Wrappers, and the frontend that they frame.

use mcp_app_kit::{
    Access, NoInput, Tool, Views,
    testing::{Client, TestServer},
    ui,
};
use serde_json::{Value, json};

use crate::{counter, fixtures::*, todo};

/// The MCP Apps URI and the skybridge one.
async fn wrapper_uris(server: &TestServer) -> [String; 2] {
    let meta = server.client().mcp("tools/list", json!({})).await.unwrap()["tools"][0]["_meta"].take();
    [&meta["ui"]["resourceUri"], &meta["openai/outputTemplate"]].map(|uri| uri.as_str().unwrap().into())
}

fn frontend(frame_ancestors: Option<&str>) -> Client {
    let url = "https://views.example".parse().unwrap();
    Client::new(&serve(ui::frontend(Views::default().with::<todo::Todos>(), &url, frame_ancestors).unwrap()))
}

fn todos_titled(title: &str) -> Value {
    json!({ "todoList": { "title": title, "todos": [{ "id": title, "title": title, "isComplete": false }] } })
}

#[tokio::test]
async fn an_earlier_wrapper_uri_resolves_to_the_present_wrapper() {
    let before = TestServer::of(counter::app());
    let added = Tool::read("added_later", "Shows the counter.", Access::Everyone);
    let after = TestServer::of(counter::app().widget(added, async |call, _: NoInput| Ok(call.state.get())));
    let old_uris = wrapper_uris(&before).await;
    assert_ne!(old_uris, wrapper_uris(&after).await);
    for (uri, mime_type) in old_uris.iter().zip(["text/html;profile=mcp-app", "text/html+skybridge"]) {
        let wrapper = read_resource(&after.client(), uri).await;
        assert_eq!([&wrapper["uri"], &wrapper["mimeType"]], [uri, mime_type]);
        assert_contains(wrapper["text"].as_str().unwrap(), "added_later");
    }
    let unknown = after.client().mcp("resources/read", json!({ "uri": "ui://counter-app/other.1.html" })).await;
    assert_eq!(unknown.unwrap_err()["message"], "Resource not found");
}

#[tokio::test]
async fn one_setting_makes_both_dialects_name_one_resource() {
    let [app_uri, skybridge_uri] = wrapper_uris(&counter_with(|options| options.single_template = true)).await;
    assert_eq!(app_uri, skybridge_uri);
}

#[tokio::test]
async fn a_frame_is_declared_only_where_a_host_could_load_it() {
    let cases = [
        ("http://localhost:8000", None, false),
        ("http://localhost:8000", Some("http://localhost:5174"), true),
        ("https://app.example", Some("http://localhost:5174"), false),
        ("https://app.example", Some("http://views.example"), false),
        ("https://app.example", Some("https://views.example"), true),
    ];
    for (public_url, frontend_url, is_framed) in cases {
        let server = counter_with(|options| {
            options.public_url = public_url.parse().unwrap();
            options.frontend_url = frontend_url.map(|url| url.parse().unwrap());
        });
        let frames: Vec<_> = frontend_url.into_iter().filter(|_| is_framed).collect();
        for uri in wrapper_uris(&server).await {
            let wrapper = read_resource(&server.client(), &uri).await;
            assert_eq!(wrapper["_meta"]["ui"]["csp"]["frameDomains"], json!(frames));
            assert_eq!(wrapper["_meta"]["openai/widgetCSP"]["frame_domains"], json!(frames));
            let html = wrapper["text"].as_str().unwrap();
            assert_eq!(html.contains("<iframe src="), is_framed, "{public_url} with {frontend_url:?}");
            frames.iter().for_each(|url| assert_contains(html, &format!("<iframe src=\"{url}/counter-ui\"")));
            assert!(html.len() <= 45_000, "{} bytes", html.len());
        }
    }
}

#[tokio::test]
async fn the_frontend_page_can_be_framed_by_anyone_unless_told_otherwise() {
    let page = send(frontend(None).get("/todo")).await;
    let policy = page.header("content-security-policy").unwrap();
    for directive in ["default-src 'none'", "script-src 'sha256-", "connect-src 'self' https://views.example"] {
        assert_contains(policy, directive);
    }
    assert!(!policy.contains("frame-ancestors"));
    assert_eq!([page.header("x-frame-options"), page.header("set-cookie")], [None, None]);

    let page = send(frontend(Some("https://host.example")).get("/todo")).await;
    assert_contains(page.header("content-security-policy").unwrap(), "frame-ancestors https://host.example");
}

#[tokio::test]
async fn both_routes_render_the_same_escaped_markup() {
    let data = todos_titled("\"><img src=x>");
    let framed = send(frontend(None).post("/render/todo").header("origin", "null").body(data.to_string())).await;
    assert_eq!(framed.header("access-control-allow-origin"), Some("*"));
    assert_eq!(framed.header("cache-control"), Some("no-store"));
    assert_eq!(framed.header("x-content-type-options"), Some("nosniff"));
    assert_contains(framed.header("content-type").unwrap(), "application/json");
    assert!(framed.text.contains("img src=x") && !framed.text.contains("<img"), "{}", framed.text);

    let server = TestServer::of(todo::app());
    assert_eq!(server.client().call("render_view", json!({ "view": "todo", "data": data })).await, framed.json());
}

#[tokio::test]
async fn the_frame_can_read_why_a_render_was_refused() {
    let frontend = frontend(None);
    let cases = [
        ("/render/nope", json!({}), 404, "no such view"),
        ("/render/todo", json!({ "todoList": 1 }), 400, "todoList"),
        ("/render/todo", todos_titled(&"a".repeat(88_000)), 413, "256 KiB"),
    ];
    for (path, data, status, words) in cases {
        let refusal = send(frontend.post(path).json(&data)).await;
        refusal.assert_refused(status, words);
        assert_eq!(refusal.header("access-control-allow-origin"), Some("*"));
    }
}
