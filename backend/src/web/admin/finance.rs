//! The pages for rates and for accounts.

use mcp_app_kit::Result;
use poem::{Body, IntoResponse, Request, Response, handler, web::Redirect};
use portal_frontend::{
    pages::{AccountsPage, KnownAccounts, KnownRates, RatesPage, TypedRate},
    words as t,
};
use portal_model::Accounts;
use serde_json::{Map, Value, json};

use super::{Session, call, is_for_the_form, number};
use crate::browser::Form;

fn typed_rate(form: &Form) -> TypedRate {
    let fields: Map<_, _> = form.names().map(|name| (name.to_owned(), json!(form.get(name)))).collect();
    serde_json::from_value(Value::Object(fields)).unwrap_or_default()
}

async fn rates_page(session: &Session, form: &Form) -> Result<RatesPage> {
    let known: KnownRates = call(session, "list_rates", json!({}), None).await?;
    let frame = session.frame("/portal/admin", t::rates()).await?;
    Ok(RatesPage {
        frame,
        known,
        typed: typed_rate(form),
        priced: form.get("priced").and_then(|it| it.parse().ok()),
        error: None,
    })
}

#[handler]
pub async fn rates(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&rates_page(&session, &Form::of_query(request)?).await?) }).await
}

#[handler]
pub async fn change_rates(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        if form.get("remove").is_some() {
            call::<()>(&session, "remove_rate", json!({ "id": number(&form, "remove") }), None).await?;
            return Ok(Redirect::see_other("/portal/admin/rates").into_response());
        }
        match call::<usize>(&session, "enter_rate", json!(typed_rate(&form)), None).await {
            Ok(priced) => Ok(Redirect::see_other(format!("/portal/admin/rates?priced={priced}")).into_response()),
            Err(error) if is_for_the_form(&error) => {
                let page = RatesPage {
                    error: Some((error.field.clone().unwrap_or_default(), error.for_people())),
                    ..rates_page(&session, &form).await?
                };
                Ok(session.page(&page)?.with_status(error.code.status()).into_response())
            }
            Err(error) => Err(error),
        }
    };
    session.respond(changed).await
}

async fn accounts_page(session: &Session, form: &Form) -> Result<AccountsPage> {
    let mut known: KnownAccounts =
        call(session, "get_accounts", json!({ "employer": form.get("employer") }), None).await?;
    form.get("chart").inspect(|chart| known.fill_in(chart));
    let frame = session.frame("/portal/admin", t::accounts()).await?;
    Ok(AccountsPage { frame, known, is_saved: form.get("saved").is_some(), error: None })
}

#[handler]
pub async fn accounts(session: Session, request: &Request) -> Response {
    session.respond(async { session.page(&accounts_page(&session, &Form::of_query(request)?).await?) }).await
}

fn typed_accounts(form: &Form) -> Accounts {
    let text = |name: &str| form.get(name).map(String::from);
    let named = |start: &'static str| {
        form.names().filter_map(move |name| Some((name.strip_prefix(start)?, form.get(name)?.to_owned())))
    };
    Accounts {
        by_category: named("category.").map(|(category, account)| (category.into(), account)).collect(),
        payable: text("payable"),
        input_vat: text("input_vat"),
        tax_codes: named("code.").map(|(row, code)| (text(&format!("rate.{row}")).unwrap_or_default(), code)).collect(),
        no_tax: text("no_tax"),
        datev_adviser: text("datev_adviser"),
        datev_client: text("datev_client"),
        first_month: form.get("first_month").and_then(|month| month.parse().ok()),
    }
}

#[handler]
pub async fn change_accounts(session: Session, request: &Request, body: Body) -> Response {
    let changed = async {
        let form = session.form(request, body).await?;
        let (employer, typed) = (form.get("employer").unwrap_or_default(), typed_accounts(&form));
        match call(&session, "save_accounts", json!({ "employer": employer, "accounts": typed }), None).await {
            Ok(()) => {
                let query =
                    url::form_urlencoded::Serializer::new(String::new()).append_pair("employer", employer).finish();
                Ok(Redirect::see_other(format!("/portal/admin/accounts?{query}&saved=yes")).into_response())
            }
            Err(error) if is_for_the_form(&error) => {
                let mut page =
                    AccountsPage { error: Some(error.for_people()), ..accounts_page(&session, &form).await? };
                page.known.accounts = typed;
                Ok(session.page(&page)?.with_status(error.code.status()).into_response())
            }
            Err(error) => Err(error),
        }
    };
    session.respond(changed).await
}
