//! Who is calling. To chat hosts the portal is the OAuth authorization server; it signs people in through the
//! company's OpenID Connect provider, and then issues tokens of its own.

mod attempts;
mod authorize;
mod budget;
mod callback;
mod callers;
pub mod client_document;
pub mod clients;
pub mod cookies;
mod demo_keys;
mod gate;
pub mod grants;
pub mod identity;
mod metadata;
mod provider_check;
pub mod redirects;
mod register;
mod strangers;
mod token;
pub mod upstream;

use std::sync::Arc;

pub use attempts::{Purpose, Visit};
pub use authorize::send_to_provider;
pub use budget::Budgets;
pub use callers::{Identified, caller_with_access, identify};
pub use demo_keys::DEMO_PEOPLE;
pub use gate::Gate;
use mcp_app_kit::Error;
use poem::{Endpoint, EndpointExt, Route, endpoint::make_sync, get, post};
use portal_config::Settings;
pub use strangers::StrangerLog;

use crate::{Portal, browser::Form};

/// The one scope: all that the person's roles allow.
pub const SCOPE: &str = "portal";

/// The demo has no sign-in, whatever the settings say.
pub fn is_on(settings: &Settings, is_demo: bool) -> bool {
    settings.oidc.is_some() && !is_demo
}

/// What every access token is bound to.
fn resource(settings: &Settings) -> String {
    settings.url("/mcp")
}

/// A client may name the server with or without its path, more than once, or not at all.
fn asks_only_for_us(settings: &Settings, request: &Form) -> bool {
    request.resources().iter().all(|given| {
        let given = url::Url::parse(given).map(String::from).unwrap_or_default();
        [resource(settings), settings.url("")].iter().any(|own| own == given.trim_end_matches('/'))
    })
}

pub fn routes(route: Route, portal: &Arc<Portal>, budgets: &Budgets) -> Route {
    let Budgets { starting, continuing, tokens } = budgets;
    let endpoints = [
        ("/.well-known/oauth-protected-resource", get(metadata::protected_resource).boxed()),
        ("/.well-known/oauth-protected-resource/mcp", get(metadata::protected_resource).boxed()),
        ("/.well-known/oauth-authorization-server", get(metadata::authorization_server).boxed()),
        ("/oauth/register", starting.around(post(register::register))),
        ("/oauth/authorize", starting.around(get(authorize::ask_consent))),
        ("/oauth/consent", continuing.around(post(authorize::take_consent))),
        ("/oauth/callback", continuing.around(get(callback::finish))),
        ("/oauth/token", tokens.around(post(token::issue))),
        ("/oauth/revoke", tokens.around(post(token::revoke))),
    ];
    let strangers = Arc::new(StrangerLog::default());
    endpoints.into_iter().fold(route, |route, (path, endpoint)| match is_on(&portal.settings, portal.is_demo) {
        true => route.at(path, endpoint.data(portal.clone()).data(strangers.clone())),
        false => route.at(path, switched_off()),
    })
}

fn switched_off() -> impl Endpoint {
    make_sync(|_| Error::not_found("Company sign-in is off here. It needs `serve` and the three OIDC_ settings."))
}
