//! Each year-to-date figure is the truth, or is marked partial.

use std::{collections::BTreeMap, fmt::Write};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use super::requests::column;
use crate::support::Company;

const HEADER: &str = "Employee ID,Pay Date,Kind,Description,Amount,YTD\n";
const PEOPLE: u64 = 80;

type Line = (&'static str, &'static str, i64);

#[derive(Clone, Default)]
struct Truth(BTreeMap<(&'static str, &'static str), i64>);

impl Truth {
    fn add(&mut self, lines: &[Line]) {
        lines.iter().for_each(|(kind, name, amount)| *self.0.entry((kind, name)).or_default() += amount);
    }

    fn of(&self, kind: &str) -> i64 {
        self.0.iter().filter(|((own, _), _)| *own == kind).map(|(_, amount)| amount).sum()
    }

    fn gross(&self) -> i64 {
        self.of("earning") + self.of("non-cash")
    }

    /// These providers count reimbursements in the net.
    fn net(&self) -> i64 {
        self.of("earning") - self.of("tax") - self.of("deduction") + self.of("reimbursement")
    }
}

/// Which totals a provider states: of lines, of the gross and of the net.
fn rows(id: u64, date: &str, lines: &[Line], year: &Truth, states: [bool; 3]) -> String {
    let mut own = Truth::default();
    own.add(lines);
    let stated = |at: usize, total: i64| if states[at] { total.to_string() } else { String::new() };
    let mut rows = String::new();
    for (kind, name, amount) in lines {
        writeln!(rows, "{id},{date},{kind},{name},{amount},{}", stated(0, year.0[&(*kind, *name)])).unwrap();
    }
    writeln!(rows, "{id},{date},gross,Gross,{},{}", own.gross(), stated(1, year.gross())).unwrap();
    rows + &format!("{id},{date},net,Net,{},{}\n", own.net(), stated(2, year.net()))
}

#[derive(Default)]
struct Files {
    opening: String,
    regular: String,
    extra: String,
    corrections: String,
}

/// Adds one person's year to the files. Gives the truth on each imported date, and whether nothing was left out.
fn year_of(id: u64, files: &mut Files) -> (BTreeMap<String, Truth>, bool) {
    let mut random = StdRng::seed_from_u64(id);
    let states = [(); 3].map(|()| random.random_bool(0.5));
    let first = if random.random_bool(0.4) { 1 } else { random.random_range(2..7) };
    let has_opening = first > 1 && random.random_bool(0.6);
    let missing = random.random_bool(0.25).then(|| random.random_range(first + 1..8));
    let renamed_from = if random.random_bool(0.2) { random.random_range(2..9) } else { 13 };
    let (mut year, mut truths) = (Truth::default(), BTreeMap::new());
    for month in 1..=8 {
        let is_imported = month >= first && Some(month) != missing;
        if random.random_bool(0.2) {
            let (date, bonus) = (format!("2026-{month:02}-27"), [("earning", "Bonus", 1000), ("tax", "Tax", 250)]);
            year.add(&bonus);
            if is_imported {
                files.extra += &rows(id, &date, &bonus, &year, states);
                truths.insert(date, year.clone());
            }
        }
        let salary = if month < renamed_from { "Salary" } else { "Base pay" };
        let mut lines = vec![("earning", salary, 4000), ("tax", "Tax", random.random_range(500..900))];
        let sometimes = [
            ("earning", "Commission", 500),
            ("earning", salary, 300),
            ("non-cash", "Car", 200),
            ("deduction", "Loan", 500),
            ("reimbursement", "Travel", 200),
        ];
        lines.extend(sometimes.into_iter().filter(|_| random.random_bool(0.3)));
        let date = format!("2026-{month:02}-28");
        let mut mistaken = year.clone();
        year.add(&lines);
        if is_imported && month == 8 && random.random_bool(0.3) {
            files.corrections += &rows(id, &date, &lines, &year, states);
            lines[1].2 += 7;
            mistaken.add(&lines);
            files.regular += &rows(id, &date, &lines, &mistaken, states);
        } else if is_imported {
            files.regular += &rows(id, &date, &lines, &year, states);
        } else if has_opening && month + 1 == first {
            let balances: Vec<_> = year.0.iter().map(|((kind, name), amount)| (*kind, *name, *amount)).collect();
            files.opening += &rows(id, &date, &balances, &year, [false; 3]);
        }
        truths.extend(is_imported.then(|| (date, year.clone())));
    }
    (truths, (first == 1 || has_opening) && missing.is_none() && renamed_from > 12)
}

#[tokio::test]
async fn a_random_years_figures_are_true_or_marked_partial() {
    let company = Company::empty();
    company.import(
        "people",
        (0..PEOPLE).fold("Employee ID,Name,Country\n".to_owned(), |file, id| file + &format!("{id},Person {id},US\n")),
        "",
    );
    let mut files = Files::default();
    let years: Vec<_> = (0..PEOPLE).map(|id| year_of(id, &mut files)).collect();
    for (rows, flags) in [
        (files.opening, "--opening"),
        (files.regular, ""),
        (files.extra, "--off-cycle"),
        (files.corrections, "--accept"),
    ] {
        company.import("pay", format!("{HEADER}{rows}"), &format!("--release {flags}"));
    }
    let portal = company.serve().await;
    let (mut exact, mut partial) = (0, 0);
    for (id, (truths, is_whole)) in years.into_iter().enumerate() {
        let client = portal.client(&id.to_string());
        for (date, truth) in truths {
            let payslip = client.call("get_payslip", json!({ "pay_date": date })).await;
            let totals = &payslip["year_to_date"];
            if totals["is_partial"] == true {
                assert!(!is_whole, "all of {id}'s pay up to {date} is imported");
                partial += 1;
                continue;
            }
            exact += 1;
            let figures = [
                ("gross", truth.gross()),
                ("taxes", truth.of("tax")),
                ("deductions", truth.of("deduction")),
                ("net", truth.net()),
            ];
            for (name, figure) in figures {
                assert_eq!(totals[name], format!("{figure}.00"), "{name} of {id} on {date}");
            }
            for line in payslip["lines"].as_array().unwrap() {
                let figure = truth.0.iter().find(|((_, name), _)| line["description"] == *name).unwrap().1;
                assert_eq!(line["year_to_date"], format!("{figure}.00"), "{line} of {id} on {date}");
            }
        }
    }
    assert!(exact > 200 && partial > 50, "{exact} exact and {partial} partial");
}

async fn totals_of(company: &Company, who: &str) -> Value {
    let totals = company.serve().await.client(who).call("get_payslip", json!({})).await["year_to_date"].take();
    json!([totals["gross"], totals["net"], totals["is_partial"]])
}

#[tokio::test]
async fn stated_totals_stand_and_equal_amounts_prove_nothing() {
    let company = Company::staffed();
    let pay = "mina,2026-11-25,earning,Bonus,1000,1000\nmina,2026-12-23,earning,Commission,500,1500
        ines,2026-12-23,earning,Regular,2000,24000\nines,2026-12-23,earning,Regular,2000,24000
        ines,2026-12-23,tax,Tax,700,8400\nines,2026-12-23,net,Net,3300,39600
        hugo,2026-12-23,earning,Salary,4000,48000\nhugo,2026-12-23,tax,Tax,700,8400
        hugo,2026-12-23,reimbursement,Travel,200,1000\nhugo,2026-12-23,net,Net,3500,\n";
    company.import("pay", format!("{HEADER}{pay}"), "--release");
    assert_eq!(totals_of(&company, "mina").await, json!(["2500.00", "2500.00", true]));
    assert_eq!(totals_of(&company, "ines").await, json!(["48000.00", "39600.00", true]));
    assert_eq!(totals_of(&company, "hugo").await, json!(["48000.00", "40600.00", true]));
}

#[tokio::test]
async fn a_line_counts_once_when_payroll_says_that_it_was_renamed() {
    let company = Company::staffed();
    let pay = "ines,2026-01-28,earning,Salary,4000,4000\nines,2026-02-27,earning,Base,4000,8000
        ines,2026-03-27,earning,Wages,4100,12100\ndov,2026-01-28,earning,Salary,1,1\n";
    company.import("pay", format!("{HEADER}{pay}"), "--release");
    assert_eq!(totals_of(&company, "ines").await[2], true);
    company.ok("line rename salary Base");
    company.ok("line rename Base Wages");
    company.ok("line explain wages Monthly");
    assert_eq!(totals_of(&company, "ines").await, json!(["12100.00", "12100.00", false]));
    let portal = company.serve().await;
    let changes = portal.client("ines").call("explain_pay_change", json!({})).await["changes"].take();
    assert_eq!([column(&changes, "effect"), column(&changes, "explanation")], [["100.00"], ["Monthly"]]);
    assert_eq!(portal.client("dov").call("get_payslip", json!({})).await["lines"][0]["description"], "Salary");
}
