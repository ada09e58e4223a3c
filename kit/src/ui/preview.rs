//! `/preview`: a host of our own, which speaks MCP to the server and shows the real wrappers.

use askama::Template;
use bytes::Bytes;
use poem::{Response, Route, endpoint::make_sync, get, http::header};
use serde_json::{Map, Value, json};

use super::{BASE_STYLE, Script, script_json};
use crate::{Dispatcher, http};

#[derive(Template)]
#[template(path = "preview.html")]
struct Page<'a> {
    name: String,
    people: &'a [(String, String)],
    style: String,
    config: String,
    script: Script,
}

pub(crate) fn preview_routes(
    route: Route,
    dispatcher: &Dispatcher,
    people: &[(String, String)],
) -> anyhow::Result<Route> {
    let catalogue = &dispatcher.catalogue;
    let start_id = http::random_token();
    let samples: Map<_, _> = catalogue.views.0.iter().map(|it| (it.name.into(), Value::from((it.samples)()))).collect();
    let views: Map<_, _> =
        catalogue.tools.iter().map(|it| (it.entry.tool.name.clone(), json!(it.entry.view))).collect();
    let openai_shim = Script::new(&[include_str!("../../assets/preview/openai-shim.js")]);
    let config = json!({ "startId": start_id, "samples": samples, "views": views, "openaiShim": openai_shim.text() });
    let page = Page {
        name: catalogue.name(),
        people,
        style: [BASE_STYLE, include_str!("../../assets/preview/preview.css")].concat(),
        config: script_json(&config),
        script: Script::new(&[
            include_str!("../../assets/words.js"),
            include_str!("../../assets/fields.js"),
            include_str!("../../assets/preview/schema-form.js"),
            include_str!("../../assets/preview/mock-host.js"),
            include_str!("../../assets/preview/preview.js"),
        ]),
    };
    let html = Bytes::from(page.render()?);
    // The wrapper's `srcdoc` inherits this page's policy, so the limits on script and frames are set there.
    let serve = make_sync(move |_| {
        let response = Response::builder().content_type("text/html; charset=utf-8");
        response.header(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'").body(html.clone())
    });
    Ok(route.at("/preview", get(serve)).at("/preview/start-id", get(make_sync(move |_| start_id.clone()))))
}
