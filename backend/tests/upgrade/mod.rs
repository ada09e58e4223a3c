//! A database that the released program wrote, with requests of each kind and status, opens whole.

use std::sync::LazyLock;

use chrono::TimeDelta;
use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use crate::{
    portal::requests::*,
    sign_in::actors::{Host, Office, Provider, Tokens, holder},
    support::{Company, Running, assert_contains, eventually},
};

/// The credentials of that database, and what the released program answered from it.
static RECORDED: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(include_str!("schema-1.json")).unwrap());

fn office_at_schema_1() -> Office {
    let office = Office { company: Company::empty(), provider: Provider::start() };
    office.reconfigure("rate_limit_per_minute = 0");
    let mut rows = include_str!("schema-1.sql").to_owned();
    if office.database.url.starts_with("postgres") {
        rows = rows.replace("X'", r"'\x");
    }
    office.database.execute(&[include_str!("../../migrations/0001_initial.sql"), &rows].concat());
    office
}

/// On the day after the recording.
async fn serve(office: &Office) -> Running<'_> {
    let portal = office.serve().await;
    portal.advance(-TimeDelta::days(38));
    portal
}

fn client(portal: &Running, who: &str) -> Client {
    portal.anonymous().with_key(RECORDED["keys"][who].as_str().unwrap())
}

/// Each value of `old` that `new` lacks or has otherwise. New fields are no difference.
fn differences(old: &Value, new: &Value, path: &str) -> Vec<String> {
    // A flag now names a category as its label does, and a timeline's flags end in a full stop.
    let plain = |text: &str| text.replace("limit for Meals", "limit for meals").trim_end_matches('.').to_owned();
    match (old, new) {
        (Value::Object(old), _) => {
            old.iter().flat_map(|(name, old)| differences(old, &new[name], &format!("{path}/{name}"))).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            old.iter().zip(new).flat_map(|(old, new)| differences(old, new, path)).collect()
        }
        (Value::String(old), Value::String(new)) if plain(old) == plain(new) => Vec::new(),
        _ if old == new => Vec::new(),
        _ => vec![format!("{path}: {old} became {new}")],
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_answer_and_export_is_as_it_was() {
    let office = office_at_schema_1();
    for (command, output) in RECORDED["commands"].as_object().unwrap().iter().filter(|(it, _)| *it != "audit") {
        let sorted = |text: &str| text.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(sorted(&office.ok(command)), sorted(output.as_str().unwrap()), "{command}");
    }
    assert!(office.ok("audit --until 2027-01-02").starts_with(RECORDED["commands"]["audit"].as_str().unwrap()));

    let portal = serve(&office).await;
    let mut statuses = std::collections::BTreeSet::new();
    for answer in RECORDED["answers"].as_array().unwrap() {
        let tool = answer["tool"].as_str().unwrap();
        let new = client(&portal, answer["who"].as_str().unwrap()).call(tool, answer["arguments"].clone()).await;
        let mut old = answer["result"].clone();
        // The directory is now in alphabetical order.
        if let Some(people) = old.get_mut("people").and_then(Value::as_array_mut) {
            people.sort_by_key(|person| person["name"].to_string());
        }
        let mut changed = differences(&old, &new, "");
        // A profile change no longer has a currency, and changed details are no longer in alphabetical order.
        changed.retain(|change| !change.starts_with("/changed_here/field"));
        // Nobody is shown a file's name, or a net of zero for a month without a payslip.
        changed.retain(|change| !change.contains("/source/name") && change != r#"/months/net: "0.00" became null"#);
        changed.retain(|change| !change.ends_with(r#"/currency: "USD" became "XXX""#));
        // A receipt that is for no line no longer counts for one, and the flag says so.
        changed.retain(|change| !change.ends_with(r#"One receipt is for no line.""#));
        // German staff no longer get US miles.
        changed.retain(|change| change != r#"/claim/distance_unit: "mi" became "km""#);
        assert_eq!(changed, [""; 0], "{tool} {}", answer["arguments"]);
        statuses.extend(new["status"].as_str().map(String::from));
    }
    assert_eq!(statuses.len(), portal_model::Status::ALL.len());
}

#[tokio::test(flavor = "multi_thread")]
async fn keys_sign_ins_files_and_unsent_notifications_survive() {
    let office = office_at_schema_1();
    let portal = serve(&office).await;
    let recorded = |name: &str| RECORDED["chat"][name].as_str().unwrap().to_owned();
    assert_eq!(holder(&portal, RECORDED["keys"]["lars"].as_str().unwrap()).await, None, "he had left");
    assert_eq!(holder(&portal, &recorded("access_token")).await.unwrap(), "mina");
    let cookie = format!("__Host-portal_session={}", RECORDED["session_cookie"].as_str().unwrap());
    let page = portal.anonymous().get("/portal/apps").header("cookie", cookie).send().await.unwrap();
    assert_contains(page.text().await.unwrap(), "Chat at chatgpt.com");
    let host = Host {
        url: portal.url.clone(),
        id: recorded("client_id"),
        secret: recorded("client_secret"),
        redirect_uri: String::new(),
    };
    let refreshed = Tokens::of(&host.refresh(&recorded("refresh_token")).await);
    office.ok(&format!("client remove {}", host.id));
    assert_eq!(holder(&portal, &refreshed.access).await, None, "the sign-in ends with its client");

    let mina = client(&portal, "mina");
    let receipt = mina.call("get_request", json!({ "id": "C-1005" })).await["claim"]["receipts"][0].take();
    assert_eq!(receipt["line"], Value::Null);
    let form = mina.call("get_payroll", json!({})).await["tax_forms"][0].take();
    for (kind, file, start) in [("receipt", receipt, &b"\x89PNG"[..]), ("tax_form", form, b"%PDF-1.4 a tax form")] {
        let link = mina.call("get_download_link", json!({ "kind": kind, "id": file["id"] })).await;
        let path = link["url"].as_str().unwrap().strip_prefix("https://portal.example").unwrap();
        assert!(mina.get(path).send().await.unwrap().bytes().await.unwrap().starts_with(start), "{kind}");
    }
    assert_eq!(portal.news_for("odile").await, ["waiting C-1009"]);
    let sql = "SELECT payload FROM jobs WHERE kind = 'mail'";
    let mail: Value = serde_json::from_str(&portal.portal.db.one::<String>(sql, &[]).await.unwrap()).unwrap();
    assert_eq!(
        (&mail["news"], &mail["request"], &mail["recipients"]),
        (&json!("waiting"), &json!("C-1009"), &json!(["odile"]))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn work_goes_on_from_where_it_stood() {
    let office = office_at_schema_1();
    let portal = serve(&office).await;
    let [mina, dov, cleo] = ["mina", "dov", "cleo"].map(|who| client(&portal, who));
    assert_eq!(mina.call("find_colleague", json!({ "query": "qvist" })).await["people"][0]["name"], "Dov Lindqvist");
    let returned = submit(&dov, &json!({ "id": "C-1008" })).await;
    let stretches = &returned["claim"]["lines"][0]["working_facts"][0]["stretches"];
    assert_eq!(*stretches, json!([["10", "0.55"], ["20.5", "0.25"]]), "the earlier claim's miles still count");
    let line = json!({ "date": "2026-12-14", "category": "ground", "description": "Taxi", "amount": "80.00" });
    assert_eq!(
        draft(&mina, json!([line])).await["flag_facts"][0],
        json!({ "is": "repeats_claim", "line": 1, "claim": "C-1005" })
    );
    let flight = json!({ "date": "2026-12-14", "category": "airfare", "description": "Flight", "amount": "1234.50" });
    let retry = json!({ "title": "Site visit", "lines": [line, flight], "idempotency_key": "first" });
    assert_eq!(mina.call("save_claim", retry).await["id"], "C-1005");
    approve(&cleo, &reload(&cleo, &json!({ "id": "C-1005" })).await).await;
    assert_eq!(cleo.call("create_batch", json!({})).await["batches"][0]["totals"][0]["total"], "1331.50");
    cleo.call("mark_batch_paid", json!({ "number": 2 })).await;
    assert_eq!(reload(&mina, &json!({ "id": "C-1013" })).await["status"], "paid");
    office.ok("run withdraw 2");
    assert_eq!(reload(&mina, &json!({ "id": "C-1017" })).await["flag_facts"][0]["is"], "payslip_taken_back");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_failed_upgrade_leaves_the_database_as_it_was() {
    let office = office_at_schema_1();
    office.database.execute(r#"UPDATE requests SET flags = '["Written by hand."]' WHERE id = 'C-1026'"#);
    assert_contains(office.fails("run list"), "left as it was: cannot read C-1026");
    // This statement needs schema 1's columns, and the upgrade after it fails if any of its tables is there already.
    office.database.execute("UPDATE requests SET flags = '[]', body = body, timeline = timeline WHERE id = 'C-1026'");
    assert_eq!(office.ok("run list"), RECORDED["commands"]["run list"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_joiner_and_a_stand_in_from_before_the_upgrade_wait_for_their_day() {
    let office = office_at_schema_1();
    office.database.execute("UPDATE employees SET hire_date = '2027-03-01' WHERE id = 'dov'");
    office.database.execute("UPDATE delegations SET from_date = '2027-03-01'");
    let portal = serve(&office).await;
    portal.start_background_work();
    let sql = "SELECT id FROM jobs WHERE due_at = 1803859200 ORDER BY id";
    eventually(async || portal.portal.db.all::<String>(sql, &[]).await.unwrap() == ["delegation hugo", "standing dov"])
        .await;
    assert_eq!(client(&portal, "mina").call("find_colleague", json!({ "query": "dov" })).await["people"], json!([]));
}

#[test]
fn results_that_old_conversations_hold_still_render() {
    let views = portal_frontend::views();
    for answer in RECORDED["answers"].as_array().unwrap() {
        let view = match answer["tool"].as_str().unwrap() {
            "get_employee_info" => "my-info",
            "explain_pay_change" => "pay-change",
            "find_colleague" => "directory",
            "estimate_trip" => "estimate",
            tool => tool.strip_prefix("get_").unwrap(),
        };
        let html = views.render(view, answer["result"].clone(), "de").unwrap();
        let sentences = answer["result"]["flags"].as_array().into_iter().flatten().filter_map(Value::as_str);
        sentences.for_each(|flag| assert_contains(&html, &mcp_app_words::escape(flag)));
    }
}
