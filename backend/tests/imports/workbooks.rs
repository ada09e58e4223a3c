use super::{
    stored::{of_people, released},
    xlsx::{open_document, workbook},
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
    assert_contains(company.import_fails("people", &file, ""), "[Leavers] Leavers (2 rows)");
    assert_contains(company.import_fails("people", &file, "--sheet Other"), r#"It has "Staff", "Leavers""#);
    company.import("people", &file, "--sheet staff");
    assert_eq!(of_people(&company, "name"), ["Mina Aldane"]);
}

#[test]
fn other_kinds_of_file_are_named() {
    let company = Company::empty();
    let whole = workbook(&[("Staff", "Employee ID|Name\n1|Mina Aldane")]);
    let cases: [(&[u8], _); 6] = [
        (&whole[..whole.len() / 2], "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged or has a password"),
        (b"%PDF-1.7", "This is a PDF"),
        (b"<html><table><tr><td>1</table>", "This is a web page"),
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

#[test]
fn an_id_is_read_as_the_sheet_shows_it() {
    let company = Company::empty();
    company.import("people", workbook(&[("Staff", "Employee ID|Name\n#7|Ada Voss\n#12345|Bo Lind")]), "");
    assert_eq!(of_people(&company, "id"), ["0007", "12345"]);
}

#[test]
fn formulas_without_results_are_named_unless_they_only_add_up_the_rows() {
    let company = Company::staffed();
    let pay = |rows: &str| workbook(&[("Pay", &format!("Employee ID|Pay Date|Salary|Net Pay\n{rows}"))]);
    let refusal = company.import_fails("pay", pay("mina|@46416|?ROUND(3000,2)|?C2"), "--accept");
    assert_contains(refusal, r#"formulas with no stored values, as in row 2 under "Salary""#);
    company.import("pay", pay("mina|@46416|=3000|=3000\nTotal||?SUM(C2)|?SUM(D2)"), "");
}

#[test]
fn a_chosen_sheet_is_remembered_unless_its_name_is_a_date_and_a_short_one_of_leavers_is_not_passed_over() {
    let staff = "Employee ID|Name|Email|Job Title|Department\n1|Ada Voss|||\n2|Bo Lind|||";
    let company = Company::empty();
    let with_leavers = workbook(&[("Staff", staff), ("Leavers", "Employee ID|Name\n2|Bo Lind")]);
    assert_contains(company.import_fails("people", &with_leavers, ""), "Proposed: Staff");
    company.import("people", &with_leavers, "--accept");
    company.import("people", &with_leavers, "");
    let company = Company::empty();
    company.import("people", workbook(&[("Nov", staff), ("Oct", staff)]), "--sheet Nov");
    assert_contains(
        company.import_fails("people", workbook(&[("Dec", staff), ("Nov", staff)]), "--accept"),
        "Which sheet",
    );
}

#[test]
fn the_older_excel_format_and_opendocument_are_read() {
    let cell = |attributes: &str, text: &str| {
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let row = |cells: [String; 3]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let header = row(["Employee ID", "Name", "Hire Date"].map(|text| cell("", text)));
    let gap = r#"<table:table-row table:number-rows-repeated="900000"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
    let person = row([
        cell(r#"office:value="42""#, "0042"),
        cell("", "Zoé O&apos;Hare"),
        cell(r#"office:date-value="2021-04-03""#, "04/03/21"),
    ]);
    for file in [open_document(&[header.as_str(), gap, &person].concat()), include_bytes!("staff.xls").into()] {
        let company = Company::empty();
        company.import("people", file, "");
        assert_eq!(of_people(&company, "id || ' ' || name || ' ' || hire_date"), ["0042 Zoé O'Hare 2021-04-03"]);
    }
}

#[test]
fn a_small_workbook_that_unfolds_to_millions_of_cells_is_refused() {
    let repeated = r#"<table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="900" office:value="1"/></table:table-row>"#;
    for file in [open_document(repeated), include_bytes!("far-corner.xls").into()] {
        assert_contains(Company::empty().import_fails("people", file, ""), "The file is too large");
    }
}
