//! What any route that a browser visits needs: its language, its forms, and a safe page to answer with.

mod form;
mod streaming;

use askama::Template;
pub use form::Form;
use mcp_app_kit::{Code, Error, Result};
use mcp_app_words::{ENGLISH, template_values};
use poem::{Request, Response, http::header};
use portal_config::Settings;
use portal_frontend::{
    Phrase,
    pages::{Notice, SCRIPT},
    words as t,
};
pub use streaming::streamed;

pub fn is_from_browser(request: &Request) -> bool {
    request.header(header::ACCEPT).is_some_and(|types| types.contains("text/html"))
}

/// The first of the browser's languages that the portal speaks, or else the one on the person's record.
pub fn locale<'a>(request: &'a Request, on_record: Option<&'a str>) -> &'a str {
    let wanted = request.header(header::ACCEPT_LANGUAGE).unwrap_or_default().split(',');
    let mut tags = wanted.filter_map(|entry| entry.split(';').next()).map(str::trim);
    tags.find(|tag| t::CATALOG.speaks(tag)).or(on_record).unwrap_or(ENGLISH)
}

/// For the steps of a sign-in. The server's own check lets `ALLOWED_ORIGINS` through, and those sites' scripts must
/// neither read a consent page (RFC 9700, 2.6) nor sign a browser in as someone of their choosing.
pub fn refuse_other_sites(settings: &Settings, request: &Request) -> Result<()> {
    let is_own = request.header(header::ORIGIN).is_none_or(|origin| {
        let authority = origin.split_once("://").map(|(_, authority)| authority);
        origin == settings.url("") || authority.is_some_and(|it| Some(it) == request.header(header::HOST))
    });
    if is_own { Ok(()) } else { Err(Error::new(Code::Forbidden, t::not_from_own_page())) }
}

pub fn render(template: &impl Template, locale: &str) -> anyhow::Result<String> {
    Ok(template.render_with_values(&template_values(locale))?)
}

/// A page that nothing may frame, and in which only our one script runs.
pub fn page(template: &impl Template, locale: &str) -> Result<Response> {
    // No `form-action`: browsers apply it to the redirects that follow a sign-in form.
    let policy = format!(
        "default-src 'none'; script-src {}; style-src 'unsafe-inline'; img-src data: 'self'; frame-src 'self'; \
         connect-src 'self'; base-uri 'none'; frame-ancestors 'none'",
        SCRIPT.policy()
    );
    Ok(Response::builder()
        .content_type("text/html; charset=utf-8")
        .header(header::CONTENT_SECURITY_POLICY, policy)
        .header(header::X_FRAME_OPTIONS, "DENY")
        // `no-referrer` would make a browser send `Origin: null` with our own forms.
        .header(header::REFERRER_POLICY, "same-origin")
        .body(render(template, locale)?))
}

/// A failure as a page, for a route that a browser navigates to.
pub fn notice(settings: &Settings, locale: &str, heading: Phrase, error: &Error) -> Response {
    let notice = Notice { company: &settings.company_name, heading, paragraphs: vec![error.for_people()] };
    let mut response = page(&notice, locale).unwrap_or_else(poem::IntoResponse::into_response);
    response.set_status(error.code.status());
    response
}
