use super::stored::{lines, released};
use crate::support::{Company, PAY_HEADER, assert_contains};

/// Gusto's layout, with invented people and figures.
pub const JOURNAL: &str = "\
Payroll Journal Report

Payroll period, 01/18/2027 - 01/31/2027
Pay day, 02/05/2027
Last Name,First Name,Job,Pay Type,Hours,Amount,Employee Taxes,Federal Income Tax (Employee),TX SUI (Employer),Net \
Pay,Reimbursements,Check Amount,Employer Cost
Voss,Ada,Chef,Regular,80.00,2000.0,300.00,300.00,40.00,1700.00,12.50,1712.50,2052.50
,,Totals,Gross,,2000.0,,,,,,,
Lind,Bo,Waiter,Regular,20.00,400.0,55.00,55.00,9.00,395.00,0.00,395.00,459.00
,,Totals,Bonus,,50.0,,,,,,,
,,,Cash Tips,,30.0,,,,,,,
,,,Gross,,480.0,,,,,,,
Lind,Una,,,,,0.00,,,0.00,0.00,0.00,0.00
Payroll Totals,,Chef,Regular,80.00,2000.0,355.00,355.00,49.00,2095.00,12.50,2107.50,2511.50
,,Waiter,Regular,20.00,400.0,,,,,,,
,,Totals,Gross,,2480.0,,,,,,,
";

pub fn company_of_the_journal() -> Company {
    let company = Company::empty();
    company.import("people", "Employee ID,Name\n1,Ada Voss\n2,Bo Lind\n3,Una Lind\n", "");
    company
}

#[test]
fn a_journal_continues_people_over_rows_and_its_footer_belongs_to_nobody() {
    let company = company_of_the_journal();
    assert_contains(company.import("pay", JOURNAL, "--confirm-names --release"), "reimbursements $12.50");
    assert_eq!(released(&company), ["1 2027-02-05 USD 170000", "2 2027-02-05 USD 39500"]);
    let wanted = [
        "earning Regular 40000",
        "tax Federal Income Tax 5500",
        "employer TX SUI 900",
        "earning Bonus 5000",
        "non-cash Cash Tips 3000",
    ];
    assert_eq!(lines(&company, "2"), wanted);
}

#[test]
fn a_name_is_confirmed_once_and_stops_working_when_a_namesake_joins() {
    let company = company_of_the_journal();
    let refusal = company.import_fails("pay", JOURNAL, "--skip-invalid --release");
    assert_contains(&refusal, r#""Ada Voss" is taken to be 1"#);
    assert_contains(&refusal, "--confirm-names");
    assert_eq!(released(&company), [""; 0]);
    company.import("pay", JOURNAL, "--confirm-names");
    company.import("pay", JOURNAL.replace("02/05", "02/19").replace("01/18", "01/19"), "");

    company.import("people", "Employee ID,Name\n4,Ada Voss\n", "--partial");
    let march = JOURNAL.replace("02/05", "03/05").replace("01/18", "01/20");
    assert_contains(company.import_fails("pay", &march, "--confirm-names"), "could be Ada Voss (1), Ada Voss (4)");
    company.write("pay.toml", "[people]\n\"Voss, Ada\" = \"4\"");
    company.import("pay", &march, "--mapping pay.toml --release");
    assert_eq!(released(&company), ["2 2027-03-05 USD 39500", "4 2027-03-05 USD 170000"]);
}

#[test]
fn a_similar_name_or_another_persons_id_gets_no_pay() {
    let company = Company::staffed();
    let by_name = "Name,Pay Date,Kind,Amount\nM. Aldane,2027-01-29,earning,100\n";
    assert_contains(company.import_fails("pay", by_name, "--confirm-names"), r#""M. Aldane""#);
    let crossed = "Employee ID,Name,Pay Date,Kind,Amount\nhugo,Mina Aldane,2027-01-29,earning,100\ndov,Dov Lindqvist,2027-01-29,earning,100\n";
    assert_contains(
        company.import_fails("pay", crossed, "--accept"),
        r#"is Hugo Ferreira, but the row says "Mina Aldane""#,
    );
}

#[test]
fn lines_must_add_up_to_the_providers_net_and_a_payslip_arrives_whole_or_not_at_all() {
    let company = Company::staffed();
    let file = format!(
        "{PAY_HEADER}mina,2027-01-29,earning,Salary,4000,USD\nmina,2027-01-29,net,Net,3999.99,USD
        ines,2027-01-29,earning,Salary,3000,USD\nines,2027-01-29,tax,Tax,unknown,USD
        hugo,2027-01-29,earning,Salary,5000,USD\nnobody,2027-01-29,earning,Salary,1,USD"
    );
    let refusal = company.import_fails("pay", &file, "--release");
    for problem in ["add up to $4,000.00, but the net is $3,999.99", "Row 5, Amount", "Row 7, Employee ID"] {
        assert_contains(&refusal, problem);
    }
    assert_eq!(released(&company), [""; 0]);
    company.import("pay", &file, "--release --skip-invalid");
    assert_eq!(released(&company), ["hugo 2027-01-29 USD 500000"]);
}

#[test]
fn a_register_gives_kinds_by_position_and_needs_a_pay_date() {
    let company = Company::staffed();
    let file = "Salary Slip ID,Employee,Start Date,End Date,Basic,Meal Money,Gross Pay,Salary Advance,Income \
        Tax,Total Deduction,Net Pay,Currency
        S/1,mina,2027-01-01,2027-01-31,3000,200,3200,100,500,600,2600,INR\nTotal,,,,3000,200,3200,100,500,600,2600,";
    assert_contains(company.import_fails("pay", file, ""), "--pay-date");
    company.import("pay", file, "--pay-date 2027-01-29 --release");
    assert_eq!(
        lines(&company, "mina"),
        ["earning Basic 300000", "earning Meal Money 20000", "deduction Salary Advance 10000", "tax Income Tax 50000"]
    );
}

#[test]
fn negative_deductions_are_read_by_the_net_or_by_the_admins_word() {
    let company = Company::staffed();
    let file = |date: &str| format!("{PAY_HEADER}mina,{date},earning,Salary,1000,USD\nmina,{date},tax,Tax,-200,USD\n");
    company.import("pay", file("2027-01-29") + "mina,2027-01-29,net,Net,800,USD\n", "--release");
    assert_contains(company.import_fails("pay", file("2027-02-26"), ""), "Do they reduce pay?");
    company.write("pay.toml", "negative_deductions = true");
    company.import("pay", file("2027-02-26"), "--mapping pay.toml --release");
    assert_eq!(released(&company), ["mina 2027-01-29 USD 80000", "mina 2027-02-26 USD 80000"]);
}

#[test]
fn without_a_net_whatever_could_inflate_pay_is_a_problem() {
    let company = Company::staffed();
    let salary = "mina,2027-01-29,earning,Salary,1000,USD\n";
    let taxed_then = |line: &str| format!("mina,2027-01-29,tax,Tax,200,USD\nmina,2027-01-29,{line},USD\n");
    let gross_alone = format!("{PAY_HEADER}mina,2027-01-29,gross,Gross,1000,USD\n");
    assert_contains(company.import_fails("pay", gross_alone, ""), "there is only a gross");
    let cases = [
        (salary, "every line is there twice"),
        ("mina,2027-01-29,earning,Total earnings,1000,USD\n", "looks like the sum of the other lines"),
        (&taxed_then("deduction,Total deductions,200"), r#""Total deductions" looks like the sum"#),
        (&taxed_then("earning,Net Pay,800"), r#""Net Pay" looks like the sum"#),
        (",,tax,Tax,200,\n", "row 3 names nobody"),
        ("mina,2027-01-29,levy,Levy,200,USD\n", r#"What is the line "levy: Levy"?"#),
    ];
    for (row, problem) in cases {
        assert_contains(company.import_fails("pay", format!("{PAY_HEADER}{salary}{row}"), "--skip-invalid"), problem);
    }
}

#[test]
fn sums_of_taxes_and_deductions_are_lines_where_there_is_no_detail_and_are_never_lost() {
    let company = Company::staffed();
    let without_net = "Employee ID,Pay Date,Gross Pay,Total Deductions\nmina,2027-01-29,4000,900\n";
    assert_contains(company.import_fails("pay", without_net, "--release"), r#"What is the column "Total Deductions""#);
    let gross_alone = "Employee ID,Pay Date,Gross Pay\nmina,2027-01-29,4000\n";
    assert_contains(company.import_fails("pay", gross_alone, "--release"), "No column is a line of pay");
    let summary =
        "Employee ID,Pay Date,Gross Pay,Total Taxes,Total Deductions,Net Pay\nmina,2027-01-29,4000,800,100,3100\n";
    company.import("pay", summary, "--release");
    assert_eq!(
        lines(&company, "mina"),
        ["earning Gross pay 400000", "tax Total Taxes 80000", "deduction Total Deductions 10000"]
    );
}

#[test]
fn a_net_that_the_provider_did_not_give_is_pointed_out() {
    assert_contains(Company::staffed().pay("mina,2027-01-29,earning,Salary,1000,USD\n"), "no net for 1 payslip");
}

#[test]
fn an_id_is_checked_against_a_name_in_any_form() {
    let company = Company::staffed();
    let file =
        |name: &str| format!("Employee ID,Payroll Name,Pay Date,Kind,Amount\nines,\"{name}\",2027-01-29,earning,1\n");
    for name in ["Aldane, Mina J", "Mina Joy Aldane", "Voss, Ada"] {
        assert_contains(company.import_fails("pay", file(name), ""), "is Inés Calloway, but the row says");
    }
    for name in ["Calloway, Ines M", "Inés Tarn", "I. Calloway", "INES", "Ines Calloway Jr", "CAELLOWAY"] {
        assert_contains(company.import("pay", file(name), "--dry-run"), "1 payslip");
    }
}

#[test]
fn words_in_a_header_neither_lose_money_nor_invent_it() {
    let company = Company::staffed();
    let file = |headers: &str, cells: &str| {
        format!("Employee ID,Pay Date,Salary,Tax,{headers}\nmina,2027-01-29,3000,400,{cells}\n")
    };
    let on_top = file("Net Pay,Total Expenses", "2600,85.40");
    assert_contains(company.import_fails("pay", on_top, "--release"), r#"What is the column "Total Expenses""#);
    company.write("pay.toml", "[columns]\nSalary = \"earning\"\nTax = \"tax\"");
    let unchecked = company.import_fails("pay", file("Taxable Bonus", "500"), "--release --mapping pay.toml");
    assert_contains(unchecked, r#"What is the column "Taxable Bonus""#);
    let at_a_rate = company.import_fails("pay", file("Overtime 150%", "225"), "--release --mapping pay.toml");
    assert_contains(at_a_rate, r#"What is the column "Overtime 150%""#);
    let untaxed = file("Net Pay,Expenses,Non-Taxable Mileage", "2600,10,50.00");
    assert_contains(company.import_fails("pay", untaxed, "--release"), r#"What is the column "Non-Taxable Mileage""#);
    let headers =
        "Taxable Pay,Non-Taxable Wages,Net Pay,Employer Pension,Employer Pension %,Employer Ref,Cost to Employer";
    company.import("pay", file(headers, "2800,200,2600,90,3,475,3090"), "--release");
    assert_eq!(lines(&company, "mina"), ["earning Salary 300000", "tax Tax 40000", "employer Employer Pension 9000"]);
}

#[test]
fn a_sum_of_taxes_stands_beside_itemised_deductions() {
    let company = Company::staffed();
    let file =
        "Employee ID,Pay Date,Gross Pay (£),Total Taxes,Pension,Net Pay (£)\nmina,2027-01-29,4000,900,200,2900\n";
    company.import("pay", file, "--release");
    assert_eq!(released(&company), ["mina 2027-01-29 GBP 290000"]);
}

#[test]
fn what_is_paid_is_the_net_where_deductions_follow_an_earlier_net() {
    let company = Company::staffed();
    let file = |paid: &str| {
        format!(
            "Personalnummer;Zahltag;Gehalt (€);Lohnsteuer;Nettoverdienst;VWL;Auszahlungsbetrag
            mina;29.01.2027;4.000,00;972,00;3.028,00;40,00;{paid}
            Summe Abteilung 10;;4.000,00;972,00;3.028,00;40,00;{paid}"
        )
    };
    assert_contains(company.import_fails("pay", file("2.990,00"), ""), "but the amount paid is €2,990.00");
    company.import("pay", file("2.988,00"), "--release");
    assert_eq!(released(&company), ["mina 2027-01-29 EUR 298800"]);
}

#[test]
fn a_row_that_continues_a_person_may_have_a_pay_date_of_its_own() {
    let company = Company::staffed();
    company.write("pay.toml", "continuation_rows = true");
    let file = "Employee ID,Pay Date,Kind,Amount
        mina,2027-02-13,earning,2000\n,,tax,400\n,2027-02-27,earning,2100\n,,tax,450\n";
    company.import("pay", file, "--mapping pay.toml --release");
    assert_eq!(released(&company), ["mina 2027-02-13 USD 160000", "mina 2027-02-27 USD 165000"]);
}
