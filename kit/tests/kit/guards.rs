use mcp_app_kit::{
    Server,
    prelude::*,
    testing::{TestServer, Transport},
};
use poem::endpoint::make_sync;
use reqwest::Method;
use serde_json::json;

use crate::{counter, fixtures::*};

const ROUTES_WITH_A_CALLER: [(Method, &str); 11] = [
    (Method::GET, "/"),
    (Method::GET, "/apps"),
    (Method::GET, "/list_tools"),
    (Method::GET, "/list_resources"),
    (Method::GET, "/resources/app%3A%2F%2Fcounter-app%2Fui%2Fcounter-ui"),
    (Method::POST, "/tools/increment_counter"),
    (Method::POST, "/invoke/increment_counter"),
    (Method::POST, "/invoke"),
    (Method::GET, "/mcp"),
    (Method::POST, "/mcp"),
    (Method::POST, "/mcp/messages?sessionId=x"),
];
const OPEN_PAGES: [&str; 5] = ["/healthz", "/openapi.json", "/docs", "/preview", "/preview/start-id"];
const ROUTES_WITH_A_BODY: [&str; 4] = ["/tools/echo", "/invoke/echo", "/invoke", "/mcp"];

fn echo_server(body_limit: usize) -> TestServer {
    let app = with_echo(empty_app("a"), Tool::read("echo", "Echoes.", Everyone));
    TestServer::start(|options| Server::new(mcp_app_kit::Options { body_limit, ..options }).app(app))
}

#[tokio::test]
async fn a_key_is_needed_and_travels_in_either_header() {
    let server = counter_with(|options| options.api_key = Some("sesame".into()));
    let client = server.client();
    for (method, path) in ROUTES_WITH_A_CALLER {
        let request = || client.request(method.clone(), path);
        let basic = request().header("authorization", "Basic sesame");
        for wrong in [request(), request().bearer_auth("sesam"), request().header("x-api-key", "sesame2"), basic] {
            let refusal = send(wrong).await;
            refusal.assert_refused(401, "MCP_APPS_API_KEY");
            assert_eq!(refusal.header("www-authenticate"), Some("Bearer"));
        }
    }
    assert_eq!(send(client.get("/apps").header("x-api-key", "sesame")).await.status, 200);
    for transport in Transport::ALL {
        assert_eq!(client.over(transport).with_key("sesame").call("get_counter", json!({})).await["count"], 0);
    }
    for path in OPEN_PAGES {
        let page = send(client.get(path)).await;
        assert!(page.status == 200 && !page.text.contains("sesame"), "{path}");
    }
}

#[tokio::test]
async fn every_route_refuses_a_strange_host_or_origin_and_names_the_setting() {
    let server = TestServer::start(|options| {
        Server::new(options).app(counter::app()).routes(|route, _| route.at("/own", make_sync(|_| "mine")))
    });
    let client = server.client();
    let pages = OPEN_PAGES.into_iter().chain(["/own", "/nope"]).map(|path| (Method::GET, path));
    for (method, path) in pages.chain(ROUTES_WITH_A_CALLER).chain([(Method::OPTIONS, "/mcp")]) {
        let request = || client.request(method.clone(), path);
        for host in ["other.example", "localhost.other.example"] {
            send(request().header("host", host)).await.assert_refused(403, "PUBLIC_URL");
        }
        for origin in ["https://other.example", "http://localhost:1", "null"] {
            let refusal = send(request().header("origin", origin)).await;
            refusal.assert_refused(403, "ALLOWED_ORIGINS");
            assert_eq!(refusal.header("access-control-allow-origin"), None);
        }
    }
    assert_eq!(send(client.get("/own").header("origin", &server.url)).await.text, "mine");
    assert_eq!(client.call("get_counter", json!({})).await["count"], 0);
}

#[tokio::test]
async fn a_tunnel_needs_only_the_public_url() {
    let server = counter_with(|options| {
        options.public_url = "https://tunnel.example".parse().unwrap();
        options.allowed_hosts = vec!["Backend:8000".into()];
    });
    for host in ["tunnel.example", "TUNNEL.example:443", "backend:8000", "127.0.0.1", "[::1]:80"] {
        let request = server.client().get("/apps").header("host", host).header("origin", "https://tunnel.example");
        assert_eq!(send(request).await.status, 200, "{host}");
    }
}

#[tokio::test]
async fn a_listed_origin_may_read_answers_and_refusals() {
    let server = counter_with(|options| {
        options.allowed_origins = vec!["http://localhost:3000/".into()];
        options.api_key = Some("sesame".into());
    });
    let client = server.client();
    let origin = "http://localhost:3000";
    let preflight = client.request(Method::OPTIONS, "/mcp").header("access-control-request-headers", "x-api-key");
    let requests = [(preflight, 204), (client.get("/apps"), 401), (client.with_key("sesame").get("/apps"), 200)];
    for (request, status) in requests {
        let answer = send(request.header("origin", origin)).await;
        assert_eq!((answer.status, answer.header("access-control-allow-origin")), (status, Some(origin)));
        assert_eq!(answer.header("access-control-allow-headers"), (status == 204).then_some("x-api-key"));
        assert_eq!(answer.header("access-control-allow-credentials"), None);
    }
    send(client.get("/apps").header("origin", "http://localhost:3001")).await.assert_refused(403, "ALLOWED_ORIGINS");
}

#[tokio::test]
async fn the_rate_limit_is_per_caller_and_says_how_long_to_wait() {
    let server = TestServer::start(|mut options| {
        options.rate_limit_per_minute = 2;
        Server::new(options).app(counter::app()).gatekeeper(KeyIsName::default())
    });
    let ann = server.client().with_key("ann");
    ann.call("get_counter", json!({})).await;
    ann.over(Transport::Rest).call("get_counter", json!({})).await;
    for (method, path) in ROUTES_WITH_A_CALLER {
        let refusal = send(ann.request(method, path)).await;
        refusal.assert_refused(429, "RATE_LIMIT_PER_MINUTE");
        assert!((1..=30).contains(&refusal.header("retry-after").unwrap().parse::<u32>().unwrap()));
    }
    assert_eq!(server.client().with_key("bob").call("get_counter", json!({})).await["count"], 0);
}

#[tokio::test]
async fn a_large_body_is_refused_whether_declared_or_chunked() {
    use std::io::{BufRead, BufReader, Write};

    let server = echo_server(1024);
    let body = " ".repeat(1025);
    for path in ROUTES_WITH_A_BODY {
        send(server.client().post(path).body(body.clone())).await.assert_refused(413, "1 KiB");
        let head = format!("POST {path} HTTP/1.1\r\nhost: localhost\r\ntransfer-encoding: chunked\r\n\r\n");
        let request = format!("{head}{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
        let address = server.url.replace("http://localhost", "127.0.0.1");
        let status_line = tokio::task::spawn_blocking(move || {
            let mut socket = std::net::TcpStream::connect(address).unwrap();
            socket.write_all(request.as_bytes()).unwrap();
            BufReader::new(socket).lines().next().unwrap().unwrap()
        });
        assert_contains(&status_line.await.unwrap(), " 413 ");
    }
    assert_eq!(send(server.client().post("/tools/echo").body(" ".repeat(1024))).await.status, 200);
}

#[tokio::test]
async fn deep_or_crowded_json_is_refused_and_long_text_is_not() {
    let server = echo_server(1 << 20);
    let client = server.client();
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(20_000), "]".repeat(20_000));
    let deep_call = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"arguments":{deep}}}}}"#);
    for path in ROUTES_WITH_A_BODY {
        let answer = send(client.post(path).header("content-type", "application/json").body(deep_call.clone())).await;
        assert_eq!(answer.status, 400, "{path}: {}", answer.text);
        send(client.post(path).json(&json!({ "a": vec![0; 60_000] }))).await.assert_refused(413, "values");
    }
    let table = json!({ "csv": "\"a\",".repeat(60_000) });
    assert!(client.call("echo", table.clone()).await == table);
}
