use mcp_app_kit::testing::Client;
use serde_json::{Value, json};

use super::requests::column;
use crate::support::{Company, PAY_HEADER, assert_contains};

fn line<'a>(payslip: &'a Value, description: &str) -> &'a Value {
    payslip["lines"].as_array().unwrap().iter().find(|line| line["description"] == description).unwrap()
}

#[tokio::test]
async fn year_to_date_keeps_a_component_that_was_not_paid_this_month() {
    let company = Company::staffed();
    company.pay("mina,2027-01-31,earning,Salary,3000,USD\nmina,2027-01-31,earning,Bonus,500,USD\nmina,2027-02-28,earning,Salary,3000,USD\n");
    let portal = company.serve().await;
    let february = portal.client("mina").call("get_payslip", json!({})).await;
    assert_eq!(
        line(&february, "Bonus"),
        &json!({ "kind": "earning", "description": "Bonus", "amount": "0.00", "year_to_date": "500.00" })
    );
    assert_eq!(
        (&february["year_to_date"]["gross"], &february["year_to_date"]["is_partial"]),
        (&json!("6500.00"), &json!(false))
    );
}

#[tokio::test]
async fn the_tax_year_follows_the_pay_date_and_the_country() {
    let company = Company::staffed();
    let pay = "Employee ID,Pay Date,Period Start,Period End,Kind,Description,Amount,Currency
        mina,2026-12-24,2026-12-07,2026-12-20,earning,Wages,1900,USD\nmina,2027-01-08,2026-12-21,2027-01-03,earning,Wages,2000,USD
        dov,2027-03-05,,,earning,Salary,100,GBP\ndov,2027-04-05,,,earning,Salary,200,GBP\ndov,2027-04-06,,,earning,Salary,400,GBP\n";
    company.import("pay", pay, "--release");
    let portal = company.serve().await;
    let cases = [
        ("mina", "2027-01-08", "2027", "2000.00"),
        ("mina", "2026-12-24", "2026", "1900.00"),
        ("dov", "2027-04-05", "2026/27", "300.00"),
        ("dov", "2027-04-06", "2027/28", "400.00"),
    ];
    for (who, date, year, net) in cases {
        let payslip = portal.client(who).call("get_payslip", json!({ "pay_date": date })).await;
        assert_eq!(
            (&payslip["pay_date"], &payslip["year_to_date"]["year"], &payslip["year_to_date"]["net"]),
            (&json!(date), &json!(year), &json!(net))
        );
    }
    let payroll = portal.client("dov").call("get_payroll", json!({ "year": 2026 })).await;
    assert_eq!(
        (column(&payroll["history"], "pay_date"), &payroll["years"]),
        (vec![json!("2027-04-05"), json!("2027-03-05")], &json!([2027, 2026]))
    );
}

#[tokio::test]
async fn a_total_over_partial_history_says_so() {
    let company = Company::staffed();
    let monthly = |who: &str, months: &[u32]| {
        months.iter().map(|month| format!("{who},2026-{month:02}-28,earning,Salary,100,USD\n")).collect::<String>()
    };
    company.pay(
        &[monthly("mina", &[1, 2, 3, 4]), monthly("ines", &[3, 4]), monthly("hugo", &[1, 2, 4]), monthly("cleo", &[4])]
            .concat(),
    );
    let portal = company.serve().await;
    for (who, is_partial) in [("mina", false), ("ines", true), ("hugo", true), ("cleo", true)] {
        assert_eq!(
            portal.client(who).call("get_payslip", json!({})).await["year_to_date"]["is_partial"],
            is_partial,
            "{who}"
        );
    }
    company.import("pay", format!("{PAY_HEADER}ines,2026-02-28,earning,Salary,190,USD\n"), "--opening --release");
    let payroll = portal.client("ines").call("get_payroll", json!({})).await;
    let totals = &payroll["payslip"]["year_to_date"];
    assert_eq!(
        (&totals["net"], &totals["is_partial"], column(&payroll["history"], "id").len()),
        (&json!("390.00"), &json!(false), 2)
    );
}

#[tokio::test]
async fn nothing_unreleased_appears_and_a_correction_leaves_one_payslip() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    for net in [2400, 2450] {
        company.import("pay", format!("{PAY_HEADER}mina,2027-01-29,earning,Salary,{net},USD\n"), "--accept");
        let payroll = mina.call("get_payroll", json!({})).await;
        assert_eq!(
            (&payroll["payslip"], &payroll["history"], &payroll["months"]),
            (&Value::Null, &json!([]), &json!([]))
        );
        assert_eq!(mina.refused("get_payslip", json!({})).await["code"], "not_found");
        assert_eq!(mina.refused("explain_pay_change", json!({})).await["code"], "not_found");
    }
    company.ok("run release 2");
    let payroll = mina.call("get_payroll", json!({})).await;
    assert_eq!(
        (column(&payroll["history"], "net"), &payroll["payslip"]["year_to_date"]["net"]),
        (vec![json!("2450.00")], &json!("2450.00"))
    );
    company.ok("run withdraw 2");
    assert_eq!(
        mina.refused("get_download_link", json!({ "kind": "payslip", "id": payroll["payslip"]["id"] })).await["code"],
        "not_found"
    );
}

#[tokio::test]
async fn currencies_are_never_added_together() {
    let company = Company::staffed();
    company.pay("mina,2027-01-15,earning,Salary,1000,USD\nmina,2027-01-29,earning,Salary,250000,JPY\n");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let payroll = mina.call("get_payroll", json!({})).await;
    assert_eq!(
        (&payroll["payslip"]["year_to_date"]["net"], &payroll["months"][11]["net"]),
        (&json!("250000"), &json!("250000"))
    );
    assert_contains(mina.refused("explain_pay_change", json!({})).await, "your first in JPY");
}

#[tokio::test]
async fn a_change_is_explained_largest_first_against_the_last_regular_payslip() {
    let company = Company::staffed();
    company.pay(
        "mina,2026-12-31,earning,Salary,4000,USD\nmina,2026-12-31,earning,Overtime,300,USD\nmina,2026-12-31,tax,Tax,900,USD
        mina,2026-12-31,deduction,Pension,100,USD\nmina,2027-01-29,earning,SALARY,4100,USD\nmina,2027-01-29,tax,Tax,860.50,USD
        mina,2027-01-29,deduction,Pension,100,USD\nmina,2027-01-29,reimbursement,Taxi,85.40,USD\nmina,2027-01-29,employer,Match,50,USD\n",
    );
    company.import("pay", format!("{PAY_HEADER}mina,2026-12-31,earning,Bonus,5000,USD\n"), "--off-cycle --release");
    company.configure("pay_days = \"last\"");
    let portal = company.serve().await;
    let mina = portal.client("mina");
    let change = mina.call("explain_pay_change", json!({})).await;
    assert_eq!(change["net_change"], "-160.50");
    assert_eq!(column(&change["changes"], "effect"), ["-300.00", "100.00", "39.50"]);
    let payroll = mina.call("get_payroll", json!({})).await;
    assert_eq!((&payroll["payslip"]["net"], &payroll["payslip"]["paid"]), (&json!("3139.50"), &json!("3224.90")));
    assert_eq!((&payroll["months"][10]["net"], &payroll["next_pay_day"]), (&json!("8300.00"), &json!("2027-02-26")));
}

#[tokio::test]
async fn the_latest_year_reads_the_same_by_default_and_by_name() {
    let company = Company::staffed();
    let months = (2023..=2026).flat_map(|year| (1..=12).map(move |month| format!("{year}-{month:02}-25")));
    company.pay(&months.map(|day| format!("dov,{day},earning,Salary,100,GBP\n")).collect::<String>());
    let portal = company.serve().await;
    let dov = portal.client("dov");
    let payroll = dov.call("get_payroll", json!({})).await;
    assert_eq!(payroll, dov.call("get_payroll", json!({ "year": 2026 })).await);
    assert_eq!(payroll["years"], json!([2026, 2025, 2024, 2023, 2022]));
    assert_eq!(column(&payroll["months"], "net"), vec![json!("100.00"); 12]);
    let totals = &payroll["payslip"]["year_to_date"];
    assert_eq!((&totals["net"], &totals["is_partial"]), (&json!("900.00"), &json!(false)));
}

#[tokio::test]
async fn the_providers_totals_are_shown_as_each_payslip_states_them() {
    let company = Company::staffed();
    let header = "Employee ID,Pay Date,Kind,Description,Amount,YTD\n";
    let regular = "mina,2026-11-25,earning,Regular,1000,10000\nmina,2026-11-25,earning,Regular,300,3000
        ines,2026-11-25,earning,Regular,1000,13000\nines,2026-11-25,earning,Regular,300,13000
        hugo,2026-11-25,earning,Salary,4000,44000\nhugo,2026-11-25,tax,Tax,800,8472\n";
    company.import("pay", format!("{header}{regular}"), "--release");
    let bonus = "hugo,2026-11-25,earning,Bonus,1000,1000\nhugo,2026-11-25,tax,Tax,200,8672\n";
    company.import("pay", format!("{header}{bonus}"), "--off-cycle --release");
    let portal = company.serve().await;
    for who in ["mina", "ines"] {
        assert_eq!(portal.client(who).call("get_payslip", json!({})).await["year_to_date"]["gross"], "13000.00");
    }
    let hugo = portal.client("hugo");
    let mut shown = Vec::new();
    for id in column(&hugo.call("get_payroll", json!({})).await["history"], "id") {
        let totals = hugo.call("get_payslip", json!({ "id": id })).await["year_to_date"].take();
        shown.push([totals["gross"].clone(), totals["taxes"].clone()]);
    }
    assert_eq!(shown, [["45000.00", "8672.00"], ["44000.00", "8472.00"]]);
}

/// Gross, taxes and net to date, and whether they are partial.
async fn to_date(client: &Client) -> Value {
    let totals = client.call("get_payslip", json!({})).await["year_to_date"].take();
    json!([totals["gross"], totals["taxes"], totals["net"], totals["is_partial"]])
}

#[tokio::test]
async fn pay_that_a_stated_total_shares_with_an_opening_balance_counts_once() {
    let company = Company::staffed();
    let opening = "Employee ID,Pay Date,Gross Pay,Total Taxes,Net Pay\nmina,2026-06-23,21000,4500,16500\n";
    company.import("pay", opening, "--opening --release");
    let pay = "Employee ID,Pay Date,Kind,Description,Amount,YTD
        mina,2026-06-30,earning,Salary,4000,24000\nmina,2026-06-30,tax,Federal tax,900,5400\n";
    company.import("pay", pay, "--release");
    let portal = company.serve().await;
    assert_eq!(to_date(&portal.client("mina")).await, json!(["25000.00", "5400.00", "19600.00", false]));
}

#[tokio::test]
async fn the_providers_gross_and_net_to_date_are_shown_and_tell_whether_the_lines_are_whole() {
    let company = Company::staffed();
    let wide = "Employee ID,Pay Date,Salary,Salary YTD,Gross Pay,YTD Gross,Tax,Tax YTD,Net Pay,Net YTD
        mina,2026-06-30,4000,24000,4000,24000,900,5400,3100,18600\nines,2026-06-30,4000,,4000,24000,900,,3100,18600\n";
    assert_contains(company.import("pay", wide, "--dry-run"), "year to date of Gross Pay");
    company.import("pay", wide, "--release");
    let portal = company.serve().await;
    assert_eq!(to_date(&portal.client("mina")).await, json!(["24000.00", "5400.00", "18600.00", false]));
    assert_eq!(to_date(&portal.client("ines")).await, json!(["24000.00", "900.00", "18600.00", true]));
    company.pay("ines,2026-07-31,earning,Salary,4000,USD\n");
    assert_eq!(to_date(&portal.client("ines")).await, json!(["28000.00", "900.00", "22600.00", true]));
}

#[tokio::test]
async fn a_move_abroad_leaves_earlier_pay_as_it_was() {
    let company = Company::staffed();
    let months: String = (1..=6).map(|month| format!("mina,2026-{month:02}-28,earning,100\n")).collect();
    let pay = format!("Employee ID,Pay Date,Kind,Amount\n{months}");
    company.import("pay", &pay, "--release");
    company.import("people", "Employee ID,Name,Country\nmina,Mina Aldane,GB\n", "--partial");
    assert_contains(company.import_fails("pay", &pay, "--release"), "pays mina in USD, and this file would in GBP");
    assert_contains(company.import("pay", &pay, "--release --currency USD"), "Nothing changed");
    let portal = company.serve().await;
    assert_eq!(to_date(&portal.client("mina")).await, json!(["600.00", "0.00", "600.00", false]));
}

#[tokio::test]
async fn a_tax_form_shows_at_once_whatever_its_year() {
    let company = Company::staffed();
    company.pay("dov,2027-03-25,earning,Salary,100,GBP\n");
    company.write("forms/dov_2027_P60.pdf", "%PDF-1.7");
    company.ok("import documents forms");
    let portal = company.serve().await;
    assert_eq!(column(&portal.client("dov").call("get_payroll", json!({})).await["tax_forms"], "title"), ["P60"]);
}

#[tokio::test]
async fn a_net_to_date_is_worked_out_only_from_totals_of_the_same_months() {
    let company = Company::staffed();
    let pay = "Employee ID,Pay Date,Salary,Tax,Gross Pay,Net Pay,Gross Pay YTD,Tax YTD
        mina,2026-08-31,3000,550,3000,2450,24000,4400\nines,2026-08-31,3000,550,3000,2450,24000,\n";
    company.import("pay", pay, "--release");
    let opening = "Employee ID,Pay Date,Gross Pay,Total Taxes,Net Pay\nhugo,2026-05-29,20000,4500,15500\n";
    company.import("pay", opening, "--opening --release");
    let later = "Employee ID,Pay Date,Salary,Tax,Net Pay,Salary YTD,Tax YTD
        hugo,2026-06-30,4000,-900,3100,,\nhugo,2026-07-31,4000,-900,3100,28000,6300\n";
    company.import("pay", later, "--release");
    let portal = company.serve().await;
    assert_eq!(to_date(&portal.client("mina")).await, json!(["24000.00", "4400.00", "19600.00", true]));
    assert_eq!(to_date(&portal.client("ines")).await, json!(["24000.00", "550.00", "2450.00", true]));
    assert_eq!(to_date(&portal.client("hugo")).await, json!(["28000.00", "6300.00", "21700.00", false]));
}

#[tokio::test]
async fn a_missing_month_or_an_untaxed_one_invents_no_total() {
    let company = Company::staffed();
    let opening = "Employee ID,Pay Date,Salary,Bonus,Tax,Net Pay\nmina,2026-05-29,20000,3000,5000,18000\n";
    company.import("pay", opening, "--opening --release");
    let pay = "Employee ID,Pay Date,Salary,Tax,Gross Pay,Net Pay,Salary YTD,Tax YTD,Gross YTD
        mina,2026-07-31,4000,900,4000,3100,28000,6800,
        ines,2026-10-30,3000,400,3000,2600,,,30000\nines,2026-11-30,500,0,500,500,,,30500\n";
    company.import("pay", pay, "--release");
    let portal = company.serve().await;
    assert_eq!(to_date(&portal.client("mina")).await, json!(["31000.00", "6800.00", "24200.00", true]));
    assert_eq!(to_date(&portal.client("ines")).await, json!(["30500.00", "400.00", "3100.00", true]));
}

#[tokio::test]
async fn having_no_payslip_yet_is_no_refusal_but_asking_for_an_unknown_id_is() {
    let company = Company::staffed();
    let portal = company.serve().await;
    let mina = portal.client("mina");
    for tool in ["get_payslip", "explain_pay_change"] {
        assert_eq!(mina.refused(tool, json!({})).await["code"], "not_found");
    }
    mina.refused("get_payslip", json!({ "id": "0123456789abcdef" })).await;
    assert_eq!(company.ok("audit --action refused").lines().skip(1).count(), 1);
}
