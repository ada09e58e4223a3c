use std::{net::ToSocketAddrs, sync::Arc, time::Duration};

use anyhow::Context;
use chrono::{DateTime, Utc};
use poem::{EndpointExt, Route, endpoint::BoxEndpoint, get, handler};

use crate::{
    App, Dispatcher, Gatekeeper, Options,
    app::AppEntry,
    caller::SharedKey,
    catalogue::Catalogue,
    http::{self, Listener, Shutdown},
    logging, mcp,
    options::localhost,
    rest, ui,
};

pub type Clock = Arc<dyn Fn() -> DateTime<Utc> + Send + Sync>;

/// How much longer a request may take than its tool, so that a slow tool is the one reported and recorded.
const TIME_AROUND_A_CALL: Duration = Duration::from_secs(5);

type AddRoutes = Box<dyn FnOnce(Route, &Arc<Dispatcher>) -> Route + Send>;

/// Offers apps over MCP, legacy SSE and REST, with `/preview` and `/docs`.
pub struct Server {
    pub(crate) options: Options,
    apps: Vec<AppEntry>,
    gatekeeper: Option<Arc<dyn Gatekeeper>>,
    clock: Clock,
    time_limit: Duration,
    preview_people: Vec<(String, String)>,
    add_routes: AddRoutes,
}

impl Server {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            apps: Vec::new(),
            gatekeeper: None,
            clock: Arc::new(Utc::now),
            time_limit: http::TIME_LIMIT - TIME_AROUND_A_CALL,
            preview_people: Vec::new(),
            add_routes: Box::new(|route, _| route),
        }
    }

    pub fn app<S>(mut self, app: App<S>) -> Self {
        self.apps.push(app.entry);
        self
    }

    /// Replaces the shared key with your own way of knowing callers.
    pub fn gatekeeper(self, gatekeeper: impl Gatekeeper) -> Self {
        Self { gatekeeper: Some(Arc::new(gatekeeper)), ..self }
    }

    pub fn clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// How long a tool may run: 25 seconds by default.
    pub fn time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Offers a person in `/preview`. The key is published on that page, so it must not be a secret.
    pub fn preview_person(mut self, label: &str, key: &str) -> Self {
        self.preview_people.push((label.into(), key.into()));
        self
    }

    /// Adds routes of your own. They stand behind the `Host`, `Origin` and time guards, but identify no caller.
    pub fn routes(self, add: impl FnOnce(Route, &Arc<Dispatcher>) -> Route + Send + 'static) -> Self {
        Self { add_routes: Box::new(add), ..self }
    }

    /// Checks the catalogue and assembles the routes. Open streams end on `shutdown`.
    pub fn build(self, shutdown: &Shutdown) -> anyhow::Result<(BoxEndpoint<'static>, Arc<Dispatcher>)> {
        let catalogue = Catalogue::new(self.apps, &self.options)?;
        let gatekeeper = self.gatekeeper.unwrap_or_else(|| Arc::new(SharedKey(self.options.api_key.clone())));
        let dispatcher = Arc::new(Dispatcher::new(catalogue, self.options, gatekeeper, self.clock, self.time_limit));
        let route = Route::new().at("/healthz", get(healthz));
        let route = mcp::routes(route, &dispatcher, shutdown)?;
        let route = ui::preview_routes(route, &dispatcher, &self.preview_people)?;
        let route = (self.add_routes)(route, &dispatcher);
        let route = rest::routes(route, &dispatcher)?;
        let time_limit = self.time_limit.saturating_add(TIME_AROUND_A_CALL);
        let limited = http::limit(route.data(dispatcher.clone()), time_limit, http::BACKEND_BODY_BYTES);
        let guarded = http::check_host_and_origin(limited, &dispatcher.options);
        Ok((guarded.boxed(), dispatcher))
    }

    /// Listens as the options say, prints where, and serves until the process is told to stop.
    pub async fn run(mut self) -> anyhow::Result<()> {
        logging::init(false, tracing::Level::INFO);
        self.refuse_keyless_network()?;
        let backend = Listener::bind(&self.options.host, self.options.port, "PORT")?;
        // Port 0 asks for any free one, and the URLs that are printed must name it.
        self.options.port = backend.address().port();
        if self.options.public_url == localhost(0) {
            self.options.public_url = localhost(self.options.port);
        }
        let options = self.options.clone();
        let shutdown = Shutdown::on_signal()?;
        let (endpoint, dispatcher) = self.build(&shutdown)?;
        let mut servers = vec![backend.serve(endpoint, &shutdown)];
        if let (Some((host, port)), Some(url)) = (&options.frontend_address, &options.frontend_url) {
            let frontend = ui::frontend(dispatcher.views().clone(), url, None)?;
            servers.push(Listener::bind(host, *port, "FRONTEND_PORT")?.serve(frontend, &shutdown));
        }
        println!("{} is running.", dispatcher.catalogue.name());
        for (label, path) in [("Preview", "/preview"), ("MCP", "/mcp"), ("REST", "/docs")] {
            println!("  {label:<8} {}", options.url(path));
        }
        futures_util::future::try_join_all(servers).await?;
        Ok(())
    }

    fn refuse_keyless_network(&self) -> anyhow::Result<()> {
        let host = self.options.host.as_str();
        let mut addresses = (host, 0).to_socket_addrs().with_context(|| format!("HOST={host} is no address"))?;
        anyhow::ensure!(
            self.gatekeeper.is_some() || self.options.api_key.is_some() || addresses.all(|it| it.ip().is_loopback()),
            "HOST={host} would let anyone on the network call this app. Set MCP_APPS_API_KEY, or leave HOST unset."
        );
        Ok(())
    }
}

#[handler]
pub(crate) fn healthz() -> &'static str {
    "ok"
}
