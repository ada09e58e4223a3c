use std::{env, fmt::Display, str::FromStr};

use anyhow::{Context, anyhow};
use url::{Host, Url};

/// How a server listens, whom it answers and what it tells hosts.
#[derive(Clone)]
pub struct Options {
    pub host: String,
    pub port: u16,
    /// The server as hosts see it. Its name is an allowed `Host` value, and its origin an allowed `Origin`.
    pub public_url: Url,
    /// Where wrappers load their frame from. With none, they are self-contained.
    pub frontend_url: Option<Url>,
    /// Where [`Server::run`](crate::Server::run) serves the frontend, if this process is to.
    pub frontend_address: Option<(String, u16)>,
    /// More `Host` names, beside the public one and loopback.
    pub allowed_hosts: Vec<String>,
    /// Other sites whose pages may call the server. Empty means none.
    pub allowed_origins: Vec<String>,
    /// Chat hosts that may name themselves as the `Origin`, on the routes that take a token and on discovery.
    pub host_origins: Vec<String>,
    /// The key that callers must present, unless the server has a gatekeeper of its own.
    pub api_key: Option<String>,
    /// Requests per caller; 0 turns the limit off.
    pub rate_limit_per_minute: u32,
    pub body_limit: usize,
    /// Makes `openai/outputTemplate` name the MCP Apps resource too.
    pub single_template: bool,
    /// The scopes to declare in `securitySchemes`, where callers sign in by OAuth.
    pub oauth_scopes: Option<Vec<String>>,
    /// The path of a page of your own for people. A browser at `/` is sent there, and so is anyone without a widget.
    pub web_page: Option<&'static str>,
}

impl Options {
    /// A self-contained server on loopback.
    pub fn local(port: u16) -> Self {
        Self {
            host: "127.0.0.1".into(),
            port,
            public_url: localhost(port),
            frontend_url: None,
            frontend_address: None,
            allowed_hosts: Vec::new(),
            allowed_origins: Vec::new(),
            host_origins: ["https://chatgpt.com", "https://claude.ai", "https://claude.com"].map(String::from).into(),
            api_key: None,
            rate_limit_per_minute: 600,
            body_limit: 1 << 20,
            single_template: false,
            oauth_scopes: None,
            web_page: None,
        }
    }

    /// Reads the variables listed in `docs/build-an-app.md` from the environment and from `.env`.
    pub fn from_env(default_port: u16) -> anyhow::Result<Self> {
        load_dotenv()?;
        let local = Self::local(variable("PORT")?.unwrap_or(default_port));
        let frontend_port: Option<u16> = variable("FRONTEND_PORT")?;
        let frontend_url = web_url("FRONTEND_URL")?.or(frontend_port.map(localhost));
        let frontend_host = variable("FRONTEND_HOST")?.unwrap_or_else(|| "0.0.0.0".to_owned());
        Ok(Self {
            host: variable("HOST")?.unwrap_or(local.host),
            public_url: web_url("PUBLIC_URL")?.unwrap_or(local.public_url),
            frontend_address: frontend_url.as_ref().map(|_| (frontend_host, frontend_port.unwrap_or(5174))),
            frontend_url,
            allowed_hosts: list("ALLOWED_HOSTS")?,
            allowed_origins: list("ALLOWED_ORIGINS")?,
            api_key: variable("MCP_APPS_API_KEY")?,
            rate_limit_per_minute: variable("RATE_LIMIT_PER_MINUTE")?.unwrap_or(local.rate_limit_per_minute),
            single_template: variable("SINGLE_TEMPLATE")?.unwrap_or(false),
            ..local
        })
    }

    /// The public URL of one of the server's routes; `path` starts with a slash.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.public_url.as_str().trim_end_matches('/'))
    }

    /// The frontend, unless hosts could not load it: a public https page cannot frame a private or plain one.
    pub fn frame_url(&self) -> Option<&Url> {
        let is_public_https = |url: &Url| url.scheme() == "https" && !is_loopback(url);
        self.frontend_url.as_ref().filter(|frontend| is_public_https(frontend) || !is_public_https(&self.public_url))
    }
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

pub(crate) fn localhost(port: u16) -> Url {
    Url::parse(&format!("http://localhost:{port}")).expect("any port makes a valid URL")
}

pub(crate) fn load_dotenv() -> anyhow::Result<()> {
    match dotenvy::from_path(".env") {
        Err(error) if !error.not_found() => Err(error).context("cannot read .env"),
        _ => Ok(()),
    }
}

pub(crate) fn variable<T: FromStr<Err: Display>>(name: &str) -> anyhow::Result<Option<T>> {
    let text = env::var(name).ok().filter(|text| !text.trim().is_empty());
    text.map(|text| text.trim().parse().map_err(|error| anyhow!("{name} is not valid: {error}"))).transpose()
}

pub(crate) fn web_url(name: &str) -> anyhow::Result<Option<Url>> {
    let url: Option<Url> = variable(name)?;
    let is_web = url.as_ref().is_none_or(|url| ["http", "https"].contains(&url.scheme()));
    anyhow::ensure!(is_web, "{name} must start with http:// or https://");
    Ok(url)
}

fn list(name: &str) -> anyhow::Result<Vec<String>> {
    let text: String = variable(name)?.unwrap_or_default();
    Ok(text.split([',', ' ']).filter(|item| !item.is_empty()).map(String::from).collect())
}
