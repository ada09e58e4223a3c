//! Tells ChatGPT that a sign-in has ended, in the one way that makes it offer to connect again.
//!
//! On a tool call ChatGPT acts only on an error result with a challenge in its `_meta`, while Claude acts only on a
//! 401: https://github.com/mcp-use/mcp-use/pull/2611

use poem::{Body, IntoResponse, Request, Response, http::header, web::Json};
use serde_json::json;

use crate::{Error, http};

/// The caller is unknown, so little of the body is read. A larger call gets the plain 401.
const BODY_LIMIT: usize = 64 << 10;

pub(super) async fn answer_refusal(refusal: Error, request: &Request, body: Body) -> Response {
    let is_chatgpt = request.header(header::USER_AGENT).is_some_and(|agent| agent.starts_with("openai-mcp"));
    if !(is_chatgpt && refusal.has_sign_in_ended) {
        return refusal.into_response();
    }
    let message = http::read_json(request, body, BODY_LIMIT).await.unwrap_or_default();
    if message["method"] != "tools/call" {
        return refusal.into_response();
    }
    let result = json!({
        "resultType": "complete",
        "isError": true,
        "content": [{ "type": "text", "text": refusal.message }],
        "_meta": { "mcp/www_authenticate": [refusal.challenge], "app/error": refusal.for_widgets() },
    });
    Json(json!({ "jsonrpc": "2.0", "id": message["id"], "result": result })).into_response()
}
