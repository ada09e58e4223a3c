//! What a sign-in leaves behind: in the database, the log and the audit trail.

use std::{
    fs,
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Stdio},
    time::Duration,
};

use chrono::TimeDelta;
use employee_portal::db::{Database, Purpose};
use mcp_app_kit::testing::Client;
use serde_json::json;

use super::actors::*;
use crate::support::assert_contains;

/// The real command, since only it writes a log.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

async fn everything_stored(url: &str) -> String {
    if let Some(file) = url.strip_prefix("sqlite://") {
        let bytes = [fs::read(file).unwrap(), fs::read(format!("{file}-wal")).unwrap()].concat();
        return String::from_utf8_lossy(&bytes).into();
    }
    let sql = "SELECT string_agg(query_to_xml('SELECT * FROM ' || tablename, true, false, '')::text, '')
        FROM pg_tables WHERE schemaname = current_schema()";
    Database::open(url, Purpose::Existing).await.unwrap().one(sql, &[]).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_secret_is_stored_or_logged_in_clear() {
    let office = Office::with("log_level = \"debug\"");
    // Below the range from which the system picks, or a test beside this one could be given it first.
    let port = (19_000..20_000).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap();
    let (url, log_file) = (format!("http://127.0.0.1:{port}"), office.write("portal.log", ""));
    let mut command = office.command("serve --only backend");
    command.env("PORT", port.to_string()).stdout(Stdio::piped()).stderr(fs::File::create(&log_file).unwrap());
    let mut server = Process(command.spawn().unwrap());
    assert_contains(BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap(), "is running");

    let host = Host::register_as(&url, "Chat", CHATGPT, "client_secret_post").await;
    let code = host.code(&office.provider, account("mina")).await;
    let first = Tokens::of(&host.exchange(&code, &[]).await);
    let second = Tokens::of(&host.refresh(&first.refresh).await);
    let (key, browser) = (office.key("mina"), office.web_session(&url, "mina").await);
    for credential in [&second.access, &key] {
        Client::new(&url).with_key(credential).call("get_employee_info", json!({})).await;
    }
    Client::new(&url).with_key(&second.refresh).refused("get_employee_info", json!({})).await;
    assert_eq!(host.authorize(&office.provider, json!({ "sub": "someone", "aud": "another-app" })).await.status, 403);
    let state = host.consent(&browser).await.parameter("state").unwrap();

    let (stored, log) = (everything_stored(&office.database.url).await, fs::read_to_string(log_file).unwrap());
    assert!(stored.contains("account-mina") && stored.contains(&host.id), "the sign-in is not in what was read");
    assert_contains(&log, "get_employee_info");
    assert_contains(&log, "a sign-in failed at the identity provider");
    let mut secrets = vec![code, first.access, first.refresh, second.access, second.refresh, key, state, host.secret];
    secrets.extend(["__Host-portal_session", "__Host-portal_browser"].map(|name| browser.cookie(name).unwrap()));
    secrets.extend([VERIFIER, CLIENT_SECRET].map(String::from));
    secrets.extend(office.provider.state().issued.clone());
    for (at, secret) in secrets.iter().enumerate() {
        assert!(!stored.contains(secret), "secret {at} is in the database");
        assert!(!log.contains(secret), "secret {at} is in the log");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn pruning_deletes_what_has_expired_and_nothing_else() {
    let office = Office::new();
    let portal = office.serve().await;
    let (host, _) = office.connect(&portal, "mina").await;
    host.consent(&office.web_session(&portal.url, "mina").await).await;
    Host::register(&portal.url).await;
    let key = office.key("mina");
    portal.advance(TimeDelta::days(31));
    let live = host.sign_in(&office.provider, account("hugo")).await;
    let counts = async || {
        let tables = ["grants", "credentials", "oauth_clients", "sign_in_attempts"];
        futures_util::future::join_all(tables.map(|table| rows(&portal, table))).await
    };
    assert_eq!(counts().await, [4, 8, 2, 1]);

    portal.start_background_work();
    let pruned = async {
        while rows(&portal, "sign_in_attempts").await > 0 {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(20), pruned).await.unwrap();
    assert_eq!(counts().await, [2, 4, 1, 0]);
    assert!(holder(&portal, &key).await.is_some() && holder(&portal, &live.access).await.is_some());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_audit_trail_says_who_what_when_and_through_which_client() {
    let office = Office::new();
    office.pay("mina,2027-01-25,earning,Salary,4321.09,USD\n");
    let portal = office.serve().await;
    let host = Host::register_as(&portal.url, "web page", CHATGPT, "none").await;
    let tokens = host.sign_in(&office.provider, account("mina")).await;
    let (client, tick) = (portal.anonymous().with_key(&tokens.access), || portal.advance(TimeDelta::seconds(1)));
    tick();
    client.call("get_payslip", json!({})).await;
    tick();
    client.over(mcp_app_kit::testing::Transport::Rest).refused("get_repayments", json!({})).await;
    tick();
    host.post("/oauth/revoke", &[("token", &tokens.access)]).await;
    tick();
    office.web_session(&portal.url, "mina").await;

    let trail = office.ok("audit --actor mina");
    let entries: Vec<_> = trail.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!(
        entries,
        [
            "2027-02-10T09:00:00.000Z,mina,web page at chatgpt.com,sign_in.client",
            "2027-02-10T09:00:01.000Z,mina,web page at chatgpt.com,pay.read_payslip",
            "2027-02-10T09:00:02.000Z,mina,web page at chatgpt.com,refused.forbidden",
            "2027-02-10T09:00:03.000Z,mina,web page at chatgpt.com,sign_out.client",
            "2027-02-10T09:00:04.000Z,mina,web page,sign_in.web",
        ]
    );
    assert!(!office.ok("audit").contains("4321.09"));
}

#[tokio::test(flavor = "multi_thread")]
async fn wrong_credentials_leave_one_entry_a_second() {
    let office = Office::new();
    let portal = office.serve().await;
    for wait in [0, 0, 0, 1, 0] {
        portal.advance(TimeDelta::seconds(wait));
        assert_eq!(holder(&portal, "wrong").await, None);
    }
    assert_eq!(office.ok("audit --action refused").matches("refused.credential").count(), 2);
}
