//! Pay files as providers lay them out.

use serde_json::json;

use super::{
    stored::{lines, released, rows},
    xlsx::workbook,
};
use crate::support::{Company, assert_contains};

const FLAGS: &str = "--release --pay-date 2027-01-29";

fn minas_lines(file: impl AsRef<[u8]>, more_flags: &str) -> String {
    let company = Company::staffed();
    company.import("pay", file, &format!("{FLAGS} {more_flags}"));
    lines(&company, "mina").join(", ")
}

#[test]
fn names_that_agree_with_the_net_need_no_question() {
    let stacked = "Employee ID|Earnings||Withheld||Net Pay\n|Wage|Tips|Club|Levy|\nmina|=900|=100|=20|=80|=900\ndov|=500|=0|=0|=30|=470";
    let cases: [(Vec<u8>, &str); 8] = [
        ("Employee ID,Basic,Tax Deduction,Dental Deduction,Net Salary\nmina,900,80,20,800".into(), "earning Basic 90000, tax Tax Deduction 8000, deduction Dental Deduction 2000"),
        ("Employee ID,Basic,Bonus,Total Income Tax,Gross Salary,Net Pay\nmina,900,50,80,950,870".into(), "earning Basic 90000, earning Bonus 5000, tax Total Income Tax 8000"),
        ("Employee ID,Salary,Tax,Pension,Net Pay,Company contributions - Pension\nmina,900,-80,20,800,20".into(), "earning Salary 90000, tax Tax 8000, deduction Pension 2000, employer Company contributions - Pension 2000"),
        ("Employee ID,Salary,Tax,Net Pay 1,Net Pay 2\nmina,900,80,120,700\ndov,500,30,470,0".into(), "earning Salary 90000, tax Tax 8000"),
        ("Employee ID,Description,Amount\nmina,Regular,900\nmina,State W/H,80\nmina,Direct Deposit,120\nmina,Direct Deposit,700".into(), "earning Regular 90000, tax State W/H 8000"),
        ("Employee ID,Salary,Overtime,Gross,Tax,Net Pay\nmina,900.004,10.004,910.008,80.3351,829.6729".into(), "earning Salary 90000, earning Overtime 1000, tax Tax 8034, earning Rounding 1"),
        (",,Employee,Employer,Paid\nEmployee ID,Salary,Pension,Pension,Net Pay\nmina,900,20,20,880".into(), "earning Salary 90000, deduction Employee Pension 2000, employer Employer Pension 2000"),
        (workbook(&[("Pay", stacked)]), "earning Wage 90000, earning Tips 10000, deduction Club 2000, tax Levy 8000"),
    ];
    for (file, wanted) in cases {
        assert_eq!(minas_lines(file, ""), wanted);
    }
}

#[test]
fn what_names_and_arithmetic_leave_open_is_asked_once_with_the_right_proposal() {
    let cases = [
        (
            "Tunnus;Palkka;Lisä;Yhteensä;Vero;Käteen\nmina;900,00;50,00;950,00;80,00;870,00\ndov;510,00;0;510,00;33,00;477,00",
            "earning Palkka 90000, earning Lisä 5000, deduction Vero 8000",
        ),
        (
            "Employee ID,Salary,Sick Days Pay,Overtime Hours,Tax\nmina,900,31.50,3,80",
            "earning Salary 90000, earning Sick Days Pay 3150, tax Tax 8000",
        ),
        (
            "Employee ID,Salary,Tax,Total Deductions,Net Pay\nmina,900,80,105,795\ndov,500,30,30,470",
            "earning Salary 90000, tax Tax 8000, deduction Not itemised 2500",
        ),
        (
            "Employee ID,Salary,Absence,Gross Pay,Tax,Net Pay\nmina,900,-60,840,80,760",
            "earning Salary 90000, earning Absence -6000, tax Tax 8000",
        ),
        (
            "Employee ID,Salary,Car,Gross Pay,Tax,Net Pay\nmina,900,65,965,80,820",
            "earning Salary 90000, non-cash Car 6500, tax Tax 8000",
        ),
        (
            "Employee ID,Salary,Tax,Pension,Net Pay\nmina,900,80.33,20.33,799.33",
            "earning Salary 90000, tax Tax 8033, deduction Pension 2033, deduction Rounding 1",
        ),
        (
            "Employee ID;Verba;Proventos;Descontos\nmina;Salário;900,00;\nmina;Sindicato;;20,00\nmina;Líquido;880,00;",
            "earning Salário 90000, deduction Sindicato 2000",
        ),
        (
            "Bakery\nItem,Total,Aldane Mina,Lindqvist Dov\nGross pay - total,1400,900,500\nGross pay - Wages,1400,900,500\nTaxes - City,-110,-80,-30\nNet pay,1290,820,470",
            "earning Gross pay - Wages 90000, tax Taxes - City 8000",
        ),
    ];
    for (file, wanted) in cases {
        let company = Company::staffed();
        assert_contains(company.import_fails("pay", file, FLAGS), "Question:");
        company.import("pay", file, &format!("{FLAGS} --accept"));
        assert_eq!(lines(&company, "mina").join(", "), wanted);
        company.import("pay", file, "--pay-date 2027-02-26");
    }
}

#[test]
fn one_unknown_column_is_one_question_and_a_wrong_answer_is_named() {
    let company = Company::staffed();
    let file = "Employee ID,Salary,Xq7,Tax,Net Pay\nmina,900,25,80,795\ndov,500,10,30,460\nines,700,15,50,635\n";
    let refusal = company.import_fails("pay", file, FLAGS);
    assert_eq!((refusal.matches("Question:").count(), refusal.contains("Row ")), (1, false), "{refusal}");
    let refusal = company.import_fails("pay", file, &format!("{FLAGS} --answer column:Xq7=earning"));
    assert_contains(refusal, r#"With "Xq7" as “Earning”, the payslips do not add up. It is taken from the net pay."#);
}

#[test]
fn one_faulty_payslip_does_not_hide_the_sum() {
    let company = Company::staffed();
    let file = "Employee ID,Salary,Xq7,Net Pay\nmina,900,25,875\ndov,500,10,400\nines,700,15,685\nhugo,800,11,789\n";
    assert_contains(company.import("pay", file, &format!("{FLAGS} --accept --skip-invalid")), "Row 3, Net Pay");
    assert_eq!(lines(&company, "mina"), ["earning Salary 90000", "deduction Xq7 2500"]);
}

#[test]
fn a_refund_in_a_file_of_negative_taxes_stays_a_tax() {
    let file = "Employee ID,Salary,Tax,Pension,Net Pay\nmina,900,50,-20,930\n";
    assert_eq!(minas_lines(file, ""), "earning Salary 90000, tax Tax -5000, deduction Pension 2000");
}

#[test]
fn sections_and_months_give_periods_and_a_summary_is_passed_over() {
    let header = "Employee ID,Salary,Tax,Net Pay";
    let [first, second, both] = ["mina,900,80,820", "mina,910,80,830", "mina,1810,160,1650"];
    for file in [
        format!(
            "{header}\nMonth 1 (Ending 31 January 2026)\n{first}\nMonth 2 (Ending 28 February 2026)\n{second}\nYear summary\n{both}"
        ),
        format!("{header}\nJanuary 2026\n{first}\nFebruary 2026\n{second}"),
        format!("{header}\nPaid 2026-01-31\n{first}\nPaid 2026-02-28\n{second}"),
        format!("Pay Date,{header}\n01/2026,{first}\n02/2026,{second}"),
        format!("Month,Year,{header}\n1,2026,{first}\nFeb,2026,{second}"),
        format!("Month,{header}\n01.01.2026,{first}\n01.02.2026,{second}"),
    ] {
        let company = Company::staffed();
        company.import("pay", &file, "--accept --release");
        assert_eq!(released(&company), ["mina 2026-01-31 USD 82000", "mina 2026-02-28 USD 83000"], "{file}");
    }
}

#[test]
fn a_heading_that_says_summary_drops_nobody_and_one_with_a_currency_gives_it() {
    let company = Company::staffed();
    let file = "Employee ID,Salary,Net Pay\nGermany (EUR)\nmina,900,900\nSummary for Britain (GBP)\nines,500,500\n";
    company.import("pay", file, &format!("{FLAGS} --accept"));
    assert_eq!(released(&company), ["ines 2027-01-29 GBP 50000", "mina 2027-01-29 EUR 90000"]);
}

#[test]
fn a_start_date_alone_is_no_period() {
    let company = Company::staffed();
    company.import("pay", "Employee ID,Salary,Net Pay,Start Date,End Date\nmina,900,900,2021-06-07,\n", FLAGS);
    assert_eq!(rows::<Option<String>>(&company, "SELECT period_start FROM payslips"), [None]);
}

#[tokio::test]
async fn hours_rates_and_tax_codes_are_kept_with_the_payslip() {
    let company = Company::staffed();
    let file = "Employee ID,Tax Code,Kind,Description,Hours,Amount\nmina,1257L,earning,Regular,37.5,900\nmina,1257L,tax,PAYE,0,80\n";
    company.import("pay", file, &format!("{FLAGS} --answer column:Hours=ignore"));
    assert_contains(company.import("pay", file, &format!("{FLAGS} --answer column:Hours=hours")), "Imported.");
    let details = company.serve().await.client("mina").call("get_payslip", json!({})).await["details"].take();
    assert_eq!(
        details,
        json!([{ "label": "Regular: Hours", "value": "37.5" }, { "label": "Tax Code", "value": "1257L" }])
    );
}
