//! The end of a sign-in: the provider sends the browser back, and the portal decides who this is.

use std::sync::Arc;

use chrono::TimeDelta;
use mcp_app_kit::{Code, Error, Result, http::random_token};
use poem::{
    IntoResponse, Request, Response, handler,
    web::{Data, Redirect},
};
use portal_frontend::{pages::WrongAccount, words as t};
use portal_model::Who;

use super::{
    StrangerLog,
    attempts::{self, Attempt, Purpose, Visit},
    authorize::{answer, send_to_provider},
    cookies::{self, Jar},
    grants::{self, Grant, Kind},
    identity::{self, Claims, Refusal},
    resource,
    upstream::{Answer, Provider},
};
use crate::{
    audit,
    browser::{self, Form},
    portal::{Portal, support_contact},
    sealing::Key,
};

const CODE_LIFE: TimeDelta = TimeDelta::minutes(2);

#[handler]
pub(super) async fn finish(
    request: &Request,
    Data(portal): Data<&Arc<Portal>>,
    Data(strangers): Data<&Arc<StrangerLog>>,
) -> Response {
    sign_in(portal, strangers, request).await.unwrap_or_else(|error| {
        browser::notice(&portal.settings, browser::locale(request, None), t::not_signed_in(), &error)
    })
}

async fn sign_in(portal: &Portal, strangers: &StrangerLog, request: &Request) -> Result<Response> {
    let settings = &portal.settings;
    let query = Form::of_query(request)?;
    let browser = Jar::Browser.read(settings, request);
    let attempt = attempts::take(&portal.db, query.required("state")?, browser.clone(), portal.now()).await?;
    let (Some(Attempt::AtProvider(visit)), Some(browser)) = (attempt, browser) else {
        strangers.record(portal, "", "sign_in.refused.state").await;
        return Err(attempts::unknown());
    };
    let purpose = visit.purpose.clone();
    let client = &match &purpose {
        Purpose::Client(asked) => asked.client_label().to_string(),
        Purpose::Web { .. } => "web page".into(),
    };
    let outcome = Provider::discover(portal).await?.answer(&query, &visit).await;
    if matches!(outcome, Err(_) | Ok(Answer::Refused)) {
        strangers.record(portal, client, "sign_in.refused.provider").await;
    }
    let (claims, offline_token) = match (outcome?, &purpose) {
        (Answer::SignedIn { claims, offline_token }, _) => (claims, offline_token),
        (Answer::NoOfflineAccess, _) => {
            let again =
                Visit { wants_offline_access: false, chooses_account: visit.chooses_account, ..Visit::new(purpose) };
            return send_to_provider(portal, request, again).await;
        }
        (Answer::Refused, Purpose::Client(asked)) => return answer(settings, asked, &[("error", "access_denied")]),
        (Answer::Refused, Purpose::Web { .. }) => {
            return Err(Error::new(Code::Forbidden, t::provider_refused()));
        }
    };

    let tx = portal.db.begin().await?;
    let now = portal.now();
    let trusted_domains = settings.oidc.as_ref().map_or(&[][..], |oidc| &oidc.trusted_domains);
    let employee = match identity::recognise(&tx, &claims, trusted_domains).await? {
        Ok(employee) => employee,
        Err(refusal) => {
            let action = format!("sign_in.refused.{}", refusal.name());
            audit::record(&tx, &portal.actor(Who::Stranger, client, now), &action, &refusal.subject(&claims)).await?;
            tx.commit().await?;
            return offer_another_account(portal, request, &browser, purpose, &claims, &refusal).await;
        }
    };
    let response = match &purpose {
        Purpose::Web { next } => {
            let session = cookies::start_session(portal, &tx, &employee, None).await?;
            Jar::Session.write(settings, &session, Redirect::see_other(next).into_response())
        }
        Purpose::Client(asked) => {
            // It lives only as long as its code, until that is exchanged.
            let mut grant = Grant::new(Kind::Oauth, &employee, client, now, Some(CODE_LIFE));
            (grant.oauth_request, grant.audience) = (Some(asked.clone()), Some(resource(settings)));
            let key = offline_token.is_some().then(Key::random);
            grant.provider_token = key.as_ref().zip(offline_token).map(|(key, token)| key.seal(&token)).transpose()?;
            grant.save(&tx).await?;
            audit::record(&tx, &grant.actor(portal), "sign_in.client", &grant.id).await?;
            answer(
                settings,
                asked,
                &[("code", &grant.issue_carrying(&tx, grants::CODE, key.as_ref(), None, None).await?)],
            )?
        }
    };
    tx.commit().await?;
    Ok(response)
}

/// The provider remembers the refused account, so simply starting again would lead back here.
async fn offer_another_account(
    portal: &Portal,
    request: &Request,
    browser: &str,
    purpose: Purpose,
    claims: &Claims,
    refusal: &Refusal,
) -> Result<Response> {
    let secret = random_token();
    let attempt = Attempt::AtProvider(Visit { chooses_account: true, ..Visit::new(purpose) });
    attempts::keep(&portal.db, &secret, browser, &attempt, portal.now()).await?;
    let page = browser::page(
        &WrongAccount {
            company: &portal.settings.company_name,
            address: claims.all["email"].as_str(),
            reason: refusal.message(),
            contact: support_contact(&portal.settings),
            attempt: &secret,
        },
        browser::locale(request, None),
    )?;
    Ok(page.with_status(Code::Forbidden.status()).into_response())
}
