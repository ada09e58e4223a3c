//! `/portal`: the same views and tools as a web page, and the pages around them.

mod account;
mod admin;
mod form;
mod session;
mod views;

use std::sync::Arc;

use askama::Template;
pub use form::Form;
use mcp_app_kit::{Code, Error, Result};
use poem::{EndpointExt, Request, Response, Route, endpoint::make_sync, get, http::header, post, web::Redirect};
use portal_frontend::pages::{Notice, SCRIPT};

use crate::{Portal, sign_in::StrangerLog};

pub fn routes(route: Route, portal: &Arc<Portal>) -> Route {
    let start_sign_in = portal.sign_in_budgets.starting.around(account::start_sign_in);
    let endpoints = [
        ("/portal", get(views::show)),
        ("/portal/", get(make_sync(|_| Redirect::temporary("/portal")))),
        ("/portal/:section", get(views::show)),
        ("/portal/tools/:name", post(views::call)),
        ("/portal/sign-in", get(account::sign_in_page).post(start_sign_in)),
        ("/portal/sign-out", post(account::sign_out)),
        ("/portal/apps", get(account::apps).post(account::disconnect)),
        ("/portal/admin", get(admin::page)),
        ("/portal/admin/import", post(admin::import)),
        ("/portal/admin/runs", post(admin::change_run)),
        ("/portal/admin/profile-changes.csv", get(admin::profile_changes)),
    ];
    let strangers = Arc::new(StrangerLog::default());
    endpoints
        .into_iter()
        .fold(route, |route, (path, endpoint)| route.at(path, endpoint.data(portal.clone()).data(strangers.clone())))
}

pub fn is_from_browser(request: &Request) -> bool {
    request.header(header::ACCEPT).is_some_and(|types| types.contains("text/html"))
}

/// For the steps of a sign-in. The server's own check lets `ALLOWED_ORIGINS` through, and those sites' scripts must
/// neither read a consent page (RFC 9700, 2.6) nor sign a browser in as someone of their choosing.
pub fn refuse_other_sites(portal: &Portal, request: &Request) -> Result<()> {
    let is_own = request.header(header::ORIGIN).is_none_or(|origin| {
        let authority = origin.split_once("://").map(|(_, authority)| authority);
        origin == portal.settings.url("") || authority.is_some_and(|it| Some(it) == request.header(header::HOST))
    });
    if is_own { Ok(()) } else { Err(Error::new(Code::Forbidden, "This did not come from the portal's own page.")) }
}

/// A page that nothing may frame, and in which only our one script runs.
pub fn page(template: &impl Template) -> Result<Response> {
    // No `form-action`: browsers apply it to the redirects that follow a sign-in form.
    let policy = format!(
        "default-src 'none'; script-src {}; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; \
         base-uri 'none'; frame-ancestors 'none'",
        SCRIPT.policy()
    );
    Ok(Response::builder()
        .content_type("text/html; charset=utf-8")
        .header(header::CONTENT_SECURITY_POLICY, policy)
        .header(header::X_FRAME_OPTIONS, "DENY")
        // `no-referrer` would make a browser send `Origin: null` with our own forms.
        .header(header::REFERRER_POLICY, "same-origin")
        .body(template.render().map_err(anyhow::Error::new)?))
}

/// A failure as a page, for a route that a browser navigates to.
pub fn notice(portal: &Portal, heading: &str, error: &Error) -> Response {
    let shown = page(&Notice { company: &portal.settings.company_name, heading, message: &error.to_string() });
    let mut response = shown.unwrap_or_else(poem::IntoResponse::into_response);
    response.set_status(error.code.status());
    response
}
