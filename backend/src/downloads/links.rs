//! Short-lived links, which work in every host because they only need a browser. The model never sees one.

use std::sync::Arc;

use chrono::TimeDelta;
use mcp_app_kit::{Dispatcher, http::random_token, prelude::*};
use poem::{
    EndpointExt, Request, Response, Route, get, handler,
    http::Method,
    web::{Data, Path},
};

use portal_frontend::words as t;
use portal_model::EmployeeId;

use super::content::{self, Target};
use crate::{
    browser,
    db::Json,
    params,
    portal::{Call, Portal},
    sign_in,
    spelling::digest,
};

/// Long enough for a host's "open this link?" question. A link works more than once, since hosts may probe it.
const LIFE: TimeDelta = TimeDelta::minutes(2);

#[derive(Serialize, JsonSchema)]
struct Link {
    url: String,
}

impl Answer for Link {
    fn text(&self) -> String {
        "The download is ready.".into()
    }
}

pub fn tools(app: App<Portal>) -> App<Portal> {
    let about = "Gives the widget a two-minute link to a document, a receipt or a payment batch.";
    app.tool(Tool::read("get_download_link", about, Everyone).private(), get_download_link)
}

async fn get_download_link(call: Call, target: Target) -> Result<Link> {
    // So that a refusal shows in the widget, and not on a page of its own.
    content::of(&call.state, &call.caller, &target, mcp_app_words::ENGLISH).await?;
    let token = random_token();
    let sql = "INSERT INTO download_links (hash, employee_id, client, target, expires_at) VALUES ($1, $2, $3, $4, $5)";
    let values =
        params![digest(&token), call.caller.id, call.caller.client, Json(target), (call.now + LIFE).timestamp()];
    call.state.db.execute_alone(sql, &values).await?;
    Ok(Link { url: call.state.settings.url(&format!("/downloads/{token}")) })
}

pub fn routes(route: Route, portal: &Arc<Portal>) -> Route {
    // Without a handler of its own, poem would pass a HEAD on as a GET.
    route.at("/downloads/:token", get(download).head(download).data(portal.clone()))
}

#[handler]
async fn download(
    request: &Request,
    Path(token): Path<String>,
    Data(portal): Data<&Arc<Portal>>,
    Data(dispatcher): Data<&Arc<Dispatcher>>,
) -> Response {
    let followed = follow(portal, dispatcher, request, &token).await;
    followed.unwrap_or_else(|error| {
        browser::notice(&portal.settings, browser::locale(request, None), t::download_unavailable(), &error)
    })
}

/// Entitlement is checked again, so that a link dies with a leaver's access or a withdrawn run.
async fn follow(portal: &Arc<Portal>, dispatcher: &Dispatcher, request: &Request, token: &str) -> Result<Response> {
    let expired = || Error::not_found(t::link_expired());
    let sql = "SELECT employee_id, client, target FROM download_links WHERE hash = $1 AND expires_at > $2";
    let link: Option<(EmployeeId, String, Target)> =
        portal.db.optional(sql, &params![digest(token), portal.now().timestamp()]).await?;
    let (employee, client, target) = link.ok_or_else(expired)?;
    let caller = sign_in::caller_with_access(portal, &employee, &client).await?.ok_or_else(expired)?;
    let caller = dispatcher.admit_known(caller, request)?;
    let response = content::of(portal, &caller, &target, browser::locale(request, caller.language.as_deref())).await?;
    // Hosts and link scanners probe with HEAD, which gives nobody the file.
    if request.method() == Method::HEAD {
        return Ok(response);
    }
    portal.read_log.record(&portal.actor_for(&caller, portal.now()), "document.download", &target.for_audit()).await?;
    Ok(response)
}
