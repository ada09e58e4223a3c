//! The separately hosted frontend: a page for each view, and the render route that the page posts data to.

use std::sync::Arc;

use askama::Template;
use bytes::Bytes;
use poem::{
    Body, EndpointExt, Request, Response, Route,
    endpoint::{BoxEndpoint, make_sync},
    get, handler,
    http::header,
    middleware::SetHeader,
    post,
    web::{Data, Json, Path, Query},
};
use serde_json::{Value, json};
use url::Url;

use super::{BASE_STYLE, Script, VIEW_RUNTIME, compact};
use crate::{Result, Views, http, server::healthz};

const BODY_LIMIT: usize = 256 << 10;

#[derive(Template)]
#[template(path = "frame.html")]
struct Page<'a> {
    title: String,
    style: String,
    script: &'a Script,
}

/// Serves `views` at `url`. It holds no data and no secret, and identifies nobody.
///
/// Any `frame_ancestors`, even `*`, blocks the frame in hosts that give it the origin `null`.
pub fn frontend(views: Views, url: &Url, frame_ancestors: Option<&str>) -> anyhow::Result<BoxEndpoint<'static>> {
    let script = Script::new(&[VIEW_RUNTIME, include_str!("../../assets/frame.js")]);
    let mut policy = vec![
        "default-src 'none'; base-uri 'none'; form-action 'none'".to_owned(),
        format!("script-src {}", script.policy()),
        // Charts place their marks with style attributes.
        "style-src 'unsafe-inline'; img-src data:".into(),
        // Named as well, because some browsers match `'self'` to nothing under the origin `null`.
        format!("connect-src 'self' {}", url.origin().ascii_serialization()),
    ];
    policy.extend(frame_ancestors.map(|ancestors| format!("frame-ancestors {ancestors}")));
    let policy = policy.join("; ");

    let mut route = Route::new().at("/healthz", get(healthz)).at("/render/:view", post(render));
    for view in &views.0 {
        let page =
            Page { title: view.title(), style: compact::style(&[BASE_STYLE, view.style].concat()), script: &script };
        let html = Bytes::from(page.render()?);
        let policy = policy.clone();
        let serve = make_sync(move |_| {
            let response = Response::builder().content_type("text/html; charset=utf-8");
            response.header(header::CONTENT_SECURITY_POLICY, &policy).body(html.clone())
        });
        route = route.at(format!("/{}", view.name), get(serve));
    }
    let about = "This frontend draws widgets for a chat host. To see them, open /preview on the backend.";
    let route = route.at("/", get(make_sync(move |_| about))).data(Arc::new(views));
    // The page's own origin may be `null`. It posts plain text, which needs no preflight.
    Ok(http::limit(route, http::TIME_LIMIT, http::FRONTEND_BODY_BYTES)
        .with(SetHeader::new().overriding(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"))
        .boxed())
}

#[derive(serde::Deserialize)]
struct Viewer {
    #[serde(default)]
    locale: String,
}

/// Answers JSON, so that no browser shows the markup as a page.
#[handler]
async fn render(
    request: &Request,
    body: Body,
    Path(view): Path<String>,
    Query(viewer): Query<Viewer>,
    Data(views): Data<&Arc<Views>>,
) -> Result<Json<Value>> {
    let data = http::read_json(request, body, BODY_LIMIT).await?;
    Ok(Json(json!({ "html": views.render(&view, data, &viewer.locale)? })))
}
