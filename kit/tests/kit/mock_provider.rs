//! A model provider on loopback, which plays back scripted replies in the provider's published shapes.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use mcp_app_kit::bridge::{Bridge, Provider};
use poem::{IntoResponse, Request, Response, endpoint::make, http::HeaderMap, web::Json};
use serde_json::{Value, json};

use crate::fixtures::serve;

#[derive(Clone)]
pub struct Received {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Value,
}

pub struct MockProvider {
    pub url: String,
    provider: Provider,
    received: Arc<Mutex<Vec<Received>>>,
}

impl MockProvider {
    /// Never answers once the replies have run out.
    pub fn start(provider: Provider, replies: Vec<Response>) -> Self {
        let replies = Arc::new(Mutex::new(replies.into_iter()));
        let received = Arc::new(Mutex::new(Vec::new()));
        let log = received.clone();
        let url = serve(make(move |mut request: Request| {
            let replies = replies.clone();
            let log = log.clone();
            async move {
                let body = request.take_body().into_json().await.unwrap();
                let path = request.uri().path().into();
                let headers = request.headers().clone();
                log.lock().unwrap().push(Received { path, headers, body });
                let reply = replies.lock().unwrap().next();
                let Some(reply) = reply else { return std::future::pending().await };
                reply
            }
        }));
        Self { url: if provider == Provider::OpenAi { url + "/v1" } else { url }, provider, received }
    }

    pub fn bridge_to(&self, server_url: &str) -> Bridge {
        Bridge {
            provider: self.provider,
            base_url: self.url.parse().unwrap(),
            api_key: "provider-key".into(),
            model: "test-model".into(),
            server_url: server_url.parse().unwrap(),
            server_key: None,
            step_limit: 3,
            timeout: Duration::from_secs(20),
        }
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

pub fn says(provider: Provider, text: &str) -> Response {
    let item = match provider {
        Provider::OpenAi => {
            json!({ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] })
        }
        Provider::Anthropic => json!({ "type": "text", "text": text }),
    };
    turn(provider, vec![item], "end_turn")
}

pub fn calls(provider: Provider, calls: &[(&str, Value)]) -> Response {
    turn(provider, reasoning_and_calls(provider, calls), "tool_use")
}

pub fn reasoning_and_calls(provider: Provider, calls: &[(&str, Value)]) -> Vec<Value> {
    let reasoning = match provider {
        Provider::OpenAi => json!({ "type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed" }),
        Provider::Anthropic => json!({ "type": "thinking", "thinking": "", "signature": "sealed" }),
    };
    let call = |(index, (name, input)): (usize, &(&str, Value))| match provider {
        Provider::OpenAi => json!({
            "type": "function_call", "id": format!("fc_{index}"), "call_id": format!("call_{index}"),
            "name": name, "arguments": input.to_string(),
        }),
        Provider::Anthropic => {
            json!({ "type": "tool_use", "id": format!("call_{index}"), "name": name, "input": input })
        }
    };
    [reasoning].into_iter().chain(calls.iter().enumerate().map(call)).collect()
}

/// `ending` is Anthropic's stop reason, and stands for OpenAI's too.
pub fn turn(provider: Provider, items: Vec<Value>, ending: &str) -> Response {
    Json(match (provider, ending) {
        (Provider::OpenAi, "end_turn" | "tool_use") => json!({ "status": "completed", "error": null, "output": items }),
        (Provider::OpenAi, _) => {
            json!({ "status": "incomplete", "incomplete_details": { "reason": ending }, "output": items })
        }
        (Provider::Anthropic, _) => json!({ "role": "assistant", "content": items, "stop_reason": ending }),
    })
    .into_response()
}

/// Both providers put the reason at `error.message`.
pub fn fails(status: u16, headers: &[(&'static str, &str)]) -> Response {
    let response = Response::builder().status(status.try_into().unwrap());
    let response = headers.iter().fold(response, |response, (name, value)| response.header(*name, *value));
    response
        .body(json!({ "type": "error", "error": { "type": "api_error", "message": "Scripted failure" } }).to_string())
}
