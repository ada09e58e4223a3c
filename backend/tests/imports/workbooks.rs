use super::{
    stored::{of_people, released},
    xlsx::workbook,
};
use crate::support::{Company, assert_contains};

#[test]
fn people_are_found_behind_a_cover_sheet_and_under_a_title() {
    let company = Company::empty();
    let staff =
        "Staff list\n\nEmployee ID|Worker|Hire Date\n00042|Gita Rudkin (On Leave)|@44289\n=11804|Sam Tarn|2020-02-29";
    company.import("people", workbook(&[("Cover", "Made by|Reports"), ("Staff", staff)]), "");
    assert_eq!(
        of_people(&company, "id || ' ' || name || ' ' || hire_date"),
        ["00042 Gita Rudkin 2021-04-03", "11804 Sam Tarn 2020-02-29"]
    );
}

#[test]
fn a_workbooks_numbers_need_no_decimal_mark_and_lose_their_binary_residue() {
    let company = Company::staffed();
    let pay = "Employee ID|Pay Date|Salary|Tax|Net Pay|Currency
        mina|@46416|=1000.1|=0.30000000000000004|=999.80000000000007|EUR
        ines|@46416|1.200,50|=200|1.000,50|EUR
        dov|@46416|=1.234|=0|=1.234|KWD";
    company.import("pay", workbook(&[("Pay", pay)]), "--release");
    assert_eq!(
        released(&company),
        ["dov 2027-01-29 KWD 1234", "ines 2027-01-29 EUR 100050", "mina 2027-01-29 EUR 99980"]
    );
}

#[test]
fn two_sheets_of_data_need_the_admins_choice() {
    let company = Company::empty();
    let file = workbook(&[("Staff", "Employee ID|Name\n1|Mina Aldane"), ("Leavers", "Employee ID|Name\n2|Finn Oak")]);
    assert_contains(company.import_fails("people", &file, ""), r#""Staff", "Leavers". Choose one with --sheet"#);
    assert_contains(company.import_fails("people", &file, "--sheet Other"), r#"It has "Staff", "Leavers""#);
    company.import("people", &file, "--sheet staff");
    assert_eq!(of_people(&company, "name"), ["Mina Aldane"]);
}

#[test]
fn other_kinds_of_file_are_named() {
    let company = Company::empty();
    let whole = workbook(&[("Staff", "Employee ID|Name\n1|Mina Aldane")]);
    let cases: [(&[u8], _); 5] = [
        (&whole[..whole.len() / 2], "not a readable XLSX workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old or password-protected workbook"),
        (b"%PDF-1.7", "This is a PDF"),
        (b"", "The file is empty"),
        (b"Employee ID,Name\n", "no rows under its header"),
    ];
    for (file, message) in cases {
        assert_contains(company.import_fails("people", file, ""), message);
    }
}

#[test]
fn a_formulas_result_is_rounded_only_where_a_net_checks_it() {
    let company = Company::staffed();
    let unchecked = workbook(&[("Pay", "Employee ID|Pay Date|Kind|Amount\nmina|@46416|earning|=4166.666666666667")]);
    assert_contains(company.import_fails("pay", unchecked, ""), "more decimals than USD");
    let pay = "Employee ID|Pay Date|Salary|Tax|Net Pay\nmina|@46416|=4166.666666666667|=1000|=3166.666666666667";
    company.import("pay", workbook(&[("Pay", pay)]), "--release");
    assert_eq!(released(&company), ["mina 2027-01-29 USD 316667"]);
}
