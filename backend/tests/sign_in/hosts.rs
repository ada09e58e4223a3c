//! What ChatGPT, Claude and a host without widgets meet once they have signed in.

use chrono::TimeDelta;
use serde_json::json;

use super::actors::*;
use crate::support::assert_contains;

#[tokio::test(flavor = "multi_thread")]
async fn only_admitted_hosts_may_name_themselves_as_the_origin_and_never_on_a_page() {
    let office = Office::with(&format!("oauth_redirect_uris = [{CHATGPT:?}]"));
    let portal = office.serve().await;
    let http = portal.anonymous();
    for (origin, is_admitted) in [("https://chatgpt.com", true), ("https://claude.ai", false)] {
        let for_hosts = [
            (http.post("/mcp"), 401),
            (http.get("/.well-known/oauth-authorization-server"), 200),
            (http.post("/oauth/token"), 401),
            (http.post("/oauth/register"), 400),
        ];
        for (request, status) in for_hosts {
            assert_eq!(Page::of(request.header("origin", origin)).await.status, if is_admitted { status } else { 403 });
        }
        for request in [http.get("/portal"), http.post("/portal/tools/get_payroll"), http.post("/oauth/consent")] {
            assert_eq!(Page::of(request.header("origin", origin)).await.status, 403);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn chatgpt_is_told_to_reconnect_when_a_sign_in_has_ended_and_to_refresh_when_it_has_not() {
    let office = Office::new();
    let portal = office.serve().await;
    let (_, tokens) = office.connect(&portal, "mina").await;
    let call = async |agent: &str| {
        let message = json!({ "jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": { "name": "get_payroll" } });
        Page::of(portal.anonymous().with_key(&tokens.access).post("/mcp").header("user-agent", agent).json(&message))
            .await
    };
    portal.advance(TimeDelta::days(1));
    portal.start_background_work();
    assert_eq!(call("openai-mcp/1.0.0").await.status, 401);

    office.ok("reset-sign-in mina");
    let for_claude = call("Claude-User").await;
    assert_eq!(for_claude.status, 401);
    let for_chatgpt = call("openai-mcp/1.0.0").await.json();
    assert_eq!((&for_chatgpt["id"], &for_chatgpt["result"]["isError"]), (&json!(7), &json!(true)));
    assert_eq!(for_chatgpt["result"]["_meta"]["mcp/www_authenticate"], json!([for_claude.header("www-authenticate")]));
    for parameter in ["error=", "error_description=", "resource_metadata="] {
        assert_contains(for_claude.header("www-authenticate"), parameter);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_cannot_approve_or_get_a_link_but_a_widget_of_the_same_sign_in_can() {
    let office = Office::new();
    let portal = office.serve().await;
    let mina = portal.client("mina");
    let line = json!({ "date": "2027-02-01", "category": "ground", "description": "Taxi", "amount": "20" });
    let draft = mina.call("save_claim", json!({ "title": "Taxi", "lines": [line] })).await;
    let claim = mina.call("submit_request", json!({ "id": draft["id"] })).await;

    let (host, tokens) = office.connect(&portal, "hugo").await;
    let pass_of = async |tokens: &Tokens| {
        let client = portal.anonymous().with_key(&tokens.access);
        client.mcp("tools/call", json!({ "name": "get_widget_pass" })).await.unwrap()["_meta"]["app/pass"].take()
    };
    let pass = pass_of(&tokens).await;
    let of_another_sign_in = pass_of(&office.connect(&portal, "hugo").await.1).await;
    let hugo = portal.anonymous().with_key(&Tokens::of(&host.refresh(&tokens.refresh).await).access);

    let listing = hugo.mcp("tools/list", json!({})).await.unwrap();
    let is_guarded = |tool: &&serde_json::Value| tool["inputSchema"]["properties"]["widget_pass"].is_object();
    let guarded: Vec<_> =
        listing["tools"].as_array().unwrap().iter().filter(is_guarded).map(|it| &it["name"]).collect();
    assert_eq!(
        guarded,
        [
            "set_personal_email",
            "remove_receipt",
            "copy_claim",
            "reduce_line",
            "decide_request",
            "decide_in_queue",
            "approve_unflagged",
            "set_delegate",
            "get_download_link"
        ]
    );
    for tool in guarded {
        let refusal = hugo.refused(tool.as_str().unwrap(), json!({ "widget_pass": of_another_sign_in })).await;
        assert_eq!(refusal["code"], "widget_only");
        assert_contains(&refusal["error"], &format!("{PUBLIC_URL}/portal"));
    }
    let mut click = json!({ "id": claim["id"], "revision": claim["revision"], "decision": "approve" });
    assert_eq!(hugo.refused("decide_request", click.clone()).await["code"], "widget_only");
    click["widget_pass"] = pass;
    assert_eq!(hugo.call("decide_request", click).await["holder"]["name"], "Finance");
}
