//! The page of the travel policy.

use std::collections::BTreeMap;

use mcp_app_kit::{Error, Result};
use poem::{Body, Request, Response, handler};
use portal_frontend::{pages::TravelPolicyPage, words as t};
use serde_json::json;

use super::{Session, after_form, call, number};
use crate::browser::Form;

async fn policy_page(session: &Session, is_saved: bool) -> Result<TravelPolicyPage> {
    let form = call(session, "get_travel_policy", json!({}), None).await?;
    Ok(TravelPolicyPage {
        frame: session.frame("/portal/admin", t::travel_policy_page()).await?,
        form,
        is_saved,
        error: None,
    })
}

#[handler]
pub async fn page(session: Session, request: &Request) -> Response {
    let shown = async { session.page(&policy_page(&session, Form::of_query(request)?.get("saved").is_some()).await?) };
    session.respond(shown).await
}

#[handler]
pub async fn change(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let typed =
            form.names().filter(|name| *name != "csrf").filter_map(|name| Some((name.into(), form.get(name)?.into())));
        let values: BTreeMap<String, String> = typed.collect();
        let revision = number(&form, "revision");
        let outcome =
            call(&session, "save_travel_policy", json!({ "revision": revision, "values": values }), None).await;
        let refused = async |error: &Error| {
            let mut refused =
                TravelPolicyPage { error: Some(error.for_people()), ..policy_page(&session, false).await? };
            (refused.form.values, refused.form.revision) = (values, revision.as_i64().unwrap_or_default());
            Ok(refused)
        };
        after_form(&session, outcome, "/portal/admin/travel-policy?saved=1", refused).await
    };
    session.respond(changed).await
}
