//! Twelve months of a company in three countries, on the portal's own clock.

use std::{collections::BTreeMap, fmt::Write};

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use employee_portal::import::Turn;
use serde_json::json;

use super::stage::*;
use crate::{
    sign_in::actors::Browser,
    support::{Company, Running, assert_contains, eventually},
};

/// Each with its currency, and whether payroll releases its runs by hand.
const COUNTRIES: [(&str, &str, bool); 3] = [("US", "USD", true), ("GB", "GBP", true), ("DE", "EUR", false)];
const LEAVER: &str = "GB3";
const LAST_DAY: &str = "2027-06-30";
const LEAVER_ANNOUNCED: u32 = 3;
const LATE: u32 = 4;
const LEAVER_LAST_PAID: u32 = 5;
const TRUNCATED: u32 = 6;
const NEW_COLUMN: u32 = 7;
const RESTART: u32 = 9;

/// Month 0 is January 2027.
fn day(month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(2027, 1, day).unwrap() + Months::new(month)
}

fn pay_date(month: u32) -> NaiveDate {
    let due = day(month, 25);
    due - TimeDelta::days(due.weekday().num_days_from_monday().saturating_sub(4).into())
}

/// Each country gains a joiner every four months.
fn staff(country: &str, month: u32) -> impl Iterator<Item = (String, i64)> {
    (0..8 + month / 4).map(move |number| (format!("{country}{number}"), 3000 + i64::from(number * 100 + month)))
}

fn people(month: u32) -> String {
    let mut csv = "Employee ID,Name,Email,Country,Termination Date\ngita,Gita Rudkin,gita@example.com,US,\n".to_owned();
    for (country, ..) in COUNTRIES {
        for (id, _) in staff(country, month) {
            let last_day = if id == LEAVER && month >= LEAVER_ANNOUNCED { LAST_DAY } else { "" };
            writeln!(csv, "{id},Person {id},{id}@example.com,{country},{last_day}").unwrap();
        }
    }
    csv
}

fn leave(month: u32) -> String {
    let rows = COUNTRIES.iter().flat_map(|(country, ..)| staff(country, month));
    let rows = rows.map(|(id, _)| format!("{id},Vacation,{},days,{}\n", 25 - month, day(month, 20)));
    format!("Employee ID,Leave Type,Balance,Unit,As Of\n{}", rows.collect::<String>())
}

#[derive(Default)]
struct Ledger(BTreeMap<(String, NaiveDate), i64>);

impl Ledger {
    fn pay(&mut self, (country, currency, _): (&str, &str, bool), month: u32) -> String {
        let has_new_column = country == "GB" && month >= NEW_COLUMN;
        let mut csv = format!(
            "Employee ID,Pay Date,Currency,Salary,Tax,{}Net Pay\n",
            if has_new_column { "Bike Scheme," } else { "" }
        );
        for (id, salary) in staff(country, month).filter(|(id, _)| id != LEAVER || month <= LEAVER_LAST_PAID) {
            let (tax, bike) = (salary / 5, if has_new_column { 40 + salary % 7 } else { 0 });
            let column = if has_new_column { format!("{bike}.00,") } else { String::new() };
            writeln!(
                csv,
                "{id},{},{currency},{salary}.00,{tax}.00,{column}{}.00",
                pay_date(month),
                salary - tax - bike
            )
            .unwrap();
            self.0.insert((id, pay_date(month)), (salary - tax - bike) * 100);
        }
        csv
    }
}

async fn set_up(gita: &Browser, ledger: &mut Ledger) {
    let pay = COUNTRIES.map(|it| (it.0, ledger.pay(it, 0)));
    for (source, file) in [("hr", people(0)), ("leave", leave(0))].into_iter().chain(pay) {
        let mut upload = gita.upload(file).await;
        upload.answer("source", source);
        upload.answer("pay-days", "25");
        assert_eq!(upload.apply("release").await["is_done"], true, "{source}");
    }
    let page = gita.get("/portal/admin/source?id=5").await;
    let automatic = [
        ("id", "5"),
        ("revision", &page.field("revision")),
        ("name", "DE"),
        ("pay_days", "25"),
        ("releases_on_pay_day", "yes"),
    ];
    assert_eq!(submit(gita, "/portal/admin/source", &automatic).await.status, 303);
}

/// Gives the number of clicks.
async fn release_drafts(portal: &Running<'_>, gita: &Browser) -> usize {
    let sql = "SELECT id FROM pay_runs WHERE status = 'draft' AND is_scheduled = 0";
    let drafts: Vec<i64> = portal.portal.db.all(sql, &[]).await.unwrap();
    for id in &drafts {
        let release = [("id", &*id.to_string()), ("status", "draft"), ("action", "release")];
        assert_eq!(submit(gita, "/portal/admin/runs", &release).await.status, 303);
    }
    drafts.len()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_year_takes_one_click_for_each_run_and_one_answer_for_a_new_column() {
    let stage = Stage::new(Company::empty(), "");
    stage.company.ok("first-admin --id gita --name Gita --email gita@example.com --payroll");
    let (mut portal, mut ledger) = (stage.serve().await, Ledger::default());
    set_up(&stage.browser(&portal, "gita").await, &mut ledger).await;
    let (mut clicks, mut answers) = (0, 0);
    for month in 1..=12 {
        portal.set_clock(&format!("{}T06:00:00Z", day(month, 20)));
        settled(&portal).await;
        let name = |folder: &str| format!("{folder}/{}.csv", day(month, 20));
        let mut files: Vec<_> = COUNTRIES.map(|it| (name(it.0), ledger.pay(it, month))).into();
        files.extend([(name("leave"), leave(month)), (name("hr"), people(month))]);
        let later = match month {
            LATE => Some(files.remove(1)),
            TRUNCATED => {
                let whole = files[0].clone();
                files[0].1.truncate(whole.1.match_indices('\n').nth(5).unwrap().0 + 1);
                Some(whole)
            }
            _ => None,
        };
        let files: Vec<_> = files.iter().map(|(name, content)| (name.as_str(), content.as_str())).collect();
        if month == RESTART {
            let turn = Turn::wait().await;
            stage.put(&portal, &files).await;
            eventually(async || count(&portal, "jobs WHERE kind = 'arrivals' AND attempts = 1").await == 1).await;
            drop(portal);
            portal = stage.company.serve().await;
            portal.set_clock(&format!("{}T07:00:00Z", day(month, 20)));
            drop(turn);
            portal.start_background_work();
            settled(&portal).await;
        } else {
            stage.deliver(&portal, &files).await;
        }
        if month == LATE {
            portal.set_clock(&format!("{}T06:00:00Z", day(month, 27)));
            settled(&portal).await;
            portal.advance(TimeDelta::days(1));
            settled(&portal).await;
        }
        let gita = stage.browser(&portal, "gita").await;
        match month {
            LATE => assert_contains(status(&gita).await, "GB: pay for May is missing"),
            TRUNCATED => assert_contains(gita.open_waiting().await.shown().await, "may have been cut short"),
            NEW_COLUMN => {
                assert_eq!(gita.open_waiting().await.apply("import").await["is_done"], true);
                answers += 1;
            }
            _ => {}
        }
        if let Some((name, content)) = later {
            stage.deliver(&portal, &[(&name, &content)]).await;
        }
        clicks += release_drafts(&portal, &gita).await;
        assert_contains(status(&gita).await, "Nothing needs you");
        let leaver = format!("employees WHERE id = '{LEAVER}' AND standing = 'active'");
        assert_eq!(count(&portal, &leaver).await, i64::from(month <= LEAVER_LAST_PAID), "month {month}");
    }
    assert_eq!(
        count(&portal, "released_payslips WHERE currency = 'EUR' AND pay_date > '2028'").await,
        0,
        "not before pay day"
    );
    portal.set_clock("2028-01-25T06:00:00Z");
    settled(&portal).await;

    assert_eq!((clicks, answers), (12 * COUNTRIES.iter().filter(|it| it.2).count(), 1));
    assert_eq!([stage.heard("overdue"), stage.heard("file_waits")], [1, 2]);
    let shown: Vec<(String, NaiveDate, i64)> =
        portal.portal.db.all("SELECT employee_id, pay_date, net FROM released_payslips", &[]).await.unwrap();
    assert_eq!(shown.len(), ledger.0.len());
    assert_eq!(BTreeMap::from_iter(shown.into_iter().map(|(id, date, net)| ((id, date), net))), ledger.0);
    let joiner = portal.client("DE10");
    assert_eq!(joiner.call("get_payslip", json!({})).await["net"], "3210.00");
    assert_eq!(joiner.call("get_time_off", json!({})).await["balances"][0]["free"], "13");
    assert_eq!(count(&portal, "arrivals WHERE content IS NOT NULL").await, 0);
    assert_eq!(count(&portal, "audit WHERE action = 'run.import'").await, 13 * 3);
}
