//! `Host` and `Origin` checks, which keep other sites' pages from reaching a server through the user's browser.

use std::sync::Arc;

use poem::{
    Endpoint, EndpointExt, IntoResponse, Request, Response,
    http::{HeaderValue, Method, StatusCode, header, uri::Authority},
};

use crate::{Code, Error, Options, Result};

const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "[::1]"];
/// First segments of the paths that a chat host calls. None of them reads a cookie.
const FOLDERS_FOR_HOSTS: [&str; 9] =
    ["", "mcp", "apps", "list_tools", "list_resources", "resources", "tools", "invoke", ".well-known"];
const OAUTH_PATHS_FOR_HOSTS: [&str; 3] = ["/oauth/register", "/oauth/token", "/oauth/revoke"];

struct Allowed {
    hosts: Vec<String>,
    own_origin: String,
    other_origins: Vec<String>,
    host_origins: Vec<String>,
}

pub(crate) fn check_host_and_origin(
    endpoint: impl Endpoint + 'static,
    options: &Options,
) -> impl Endpoint<Output = Response> + 'static {
    let named = options.allowed_hosts.iter().filter_map(|host| host_name(host));
    let own = LOOPBACK_NAMES.into_iter().chain(options.public_url.host_str()).map(String::from);
    let allowed = Arc::new(Allowed {
        hosts: own.chain(named).collect(),
        own_origin: options.public_url.origin().ascii_serialization(),
        other_origins: options.allowed_origins.iter().map(|it| it.trim_end_matches('/').to_lowercase()).collect(),
        host_origins: options.host_origins.clone(),
    });
    endpoint.around(move |next, request| {
        let allowed = allowed.clone();
        async move {
            Ok(match allowed.check(&request) {
                Err(refusal) => refusal.into_response(),
                Ok(None) => next.get_response(request).await,
                Ok(Some(origin)) if request.method() == Method::OPTIONS => share_with(origin, preflight(&request)),
                Ok(Some(origin)) => share_with(origin, next.get_response(request).await),
            })
        }
    })
}

impl Allowed {
    /// Gives the origin back when it is another site's, whose page needs CORS headers.
    fn check(&self, request: &Request) -> Result<Option<HeaderValue>> {
        let authority = request.uri().authority().map(Authority::as_str);
        let host = request.header(header::HOST).or(authority).unwrap_or_default();
        if !host_name(host).is_some_and(|name| self.hosts.contains(&name)) {
            let advice = "Set PUBLIC_URL to the address that clients use, or add this name to ALLOWED_HOSTS.";
            return Err(Error::new(Code::Forbidden, format!("The host {host:?} is not allowed. {advice}")));
        }
        let Some(value) = request.headers().get(header::ORIGIN) else { return Ok(None) };
        let origin = value.to_str().unwrap_or_default();
        let is_listed_in = |origins: &[String]| origins.iter().any(|listed| listed == origin);
        let is_chat_host = is_listed_in(&self.host_origins) && is_for_hosts(request.uri().path());
        if origin == self.own_origin || origin.split_once("://").is_some_and(|(_, authority)| authority == host) {
            Ok(None)
        } else if is_chat_host || is_listed_in(&self.other_origins) {
            Ok(Some(value.clone()))
        } else {
            let message = format!("The origin {origin:?} is not allowed. Add it to ALLOWED_ORIGINS.");
            Err(Error::new(Code::Forbidden, message))
        }
    }
}

fn is_for_hosts(path: &str) -> bool {
    let folder = path.trim_start_matches('/').split('/').next().unwrap_or_default();
    FOLDERS_FOR_HOSTS.contains(&folder) || OAUTH_PATHS_FOR_HOSTS.contains(&path)
}

fn host_name(authority: &str) -> Option<String> {
    authority.parse::<Authority>().ok().map(|authority| authority.host().to_ascii_lowercase())
}

fn preflight(request: &Request) -> Response {
    let asked = request.header(header::ACCESS_CONTROL_REQUEST_HEADERS).unwrap_or("content-type");
    Response::builder()
        .status(StatusCode::NO_CONTENT)
        .header(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, OPTIONS")
        .header(header::ACCESS_CONTROL_ALLOW_HEADERS, asked)
        .header(header::ACCESS_CONTROL_MAX_AGE, 600)
        .finish()
}

/// Credentials are never allowed, so another site cannot read what a cookie would open.
fn share_with(origin: HeaderValue, mut response: Response) -> Response {
    let exposed = HeaderValue::from_static("www-authenticate, retry-after, x-request-id");
    let headers = response.headers_mut();
    headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, exposed);
    headers.append(header::VARY, HeaderValue::from_static("origin"));
    response
}
