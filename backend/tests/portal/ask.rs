//! `employee-portal ask`, against a model on loopback. The kit's tests cover each provider's wire shapes.

use mcp_app_kit::http::{Listener, Shutdown};
use poem::{handler, web::Json};
use serde_json::{Value, json};

use crate::support::{Company, assert_contains};

/// Asks for the payslip, then answers with the net that came back and whether it was offered a click's tool.
#[handler]
fn model(Json(request): Json<Value>) -> Json<Value> {
    let Some(result) = request["messages"][2]["content"][0]["content"].as_str() else {
        return Json(json!({
            "stop_reason": "tool_use",
            "content": [{ "type": "tool_use", "id": "1", "name": "get_payslip", "input": {} }],
        }));
    };
    let may_decide = request["tools"].as_array().unwrap().iter().any(|tool| tool["name"] == "decide_request");
    let text = format!("net {}, may decide: {may_decide}", serde_json::from_str::<Value>(result).unwrap()["net"]);
    Json(json!({ "stop_reason": "end_turn", "content": [{ "type": "text", "text": text }] }))
}

#[tokio::test(flavor = "multi_thread")]
async fn ask_answers_from_the_key_holders_own_data() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,3094,USD\n");
    let portal = company.serve().await;
    let listener = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
    let settings =
        format!("PUBLIC_URL={}\nANTHROPIC_API_KEY=k\nANTHROPIC_BASE_URL=http://{}\n", portal.url, listener.address());
    tokio::spawn(listener.serve(model, &Shutdown::default()));
    company.write(".env", &settings);
    assert_contains(company.fails("ask anthropic Net?"), "MCP_APPS_API_KEY");
    assert_contains(company.fails("ask openai Net?"), "set OPENAI_API_KEY");
    company.write(".env", format!("{settings}MCP_APPS_API_KEY={}\n", company.key("mina")));
    assert_eq!(company.ok("ask anthropic Net?"), "net \"3094.00\", may decide: false\n");
}
