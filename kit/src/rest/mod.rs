//! The REST transport and its OpenAPI document.

mod api;
mod document;
mod example;
mod extract;

use std::sync::Arc;

use bytes::Bytes;
use poem::{
    Endpoint, EndpointExt, IntoEndpoint, IntoResponse, Response, Route, endpoint::make_sync, get, http::header,
    web::Redirect,
};
use poem_openapi::OpenApiService;

use crate::{Dispatcher, ui};

/// Swagger UI needs inline script and style. Nothing may come from, or go to, another site.
const DOCS_POLICY: &str = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'";

pub(crate) fn routes(route: Route, dispatcher: &Arc<Dispatcher>) -> anyhow::Result<Route> {
    let catalogue = &dispatcher.catalogue;
    let service = OpenApiService::new(api::Api(dispatcher.clone()), catalogue.name(), catalogue.version())
        .description(catalogue.description());
    let fixed_routes = service.spec();
    let document = document::complete(serde_json::from_str(&fixed_routes)?, catalogue)?;
    // The bundled page embeds the document of the fixed routes alone.
    let page = service.swagger_ui_html().replace(&fixed_routes, &ui::script_json(&document));
    Ok(route
        .at("/openapi.json", get(constant("application/json", document.to_string())))
        .at("/docs", get(constant("text/html; charset=utf-8", page)))
        .nest("/", sending_browsers_to(dispatcher.options.web_page, service.into_endpoint())))
}

/// The redirect is temporary, because a browser would remember a permanent one for good.
fn sending_browsers_to(web_page: Option<&'static str>, api: impl Endpoint + 'static) -> impl Endpoint {
    api.around(move |next, request| async move {
        let wants_page = request.header(header::ACCEPT).is_some_and(|types| types.contains("text/html"));
        match web_page.filter(|_| wants_page && request.uri().path() == "/") {
            Some(page) => Ok(Redirect::temporary(page).into_response()),
            None => next.call(request).await.map(IntoResponse::into_response),
        }
    })
}

fn constant(content_type: &'static str, body: String) -> impl Endpoint {
    let body = Bytes::from(body);
    make_sync(move |_| {
        let response = Response::builder().content_type(content_type);
        response.header(header::CONTENT_SECURITY_POLICY, DOCS_POLICY).body(body.clone())
    })
}
