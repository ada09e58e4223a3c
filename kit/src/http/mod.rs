//! Listening, guarding and reading requests, for the kit's routes and for your own.

mod body;
mod connection;
mod limits;
mod listener;
mod memory;
mod origin;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
pub(crate) use body::read_json_bytes;
pub use body::{read_body, read_json};
pub use limits::RequestId;
pub(crate) use limits::{BACKEND_BODY_BYTES, FRONTEND_BODY_BYTES, TIME_LIMIT, limit};
pub use listener::{Listener, Shutdown};
pub use memory::counted_reply;
pub(crate) use memory::keep_reserved;
pub(crate) use origin::check_host_and_origin;
use poem::{Request, http::header};

pub(crate) fn credential(request: &Request) -> Option<&str> {
    // A header that cannot be read is a wrong credential and not a missing one, which a server may treat as a guest.
    let text = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default().trim());
    text("x-api-key").or_else(|| {
        let (scheme, token) = text(header::AUTHORIZATION.as_str())?.split_once(' ').unwrap_or_default();
        Some(if scheme.eq_ignore_ascii_case("bearer") { token.trim() } else { "" })
    })
}

/// 256 random bits, safe in a URL, a header or a cookie.
pub fn random_token() -> String {
    BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>())
}

/// An HTTP client that checks certificates against the system's roots and follows no redirect.
#[cfg(feature = "client")]
pub fn client() -> reqwest::ClientBuilder {
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none())
}
