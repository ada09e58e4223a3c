//! Two years of monthly pay. The percentages are only plausible: this is no tax calculation.

use std::fmt::Write;

use chrono::{Datelike, Days, Months, NaiveDate};
use portal_config::PayDays;

use super::staff;
use crate::sign_in::DEMO_PEOPLE;

const MONTHS: usize = 24;

/// Oldest first, up to the last one before today.
pub fn pay_days(today: NaiveDate) -> Vec<NaiveDate> {
    let next = |from: NaiveDate| PayDays::OfMonth(vec![25]).first_on_or_after(from);
    let all: Vec<_> = std::iter::successors(next(today - Months::new(30)), |day| next(*day + Days::new(1)))
        .take_while(|day| *day < today)
        .collect();
    all[all.len() - MONTHS..].into()
}

/// `repaid` is the id and total of a claim that the default employee's latest payslip pays.
pub fn csv(pay_days: &[NaiveDate], today: NaiveDate, repaid: &(String, String)) -> String {
    let mut csv = "Employee ID,Pay Date,Period Start,Period End,Kind,Description,Amount,Currency\n".to_owned();
    for member in staff::all(today) {
        let id = staff::id(member.number);
        for (months_ago, day) in pay_days.iter().rev().enumerate().filter(|(_, day)| **day > member.hired) {
            let start = *day - Days::new(day.day0().into());
            let end = start + Months::new(1) - Days::new(1);
            let mut line = |kind: &str, description: &str, amount: &str| {
                writeln!(csv, "{id},{day},{start},{end},{kind},{description},{amount},USD").ok()
            };
            for (kind, description, cents) in lines(&member, months_ago).into_iter().filter(|(.., cents)| *cents != 0) {
                line(kind, description, &format!("{}.{:02}", cents / 100, cents % 100));
            }
            if id == DEMO_PEOPLE[0].id && months_ago == 0 {
                line("reimbursement", &format!("Expenses {}", repaid.0), &repaid.1);
            }
        }
    }
    csv
}

fn lines(member: &staff::Member, months_ago: usize) -> [(&'static str, &'static str, i64); 11] {
    let share = |cents: i64, per_ten_thousand: i64| (cents * per_ten_thousand + 5000) / 10_000;
    // The default employee's raise is in the latest payslip, so that there is a change to explain.
    let raised_months_ago = (member.number as usize + 5) % 12;
    let salary = share(member.salary * 100 / 12, if months_ago <= raised_months_ago { 10_600 } else { 10_000 });
    let bonus = if months_ago % 12 == 5 { member.salary / 3000 * 10_000 } else { 0 };
    let on_call = if (7..=16).contains(&member.number) && months_ago % 4 == 3 { 45_000 } else { 0 };
    let gross = salary + bonus + on_call;
    let (pension, health) = (share(gross, 500), if months_ago == 0 { 19_800 } else { 18_400 });
    let taxed = gross - pension - health;
    let withheld = [share(taxed, 1450), share(gross - health, 620), share(gross - health, 145), share(taxed, 495)];
    [
        ("earning", "Salary", salary),
        ("earning", "Annual bonus", bonus),
        ("earning", "On-call", on_call),
        ("tax", "Federal income tax", withheld[0]),
        ("tax", "Social Security", withheld[1]),
        ("tax", "Medicare", withheld[2]),
        ("tax", "State income tax", withheld[3]),
        ("deduction", "401(k)", pension),
        ("deduction", "Health plan", health),
        ("employer", "401(k) match", share(gross, 400)),
        ("net", "Net pay", taxed - withheld.iter().sum::<i64>()),
    ]
}
