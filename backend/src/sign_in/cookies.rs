//! The cookies: one ties a sign-in under way to its browser, one is a session of `/portal`, and one is a leaver's.
//! No API route reads any.

use cookie::{Cookie, SameSite};
use poem::{Request, Response, http::header};
use portal_config::Settings;
use portal_model::{EmployeeId, GrantId};

use super::grants::{self, Grant, Kind};
use crate::{audit, db::Transaction, portal::Portal};

#[derive(Clone, Copy)]
pub enum Jar {
    Browser,
    Session,
    Leaver,
}

impl Jar {
    /// Over https, `__Host-` stops a sibling domain from planting one.
    fn name(self, settings: &Settings) -> String {
        let prefix = if settings.public_url.scheme() == "https" { "__Host-" } else { "" };
        let name = match self {
            Self::Browser => "browser",
            Self::Session => "session",
            Self::Leaver => "leaver",
        };
        format!("{prefix}portal_{name}")
    }

    pub fn read(self, settings: &Settings, request: &Request) -> Option<String> {
        let headers = request.headers().get_all(header::COOKIE).into_iter().filter_map(|value| value.to_str().ok());
        let found = headers.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == self.name(settings));
        found.map(|cookie| cookie.value().to_owned()).filter(|value| !value.is_empty())
    }

    /// It lasts until the browser closes. An empty value removes it.
    pub fn write(self, settings: &Settings, value: &str, mut response: Response) -> Response {
        let is_secure = settings.public_url.scheme() == "https";
        // `__Host-` demands the root path. Without it, the narrow one keeps a session from other ports of this host.
        let path = if !matches!(self, Self::Browser) && !is_secure { "/portal" } else { "/" };
        let mut cookie = Cookie::build((self.name(settings), value))
            .path(path)
            .http_only(true)
            .secure(is_secure)
            .same_site(SameSite::Lax)
            .build();
        if value.is_empty() {
            cookie.make_removal();
        }
        response.headers_mut().extend(cookie.to_string().parse().map(|value| (header::SET_COOKIE, value)));
        response
    }
}

/// Gives the value of the session's cookie. One made from a key ends when that key does.
pub async fn start_session(
    portal: &Portal,
    tx: &Transaction,
    employee: &EmployeeId,
    key: Option<GrantId>,
) -> anyhow::Result<String> {
    let mut grant = Grant::new(Kind::Web, employee, "web page", portal.now(), Some(portal.settings.web_session_life));
    grant.parent_id = key;
    grant.save(tx).await?;
    audit::record(tx, &grant.actor(portal), "sign_in.web", &grant.id).await?;
    grant.issue(tx, grants::COOKIE, None, None).await
}
