use std::{collections::BTreeMap, sync::Mutex};

use cookie::Cookie;
use mcp_app_kit::testing::Client;
use reqwest::{RequestBuilder, header::HeaderMap};
use serde_json::Value;
use url::Url;

use crate::support::assert_contains;

/// Keeps cookies, sends them to every path, and follows no redirect.
pub struct Browser {
    pub http: Client,
    cookies: Mutex<BTreeMap<String, String>>,
}

impl Browser {
    pub fn new(url: &str) -> Self {
        Self { http: Client::new(url), cookies: Mutex::default() }
    }

    /// The same cookies, at this server or another.
    pub fn copy_at(&self, url: &str) -> Self {
        Self { http: Client::new(url), cookies: self.cookies.lock().unwrap().clone().into() }
    }

    pub fn cookie(&self, name: &str) -> Option<String> {
        self.cookies.lock().unwrap().get(name).cloned()
    }

    pub async fn get(&self, path: &str) -> Page {
        self.send(self.http.get(path)).await
    }

    pub async fn post(&self, path: &str, form: &[(&str, &str)]) -> Page {
        self.send(self.http.post(path).form(form)).await
    }

    fn with_cookies(&self, request: RequestBuilder) -> RequestBuilder {
        let pairs: Vec<_> =
            self.cookies.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect();
        request.header("cookie", pairs.join("; "))
    }

    pub async fn download(&self, path: &str) -> Vec<u8> {
        let response = self.with_cookies(self.http.get(path)).send().await.unwrap();
        response.error_for_status().unwrap().bytes().await.unwrap().into()
    }

    pub async fn send(&self, request: RequestBuilder) -> Page {
        let page = Page::of(self.with_cookies(request)).await;
        for header in page.headers.get_all("set-cookie") {
            let cookie = Cookie::parse(header.to_str().unwrap()).unwrap();
            let mut jar = self.cookies.lock().unwrap();
            match cookie.value() {
                "" => jar.remove(cookie.name()),
                value => jar.insert(cookie.name().into(), value.into()),
            };
        }
        page
    }

    pub async fn csrf_token(&self) -> String {
        self.get("/portal/apps").await.field("csrf")
    }

    pub async fn is_signed_in(&self) -> bool {
        let page = self.get("/portal").await;
        page.status == 200 || {
            assert_contains(page.redirect(), "/portal/sign-in");
            false
        }
    }
}

pub struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Page {
    pub async fn of(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        Self { status, headers, body: response.text().await.unwrap() }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    /// The page without its style.
    pub fn content(&self) -> &str {
        self.body.split_once("<body").map_or(&self.body, |(_, content)| content)
    }

    /// Always a 303, since a 307 would send a form on to the next site.
    #[track_caller]
    pub fn redirect(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.content());
        self.header("location")
    }

    /// A parameter of the address that this redirects to.
    #[track_caller]
    pub fn parameter(&self, name: &str) -> Option<String> {
        let url = Url::parse(self.redirect()).unwrap();
        url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    /// The value of the first form field of this name.
    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        let start = format!("name=\"{name}\" value=\"");
        assert_contains(self.content(), &start);
        self.body.split_once(&start).unwrap().1.split('"').next().unwrap().into()
    }

    #[track_caller]
    pub fn assert_shows(&self, status: u16, text: &str) {
        assert_eq!((self.status, self.header("location")), (status, ""), "{}", self.content());
        assert_contains(self.content(), text);
    }
}
