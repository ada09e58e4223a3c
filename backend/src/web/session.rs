//! The signed-in person as a parameter, so that a handler of `/portal` cannot run unchecked.

use std::sync::Arc;

use askama::Template;
use mcp_app_kit::{Caller, Code, Dispatcher, Error, Result};
use poem::{
    Body, FromRequest, IntoResponse, Request, RequestBody, Response,
    http::Method,
    web::{Json, Redirect},
};
use portal_frontend::{Phrase, pages::Frame, words as t};
use portal_model::{Actor, EmployeeId, GrantId};
use serde_json::{Value, json};

use super::screens::{SCREENS, ShownTo};
use crate::{
    browser::{self, Form},
    people,
    portal::Portal,
    sign_in::{self, Identified, cookies::Jar, grants::COOKIE},
    spelling::digest,
};

const CSRF_HEADER: &str = "x-csrf-token";

pub struct Session {
    pub portal: Arc<Portal>,
    pub dispatcher: Arc<Dispatcher>,
    pub caller: Arc<Caller>,
    pub grant_id: GrantId,
    pub locale: String,
    pub csrf_token: String,
}

pub fn is_from_script(request: &Request) -> bool {
    request.headers().contains_key(CSRF_HEADER)
}

/// For the page's script, which shows the message beside the field.
fn failure(error: &Error, locale: &str) -> Response {
    let body = json!({ "error": error.for_people().text(locale), "code": error.code, "field": error.field });
    let mut response = error.clone().into_response();
    response.set_body(body.to_string());
    response
}

fn to_sign_in(request: &Request) -> Response {
    let asked = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
    let next = asked.map_or("/portal", |it| it.as_str());
    let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("next", next).finish();
    Redirect::see_other(format!("/portal/sign-in?{query}")).into_response()
}

impl<'a> FromRequest<'a> for Session {
    async fn from_request(request: &'a Request, _: &mut RequestBody) -> poem::Result<Self> {
        let portal = request.data::<Arc<Portal>>().expect("each route has the portal");
        let locale = browser::locale(request, None);
        let refusal = |error: Error| match error.code {
            _ if is_from_script(request) => failure(&error, locale),
            Code::Unauthorized => to_sign_in(request),
            _ => browser::notice(&portal.settings, locale, t::did_not_work(), &error),
        };
        Self::of(portal, request).await.map_err(|error| poem::Error::from_response(refusal(error)))
    }
}

impl Session {
    async fn of(portal: &Arc<Portal>, request: &Request) -> Result<Self> {
        let dispatcher = request.data::<Arc<Dispatcher>>().expect("the server gives each route its dispatcher").clone();
        let cookie = Jar::Session.read(&portal.settings, request).unwrap_or_default();
        let found = sign_in::identify(portal, COOKIE, &cookie, "", portal.now()).await?;
        let Identified { mut caller, grant_id, .. } =
            found.ok_or_else(|| Error::new(Code::Unauthorized, t::signed_out()))?;
        let locale = browser::locale(request, caller.language.as_deref()).to_owned();
        (caller.is_on_web_page, caller.language) = (true, Some(locale.clone()));
        Ok(Self {
            locale,
            caller: dispatcher.admit_known(caller, request)?,
            // Only someone who holds the cookie can work the token out.
            csrf_token: digest(format!("csrf {cookie}")),
            portal: portal.clone(),
            dispatcher,
            grant_id,
        })
    }

    pub fn employee(&self) -> EmployeeId {
        EmployeeId::new(&self.caller.id)
    }

    pub fn actor(&self) -> Actor {
        self.portal.actor_for(&self.caller, self.portal.now())
    }

    async fn check_csrf(&self, given: Option<&str>) -> Result<()> {
        if given.map(digest) == Some(digest(&self.csrf_token)) {
            return Ok(());
        }
        self.portal.read_log.record(&self.actor(), "refused.csrf", "").await?;
        Err(Error::new(Code::Forbidden, t::not_from_own_page()))
    }

    /// For a request from the page's script.
    pub async fn check_header(&self, request: &Request) -> Result<()> {
        self.check_csrf(request.header(CSRF_HEADER)).await
    }

    /// For a request from one of the page's forms.
    pub async fn form(&self, request: &Request, body: Body) -> Result<Form> {
        let form = Form::of_body(request, body).await?;
        self.check_csrf(form.get("csrf")).await.map(|()| form)
    }

    /// Every role has something to do on the admin page.
    pub fn has_admin_page(&self) -> bool {
        !self.caller.roles.is_empty()
    }

    pub async fn frame(&self, section: &'static str, title: Phrase) -> Result<Frame> {
        let listed = SCREENS.iter().filter(|screen| screen.section == screen.path);
        let is_manager =
            !people::directory::reports_of(&self.portal.db, &self.employee(), &self.employee(), 1).await?.is_empty();
        let allowed = listed.filter(|screen| match screen.shown_to {
            ShownTo::Everyone => true,
            ShownTo::Managers => is_manager,
            ShownTo::Role(role) => self.caller.has_role(role.name()),
        });
        let admin = self.has_admin_page().then(|| (t::role_admin(), "/portal/admin"));
        let links = allowed
            .map(|screen| ((screen.title)(), screen.path))
            .chain(admin)
            .chain([(t::apps(), "/portal/apps"), (t::privacy(), "/portal/privacy")]);
        let links = links.collect();
        Ok(Frame {
            company: self.portal.settings.company_name.clone(),
            person: people::store::name_of(&self.portal.db, &self.employee()).await?,
            person_id: self.employee(),
            csrf_token: self.csrf_token.clone(),
            links,
            section,
            title,
        })
    }

    pub fn page(&self, template: &impl Template) -> Result<Response> {
        browser::page(template, &self.locale)
    }

    /// Shows a failure as a page.
    pub async fn respond(&self, work: impl Future<Output = Result<Response>>) -> Response {
        work.await
            .unwrap_or_else(|error| browser::notice(&self.portal.settings, &self.locale, t::did_not_work(), &error))
    }

    /// Answers the page's script.
    pub fn reply(&self, outcome: Result<Value>) -> Response {
        outcome.map_or_else(|error| failure(&error, &self.locale), |reply| Json(reply).into_response())
    }
}
