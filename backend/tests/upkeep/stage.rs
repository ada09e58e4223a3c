//! A served company with an inbox, and servers that stand in for other systems.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Read},
    sync::{Arc, Mutex},
};

use chrono::TimeDelta;
use mcp_app_kit::http::{Listener, Shutdown};
use poem::{Endpoint, EndpointExt, Request, endpoint::make};
use serde_json::Value;

use crate::{
    sign_in::actors::{Browser, Page},
    support::{Company, Running, eventually},
};

pub struct Fake {
    pub url: String,
    shutdown: Shutdown,
}

impl Fake {
    pub fn start(endpoint: impl Endpoint + 'static) -> Self {
        let (listener, shutdown) = (Listener::bind("127.0.0.1", 0, "PORT").unwrap(), Shutdown::default());
        let url = format!("http://{}", listener.address());
        tokio::spawn(listener.serve(endpoint.map_to_response().boxed(), &shutdown));
        Self { url, shutdown }
    }
}

impl Drop for Fake {
    fn drop(&mut self) {
        self.shutdown.begin();
    }
}

pub struct Stage {
    pub company: Company,
    events: Arc<Mutex<Vec<Value>>>,
    _webhook: Fake,
}

impl Stage {
    /// Its webhook is heard, and `toml` comes last in its settings.
    pub fn new(company: Company, toml: &str) -> Self {
        let events = Arc::<Mutex<Vec<Value>>>::default();
        let heard = events.clone();
        let webhook = Fake::start(make(move |request: Request| {
            let heard = heard.clone();
            async move {
                let event = request.into_body().into_json().await.unwrap();
                heard.lock().unwrap().push(event);
            }
        }));
        let inbox = company.write("inbox/.keep", "").parent().unwrap().to_owned();
        company.configure(&format!("inbox = {inbox:?}\nwebhook_url = {:?}\n{toml}", webhook.url));
        Self { company, events, _webhook: webhook }
    }

    pub async fn serve(&self) -> Running<'_> {
        let portal = self.company.serve().await;
        portal.start_background_work();
        portal
    }

    pub fn heard(&self, event: &str) -> usize {
        self.events.lock().unwrap().iter().filter(|it| it["event"] == event).count()
    }

    pub async fn browser(&self, portal: &Running<'_>, employee: &str) -> Browser {
        let browser = Browser::new(&portal.url);
        assert_eq!(
            browser.post("/portal/sign-in", &[("key", &self.company.key(employee))]).await.redirect(),
            "/portal"
        );
        browser
    }

    /// Writes the files, dated by the portal's clock, and lets time pass until it has taken them.
    pub async fn put(&self, portal: &Running<'_>, files: &[(&str, &str)]) {
        let write = |(name, content): &(&str, &str)| {
            let path = self.company.write(&format!("inbox/{name}"), content);
            fs::File::options().write(true).open(&path).unwrap().set_modified(portal.portal.now().into()).unwrap();
            path
        };
        let paths: Vec<_> = files.iter().map(write).collect();
        eventually(async || {
            portal.advance(TimeDelta::seconds(2));
            paths.iter().all(|path| !path.exists())
        })
        .await;
    }

    pub async fn deliver(&self, portal: &Running<'_>, files: &[(&str, &str)]) {
        self.put(portal, files).await;
        settled(portal).await;
    }
}

/// Waits until each file has been tried, and each job that is due has run.
pub async fn settled(portal: &Running<'_>) {
    let sql = "SELECT 1 FROM arrivals WHERE is_due = 1 UNION ALL
        SELECT 1 FROM jobs WHERE due_at <= $1 OR attempts > 0";
    let now = employee_portal::params![portal.portal.now().timestamp()];
    eventually(async || !portal.portal.db.has_row(sql, &now).await.unwrap()).await;
}

pub async fn count(portal: &Running<'_>, rows: &str) -> i64 {
    portal.portal.db.one(&format!("SELECT COUNT(*) FROM {rows}"), &[]).await.unwrap()
}

/// The text of the status page's first section.
pub async fn status(browser: &Browser) -> String {
    let page = browser.get("/portal/admin").await.body;
    let section = page.split("<section id=\"status\">").nth(1).unwrap().split("</section>").next().unwrap();
    section.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect()
}

pub async fn submit(browser: &Browser, path: &str, fields: &[(&str, &str)]) -> Page {
    browser.post(path, &[&[("csrf", browser.csrf_token().await.as_str())], fields].concat()).await
}

pub fn unzipped(bytes: impl AsRef<[u8]>) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = zip.len();
    let read = |at| {
        let (mut file, mut content) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        (file.name().unwrap().to_string(), String::from_utf8_lossy(&content).into_owned())
    };
    (0..count).map(read).collect()
}
