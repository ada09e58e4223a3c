//! Servers, callers and assertions that several topics share.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use chrono::{DateTime, Utc};
use mcp_app_kit::{
    CallRecord, Caller, Code, Gatekeeper, Options, Server,
    http::{Listener, Shutdown},
    prelude::*,
    testing::{Client, TestServer},
};
use poem::Endpoint;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

pub fn counter_with(change: impl FnOnce(&mut Options)) -> TestServer {
    TestServer::start(|mut options| {
        change(&mut options);
        Server::new(options).app(crate::counter::app())
    })
}

pub fn empty_app(id: &str) -> App<()> {
    App::new(id, id, "For a test.", ())
}

pub fn with_echo(app: App<()>, tool: Tool) -> App<()> {
    app.dynamic_tool(tool, json!({ "type": "object" }), async |_, arguments| Ok(arguments))
}

/// Takes any key as both a caller's name and their role, and keeps a line for each call.
#[derive(Clone, Default)]
pub struct KeyIsName(Arc<Mutex<Vec<String>>>);

impl KeyIsName {
    pub fn records(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

#[async_trait::async_trait]
impl Gatekeeper for KeyIsName {
    async fn identify(&self, credential: Option<&str>, _: DateTime<Utc>) -> Result<Caller> {
        let name = credential.ok_or_else(|| Error::new(Code::Unauthorized, "Send a name."))?;
        Ok(Caller::new(name, vec![name.into()], "test"))
    }

    async fn record(&self, call: CallRecord<'_>) {
        let outcome = call.failure.map_or("ok", Code::name);
        self.0.lock().unwrap().push(format!("{} {} {outcome}", call.caller.id, call.tool));
    }
}

/// Serves on a free loopback port until the test ends, and gives the URL.
pub fn serve(endpoint: impl Endpoint + 'static) -> String {
    let listener = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
    let url = format!("http://{}", listener.address());
    tokio::spawn(listener.serve(endpoint, &Shutdown::default()));
    url
}

pub struct Answered {
    pub status: u16,
    pub text: String,
    headers: reqwest::header::HeaderMap,
}

impl Answered {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("{} is not JSON: {}", self.status, self.text))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(|value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        assert!(self.json()["code"].is_string(), "{}", self.text);
        assert_contains(self.json()["error"].as_str().unwrap(), words);
    }
}

pub async fn send(request: RequestBuilder) -> Answered {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    let headers = response.headers().clone();
    Answered { status, headers, text: response.text().await.unwrap() }
}

pub async fn read_resource(client: &Client, uri: &str) -> Value {
    client.mcp("resources/read", json!({ "uri": uri })).await.unwrap()["contents"][0].take()
}

#[track_caller]
pub fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "{words:?} is not in {:?}", text.chars().take(2000).collect::<String>());
}

pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..1000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("never happened: {what}");
}
