//! How a host discovers sign-in: RFC 9728 and RFC 8414.

use std::sync::Arc;

use poem::{
    handler,
    web::{Data, Json},
};
use serde_json::{Value, json};

use super::{SCOPE, resource};
use crate::Portal;

pub(super) const AUTH_METHODS: [&str; 3] = ["none", "client_secret_basic", "client_secret_post"];

#[handler]
pub(super) fn protected_resource(Data(portal): Data<&Arc<Portal>>) -> Json<Value> {
    Json(json!({
        "resource": resource(&portal.settings),
        "resource_name": portal.settings.company_name,
        "authorization_servers": [portal.settings.url("")],
        "scopes_supported": [SCOPE],
        "bearer_methods_supported": ["header"],
    }))
}

#[handler]
pub(super) fn authorization_server(Data(portal): Data<&Arc<Portal>>) -> Json<Value> {
    let url = |path| portal.settings.url(path);
    Json(json!({
        "issuer": url(""),
        "authorization_endpoint": url("/oauth/authorize"),
        "token_endpoint": url("/oauth/token"),
        "registration_endpoint": url("/oauth/register"),
        "revocation_endpoint": url("/oauth/revoke"),
        // Hosts refresh only where they see `offline_access`.
        "scopes_supported": [SCOPE, "offline_access"],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": ["authorization_code", "refresh_token"],
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "authorization_response_iss_parameter_supported": true,
        "client_id_metadata_document_supported": portal.settings.uses_client_documents,
    }))
}
