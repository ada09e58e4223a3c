//! What hosts are told and shown, and the files that are generated from it. `UPDATE_SNAPSHOTS=1` renews those.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};

use super::requests::*;
use crate::support::{Company, Running};

fn assert_current(path: &str, content: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() && fs::read_to_string(&path).ok().as_deref() != Some(content) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    assert!(committed == content, "{} is out of date: run with UPDATE_SNAPSHOTS=1 and read the diff", path.display());
}

/// Results from the demo company that between them reach each part of each template.
async fn samples(portal: &Running<'_>) -> BTreeMap<&'static str, Vec<Value>> {
    let mina = portal.anonymous();
    let [hugo, cleo, gita] = ["demo-manager", "demo-finance", "demo-admin"].map(|key| mina.with_key(key));
    let journey = json!({
        "destination": "Denver, CO", "start": "2027-02-01T08:00", "end": "2027-02-03T19:00",
        "provided_meals": [{ "date": "2027-02-02", "meal": "lunch", "source": "conference" }],
    });
    let mut per_diem = journey.clone();
    per_diem["category"] = "per_diem".into();
    let abroad = json!({
        "date": "2027-02-04",
        "category": "meals",
        "description": "Dinner in Toronto",
        "amount": "148.00",
        "currency": "CAD",
        "rate": "0.73",
    });
    let drive =
        json!({ "date": "2027-02-05", "category": "mileage", "description": "To the airport", "distance": "84" });
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let request = |id: &str| json!({ "id": id });
    let calls = [
        ("my-info", &mina, "get_employee_info", json!({})),
        ("directory", &mina, "find_colleague", json!({ "query": "engineer" })),
        ("directory", &mina, "find_colleague", json!({ "chart_of": "Hugo Ferreira" })),
        ("directory", &mina, "find_colleague", json!({ "query": "payroll" })),
        ("home", &mina, "get_home", json!({})),
        ("home", &hugo, "get_home", json!({})),
        (
            "handbook",
            &mina,
            "search_handbook",
            json!({ "question": "Do I lose unused days?", "keywords": ["carry over", "paid time off"] }),
        ),
        ("policy", &mina, "read_policy", json!({ "id": "travel-en" })),
        ("policy", &mina, "read_policy", json!({})),
        ("time-off", &mina, "get_time_off", json!({})),
        ("team", &hugo, "get_team", json!({})),
        ("payroll", &mina, "get_payroll", json!({ "year": 2026 })),
        ("payroll", &mina, "get_payroll", json!({ "year": 2020 })),
        ("payslip", &mina, "get_payslip", json!({})),
        ("pay-change", &mina, "explain_pay_change", json!({})),
        ("travel", &mina, "get_travel", json!({})),
        ("travel", &gita, "get_travel", json!({})),
        ("estimate", &mina, "estimate_trip", journey),
        ("approvals", &hugo, "get_approvals", json!({})),
        ("approvals", &hugo, "set_delegate", json!({ "delegate": "E1012", "to": "2027-02-20" })),
        ("repayments", &cleo, "get_repayments", json!({})),
        ("expenses", &cleo, "find_expenses", json!({})),
        ("expenses", &mina, "find_expenses", json!({ "group_by": "month", "from": "2026-01-01" })),
        (
            "estimate",
            &mina,
            "estimate_trip",
            json!({ "scheme": "hmrc", "destination": "Paris", "start": "2027-02-01T08:00", "end": "2027-02-02T19:00" }),
        ),
        ("request", &mina, "get_request", request("C-1006")),
        ("request", &mina, "save_claim", json!({ "title": "February travel", "lines": [per_diem, abroad, drive] })),
        (
            "request",
            &mina,
            "attach_receipt",
            json!({ "id": "C-1008", "upload": { "name": "lunch.png", "base64": PNG } }),
        ),
        ("request", &hugo, "get_request", request("C-1011")),
        ("request", &mina, "save_trip", trip()),
        ("request", &mina, "get_request", request("T-1005")),
        ("request", &mina, "get_request", request("C-1003")),
        ("request", &gita, "get_request", request("P-1013")),
        ("request", &mina, "request_letter", json!({ "purpose": "Renting a flat", "include_salary": true })),
        ("documents", &mina, "get_documents", json!({})),
        ("request", &mina, "update_my_info", json!({ "phone": "+1 312 555 0199" })),
        ("my-info", &mina, "get_employee_info", json!({})),
    ];
    for (view, client, tool, arguments) in calls {
        found.entry(view).or_default().push(client.call(tool, arguments).await);
    }
    found
}

#[tokio::test]
async fn generated_files_are_current_and_controls_name_real_tools() {
    let company = Company::empty();
    let portal = company.demo().await;
    for tool in portal.server.descriptors() {
        assert_current(
            &format!("tests/portal/snapshots/{}.json", tool["name"].as_str().unwrap()),
            &format!("{tool:#}\n"),
        );
    }
    let heading = "# Tools\n\nGenerated from the tool definitions. \
        Each is an MCP tool, and `POST /tools/NAME` over REST. `?` marks an \
        optional argument.\nAmounts are decimal strings and dates are ISO. \
        `/docs` on a running portal shows each result's schema.\n\n";
    assert_current("../docs/tools.md", &format!("{heading}{}", portal.server.reference()));
    let samples = samples(&portal).await;
    assert_eq!(
        samples.keys().copied().collect::<std::collections::BTreeSet<_>>(),
        portal_frontend::views().names().collect()
    );
    for (view, results) in samples {
        let lines: Vec<_> = results.iter().map(Value::to_string).collect();
        assert_current(&format!("../frontend/samples/{view}.json"), &format!("[\n{}\n]\n", lines.join(",\n")));
    }
    assert_eq!(portal.server.problems(), [""; 0]);
}

#[tokio::test]
async fn the_models_catalogue_stays_under_25_tools_and_16_kb() {
    let company = Company::empty();
    let mut tools = company.demo().await.server.descriptors();
    tools.retain(|it| it["_meta"]["ui"]["visibility"] != json!(["app"]));
    let size = |it: &Value| {
        ["name", "description"].map(|key| it[key].as_str().unwrap().len()).iter().sum::<usize>()
            + it["inputSchema"].to_string().len()
    };
    let bytes: usize = tools.iter().map(size).sum();
    assert!(tools.len() < 25 && bytes < 16_000, "{} tools of {bytes} bytes", tools.len());
}

/// The pointer of each string in `value`.
fn strings(value: &Value, at: &str) -> Vec<String> {
    match value {
        Value::String(_) => vec![at.into()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| strings(item, &format!("{at}/{index}"))).collect()
        }
        Value::Object(members) => {
            members.iter().flat_map(|(name, member)| strings(member, &format!("{at}/{name}"))).collect()
        }
        Value::Null => vec![at.into()],
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn markup_in_every_text_field_stays_text() {
    let company = Company::empty();
    let views = portal_frontend::views();
    for (view, results) in samples(&company.demo().await).await {
        let mut shown = 0;
        for mut data in results {
            // A field that refuses the markup is a date, an amount or an enum.
            for pointer in strings(&data, "") {
                let mut marked = data.clone();
                *marked.pointer_mut(&pointer).unwrap() = "\"'><img src=x onerror=go()>".into();
                if views.render(view, marked.clone(), "en").is_ok() {
                    data = marked;
                }
            }
            let html = views.render(view, data, "en").unwrap();
            assert!(!html.contains("<img") && !html.contains("\"'>"), "{view}: {html}");
            shown += html.matches("&#60;img").count();
        }
        // Every field of the repayments view is a number, a date or a currency.
        assert!(shown > 0 || view == "repayments", "{view} showed none of it");
    }
}

#[tokio::test]
async fn wrappers_are_small_frame_the_frontend_and_hold_no_data() {
    let company = Company::empty();
    let portal = company.demo().await;
    let read = async |uri: &Value| {
        portal.anonymous().mcp("resources/read", json!({ "uri": uri })).await.unwrap()["contents"][0].take()
    };
    let listed = portal.anonymous().mcp("resources/list", json!({})).await.unwrap();
    assert_eq!(listed["resources"].as_array().unwrap().len(), 2 * portal_frontend::views().names().count());
    for uri in column(&listed["resources"], "uri") {
        let wrapper = read(&uri).await;
        let html = wrapper["text"].as_str().unwrap();
        assert!(html.len() <= 35 * 1024, "{uri} is {} bytes", html.len());
        assert!(
            html.contains("<iframe src=\"http://localhost:5174/")
                && !html.contains("Aldane")
                && !html.contains("demo-")
        );
        assert_eq!(wrapper["_meta"]["ui"]["csp"]["frameDomains"], json!(["http://localhost:5174"]));
    }
    assert_eq!(read(&json!("employee://ui/my-info")).await["mimeType"], "text/html+skybridge");
}

#[tokio::test]
async fn the_three_results_stay_under_6_kb_however_long_the_history() {
    let company = Company::staffed();
    let reports: String = (0..60)
        .map(|at| {
            format!(
                "r{at},Report Number {at} \
        Longname-Longname,r{at}@example.com,Senior Principal Staff Engineer,Engineering,mina,,US\n"
            )
        })
        .collect();
    company.import("people", format!("{}{reports}", crate::support::PEOPLE), "");
    let weeks = "2017-01-06".parse::<chrono::NaiveDate>().unwrap().iter_weeks().take(521);
    let line = |day, at: usize| {
        let kind = ["earning", "tax", "deduction", "employer", "non-cash", "reimbursement"][at % 6];
        format!(
            "mina,{day},{kind},Component {at} with the long and wordy name that some provider gave it,{}.12,USD\n",
            1_000_000 + at
        )
    };
    company.pay(
        &weeks
            .flat_map(|day| {
                (0..if day.to_string().starts_with("2026-12") { 60 } else { 1 }).map(move |at| line(day, at))
            })
            .collect::<String>(),
    );
    let portal = company.serve().await;
    let mina = portal.client("mina");
    for _ in 0..30 {
        submit(&mina, &mina.call("save_claim", json!({ "title": "旅".repeat(80), "lines": [taxi("1000000")] })).await)
            .await;
    }
    for tool in ["get_employee_info", "get_payroll", "get_travel"] {
        let size = mina.mcp("tools/call", json!({ "name": tool })).await.unwrap().to_string().len();
        assert!(size <= 6000, "{tool} is {size} bytes");
    }
}
