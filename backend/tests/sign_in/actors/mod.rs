//! The parties to a sign-in: a browser, a chat host and the company's provider.

mod browser;
mod host;
mod provider;
mod upload;

use std::ops::Deref;

pub use browser::{Browser, Page};
pub use host::{CHATGPT, Host, Tokens, VERIFIER};
pub use provider::{CLIENT_SECRET, Provider, account};
use serde_json::{Value, json};

use crate::support::{Company, Running};

/// Only a name: each request goes to the test's own port. It stays the same when a server is started again.
pub const PUBLIC_URL: &str = "https://portal.example";
pub const RESOURCE: &str = "https://portal.example/mcp";

/// A staffed company with company sign-in.
pub struct Office {
    pub company: Company,
    pub provider: Provider,
}

impl Office {
    pub fn new() -> Self {
        Self::with("")
    }

    pub fn with(toml: &str) -> Self {
        let office = Self { company: Company::staffed(), provider: Provider::start() };
        office.reconfigure(toml);
        office
    }

    pub fn reconfigure(&self, toml: &str) {
        self.configure(&format!("public_url = {PUBLIC_URL:?}\n{}{toml}", self.provider.settings()));
    }

    /// A newly registered chat host, and its tokens for this employee.
    pub async fn connect(&self, portal: &Running<'_>, employee: &str) -> (Host, Tokens) {
        let host = Host::register(&portal.url).await;
        let tokens = host.sign_in(&self.provider, account(employee)).await;
        (host, tokens)
    }

    /// A browser that is signed in to `/portal`.
    pub async fn web_session(&self, url: &str, employee: &str) -> Browser {
        let browser = Browser::new(url);
        let departure = browser.post("/portal/sign-in", &[]).await;
        assert_eq!(browser.get(&self.provider.sign_in(&departure, account(employee))).await.redirect(), "/portal");
        browser
    }
}

impl Deref for Office {
    type Target = Company;

    fn deref(&self) -> &Company {
        &self.company
    }
}

/// The employee whom `/mcp` takes this credential for, or `None` if it is refused.
pub async fn holder(portal: &Running<'_>, credential: &str) -> Option<String> {
    match portal.anonymous().with_key(credential).try_call("get_employee_info", json!({})).await {
        Ok(info) => Some(info["id"].as_str().unwrap().into()),
        Err(refusal) => {
            assert_eq!(refusal["code"], "unauthorized", "{refusal}");
            None
        }
    }
}

pub async fn rows(portal: &Running<'_>, table: &str) -> i64 {
    portal.portal.db.one(&format!("SELECT COUNT(*) FROM {table}"), &[]).await.unwrap()
}

#[track_caller]
pub fn assert_oauth_error(reply: &Page, status: u16, error: &str) {
    assert_eq!((reply.status, &reply.json()["error"]), (status, &Value::from(error)), "{}", reply.body);
}
