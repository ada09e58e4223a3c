//! Files as people and spreadsheets save them.

use super::stored::{lines, of_people, released};
use crate::support::{Company, PAY_HEADER, assert_contains};

#[test]
fn one_cell_settles_a_columns_date_order_and_old_years_stay_in_the_past() {
    let company = Company::empty();
    let one = "Employee ID,Name,Hire Date\n1,Ada Voss,03/04/2021\n";
    for flags in ["--dry-run", "--skip-invalid"] {
        let refusal = company.import_fails("people", one, flags);
        assert_contains(&refusal, r#"Row 2, Hire Date: "03/04/2021" can be read two ways"#);
        assert_contains(&refusal, "--date-order dmy or mdy");
    }
    company.import("people", one, "--date-order mdy");
    assert_eq!(of_people(&company, "hire_date"), ["2021-03-04"]);
    company.import("people", format!("{one}2,Bo Lind,25/04/2021\n3,Cy Marsh,07/10/62\n"), "");
    assert_eq!(of_people(&company, "hire_date"), ["2021-04-03", "2021-04-25", "1962-10-07"]);
    let mixed = format!("{one}2,Bo Lind,25/04/2021\n3,Cy Marsh,04/25/2021\n");
    assert_contains(company.import_fails("people", mixed, ""), "Hire Date mixes two spellings");
}

#[test]
fn dates_in_every_spelling() {
    let company = Company::empty();
    let spellings = [
        "2019-12-31",
        "12/31/2019",
        "31-Dec-19",
        "December 31, 2019",
        "Tue, 31st Dec 2019",
        "31. Dezember 2019",
        "20191231",
        "43830",
        "2019-12-31T23:30:00-08:00",
        "12/31/19 11:30 PM",
    ];
    let rows: String = spellings.iter().zip(0..).map(|(date, id)| format!("{id};Ada Voss;{date}\n")).collect();
    company.import("people", format!("Employee ID;Name;Hire Date\n{rows}"), "");
    assert_eq!(of_people(&company, "hire_date"), spellings.map(|_| "2019-12-31"));
}

#[test]
fn amounts_in_every_spelling() {
    let points = [
        ("$98538.32", 9_853_832),
        ("$109,540.07 ", 10_954_007),
        ("1600.0", 160_000),
        ("1'234.56", 123_456),
        ("1,23,456.00", 12_345_600),
        ("1,234", 123_400),
        ("($991.10)", -99_110),
        ("$-1333.33", -133_333),
        ("991.10-", -99_110),
        ("−5.00", -500),
        ("$ -", 0),
        ("85.40000000000001", 8540),
    ];
    let commas = [("1.234,56", 123_456), ("1 234,56 USD", 123_456), ("1.234", 123_400), ("-0,5", -50)];
    for cases in [&points[..], &commas] {
        let company = Company::staffed();
        let row = |(text, _): &(&str, i64)| format!("mina,2027-01-29,earning,Pay,\"{text}\",USD\n");
        company.pay(&cases.iter().map(row).collect::<String>());
        let wanted: Vec<_> = cases.iter().map(|(_, minor)| format!("earning Pay {minor}")).collect();
        assert_eq!(lines(&company, "mina"), wanted);
    }
}

#[test]
fn an_amount_that_can_be_read_two_ways_names_the_option() {
    let company = Company::staffed();
    let file = format!("{PAY_HEADER}mina,2027-01-29,earning,Salary,1.234,KWD\n");
    assert_contains(company.import_fails("pay", &file, ""), "--decimal-mark point or comma");
    company.import("pay", &file, "--decimal-mark comma --release");
    assert_eq!(released(&company), ["mina 2027-01-29 KWD 1234000"]);
}

#[test]
fn doubtful_amounts_are_problems() {
    let company = Company::staffed();
    let cases = [
        ("12.3456", "has more decimals than USD does"),
        ("€5.00", "is in €, but the currency is USD"),
        ("1.23E+11", "a spreadsheet has shortened this number"),
        ("#REF!", "the spreadsheet error #REF!"),
        ("5 or 6", "is not a number"),
        ("", "it is empty"),
    ];
    for (amount, problem) in cases {
        let file = format!("{PAY_HEADER}mina,2027-01-29,earning,Salary,{amount},USD\n");
        assert_contains(company.import_fails("pay", file, ""), problem);
    }
}

#[test]
fn separators_encodings_titles_and_totals_change_nothing() {
    let company = Company::empty();
    let plain = "Employee ID,Name,Department\n007,Jürgen Müller,Küche\n008,Zoé Lefèvre,Büro\n";
    company.import("people", plain, "");
    assert_eq!(of_people(&company, "id || ' ' || name"), ["007 Jürgen Müller", "008 Zoé Lefèvre"]);
    let utf16 = format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 9] = [
        utf16,
        encoding_rs::WINDOWS_1252.encode(&plain.replace(',', ";")).0.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into(),
        plain.replace('\n', "\r").into(),
        plain.replace(',', " | ").into(),
        format!("sep=;\n{}", plain.replace(',', ";")).into(),
        format!("Staff list\nRun by,Gita\n\n{}", plain.replace('\n', "\n,,\n")).into(),
        format!("{plain}Total,,2\n\nPrinted on 4 January\n").into(),
        plain.replace("\n008", "\nEmployee ID,Name,Department\n008").into(),
    ];
    for file in files {
        assert_contains(company.import("people", file, ""), "Nothing changed");
    }
}

#[test]
fn an_unclosed_quotation_mark_swallows_no_rows() {
    let file = "Employee ID,Name\n1,\"Ada Voss\n2,Bo Lind\n";
    assert_contains(Company::empty().import_fails("people", file, ""), "Row 2 opens a quotation mark");
}
