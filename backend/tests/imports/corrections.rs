//! How a second file of one pay date stands to the first.

use super::stored::released;
use crate::support::{Company, PAY_HEADER, assert_contains};

/// Lines such as `mina Salary 100`, all earned on one day.
fn earnings(lines: &[&str]) -> String {
    let row = |line: &&str| line.replacen(' ', ",2027-01-29,earning,", 1).replace(' ', ",") + ",JPY\n";
    PAY_HEADER.to_owned() + &lines.iter().map(row).collect::<String>()
}

fn nets(company: &Company) -> Vec<String> {
    released(company).iter().map(|slip| slip.replace(" 2027-01-29 JPY", "")).collect()
}

fn paid_company() -> Company {
    let company = Company::staffed();
    company.import("pay", earnings(&["ines Salary 100", "mina Salary 200"]), "--release");
    company
}

#[test]
fn a_correction_takes_over_only_when_it_is_released() {
    let company = paid_company();
    assert_contains(
        company.import("pay", earnings(&["ines Salary 100", "mina Salary 250"]), "--accept"),
        "corrects run 1",
    );
    assert_eq!(nets(&company), ["ines 100", "mina 200"]);
    company.ok("run release 2");
    assert_eq!(nets(&company), ["ines 100", "mina 250"]);
    assert_contains(company.fails("run release 1"), "A later run has taken the place of run 1");
}

#[test]
fn the_old_file_undoes_a_correction_only_on_purpose() {
    let company = paid_company();
    let old = earnings(&["ines Salary 100", "mina Salary 200"]);
    company.import("pay", earnings(&["ines Salary 100", "mina Salary 250"]), "--release --accept");
    assert_contains(company.import("pay", &old, "--release"), "A correction has replaced run 1");
    assert_eq!(nets(&company), ["ines 100", "mina 250"]);
    company.import("pay", &old, "--release --replaces 2");
    assert_eq!(nets(&company), ["ines 100", "mina 200"]);
}

#[test]
fn a_file_that_could_be_a_correction_or_an_extra_payment_asks_which() {
    for (flag, wanted) in
        [("--replaces 1", &["ines 100", "mina 50"][..]), ("--off-cycle", &["ines 100", "mina 50", "mina 200"])]
    {
        let company = paid_company();
        let file = earnings(&["mina Bonus 50"]);
        assert_contains(company.import_fails("pay", &file, "--release"), flag);
        company.import("pay", &file, &format!("--release {flag}"));
        assert_contains(company.import("pay", &file, &format!("--release {flag}")), "Nothing changed");
        assert_eq!(nets(&company), wanted);
    }
}

#[test]
fn a_file_that_restates_everyone_is_asked_about_too_and_each_time() {
    let company = paid_company();
    for (salary, run) in [("mina Salary 250", 1), ("mina Salary 260", 2)] {
        let file = earnings(&["ines Salary 100", salary]);
        assert_contains(company.import_fails("pay", &file, "--release"), &format!("Proposed: {run}"));
        company.import("pay", &file, "--release --accept");
    }
    assert_eq!(nets(&company), ["ines 100", "mina 260"]);
}

#[test]
fn the_same_nets_under_other_names_are_proposed_as_a_correction_and_another_employers_pay_is_not() {
    let company = Company::staffed();
    company.import("pay", earnings(&["mina Salary 200"]), "--release --source a --answer employer=Alpha");
    company.import("pay", earnings(&["mina Basic 200"]), "--release --source a --accept");
    assert_eq!(nets(&company), ["mina 200"]);
    company.import("pay", earnings(&["mina Basic 190"]), "--release --source b --answer employer=Beta --accept");
    assert_eq!(nets(&company), ["mina 190", "mina 200"]);
}

#[test]
fn withdrawing_a_correction_offers_the_version_before() {
    for (command, then) in [("run withdraw 2", "run release 1"), ("run withdraw 2 --go-back", "run list")] {
        let company = paid_company();
        company.import("pay", earnings(&["mina Salary 250"]), "--release --replaces 1");
        assert_contains(company.ok(command), if then == "run list" { "Run 1 is shown again" } else { then });
        company.ok(then);
        assert_eq!(nets(&company), ["ines 100", "mina 200"]);
    }
}

#[test]
fn a_run_that_was_withdrawn_for_its_date_is_not_released_beside_its_replacement() {
    let file = |date: &str| earnings(&["mina Salary 200"]).replace("2027-01-29", date);
    for (wrong, withdraws_first, flag) in
        [("2027-02-26", true, ""), ("2027-01-03", false, ""), ("2027-01-03", true, "--off-cycle")]
    {
        let company = Company::staffed();
        company.import("pay", file(wrong), &format!("--release {flag}"));
        let withdraw = |is_time: bool| is_time.then(|| company.ok("run withdraw 1"));
        withdraw(withdraws_first);
        company.import("pay", file("2027-01-29"), &format!("--release {flag}"));
        withdraw(!withdraws_first);
        assert_contains(company.fails("run release 1"), "Run 2 holds the same pay");
        assert_eq!(nets(&company), ["mina 200"]);
        company.ok("run release 1 --paid-twice");
        assert_eq!(nets(&company).len(), 2);
    }
}

#[test]
fn a_pay_date_far_ahead_is_asked_about_each_time() {
    let company = Company::staffed();
    let file = earnings(&["mina Salary 200"]).replace("2027", "2099");
    assert_contains(company.import_fails("pay", &file, "--release"), "more than a year ahead");
    company.import("pay", &file, "--release --answer far-date:2099-01-29=2027-01-29");
    assert_eq!(nets(&company), ["mina 200"]);
    assert_contains(company.import_fails("pay", file.replace("-01-", "-03-"), ""), "more than a year ahead");
}

#[test]
fn other_peoples_pay_of_the_same_date_stands_beside_it() {
    let company = paid_company();
    company.import("pay", earnings(&["hugo Salary 300"]), "--release");
    assert_eq!(nets(&company), ["hugo 300", "ines 100", "mina 200"]);
}

#[test]
fn a_correction_to_zero_takes_a_payslip_away() {
    let company = paid_company();
    company.import("pay", earnings(&["ines Salary 100", "mina Salary 0"]), "--release --replaces 1");
    assert_eq!(nets(&company), ["ines 100"]);
}

#[test]
fn a_withdrawn_run_is_not_released_by_importing_its_file_again() {
    let company = paid_company();
    company.ok("run withdraw 1");
    assert_contains(
        company.import("pay", earnings(&["ines Salary 100", "mina Salary 200"]), "--release"),
        "run release 1",
    );
    assert_eq!(nets(&company), [""; 0]);
    company.ok("run release 1");
    assert_eq!(nets(&company), ["ines 100", "mina 200"]);
}

#[test]
fn a_row_of_zeros_takes_a_payslip_away_by_itself_or_after_a_correction_without_it() {
    let company = paid_company();
    company.import("pay", earnings(&["mina Salary 0"]), "--release --replaces 1");
    assert_eq!(nets(&company), ["ines 100"]);
    assert_contains(company.import("pay", earnings(&["mina Salary 0"]), "--release --replaces 2"), "Nothing changed");

    let company = paid_company();
    company.import("pay", earnings(&["ines Salary 110"]), "--release --replaces 1");
    company.import("pay", earnings(&["ines Salary 110", "mina Salary 0"]), "--release --replaces 2");
    assert_eq!(nets(&company), ["ines 110"]);
}

#[test]
fn a_top_up_under_the_usual_name_is_not_taken_for_a_correction() {
    let top_up = earnings(&["ines Salary 10", "mina Salary 20"]);
    assert_contains(paid_company().import_fails("pay", top_up, "--release"), "Proposed: extra");
}

#[test]
fn a_draft_that_should_have_been_off_cycle_is_not_released_as_a_correction() {
    let company = paid_company();
    let extra = earnings(&["ines Salary 90", "mina Salary 190"]);
    company.import("pay", &extra, "--accept");
    assert_contains(company.import_fails("pay", &extra, "--off-cycle --release"), "run 2, which is not off-cycle");
    company.ok("run withdraw 2");
    company.import("pay", &extra, "--off-cycle --release");
    assert_eq!(nets(&company), ["ines 90", "ines 100", "mina 190", "mina 200"]);
}

#[test]
fn a_correction_does_not_pay_again_what_a_run_beside_it_pays() {
    for flag in ["", "--off-cycle"] {
        let company = paid_company();
        company.import("pay", earnings(&["hugo Salary 300"]), &format!("--release {flag}"));
        let register = earnings(&["hugo Salary 300", "ines Salary 110", "mina Salary 200"]);
        assert_contains(company.import_fails("pay", &register, "--release --replaces 1"), "pays hugo what run 2 pays");
        company.ok("run withdraw 2");
        company.import("pay", &register, "--release --replaces 1");
        assert_eq!(nets(&company), ["hugo 300", "ines 110", "mina 200"]);
    }
    let company = paid_company();
    company.import("pay", earnings(&["mina Salary 20"]), "--release --off-cycle");
    company.import("pay", earnings(&["mina Salary 210"]), "--release --replaces 1");
    assert_eq!(nets(&company), ["ines 100", "mina 20", "mina 210"]);
}

#[test]
fn the_same_period_under_another_pay_date_is_not_paid_twice() {
    let company = Company::staffed();
    let file = |days: &[u32]| {
        let rows = days.iter().map(|day| format!("mina,2027-01-{day},2027-01-01,2027-01-31,earning,100\n"));
        format!("Employee ID,Pay Date,Period Start,Period End,Kind,Amount\n{}", rows.collect::<String>())
    };
    company.import("pay", file(&[31]), "--release");
    for flag in ["", "--replaces 1"] {
        assert_contains(company.import_fails("pay", file(&[29]), flag), "withdraw it");
    }
    company.ok("run withdraw 1");
    company.import("pay", file(&[15, 29]), "--release");
    assert_eq!(released(&company), ["mina 2027-01-15 USD 10000", "mina 2027-01-29 USD 10000"]);
}

#[test]
fn regular_pay_can_follow_an_extra_payment_of_its_date() {
    let company = Company::staffed();
    company.import("pay", earnings(&["mina Salary 30", "ines Bonus 10"]), "--release --off-cycle");
    assert_contains(company.import_fails("pay", earnings(&["mina Salary 200"]), "--release"), "Proposed: regular");
    company.import("pay", earnings(&["mina Salary 200"]), "--release --regular");
    let totals_alone = "Employee ID,Pay Date,Kind,Description,Amount,YTD,Currency
        ines,2027-01-29,earning,Salary,100,100,JPY\nines,2027-01-29,earning,Bonus,0,10,JPY
        hugo,2027-01-29,earning,Salary,0,500,JPY\n";
    company.import("pay", totals_alone, "--release");
    assert_eq!(nets(&company), ["ines 10", "ines 100", "mina 30", "mina 200"]);
}

#[test]
fn a_correction_does_not_take_in_an_off_cycle_bonus() {
    let company = Company::staffed();
    let file = |cells: &str| format!("Employee ID,Pay Date,Salary,Bonus,Bonus YTD,Net Pay\nmina,2027-01-29,{cells}\n");
    company.import("pay", file("4000,0,500,4000"), "--release");
    company.import("pay", file("0,1000,1500,1000"), "--release --off-cycle");
    for flag in ["", "--replaces 1"] {
        assert_contains(company.import_fails("pay", file("4100,1000,1500,5100"), flag), "pays mina what run 2 pays");
    }
}
