//! A company in a folder of its own: the real command for the admin, and a real server whose clock a test sets.
//!
//! Its database is SQLite, or a fresh one on the server that `TEST_POSTGRES_URL` names.

mod database;
pub mod pdf;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
    sync::{Arc, Mutex},
};

use chrono::{DateTime, TimeDelta, Utc};
pub use database::Database;
use employee_portal::{
    Portal,
    db::{Json, Purpose},
    demo, server,
};
use mcp_app_kit::{
    http::{Listener, Shutdown},
    testing::{Client, TestServer},
};
use portal_config::{Layers, Settings};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Odile manages Hugo, Cleo, Gita and Pavel. Hugo manages Mina, Ines and Dov.
pub const PEOPLE: &str = "\
Employee ID,Name,Email,Job Title,Department,Manager ID,Hire Date,Country
odile,Odile Varga,odile@example.com,Chief Executive,Leadership,,2015-01-05,US
hugo,Hugo Ferreira,hugo@example.com,Engineering Manager,Engineering,odile,2018-03-05,US
mina,Mina Aldane,Mina@Example.com,Firmware Engineer,Engineering,hugo,2021-06-07,US
ines,Inés Calloway,ines@example.com,Test Engineer,Engineering,hugo,2022-01-10,US
dov,Dov Lindqvist,dov@example.com,Field Engineer,Engineering,hugo,2020-09-14,GB
cleo,Cleo Marchetti,cleo@example.com,Finance Lead,Finance,odile,2019-02-04,US
gita,Gita Rudkin,gita@example.com,Head of People,People,odile,2017-05-02,US
pavel,Pavel Ringwood,pavel@example.com,Payroll Clerk,Finance,odile,2023-04-03,US
";
pub const PAY_HEADER: &str = "Employee ID,Pay Date,Kind,Description,Amount,Currency\n";

pub struct Company {
    pub folder: TempDir,
    pub database: Database,
    pub time_zone: &'static str,
}

impl Company {
    pub fn empty() -> Self {
        let folder = TempDir::new().unwrap();
        Self { database: Database::fresh(folder.path()), folder, time_zone: "UTC" }
    }

    /// [`PEOPLE`], with Cleo in finance, Gita as admin and Pavel in payroll.
    pub fn staffed() -> Self {
        let company = Self::empty();
        company.import("people", PEOPLE, "");
        for grant in ["cleo finance", "gita admin", "pavel payroll"] {
            company.ok(&format!("role grant {grant}"));
        }
        company
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Sets `config/portal.toml`, for commands and for servers started after this.
    pub fn configure(&self, toml: &str) {
        self.write("config/portal.toml", toml);
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_employee-portal"));
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.folder)
            .env_clear()
            .env("DATABASE_URL", &self.database.url)
            .env("TIME_ZONE", self.time_zone);
        command
    }

    /// The standard output of a command that must succeed.
    pub fn ok(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let stdout = String::from_utf8(stdout).unwrap();
        let stderr = String::from_utf8_lossy(&stderr);
        assert!(status.success(), "{arguments} failed:\n{stdout}{stderr}");
        stdout
    }

    /// All output of a command that must fail, without a panic.
    pub fn fails(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let output = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{arguments} ended with {status}:\n{output}");
        output
    }

    pub fn import(&self, kind: &str, content: impl AsRef<[u8]>, flags: &str) -> String {
        self.write(&format!("{kind}.csv"), content);
        self.ok(&format!("import {kind} {kind}.csv {flags}"))
    }

    pub fn import_fails(&self, kind: &str, content: impl AsRef<[u8]>, flags: &str) -> String {
        self.write(&format!("{kind}.csv"), content);
        self.fails(&format!("import {kind} {kind}.csv {flags}"))
    }

    /// Imports and releases rows in the plain format. Those that restate a run correct it.
    pub fn pay(&self, rows: &str) -> String {
        self.import("pay", format!("{PAY_HEADER}{rows}"), "--release --accept")
    }

    pub fn key(&self, employee: &str) -> String {
        self.ok(&format!("key create --employee {employee}")).trim().into()
    }

    pub async fn serve(&self) -> Running<'_> {
        self.start(Purpose::Real).await
    }

    pub async fn demo(&self) -> Running<'_> {
        self.start(Purpose::Demo).await
    }

    async fn start(&self, purpose: Purpose) -> Running<'_> {
        let listener = Listener::bind("127.0.0.1", 0, "PORT").unwrap();
        let environment = [
            ("DATABASE_URL", self.database.url.clone()),
            ("PORT", listener.address().port().to_string()),
            ("TIME_ZONE", self.time_zone.into()),
        ];
        let environment = environment.map(|(name, value)| (name.to_owned(), value)).into();
        let settings =
            Settings::new(&Layers::load(purpose == Purpose::Demo, self.folder.path(), environment).unwrap()).unwrap();
        let now = Arc::new(Mutex::new("2027-02-10T09:00:00Z".parse().unwrap()));
        let clock = now.clone();
        let portal = Portal::open(settings, purpose, Arc::new(move || *clock.lock().unwrap())).await.unwrap();
        if portal.is_demo {
            demo::seed(&portal).await.unwrap();
        }
        let server = TestServer::on(listener, server::assemble(&portal));
        Running { url: server.url.clone(), company: self, server, portal, now, background: Shutdown::default() }
    }
}

/// Its clock starts on 10 February 2027, and moves only when a test moves it.
pub struct Running<'a> {
    pub url: String,
    pub server: TestServer,
    pub portal: Arc<Portal>,
    company: &'a Company,
    now: Arc<Mutex<DateTime<Utc>>>,
    background: Shutdown,
}

impl Running<'_> {
    pub fn anonymous(&self) -> Client {
        self.server.client()
    }

    /// An MCP client with a new key of this employee's.
    pub fn client(&self, employee: &str) -> Client {
        self.anonymous().with_key(&self.company.key(employee))
    }

    pub fn set_clock(&self, moment: &str) {
        *self.now.lock().unwrap() = moment.parse().unwrap();
    }

    pub fn advance(&self, by: TimeDelta) {
        *self.now.lock().unwrap() += by;
    }

    /// What the undelivered webhook messages tell this person, as `waiting C-1001`.
    pub async fn news_for(&self, employee: &str) -> Vec<String> {
        let sql = "SELECT payload FROM jobs WHERE kind = 'webhook' ORDER BY payload";
        let jobs: Vec<Json<Value>> = self.portal.db.all(sql, &[]).await.unwrap();
        let theirs = jobs.iter().filter(|Json(job)| job["recipients"].as_array().unwrap().contains(&employee.into()));
        let words = |Json(job): &Json<Value>| {
            ["news", "request", "pay_date"].iter().filter_map(|it| job[it].as_str()).collect::<Vec<_>>().join(" ")
        };
        theirs.map(words).collect()
    }

    /// What a widget's link to this gives.
    pub async fn download(&self, client: &Client, kind: &str, id: &Value) -> Vec<u8> {
        let link = client.call("get_download_link", json!({ "kind": kind, "id": id })).await;
        let token = link["url"].as_str().unwrap().rsplit('/').next().unwrap();
        let response = self.anonymous().get(&format!("/downloads/{token}")).send().await.unwrap();
        response.error_for_status().unwrap().bytes().await.unwrap().into()
    }

    /// Runs jobs as they fall due.
    pub fn start_background_work(&self) {
        server::start_background_work(&self.portal, &self.background);
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.background.begin();
    }
}

#[track_caller]
pub fn assert_contains(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}

/// Waits for background work.
pub async fn eventually(holds: impl AsyncFn() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), waiting).await.expect("it never came about");
}
