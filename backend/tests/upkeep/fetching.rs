//! Feeds, against a vendor that pages, throttles, hangs and loops.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use poem::{IntoResponse, Request, Response, endpoint::make, http::StatusCode, web::Json};
use serde_json::{Value, json};

use super::stage::*;
use crate::support::{Company, PEOPLE, assert_contains};

fn rows(page: usize) -> Vec<Value> {
    let row = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        json!({ "employeeNumber": cells[0], "displayName": cells[1], "workEmail": cells[2], "jobTitle": "Fetched", "department": null })
    };
    PEOPLE.lines().skip(1 + (page - 1) * 3).take(3).map(row).collect()
}

async fn vendor(request: Request, calls: Arc<AtomicUsize>) -> Response {
    let page: usize = request.uri().query().and_then(|it| it.strip_prefix("page=")?.parse().ok()).unwrap_or(1);
    let path = request.uri().path();
    let paged = |next: Option<String>, total: usize| {
        Json(json!({ "data": rows(page), "pagination": { "total_records": total, "next_page": next } })).into_response()
    };
    let next = (page < 3).then(|| format!("{path}?page={}", page + 1));
    let credentials = if path == "/linked" { "Bearer secret" } else { "Basic a2V5Ong=" };
    match path {
        _ if request.header("authorization") != Some(credentials) => StatusCode::UNAUTHORIZED.into(),
        _ if request.header("accept") != Some("application/json") => "<report/>".into(),
        "/pages" if page == 2 && calls.fetch_add(1, Ordering::Relaxed) == 0 => {
            StatusCode::TOO_MANY_REQUESTS.with_header("retry-after", "1").into_response()
        }
        "/pages" => paged(next, 8),
        "/linked" => Json(rows(page))
            .with_header("link", next.map_or(String::new(), |it| format!("<{it}>; rel=\"next\"")))
            .into_response(),
        "/csv" => PEOPLE.into(),
        "/short" => paged(next.filter(|_| page < 2), 8),
        "/loops" => paged(Some("/loops".into()), 8),
        "/away" => paged(
            Some(format!("http://localhost:{}/pages", request.local_addr().as_socket_addr().map_or(1, |it| it.port()))),
            8,
        ),
        "/busy" => StatusCode::SERVICE_UNAVAILABLE.with_header("retry-after", "7200").into_response(),
        "/login" => "<html>Sign in</html>".into(),
        _ => std::future::pending().await,
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_comes_whole_or_not_at_all() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let fake = Fake::start(make(move |request| vendor(request, counted.clone())));
    let feed = |name: &str| {
        let access = match name {
            "linked" => "token = \"secret\"",
            "wrong" => "user = \"other\"",
            _ => "user = \"key\"\npassword = \"x\"",
        };
        format!("[feeds.{name}]\nurl = \"{}/{name}\"\ntimeout_seconds = 6\n{access}\n", fake.url)
    };
    let feeds = ["pages", "linked", "csv", "short", "loops", "away", "busy", "login", "hangs", "wrong"].map(feed);
    let stage = Stage::new(Company::staffed(), &feeds.concat());
    let portal = stage.serve().await;
    crate::support::eventually(async || count(&portal, "feed_faults").await + count(&portal, "arrivals").await == 10)
        .await;
    settled(&portal).await;
    let faults: Vec<String> =
        portal.portal.db.all("SELECT name || ' ' || fault FROM feed_faults ORDER BY name", &[]).await.unwrap();
    let expected =
        "away other_site, busy throttled, hangs timed_out, login no_rows, loops loops, short incomplete, wrong refused";
    assert_eq!((faults.join(", "), calls.load(Ordering::Relaxed)), (expected.into(), 2));
    assert_eq!(count(&portal, "arrivals WHERE state = 'asks'").await, 3, "each is the first file of its source");
    assert_eq!(count(&portal, "arrivals WHERE digest = (SELECT digest FROM arrivals WHERE name = 'pages')").await, 2);
    let wait = "jobs WHERE id = 'feed busy' AND due_at >= ";
    assert_eq!(count(&portal, &format!("{wait}{}", portal.portal.now().timestamp() + 7200)).await, 1);

    let gita = stage.browser(&portal, "gita").await;
    let shown = status(&gita).await;
    assert_contains(&shown, "Nothing comes from wrong: its server refuses");
    assert!(!shown.contains("127.0.0.1") && !shown.contains("secret"));
    let id: String = portal.portal.db.one("SELECT id FROM arrivals WHERE name = 'pages'", &[]).await.unwrap();
    let mut first = gita.open_waiting().await;
    first.round["upload"] = format!("waiting:{id}").into();
    assert_eq!(first.apply("import").await["is_done"], true);
    assert_eq!(count(&portal, "employees WHERE job_title = 'Fetched' AND department IS NOT NULL").await, 8);

    portal.advance(chrono::TimeDelta::days(1));
    settled(&portal).await;
    assert_eq!(count(&portal, "arrivals WHERE name = 'pages' AND state = 'imported'").await, 2);
    assert_eq!(count(&portal, "arrivals WHERE name = 'csv'").await, 1, "a waiting report is not stored again");
}

#[test]
fn credentials_are_sent_only_over_https() {
    let company = Company::staffed();
    company.configure("[feeds.hr]\nurl = \"http://hr.example/report\"\ntoken = \"secret\"");
    assert_contains(company.fails("status"), "feeds.hr.url must be https");
}
