//! The files and commands that the docs show work as they say.

use serde_json::json;

use crate::support::{Company, assert_contains};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

#[tokio::test]
async fn the_admin_guide_leads_to_an_employees_payslip() {
    let guide = include_str!("../../../docs/admin.md");
    let company = Company::empty();
    for (name, content) in ["people.csv", "pay.csv"].into_iter().zip(blocks(guide, "csv")) {
        company.write(name, content);
    }
    let lines = blocks(guide, "sh").into_iter().flat_map(str::lines);
    let commands = lines.filter_map(|line| line.strip_prefix("employee-portal ")?.split('#').next());
    let printed: Vec<_> = commands.filter(|command| *command != "serve").map(|command| company.ok(command)).collect();
    let key = printed.iter().find(|output| output.starts_with("ep_")).unwrap();

    let payroll = company.serve().await.anonymous().with_key(key.trim()).call("get_payroll", json!({})).await;
    assert_eq!(payroll["payslip"]["net"], "3094.00");
    assert_contains(company.ok("audit --actor E2 --action pay"), "pay.read_year");
}

#[tokio::test]
async fn each_example_of_travel_policy_takes_effect() {
    let examples = blocks(include_str!("../../../docs/travel.md"), "toml");
    let company = Company::staffed();
    company.import("people", "Employee ID,Name,Currency\nnils,Nils Ohlen,EUR\n", "--partial");
    assert_eq!(examples.len(), 2);
    for (example, meals) in examples.into_iter().zip(["56.00", "200.00"]) {
        company.configure(example);
        let trip = json!({ "destination": "Hamburg, Germany", "start": "2027-02-01", "end": "2027-02-03" });
        assert_eq!(company.serve().await.client("nils").call("estimate_trip", trip).await["meals_total"], meals);
    }
}
