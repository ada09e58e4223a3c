//! Balances, absences and holidays, and what colleagues and managers see of them.

use chrono::{Datelike, Days, NaiveDate};
use mcp_app_kit::testing::Client;
use portal_frontend::views::Service;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::requests::column;
use crate::support::{Company, assert_contains};

const ABSENCES: &str = "Employee ID,Leave Type,Start Date,End Date,Amount,Unit,Status\n";
const BALANCES: &str = "Employee ID,Leave Type,Balance,Unit,As Of\n";

fn absences(company: &Company, rows: &str, flags: &str) -> String {
    company.import("absences", format!("{ABSENCES}{rows}"), flags)
}

async fn year(client: &Client) -> Value {
    client.call("get_time_off", json!({ "from": "2027-01-01", "to": "2027-12-31" })).await
}

#[tokio::test]
async fn what_is_free_depends_on_the_balances_date_and_on_what_it_has_deducted() {
    let company = Company::staffed();
    let balances = "mina,Vacation,20,days,2027-01-31\nines,Vacation,10,days,2027-04-14\ndov,Vacation,80,hours,2027-01-31\n\
        hugo,Vacation,9,days,2027-01-31\n";
    company.import("leave", format!("{BALANCES}{balances}"), "");
    let rows = "mina,Vacation,2027-02-08,2027-02-12,5,days,Approved\nmina,Vacation,2027-03-01,2027-03-02,2,days,Pending\n\
        mina,Vacation,2027-01-11,2027-01-11,1,days,Approved\nmina,Vacation,2027-05-03,2027-05-03,1,days,Cancelled\n\
        ines,Vacation,2027-04-12,2027-04-16,5,days,Approved\ndov,Vacation,2027-02-08,2027-02-08,1,days,Approved\n\
        hugo,Vacation,2027-02-12,2027-02-16,,,Approved\n";
    assert_contains(
        company.import_fails("absences", format!("{ABSENCES}{rows}"), ""),
        "Have future bookings already been taken off",
    );
    absences(&company, rows, "--answer bookings=no");
    let portal = company.serve().await;
    let left = async |who| year(&portal.client(who)).await["balances"][0].take();
    let mina = left("mina").await;
    assert_eq!([&mina["free"], &mina["booked"], &mina["requested"]], ["15", "5", "2"]);
    let ines = left("ines").await;
    assert_eq!((&ines["free"], &ines["is_estimate"]), (&json!("8"), &Value::Null));
    assert_eq!(left("dov").await["free"], Value::Null, "a day is not assumed to have eight hours");
    let hugo = left("hugo").await;
    assert_eq!((&hugo["free"], &hugo["is_estimate"]), (&json!("7"), &json!(true)), "15 February is a holiday");
    assert_eq!(
        column(&year(&portal.client("mina")).await["absences"], "status"),
        ["approved", "approved", "requested"]
    );

    company.import("leave", format!("{BALANCES}mina,Vacation,19,days,2027-02-01\n"), "");
    assert_eq!(left("mina").await["free"], "14", "the answer is remembered");
    company.import("leave", format!("{BALANCES}mina,Vacation,15,days,2027-02-02\n"), "--answer bookings=yes");
    assert_eq!(left("mina").await["free"], "15");
}

#[tokio::test]
async fn a_balance_keeps_the_other_figures_of_its_row() {
    let company = Company::staffed();
    let file = "Employee ID;Leave Type;Balance (Days);Taken;Booked;Carried Over;Expiry Date\n\
        mina;Urlaub;12,5;-7;2,5;3;31.03.2027\nines;Urlaub;4;many;;;\n";
    assert_contains(company.import("leave", file, "--accept"), "row 3 of \"Taken\"");
    let portal = company.serve().await;
    let left = year(&portal.client("mina")).await["balances"][0].take();
    assert_eq!(
        ["free", "used", "booked", "carried_over", "expires_on"].map(|it| &left[it]),
        ["10", "7", "2.5", "3", "2027-03-31"]
    );
}

#[tokio::test]
async fn vendors_layouts_give_the_same_absence() {
    let layouts = [
        "Personalnummer;Startdatum;Enddatum;Abwesenheitsart;Startdatum der Abwesenheit;Enddatum der Abwesenheit;Status des Abwesenheitszeitraums;Kommentar\n\
         mina;01.01.2027;31.12.2027;Urlaub;15.03.2027;16.03.2027;Genehmigt;privat\n",
        "employeeId,start,end,type,status,amount\nmina,2027-03-15,2027-03-16,Vacation,approved,2\nmina,2027-04-01,2027-04-01,Vacation,denied,1\n",
        "Worker,Date,Quantity,Unit,Time Off Type\nMina Aldane,3/15/2027,8,Hours,PTO\nMina Aldane,3/16/2027,8,Hours,PTO\n\
         Mina Aldane,3/17/2027,8,Hours,PTO\nMina Aldane,3/17/2027,-8,Hours,PTO\n",
    ];
    for layout in layouts {
        let company = Company::staffed();
        company.import("absences", layout, "--accept");
        assert_contains(company.import("absences", layout, ""), "new or changed: 0");
        let portal = company.serve().await;
        let away = json!([{ "name": "Mina Aldane", "periods": [{ "from": "2027-03-15", "to": "2027-03-16" }] }]);
        assert_eq!(year(&portal.client("ines")).await["away"], away, "{layout}");
    }
}

#[tokio::test]
async fn an_unknown_status_or_type_is_asked_about_once() {
    let company = Company::staffed();
    company.import("leave", format!("{BALANCES}mina,Annual leave,20,days,2027-01-01\n"), "--answer bookings=no");
    let rows = "mina,Holiday,2027-03-15,2027-03-16,2,days,Signed off\n";
    assert_contains(
        company.import_fails("absences", format!("{ABSENCES}{rows}"), "--accept"),
        "What does the status \"Signed off\" mean?",
    );
    assert!(
        company
            .command("import absences absences.csv --accept --answer")
            .arg("status:Signed off=approved")
            .output()
            .unwrap()
            .status
            .success()
    );
    absences(&company, &rows.replace("16,2", "17,3"), "");
    let portal = company.serve().await;
    assert_eq!(year(&portal.client("mina")).await["balances"][0]["free"], "17");
    let backwards = format!("{ABSENCES}mina,Holiday,2027-03-15,2027-03-14,1,days,Approved\n");
    assert_contains(company.import_fails("absences", backwards, ""), "ends before it starts");
}

#[tokio::test]
async fn an_absence_that_leaves_the_file_goes_unless_the_file_does_not_cover_it() {
    let company = Company::staffed();
    let today = chrono::Utc::now().date_naive();
    let row = |who: &str, days: i64| {
        format!("{who},Vacation,{0},{0},1,days,Approved\n", today + chrono::TimeDelta::days(days))
    };
    let portal = company.serve().await;
    let count = async || portal.portal.db.one::<i64>("SELECT COUNT(*) FROM absences", &[]).await.unwrap();
    absences(&company, &[row("mina", -40), row("mina", 10), row("ines", 20)].concat(), "");
    absences(&company, &row("dov", -300), "");
    absences(&company, &row("dov", 5), "--partial");
    assert_eq!(count().await, 5);
    let narrower = format!("{ABSENCES}{}", row("ines", 20));
    assert_contains(company.import_fails("absences", narrower, "--accept"), "2 absences from an earlier file");
    assert_contains(absences(&company, &[row("ines", 20), row("dov", 5)].concat(), ""), "cancelled: 1");
    assert_contains(absences(&company, &row("ines", 20), ""), "cancelled: 1");
    absences(&company, &(20..32).map(|days| row("ines", days)).collect::<String>(), "");
    let cut_short = format!("{ABSENCES}{}", row("ines", 20));
    assert_contains(
        company.import_fails("absences", cut_short, "--accept"),
        "11 absences from an earlier file are not in this one",
    );
    assert_eq!(count().await, 14);
}

#[tokio::test]
async fn colleagues_and_managers_get_the_same_result_for_sickness_as_for_a_holiday() {
    let weeks = [
        "mina,Vacation,2027-02-11,2027-02-16,4,days,Approved\n",
        "mina,Sick leave,2027-02-11,2027-02-16,32,hours,Approved\n",
        "mina,Sick leave,2027-02-11,2027-02-12,2,days,Approved\nmina,Vacation,2027-02-15,2027-02-16,2,days,Approved\n\
         mina,Vacation,2027-02-22,2027-02-23,2,days,Requested\n",
    ];
    let mut seen = Vec::new();
    for rows in weeks {
        let company = Company::staffed();
        let balances = format!("{BALANCES}mina,Vacation,20,days,2027-01-31\nmina,Sick leave,7,days,2027-01-31\n");
        company.import("leave", balances, "--answer holiday:Vacation=yes");
        absences(&company, rows, "--accept");
        let portal = company.serve().await;
        let mut results = Vec::new();
        for (who, tool) in
            [("ines", "get_time_off"), ("ines", "get_home"), ("hugo", "get_time_off"), ("hugo", "get_team")]
        {
            results.push(portal.client(who).mcp("tools/call", json!({ "name": tool })).await.unwrap());
        }
        assert_eq!(year(&portal.client("gita")).await["away"], json!([]), "she is in another team");
        seen.push(json!(results));
    }
    assert!(seen.iter().all(|it| *it == seen[0]) && !seen[0].to_string().contains("Sick"), "{seen:#?}");
    assert_eq!(
        seen[0][0]["structuredContent"]["away"][0]["periods"],
        json!([{ "from": "2027-02-11", "to": "2027-02-16" }])
    );
    let mina = &seen[0][3]["structuredContent"]["reports"][2];
    assert_eq!(column(&mina["balances"], "balance"), ["20"]);
    assert_eq!(mina["service"], json!({ "years": 5, "months": 8, "next_anniversary": "2027-06-07" }));
}

#[tokio::test]
async fn holidays_are_those_of_the_persons_region_as_the_company_has_amended_them() {
    let company = Company::staffed();
    let people = "Employee ID,Name,Country,Region\ndov,Dov Lindqvist,GB,Scotland\nines,Inés Calloway,DE,DE-BY\n\
        hugo,Hugo Ferreira,GB,EMEA\ncleo,Cleo Marchetti,JP,\n";
    company.import("people", people, "--partial");
    company.database.execute(
        "INSERT INTO company_days VALUES ('2027-08-20', '', '', 'company', 'Summer party'),
            ('2027-08-20', 'GB', 'SCT', 'working', 'Stocktaking')",
    );
    let portal = company.serve().await;
    let august = json!({ "from": "2027-08-01", "to": "2027-08-31" });
    for (who, days) in
        [("dov", &["2027-08-02"][..]), ("ines", &["2027-08-15", "2027-08-20"]), ("hugo", &["2027-08-20", "2027-08-30"])]
    {
        assert_eq!(
            column(&portal.client(who).call("get_time_off", august.clone()).await["holidays"], "date"),
            days,
            "{who}"
        );
    }
    assert_eq!(portal.client("cleo").call("get_time_off", august).await["knows_holidays"], false);
    let too_long = json!({ "from": "2027-01-01", "to": "2030-01-01" });
    assert_eq!(portal.client("dov").refused("get_time_off", too_long).await["field"], "to");
}

#[tokio::test]
async fn pay_that_is_due_on_a_public_holiday_comes_on_the_working_day_before() {
    let company = Company::staffed();
    company.configure("pay_days = \"last\"");
    company.database.execute("INSERT INTO company_days VALUES ('2027-06-30', '', '', 'company', 'Summer party')");
    let portal = company.serve().await;
    for (today, pay_day) in [("2027-05-10", "2027-05-28"), ("2027-05-28", "2027-05-28"), ("2027-05-29", "2027-06-30")] {
        portal.set_clock(&format!("{today}T09:00:00Z"));
        assert_eq!(portal.client("mina").call("get_payroll", json!({})).await["next_pay_day"], pay_day);
    }
}

#[tokio::test]
async fn a_manager_reaches_every_report_and_anyone_walks_the_chart() {
    let company = Company::staffed();
    let twins: String = (0..20).map(|at| format!("t{at:02},Sam Twin,Tester {at},mina\n")).collect();
    company.import("people", format!("Employee ID,Name,Job Title,Manager ID\n{twins}"), "--partial");
    let portal = company.serve().await;
    let [mina, dov] = ["mina", "dov"].map(|who| portal.client(who));
    let last = mina.call("get_team", json!({ "page": 2 })).await;
    assert_eq!((&last["count"], &last["reports"][7]["job_title"]), (&json!(20), &json!("Tester 19")));
    assert_eq!(dov.call("get_team", json!({})).await["reports"], json!([]));
    let hugo = dov.call("find_colleague", json!({ "query": "hugo" })).await["people"][0].take();
    assert_eq!(
        (&hugo["manager"], &hugo["reports"]),
        (&json!("Odile Varga"), &json!(["Dov Lindqvist", "Inés Calloway", "Mina Aldane"]))
    );
    let reports = dov.call("find_colleague", json!({ "chart_of": "mina aldane", "page": 2 })).await["people"].take();
    let chart = dov.call("find_colleague", json!({ "chart_of": format!("Sam Twin#{}", reports[3]["namesake"]) })).await;
    assert_eq!(
        column(&chart["chart"]["line"], "job_title"),
        ["Chief Executive", "Engineering Manager", "Firmware Engineer", "Tester 13"]
    );
    assert!(!chart.to_string().contains("t13"), "an ID is private");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(15), ..ProptestConfig::default() })]

    #[test]
    fn service_grows_by_the_day_and_an_anniversary_is_within_a_year(start in 0..9000_u64, days in 0..9000_u64) {
        let start = NaiveDate::from_ymd_opt(2000, 1, 1).unwrap() + Days::new(start);
        let today = start + Days::new(days);
        let [now, next] = [today, today + Days::new(1)].map(|day| Service::between(start, day).unwrap());
        let months = |it: Service| it.years * 12 + it.months;
        prop_assert!((0..=1).contains(&(months(next) - months(now))));
        prop_assert!((f64::from(months(now)) - days as f64 / 30.4375).abs() < 1.1);
        prop_assert!((0..=366).contains(&(now.next_anniversary - today).num_days()) && now.next_anniversary > start);
        prop_assert_eq!(now.next_anniversary.month(), start.month());
        prop_assert!(Service::between(today + Days::new(1), today).is_none());
    }
}

#[tokio::test]
async fn what_is_free_does_not_depend_on_the_order_spelling_or_reach_of_the_files() {
    let company = Company::staffed();
    let rows = "mina,Holiday,2027-02-08,2027-02-12,5,Day(s),Approved\nmina,Holiday,2027-02-10,2027-02-10,-1,days,Approved\n\
        ines,Holiday,2027-02-08,2027-02-12,5,Tage,Approved\nhugo,Holiday,2026-11-02,,1,days,Approved\n";
    absences(&company, rows, "");
    absences(&company, "mina,Holiday,2027-02-12,2027-02-16,2,days,Denied\n", "--partial");
    let file = "Employee ID,Leave Type,Balance,Unit,As Of,Booked,Expiry Date\n\
        mina,Annual leave,20,Tage,2027-01-31,,01/04/2027\nines,Annual leave,20,days,2027-01-31,12,\n";
    assert_contains(company.import_fails("leave", file, "--answer bookings=no"), "\"Holiday\"");
    assert_contains(company.import("leave", file, "--accept"), "row 2 of \"Expiry Date\"");
    let portal = company.serve().await;
    let left = async |who| year(&portal.client(who)).await["balances"][0].take();
    assert_eq!([&left("mina").await["free"], &left("ines").await["free"]], ["16", "8"]);
    assert_eq!(left("mina").await["expires_on"], Value::Null);
    assert_eq!(year(&portal.client("hugo")).await["absences"], json!([]));
    company.import("leave", file, "--answer date-order=dmy");
    assert_eq!(left("mina").await["expires_on"], "2027-04-01");
}
