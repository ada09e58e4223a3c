//! The oversized files here only declare their size, so each test passes only if the refusal comes before the reading.

use std::fs::File;

use super::xlsx::workbook;
use crate::support::{Company, PAY_HEADER, assert_contains};

#[test]
fn an_oversized_file_is_refused_unread() {
    let company = Company::empty();
    File::create(company.write("huge.csv", "")).unwrap().set_len(64 << 30).unwrap();
    assert_contains(company.fails("import people huge.csv"), "huge.csv is larger than 128 MB");
}

#[test]
fn an_oversized_workbook_is_refused_without_unpacking_it() {
    const SIZE_IN_DIRECTORY_ENTRY: std::ops::Range<usize> = 24..28;
    let mut file = workbook(&[("Staff", "Employee ID|Name\n1|Mina Aldane")]);
    let entry = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    file[entry..][SIZE_IN_DIRECTORY_ENTRY].copy_from_slice(&(2_u32 << 30).to_le_bytes());
    assert_contains(Company::empty().import_fails("people", file, ""), "unpacks to more than 600 MB");
}

#[test]
fn too_many_columns_lines_or_characters_are_refused() {
    let company = Company::staffed();
    let wide = format!("Employee ID|Name\n1|Mina Aldane{}", "|x".repeat(1000));
    assert_contains(company.import_fails("people", workbook(&[("Staff", &wide)]), ""), "1000 columns");
    let long_name = format!("Employee ID,Name\n1,{}\n", "x".repeat(201));
    assert_contains(company.import_fails("people", long_name, "--partial"), "Row 2, Name: it is longer than 200");
    let lines: String = (0..201).map(|at| format!("mina,2027-01-29,earning,Shift {at},1,USD\n")).collect();
    assert_contains(company.import_fails("pay", format!("{PAY_HEADER}{lines}"), ""), "more than 200 lines");
}

#[test]
fn a_header_of_any_length_is_shown_cut() {
    let header = "x".repeat(70_000);
    let report =
        Company::empty().import("people", format!("Employee ID,Name,{header}\n1,Mina Aldane,a\n"), "--dry-run");
    assert!(report.contains("x…") && report.len() < 5000, "{} bytes", report.len());
}

#[test]
fn a_part_that_lies_about_its_size_and_a_row_without_end_are_refused() {
    const SIZE_IN_DIRECTORY_ENTRY: std::ops::Range<usize> = 24..28;
    let company = Company::empty();
    let mut file = workbook(&[("Staff", "Employee ID|Name\n1|Mina Aldane")]);
    let entry = file.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    file[entry..][SIZE_IN_DIRECTORY_ENTRY].copy_from_slice(&10_u32.to_le_bytes());
    assert_contains(company.import_fails("people", file, ""), "not a readable workbook");
    let commas = format!("Employee ID,Name\n1,Mina Aldane{}\n", ",".repeat(2 << 20));
    assert_contains(company.import_fails("people", commas, ""), "Row 2 is longer than 1 MB");
}

#[test]
fn lines_that_add_up_past_the_limit_are_a_problem_of_their_payslip() {
    let lines: String = (0..3).map(|at| format!("mina,2027-01-29,earning,Shift {at},90000000000,USD\n")).collect();
    let report = Company::staffed().import_fails("pay", format!("{PAY_HEADER}{lines}"), "");
    assert_contains(report, "for mina on 2027-01-29, the lines add up to an amount that is too large");
}
