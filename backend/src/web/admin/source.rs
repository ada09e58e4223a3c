//! The page of one source.

use mcp_app_kit::{Code, Result};
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    Phrase,
    pages::{SourceDetail, SourcePage},
};
use serde_json::json;

use super::{Session, call, number};
use crate::browser::Form;

async fn show(session: &Session, source: SourceDetail, title: String, error: Option<Phrase>) -> Result<Response> {
    session.page(&SourcePage { frame: session.frame("/portal/admin", Phrase::verbatim(title)).await?, source, error })
}

async fn read(session: &Session, form: &Form) -> Result<SourceDetail> {
    call(session, "get_source", json!({ "id": number(form, "id") }), None).await
}

#[handler]
pub async fn page(session: Session, request: &Request) -> Response {
    let shown = async {
        let source = read(&session, &Form::of_query(request)?).await?;
        let title = source.row.name.clone();
        show(&session, source, title, None).await
    };
    session.respond(shown).await
}

#[handler]
pub async fn change(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let mut arguments = json!({ "id": number(&form, "id"), "revision": number(&form, "revision") });
        let is_removed = form.get("action") == Some("remove");
        let typed = ["name", "employer", "currency", "pay_days", "due_every_days"]
            .map(|name| (name, form.get(name).map(String::from)));
        let releases_on_pay_day = form.get("releases_on_pay_day").is_some();
        if !is_removed {
            typed.iter().for_each(|(name, text)| arguments[name] = json!(text));
            arguments["releases_on_pay_day"] = json!(releases_on_pay_day);
            arguments["forget"] = form.names().filter_map(|name| name.strip_prefix("forget ")).collect();
        }
        match call(&session, if is_removed { "remove_source" } else { "save_source" }, arguments, None).await {
            Ok(()) => Ok(Redirect::see_other("/portal/admin#sources").into_response()),
            // The form comes back with what was typed in it.
            Err(error) if error.code == Code::InvalidInput && !is_removed => {
                let mut source = read(&session, &form).await?;
                let [name, employer, currency, pay_days, due_every_days] = typed.map(|(_, text)| text);
                let title = std::mem::replace(&mut source.row.name, name.unwrap_or_default());
                (source.row.employer, source.row.currency, source.row.pay_days) = (employer, currency, pay_days);
                (source.row.due_every_days, source.row.releases_on_pay_day) = (due_every_days, releases_on_pay_day);
                Ok(show(&session, source, title, Some(error.for_people()))
                    .await?
                    .with_status(error.code.status())
                    .into_response())
            }
            Err(error) => Err(error),
        }
    };
    session.respond(changed).await
}
