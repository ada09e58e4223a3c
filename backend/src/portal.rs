use std::sync::{Arc, OnceLock};

use chrono::{DateTime, NaiveDate, Utc};
use mcp_app_kit::{App, Clock, Options, Server};
use portal_config::Settings;

use crate::{
    approvals,
    audit::ReadLog,
    db::{Db, Purpose},
    demo, documents,
    operations::{self, Metrics},
    payroll, people, sign_in, travel, web,
};

const INSTRUCTIONS: &str = "The signed-in employee's own profile, pay, trips and expense claims. \
    Quote figures exactly, and do not guess why pay changed.";
/// Room for a 5 MB receipt in base64.
pub(crate) const BODY_LIMIT: usize = 7 << 20;

/// What every tool, route and command shares.
pub struct Portal {
    pub db: Db,
    pub settings: Settings,
    pub is_demo: bool,
    pub clock: Clock,
    pub(crate) read_log: ReadLog,
    pub(crate) metrics: Metrics,
    pub(crate) sign_in_budgets: sign_in::Budgets,
    http: OnceLock<reqwest::Client>,
}

pub(crate) type Call = mcp_app_kit::Call<Portal>;

/// Who does something, through what, and when.
#[derive(Clone, Debug)]
pub struct Actor {
    pub id: String,
    pub client: String,
    pub now: DateTime<Utc>,
}

impl Actor {
    pub fn new(id: &str, client: &str, now: DateTime<Utc>) -> Self {
        Self { id: id.into(), client: client.into(), now }
    }

    pub(crate) fn of(call: &Call) -> Self {
        Self::new(&call.caller.id, &call.caller.client, call.now)
    }

    pub fn today(&self) -> NaiveDate {
        self.now.date_naive()
    }
}

impl Portal {
    pub async fn open(settings: Settings, purpose: Purpose, clock: Clock) -> anyhow::Result<Arc<Self>> {
        crate::notify::check_settings(&settings)?;
        let db = Db::open(settings.database_url.expose(), purpose).await?;
        let (read_log, is_demo) = (ReadLog::start(db.share()), purpose == Purpose::Demo);
        Ok(Arc::new(Self {
            db,
            settings,
            is_demo,
            clock,
            read_log,
            metrics: Metrics::default(),
            sign_in_budgets: Default::default(),
            http: OnceLock::new(),
        }))
    }

    pub fn now(&self) -> DateTime<Utc> {
        (self.clock)()
    }

    /// For addresses from the settings. It is built once and only when needed, since loading the system's roots is slow.
    pub(crate) fn http(&self) -> anyhow::Result<&reqwest::Client> {
        if let Some(client) = self.http.get() {
            return Ok(client);
        }
        let client = mcp_app_kit::http::client().build()?;
        Ok(self.http.get_or_init(|| client))
    }

    pub fn server(self: &Arc<Self>) -> Server {
        let app = App::sharing("employee-portal", "Employee Portal", INSTRUCTIONS, self.clone());
        let areas = [people::tools, payroll::tools, travel::tools, approvals::tools, documents::tools];
        let app = areas.into_iter().fold(app.style(portal_frontend::STYLE), |app, add_tools| add_tools(app));
        let portal = self.clone();
        let server = Server::new(options(&self.settings, self.is_demo))
            .app(app)
            .gatekeeper(sign_in::Gate::new(self.clone()))
            .clock(self.clock.clone())
            .routes(move |route, _| {
                let areas = [sign_in::routes, web::routes, documents::routes, operations::routes];
                areas.into_iter().fold(route, |route, add_routes| add_routes(route, &portal))
            });
        let people = demo::PEOPLE.iter().filter(|_| self.is_demo);
        people.fold(server, |server, person| server.preview_person(person.label, person.key))
    }
}

pub(crate) fn options(settings: &Settings, is_demo: bool) -> Options {
    Options {
        host: settings.host.clone(),
        public_url: settings.public_url.clone(),
        frontend_url: Some(settings.frontend_url.clone()),
        allowed_hosts: settings.allowed_hosts.clone(),
        allowed_origins: settings.allowed_origins.clone(),
        host_origins: sign_in::redirects::origins(&settings.oauth_redirect_uris),
        web_page: Some("/portal"),
        rate_limit_per_minute: settings.rate_limit_per_minute,
        body_limit: BODY_LIMIT,
        single_template: settings.single_template,
        oauth_scopes: sign_in::is_on(settings, is_demo).then(|| vec![sign_in::SCOPE.into()]),
        ..Options::local(settings.port)
    }
}
