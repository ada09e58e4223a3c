//! The signed-in person as a parameter, so that a handler of `/portal` cannot run unchecked.

use std::sync::Arc;

use mcp_app_kit::{Caller, Code, Dispatcher, Error, Result};
use poem::{Body, FromRequest, IntoResponse, Request, RequestBody, Response, http::Method, web::Redirect};
use portal_frontend::pages::Frame;

use super::{Form, views::SECTIONS};
use crate::{
    Actor, Portal,
    people::{
        self,
        roles::{ADMIN, FINANCE, PAYROLL},
    },
    sign_in::{
        cookies::Jar,
        grants::{self, COOKIE, Identified},
    },
    spelling::digest,
};

pub struct Session {
    pub portal: Arc<Portal>,
    pub dispatcher: Arc<Dispatcher>,
    pub caller: Arc<Caller>,
    pub grant_id: String,
    csrf_token: String,
}

impl<'a> FromRequest<'a> for Session {
    async fn from_request(request: &'a Request, _: &mut RequestBody) -> poem::Result<Self> {
        let portal = request.data::<Arc<Portal>>().expect("each route has the portal").clone();
        let dispatcher = request.data::<Arc<Dispatcher>>().expect("the server gives each route its dispatcher").clone();
        let cookie = Jar::Session.read(&portal.settings, request).unwrap_or_default();
        let found = grants::identify(&portal.db, COOKIE, &cookie, "", portal.now()).await.map_err(Error::from)?;
        let Some(Identified { caller, grant_id, .. }) = found else {
            if request.headers().contains_key("x-csrf-token") {
                return Err(Error::new(Code::Unauthorized, "You are signed out.").into());
            }
            let next = request
                .uri()
                .path_and_query()
                .filter(|_| request.method() == Method::GET)
                .map_or("/portal", |it| it.as_str());
            let query = url::form_urlencoded::Serializer::new(String::new()).append_pair("next", next).finish();
            return Err(poem::Error::from_response(
                Redirect::see_other(format!("/portal/sign-in?{query}")).into_response(),
            ));
        };
        // Only someone who holds the cookie can work the token out.
        let csrf_token = digest(format!("csrf {cookie}"));
        Ok(Self { caller: dispatcher.admit_known(caller, request)?, portal, dispatcher, grant_id, csrf_token })
    }
}

impl Session {
    pub fn actor(&self) -> Actor {
        Actor::new(&self.caller.id, &self.caller.client, self.portal.now())
    }

    async fn check_csrf(&self, given: Option<&str>) -> Result<()> {
        if given.map(digest) == Some(digest(&self.csrf_token)) {
            return Ok(());
        }
        self.portal.read_log.record(&self.actor(), "refused.csrf", "").await?;
        Err(Error::new(Code::Forbidden, "This did not come from the portal's own page. Reload it and try again."))
    }

    /// For a request from the page's script.
    pub async fn check_header(&self, request: &Request) -> Result<()> {
        self.check_csrf(request.header("x-csrf-token")).await
    }

    /// For a request from one of the page's forms.
    pub async fn form(&self, request: &Request, body: Body) -> Result<Form> {
        let form = Form::of_body(request, body).await?;
        self.check_csrf(form.get("csrf")).await.map(|()| form)
    }

    pub async fn require(&self, roles: &[&str], what: &str) -> Result<()> {
        if roles.iter().any(|role| self.caller.has_role(role)) {
            return Ok(());
        }
        self.portal.read_log.record(&self.actor(), "refused.forbidden", what).await?;
        Err(Error::new(Code::Forbidden, format!("This needs the role {}.", roles.join(" or "))))
    }

    pub async fn frame(&self, current: &'static str) -> Result<Frame> {
        let has = |role| self.caller.has_role(role);
        let sections = SECTIONS.iter().filter(|section| section.is_listed && section.role.is_none_or(has));
        let admin = [ADMIN, PAYROLL, FINANCE].into_iter().any(has).then_some(("Admin", "/portal/admin"));
        Ok(Frame {
            company: self.portal.settings.company_name.clone(),
            person: people::store::name_of(&self.portal.db, &self.caller.id).await?,
            csrf_token: self.csrf_token.clone(),
            links: sections
                .map(|section| (section.label, section.path))
                .chain(admin)
                .chain([("Apps", "/portal/apps")])
                .collect(),
            current,
        })
    }

    /// Shows a failure as a page.
    pub async fn respond(&self, work: impl Future<Output = Result<Response>>) -> Response {
        work.await.unwrap_or_else(|error| super::notice(&self.portal, "That did not work", &error))
    }
}
