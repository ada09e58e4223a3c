//! Access is never guessed.

use super::stored::of_people;
use crate::support::{Company, assert_contains};

/// Three people, of whom Cy is the last, with these further columns. `cells` has each person's, between bars.
fn file(headers: &str, cells: &str) -> String {
    let people = ["1,Ada Voss,ada@example.com", "2,Bo Lind,bo@example.com", "3,Cy Marsh,cy@example.com"];
    let rows: String = people.iter().zip(cells.split('|')).map(|(person, own)| format!("{person},{own}\n")).collect();
    format!("Employee ID,Name,Email,{headers}\n{rows}")
}

fn company_of_three() -> Company {
    let company = Company::empty();
    company.import("people", file("Department", "||"), "");
    company
}

fn standing(company: &Company) -> String {
    of_people(company, "standing").join(" ")
}

#[test]
fn known_columns_and_words_need_no_question() {
    for (headers, cells) in [
        ("Exit Date", "||2025-11-13"),
        ("Active Status", "Yes|Yes|No"),
        ("Status", "Regular|Maternity Leave|Laid Off"),
        ("Status,Marital Status", "LOA,Separated|Sick Leave,Single|Resigned,Married"),
        ("Status,Employment Status", "Active,Full-Time|Active,Part-Time|Inactive,Terminated"),
    ] {
        let company = company_of_three();
        company.import("people", file(headers, cells), "");
        assert_eq!(standing(&company), "active active left", "{headers}");
    }
}

#[test]
fn any_other_sign_of_a_leaver_is_asked_about_once_with_the_right_proposal() {
    let columns = [
        ("Employment Status", "Full-Time|Part-Time|Terminated"),
        ("Xq7", "Active|Active|Leaver"),
        ("Termd", "0|0|1"),
        ("Status", "Active|Notice Period|Contract Expired"),
        ("Status,Is Active", "Full Time,true|Full Time,true|Full Time,false"),
        ("Termination Date,Last Day", ",|,|,2025-11-13"),
        ("Date de sortie", "||13/11/2025"),
        ("Ativo", "Sim|Sim|Não"),
        ("Stato", "Attivo|Attivo|Cessato"),
        ("Active", "x|x|"),
        ("Termination Reason", "||Moved abroad"),
        ("Status,Leaving Date", "재직,|재직,|퇴사,2025-11-13"),
        (
            "Status,Hire Date,Termination Date",
            "Active,2024-02-05,2021-06-30|Active,2020-01-06,2099-03-31|Active,2020-01-06,2025-11-13",
        ),
    ];
    let layouts = [
        "Name,Email\nAda Voss,ada@example.com\nBo Lind,bo@example.com\n*Cy Marsh,cy@example.com\n",
        "Employee ID,Name,Email\nCurrent staff\n1,Ada Voss,\n2,Bo Lind,\nFormer staff\n3,Cy Marsh,\n",
    ];
    for file in columns.map(|(headers, cells)| file(headers, cells)).into_iter().chain(layouts.map(String::from)) {
        let company = company_of_three();
        assert_contains(company.import_fails("people", &file, "--skip-invalid"), "Question:");
        company.import("people", &file, "--accept");
        assert_eq!(standing(&company), "active active left", "{file}");
        assert_contains(company.import("people", &file, ""), "Nothing changed");
    }
}

#[test]
fn groups_and_stacked_headers_show_leavers_too() {
    for file in [
        "Status,Employee ID,Name\nActive,,\n,1,Ada Voss\n,2,Bo Lind\nTerminated,,\n,3,Cy Marsh\n",
        "Employee,,Hire,Termination\nID,Name,Date,Date\n1,Ada Voss,,\n2,Bo Lind,,\n3,Cy Marsh,,2025-11-13\n",
    ] {
        let company = company_of_three();
        company.import("people", file, "");
        assert_eq!(standing(&company), "active active left", "{file}");
    }
}

#[test]
fn a_column_about_something_else_locks_nobody_out() {
    for (headers, cells) in [
        ("Term Life", "N|N|Y"),
        ("Benefits Status", "Active|Active|Inactive"),
        ("Termination Pay", "||18250.00"),
        ("Badge renewed", "||2025-11-13"),
    ] {
        let company = company_of_three();
        assert!(!company.import("people", file(headers, cells), "--accept").contains("18250"));
        assert_eq!(standing(&company), "active active active", "{headers}");
    }
}

#[test]
fn a_word_that_nothing_explains_has_no_proposal() {
    let company = company_of_three();
    let file = file("Status", "Active|Terminated|Z9");
    assert_contains(
        company.import_fails("people", &file, "--accept --skip-invalid"),
        r#"What does "Z9" under "Status" mean?"#,
    );
    company.import("people", &file, "--answer status:Z9=left");
    assert_eq!(standing(&company), "active left left");
}

#[test]
fn a_file_that_is_silent_on_status_brings_nobody_back() {
    let company = company_of_three();
    company.import("people", file("Status,Hire Date", "Active,|Active,|Terminated,2020-01-06"), "");
    for (headers, cells) in [
        ("Department", "||Lab"),
        ("Termination Date", "||"),
        ("Status", "Full Time|Full Time|Full Time"),
        ("Start Date", "||2021-06-01"),
    ] {
        assert_contains(
            company.import("people", file(headers, cells), "--accept"),
            "they have left and stay inactive: 3",
        );
        assert_eq!(standing(&company), "active active left", "{headers}");
    }
    company.import("people", file("Department", "||"), "--answer returners:3=active");
    assert_eq!(standing(&company), "active active active");
}

#[test]
fn pay_is_not_taken_for_people() {
    let pay = "Employee ID,Full Name,Base Salary,Net Salary\n1,Ada Voss,5000,4180\n";
    assert_contains(company_of_three().import_fails("people", pay, "--accept --partial"), "This looks like pay");
}

#[test]
fn someone_who_works_here_despite_an_old_leaving_date_is_asked_about_once() {
    let company = company_of_three();
    let file = file("Status,Termination Date", "Active,|Active,2019-03-29|Active,2025-11-13");
    company.import("people", &file, "--answer past-last-day=left --answer past-last-day:2=active");
    assert_contains(company.import("people", &file, ""), "Nothing changed");
    assert_eq!(standing(&company), "active active left");
}

#[test]
fn of_a_rehires_two_rows_the_later_employment_counts() {
    let company = company_of_three();
    let file = file("Status,Hire Date", "Active,|Active,|Terminated,2019-01-07")
        + "3,Cy Marsh,cy@example.com,Active,2024-02-05\n";
    company.import("people", file, "");
    assert_eq!(standing(&company), "active active active");
}
