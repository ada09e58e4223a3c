//! What a source remembers, and how a file is told to be one of its own.

use super::stored::{released, rows};
use crate::support::{Company, assert_contains};

/// A bureau's file for one month, from cells such as `1,Mina Aldane`.
fn bureau(month: u32, people: &[&str]) -> String {
    let rows: String = people.iter().map(|person| format!("{person},2026-{month:02}-28,900,20,880\n")).collect();
    format!("Employee No,Name,Pay Date,Salary,Xq7,Net Pay\n{rows}")
}

fn paid(company: &Company, month: u32) -> Vec<String> {
    let date = format!(" 2026-{month:02}-28");
    released(company)
        .iter()
        .filter(|slip| slip.contains(&date))
        .map(|slip| slip.replace(&date, "").replace(" 88000", ""))
        .collect()
}

#[test]
fn the_second_month_asks_nothing_and_a_new_column_asks_one_question() {
    let company = Company::staffed();
    let people = ["1,Mina Aldane", "2,CALLOWAY INES"];
    company.import("pay", bureau(1, &people), "--accept --source uk --currency GBP");
    company.import("pay", bureau(2, &["1,", "2,"]), "--release");
    assert_eq!(paid(&company, 2), ["ines GBP", "mina GBP"]);
    let wider = bureau(3, &people).replace("Xq7,", "Xq7,Xq8,").replace("20,880", "20,5,885");
    let refusal = company.import_fails("pay", wider, "");
    assert_eq!(refusal.matches("Question:").count(), 1, "{refusal}");
    assert_contains(refusal, "Proposed: earning");
    assert_contains(company.ok("source show UK"), "[numbers]\n1 = \"mina\"");
    company.ok("source remove uk");
    assert_eq!((company.ok("source list").contains("uk"), paid(&company, 2).len()), (false, 2));
    assert_contains(company.import_fails("pay", bureau(3, &people), ""), "found by their names");
}

#[test]
fn nothing_is_remembered_from_a_preview_or_a_refused_import() {
    let company = Company::staffed();
    company.import("pay", bureau(1, &["1,Mina Aldane"]), "--accept --dry-run");
    company.import_fails("pay", bureau(1, &["1,Mina Aldane", "2,Nobody Known"]), "--accept");
    assert_eq!(rows::<String>(&company, "SELECT kind FROM sources"), ["people"]);
}

#[test]
fn two_countries_may_share_a_layout_and_its_numbers() {
    let company = Company::staffed();
    let [british, german] = [["1,Dov Lindqvist", "2,Mina Aldane"], ["1,Hugo Ferreira", "2,Cleo Marchetti"]];
    company.import("pay", bureau(1, &british), "--accept --source uk --currency GBP");
    assert_contains(company.import_fails("pay", bureau(1, &german), ""), r#"where number "1" is Dov Lindqvist"#);
    company.import("pay", bureau(1, &german), "--accept --currency EUR");
    for people in [british, german] {
        company.import("pay", bureau(2, &people), "--release");
    }
    assert_eq!(paid(&company, 2), ["cleo EUR", "dov GBP", "hugo EUR", "mina GBP"]);
    assert_contains(company.import_fails("pay", bureau(3, &["1,"]), "--accept"), "Which source is this file from?");
    company.import("pay", bureau(3, &["1,"]), "--source uk --release");
    assert_eq!(paid(&company, 3), ["dov GBP"]);
}

#[test]
fn a_linked_number_with_another_name_or_address_pays_nobody_unasked() {
    let company = Company::staffed();
    company.import("pay", bureau(1, &["1,Mina Aldane", "2,Dov Lindqvist"]), "--accept --source uk");
    let stranger = bureau(2, &["1,Mina Aldane", "2,Pierre Lindqvist"]);
    assert_contains(company.import_fails("pay", &stranger, "--accept"), "that number has been Dov Lindqvist");
    let addressed = bureau(2, &["2,ines@example.com"]).replace("Name", "Email");
    assert_contains(company.import_fails("pay", addressed, "--source uk"), "Proposed: ines");
    company.import("pay", stranger, "--answer number:2=dov");
    company.import("pay", bureau(3, &["2,Pierre Lindqvist"]), "--release");
    assert_eq!(paid(&company, 3), ["dov GBP"]);
}

#[test]
fn numbers_that_are_other_peoples_ids_follow_the_payroll_number_or_the_name() {
    let people = "Employee ID,Name,Country,Payroll Number\n1,Ada Voss,US,2\n2,Bo Lind,US,1\n3,Cy Marsh,US,77\n";
    for (header, person, question, wanted) in [
        ("Name", "77,", None, "3 USD"),
        ("Name", "1,Bo Lind", None, "2 USD"),
        ("Name", "1,", Some("Whose numbers does this file use?"), "2 USD"),
        ("Naam", "3,Ada Voss", Some(r#"What is the column "Naam"?"#), "1 USD"),
    ] {
        let company = Company::empty();
        company.import("people", people, "");
        let file = bureau(1, &[person]).replace("Name", header).replace("Xq7", "Tax");
        question.inspect(|question| assert_contains(company.import_fails("pay", &file, ""), question));
        company.import("pay", &file, if question.is_some() { "--release --accept" } else { "--release" });
        assert_eq!(paid(&company, 1), [wanted], "{person}");
    }
}

#[test]
fn two_people_are_not_proposed_as_one() {
    let company = Company::staffed();
    let by_name = "Name,Pay Date,Salary,Net Pay\nMina Aldane,2026-01-28,9,9\nMina K Aldane,2026-01-28,8,8\n";
    for file in [by_name, &bureau(1, &["1,Mina Aldane", "2,Mina Aldane"])] {
        assert_contains(company.import_fails("pay", file, "--accept"), "these may be two people");
    }
}

#[test]
fn a_sources_calendar_dates_its_months() {
    let company = Company::staffed();
    company.write("pay.toml", "pay_days = \"25\"");
    company.import("pay", "Employee ID,Month,Salary,Net Pay\nmina,2026-04,9,9\n", "--mapping pay.toml --release");
    assert_eq!(released(&company), ["mina 2026-04-24 USD 900"]);
}
