//! From a bare 401 to a payslip.

use mcp_app_kit::testing::Transport;
use serde_json::json;

use super::actors::*;
use crate::support::{Company, assert_contains};

#[tokio::test(flavor = "multi_thread")]
async fn a_host_signs_in_reads_a_payslip_and_refreshes() {
    let office = Office::new();
    office.pay("mina,2027-01-25,earning,Salary,4000.00,USD\n");
    let portal = office.serve().await;
    let host = Host::register(&portal.url).await;
    let answer = host.authorize(&office.provider, account("mina")).await;
    assert!(answer.redirect().starts_with(&format!("{CHATGPT}?")));
    assert_eq!([answer.parameter("state").unwrap(), answer.parameter("iss").unwrap()], ["a b&c", PUBLIC_URL]);

    let reply = host.exchange(&answer.parameter("code").unwrap(), &[]).await;
    assert_eq!(reply.header("cache-control"), "no-store");
    assert_eq!((&reply.json()["token_type"], &reply.json()["expires_in"]), (&json!("Bearer"), &json!(3600)));
    let first = Tokens::of(&reply);
    for transport in Transport::ALL {
        let client = portal.anonymous().with_key(&first.access).over(transport);
        assert_eq!(client.call("get_payslip", json!({})).await["net"], "4000.00", "{transport:?}");
    }
    let second = Tokens::of(&host.refresh(&first.refresh).await);
    assert_eq!(holder(&portal, &second.access).await.unwrap(), "mina");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_challenge_leads_to_metadata_that_hosts_accept() {
    let office = Office::new();
    let portal = office.serve().await;
    let pointer =
        format!("resource_metadata=\"{PUBLIC_URL}/.well-known/oauth-protected-resource/mcp\", scope=\"portal\"");
    let invalid = "error=\"invalid_token\", error_description=\"The token has expired or was revoked\", ";
    for (client, error) in [(portal.anonymous(), ""), (portal.anonymous().with_key("wrong"), invalid)] {
        for request in [client.post("/mcp").json(&json!({})), client.get("/mcp"), client.get("/list_tools")] {
            let reply = Page::of(request).await;
            assert_eq!((reply.status, reply.header("www-authenticate")), (401, &*format!("Bearer {error}{pointer}")));
        }
    }
    let browser = Browser::new(&portal.url);
    for path in ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-protected-resource"] {
        let resource = browser.get(path).await.json();
        assert_eq!(resource["resource"], RESOURCE);
        assert_eq!(resource["authorization_servers"], json!([PUBLIC_URL]));
        assert_eq!(resource["scopes_supported"], json!(["portal"]));
    }
    let server = browser.get("/.well-known/oauth-authorization-server").await.json();
    for (field, value) in [
        ("issuer", json!(PUBLIC_URL)),
        ("authorization_endpoint", json!(format!("{PUBLIC_URL}/oauth/authorize"))),
        ("token_endpoint", json!(format!("{PUBLIC_URL}/oauth/token"))),
        ("registration_endpoint", json!(format!("{PUBLIC_URL}/oauth/register"))),
        ("revocation_endpoint", json!(format!("{PUBLIC_URL}/oauth/revoke"))),
        ("code_challenge_methods_supported", json!(["S256"])),
        ("scopes_supported", json!(["portal", "offline_access"])),
        ("authorization_response_iss_parameter_supported", json!(true)),
        ("client_id_metadata_document_supported", json!(true)),
    ] {
        assert_eq!(server[field], value, "{field}");
    }
    assert_contains(&server["token_endpoint_auth_methods_supported"], "\"none\"");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_tool_names_its_security_scheme() {
    let office = Office::new();
    let portal = office.serve().await;
    let listing = portal.client("mina").mcp("tools/list", json!({})).await.unwrap();
    let tools = listing["tools"].as_array().unwrap();
    assert!(!tools.is_empty());
    for tool in tools {
        assert_eq!(tool["_meta"]["securitySchemes"], json!([{ "type": "oauth2", "scopes": ["portal"] }]), "{tool}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn without_a_provider_nothing_offers_oauth() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let browser = Browser::new(&portal.url);
    assert_eq!(browser.get("/mcp").await.header("www-authenticate"), "Bearer realm=\"portal\"");
    for path in
        ["/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server", "/oauth/authorize"]
    {
        browser.get(path).await.assert_shows(404, "OIDC_");
    }
}
