//! What an employee is told of extra payments, pay that is still to come, and long payslips.

use mcp_app_kit::testing::Transport;
use serde_json::{Value, json};

use super::requests::column;
use crate::support::{Company, PAY_HEADER, assert_contains, pdf};

fn salaries(who: &str, dates: &[&str]) -> String {
    dates.iter().map(|date| format!("{who},{date},earning,Salary,4000,USD\n")).collect()
}

#[tokio::test]
async fn an_extra_payment_is_explained_as_one_and_mentioned_beside_regular_pay() {
    for paid_on in ["2027-01-29", "2027-02-05"] {
        let company = Company::staffed();
        company.pay(&salaries("mina", &["2026-12-31", "2027-01-29"]));
        let bonus = format!("{PAY_HEADER}mina,{paid_on},earning,Bonus,1000,USD\nmina,{paid_on},tax,Tax,220,USD\n");
        company.import("pay", bonus, "--off-cycle --release");
        let portal = company.serve().await;
        let mina = portal.client("mina");
        let reply = mina.mcp("tools/call", json!({ "name": "explain_pay_change" })).await.unwrap();
        let regular = &reply["structuredContent"];
        assert_eq!((&regular["net_change"], &regular["extra_payments"][0]["net"]), (&json!("0.00"), &json!("780.00")));
        assert_contains(&reply["content"], "an extra payment of $780.00 net");

        let id = &regular["extra_payments"][0]["id"];
        let extra = mina.call("explain_pay_change", json!({ "id": id })).await;
        assert_eq!((&extra["net_change"], &extra["previous"]), (&json!("780.00"), &Value::Null));
        assert_eq!(column(&extra["changes"], "description"), ["Bonus", "Tax"]);
        let history = mina.call("get_payroll", json!({})).await["history"].take();
        assert_eq!(
            [column(&history, "kind"), column(&history, "gross")],
            [["off_cycle", "regular"], ["1000.00", "4000.00"]]
        );
        assert_contains(
            &pdf::pages_of(&portal.download(&mina, "payslip", id).await)[0],
            "Extra payment for Mina Aldane",
        );
    }
}

#[tokio::test]
async fn a_reimbursement_and_a_correction_are_mentioned_to_those_whom_they_concern() {
    let company = Company::staffed();
    company.pay(&["mina", "ines"].map(|who| salaries(who, &["2020-12-31", "2027-01-29"])).concat());
    let correction = salaries("mina", &["2027-01-29"]) + "mina,2027-01-29,reimbursement,Taxi,85.40,USD\n";
    company.import("pay", format!("{PAY_HEADER}{correction}"), "--replaces 2 --release");
    let portal = company.serve().await;
    let change = portal.client("mina").call("explain_pay_change", json!({})).await;
    assert_eq!(
        (&change["corrected"], &change["reimbursed_on_top"]["after"]),
        (&json!(["2027-01-29"]), &json!("85.40"))
    );
    assert_eq!(portal.client("ines").call("explain_pay_change", json!({})).await["corrected"], Value::Null);
}

#[tokio::test]
async fn the_next_pay_day_is_their_own() {
    let company = Company::staffed();
    company.configure("pay_days = \"15, last\"");
    let cases = [
        ("mina", &["2027-01-15", "2027-01-29"][..], json!("2027-02-12")),
        ("ines", &["2026-12-31", "2027-01-29"], Value::Null),
        ("hugo", &["2027-01-29"], Value::Null),
        ("cleo", &["2027-01-25", "2027-02-25"], json!("2027-02-25")),
        ("gita", &["2027-01-29", "2027-02-12"], json!("2027-02-26")),
    ];
    company.pay(&cases.iter().map(|(who, dates, _)| salaries(who, dates)).collect::<String>());
    let own_calendar = "--source uk --answer pay-days=20 --release";
    company.import("pay", format!("{PAY_HEADER}dov,2027-01-20,earning,Salary,1,GBP\n"), own_calendar);
    let portal = company.serve().await;
    portal.set_clock("2027-02-12T09:00:00Z");
    for (who, _, next) in cases {
        assert_eq!(portal.client(who).call("get_payroll", json!({})).await["next_pay_day"], next, "{who}");
    }
    let shown = async |who| {
        let payroll = portal.client(who).call("get_payroll", json!({})).await;
        assert_eq!(payroll["months"][0]["net"], Value::Null);
        portal_frontend::views().render("payroll", payroll, "en").unwrap()
    };
    assert_contains(shown("cleo").await, "To be paid");
    let dov = shown("dov").await;
    assert_contains(&dov, ">2026/27</button>");
    assert_contains(&dov, "2027-02-19");
}

#[tokio::test]
async fn an_ordinary_payslip_is_whole_and_lines_that_have_ended_are_summed_up() {
    let company = Company::staffed();
    let ordinary: String = (0..17)
        .map(|at| format!("mina,2027-01-29,earning,Supplemental life insurance {at},{},USD\n", at + 1))
        .collect();
    let weeks = "2026-01-02".parse::<chrono::NaiveDate>().unwrap().iter_weeks().take(52);
    let weekly =
        weeks.flat_map(|day| (0..11).map(move |at| format!("ines,{day},earning,Shift {at} w/e {day},10,USD\n")));
    company.pay(&weekly.fold(ordinary, |rows, row| rows + &row));
    let portal = company.serve().await;
    let brief = portal.client("mina").call("get_payroll", json!({})).await["payslip"]["lines"].take();
    assert_eq!(
        column(&brief, "description"),
        (0..17).map(|at| format!("Supplemental life insurance {at}")).collect::<Vec<_>>()
    );

    let ines = portal.client("ines");
    let payslip = ines.call("get_payslip", json!({})).await;
    let last = &payslip["lines"][15];
    assert_eq!((&last["description"], &last["year_to_date"]), (&json!("Lines of earlier payslips"), &json!("5570.00")));
    assert_eq!(pdf::pages_of(&portal.download(&ines, "payslip", &payslip["id"]).await).len(), 1);
}

#[tokio::test]
async fn every_year_and_every_document_can_be_reached() {
    let company = Company::staffed();
    company.pay(
        &(2016..2027)
            .map(|year| salaries("mina", &[&format!("{year}-03-25"), &format!("{year}-04-25")]))
            .collect::<String>(),
    );
    (2016..2027).for_each(|year| _ = company.write(&format!("forms/mina_{year}_W-2.pdf"), format!("%PDF-1.7 {year}")));
    company.write("forms/mina_2026-03-25.pdf", "%PDF-1.7 the provider's");
    company.ok("import documents forms");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let payroll = mina.call("get_payroll", json!({})).await;
    assert_eq!((payroll["years"].as_array().unwrap().len(), &payroll["has_more_tax_forms"]), (11, &json!(true)));
    let mut kinds = Vec::new();
    for page in [1, 2] {
        kinds.extend(column(&mina.call("get_documents", json!({ "page": page })).await["documents"], "kind"));
    }
    assert_eq!(kinds, [vec!["tax_form"; 11], vec!["payslip"; 22]].concat());

    for (which, names) in
        [("2026", &["2026-04-25", "2026-03-25"][..]), ("latest", &["2026-04-25", "2026-03-25", "2025-04-25"])]
    {
        let mut zip =
            zip::ZipArchive::new(std::io::Cursor::new(portal.download(&mina, "payslips", &json!(which)).await))
                .unwrap();
        assert_eq!(zip.len(), names.len());
        assert!(names.iter().all(|date| zip.index_for_name(&format!("payslip-{date}.pdf")).is_some()));
        assert_eq!(std::io::read_to_string(zip.by_index(1).unwrap()).unwrap(), "%PDF-1.7 the provider's");
    }
}

#[tokio::test]
async fn a_model_gets_no_amount_when_pay_is_for_the_widget() {
    let company = Company::staffed();
    company.configure("pay_in_chat = \"widget\"");
    company.pay(&salaries("mina", &["2026-12-31", "2027-01-29"]));
    company.import(
        "people",
        "Employee ID,Name,Salary\nmina,Mina Aldane,4000\n",
        "--partial --answer column:Salary=private",
    );
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let call =
        async |name, arguments| mina.mcp("tools/call", json!({ "name": name, "arguments": arguments })).await.unwrap();
    let pass = call("get_widget_pass", json!({})).await["_meta"]["app/pass"].take();
    for tool in ["get_payroll", "get_payslip", "explain_pay_change"] {
        for arguments in [json!({}), json!({ "widget_pass": "a guess" })] {
            let reply = call(tool, arguments).await;
            assert_eq!((&reply["isError"], &reply["structuredContent"]), (&json!(false), &json!({})));
            assert_contains(&reply["content"], "The figures are kept from you");
        }
        assert_contains(call(tool, json!({ "widget_pass": pass })).await, "4000.00");
    }
    assert!(!mina.over(Transport::Rest).tool_names().await.contains(&"get_payroll".into()), "the list for bridges");
    let profile = mina.call("get_employee_info", json!({})).await;
    assert_eq!((&profile["private_fields"], &profile["hides_private_fields"]), (&Value::Null, &json!(true)));
    assert_eq!(
        mina.refused("get_download_link", json!({ "kind": "payslips", "id": "latest" })).await["code"],
        "widget_only"
    );
}

#[tokio::test]
async fn an_early_december_neither_changes_a_calendar_nor_is_paid_twice() {
    for (calendar, dates, next) in [
        ("15, last", ["2026-10-30", "2026-11-30", "2026-12-15"], Value::Null),
        ("25", ["2026-10-23", "2026-11-25", "2026-12-18"], json!("2027-01-25")),
    ] {
        let company = Company::staffed();
        company.configure(&format!("pay_days = \"{calendar}\""));
        company.pay(&salaries("mina", &dates));
        let portal = company.serve().await;
        portal.set_clock("2026-12-20T09:00:00Z");
        assert_eq!(portal.client("mina").call("get_payroll", json!({})).await["next_pay_day"], next, "{calendar}");
    }
}

#[tokio::test]
async fn a_missing_payslip_on_the_first_day_of_a_tax_year_makes_it_partial() {
    let company = Company::empty();
    company.import("people", "Employee ID,Name,Country\nmina,Mina Aldane,GB\n", "");
    company.pay(&salaries("mina", &["2026-05-06", "2026-06-06", "2026-07-06"]));
    let portal = company.serve().await;
    assert_eq!(portal.client("mina").call("get_payslip", json!({})).await["year_to_date"]["is_partial"], true);
}
