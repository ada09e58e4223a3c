//! Assembles the tools, routes and kinds of request into one server.

mod background;
mod operations;

use std::sync::Arc;

pub use background::start_background_work;
use mcp_app_kit::{App, Options, Server};
use operations::{Measured, Metrics};
use portal_config::Settings;

use crate::{
    admin, downloads, handbook, home,
    letters::{self, Letters},
    payroll, people,
    portal::{BODY_LIMIT, Portal},
    profile, repayment,
    requests::{self, Kinds},
    sign_in, time_off, travel, web,
};

const INSTRUCTIONS: &str = "The signed-in employee's own profile, pay, documents, time off, team, trips and \
    expense claims, and the company's handbook. Quote figures exactly, and do not guess why pay changed. For what the \
    portal cannot do, such as booking leave or changing bank details, name the contact that a result gives.";

const REQUEST_KINDS: Kinds =
    Kinds(&[&travel::Trips, &travel::Claims, &profile::ProfileChanges, &Letters::Plain, &Letters::WithSalary]);

pub fn assemble(portal: &Arc<Portal>) -> Server {
    let app = App::sharing("employee-portal", "Employee Portal", INSTRUCTIONS, portal.clone())
        .version(env!("CARGO_PKG_VERSION"));
    let areas = [
        profile::tools,
        people::tools,
        handbook::tools,
        time_off::tools,
        home::tools,
        letters::tools,
        travel::tools,
        repayment::tools,
        |app| requests::tools(app, REQUEST_KINDS),
        downloads::tools,
        admin::tools,
    ];
    let app = areas.into_iter().fold(app.style(portal_frontend::STYLE), |app, add_tools| add_tools(app));
    let app = payroll::tools(app, &portal.settings);
    let metrics = Arc::new(Metrics::default());
    let shared = portal.clone();
    let server = Server::new(options(&portal.settings, portal.is_demo))
        .app(app)
        .gatekeeper(Measured { gate: sign_in::Gate::new(portal.clone()), metrics: metrics.clone() })
        .clock(portal.clock.clone())
        .routes(move |route, _| {
            let budgets = sign_in::Budgets::default();
            let route = sign_in::routes(route, &shared, &budgets);
            let route = web::routes(route, &shared, &budgets);
            let route = downloads::routes(route, &shared);
            operations::routes(route, &shared, &metrics)
        });
    let people = sign_in::DEMO_PEOPLE.iter().filter(|_| portal.is_demo);
    people.fold(server, |server, person| server.preview_person(&(person.label)().to_string(), person.key))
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
