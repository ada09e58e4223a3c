use serde_json::json;

use super::stored::of_people;
use crate::support::{Company, PEOPLE, assert_contains};

#[test]
fn managers_are_linked_by_id_address_or_name_and_doubtful_ones_are_reported() {
    let company = Company::empty();
    let file = "Badge ID,Name,Email,Reporting Manager
        00001,Ada Voss,,Gita Rudkin (00042)
        00002,Bo Lind,,Sam Tarn
        00003,Cy Marsh,,GITA@example.com
        00004,Di Okafor,,\"Rudkin, Gita\"
        00005,Sam Tarn,,00042
        00006,Sam Tarn,,Nobody Known
        00007,Ed Pike,,Ed Pike
        00042,Gita Rudkin,gita@example.com,";
    let report = company.import("people", file, "");
    assert_eq!(of_people(&company, "manager_id"), ["00042", "", "00042", "00042", "00042", "", "", ""]);
    assert_contains(&report, r#"Row 3, Reporting Manager: "Sam Tarn" could be Sam Tarn (00005), Sam Tarn (00006)"#);
    assert_contains(&report, r#""Nobody Known""#);
    assert_contains(&report, "Row 8, Reporting Manager: they manage themselves");
}

#[test]
fn a_cycle_is_refused_even_when_part_of_it_is_held_already() {
    let company = Company::staffed();
    let file = "Employee ID,Name,Manager ID\nodile,Odile Varga,mina\n";
    let refusal = company.import_fails("people", file, "--partial");
    for part in ["cycle", "Odile Varga (odile)", "Hugo Ferreira (hugo)", "Mina Aldane (mina)"] {
        assert_contains(&refusal, part);
    }
    let before = of_people(&company, "manager_id");
    company.import("people", file, "--partial --skip-invalid");
    assert_eq!(of_people(&company, "manager_id"), before);
}

#[test]
fn any_bad_row_stops_everything_and_every_problem_is_listed() {
    let company = Company::empty();
    let file = "Employee ID,Name,Email,Hire Date,Country
        1,Ada Voss,ada@example.com,2020-01-06,UK
        2,Bo Lind,not an address,2020-02-30,US
        3,Cy Marsh,,,US
        3,Di Okafor,,,US
        4,,,,Atlantis
        5,Pike, Ed,ed@example.com,2020-01-06,US
        1,Ada Voss,ada@example.com,2020-01-06,UK";
    let refusal = company.import_fails("people", file, "");
    let problems = [
        "Row 3, Email:",
        "Row 3, Hire Date:",
        r#""3" is shared by rows 4, 5"#,
        "Row 6, Name: it is empty",
        "Row 6, Country:",
        "Row 7: it has more cells than the header",
        "--skip-invalid",
    ];
    problems.into_iter().for_each(|problem| assert_contains(&refusal, problem));
    assert_eq!(of_people(&company, "id"), [""; 0]);
    company.import("people", file, "--skip-invalid");
    assert_eq!(of_people(&company, "name || ' ' || country"), ["Ada Voss GB"]);
}

#[test]
fn an_unusual_share_of_leavers_stops_and_asks() {
    let company = Company::staffed();
    let active = || of_people(&company, "standing").iter().filter(|it| *it == "active").count();
    let half = PEOPLE.lines().take(5).collect::<Vec<_>>().join("\n");
    let refusal = company.import_fails("people", &half, "--skip-invalid --accept");
    for part in ["deactivate 4 of 8", "--partial", "--allow-deactivations"] {
        assert_contains(&refusal, part);
    }
    company.import("people", &half, "--partial");
    assert_eq!(active(), 8);
    assert_contains(
        company.import_fails("people", &half, "--allow-deactivations --accept"),
        "without an admin: Gita Rudkin",
    );
    assert_contains(company.import("people", &half, "--allow-deactivations --answer last-admin=yes"), "Deactivated: 4");
    assert_eq!(active(), 4);
}

#[test]
fn a_skipped_row_deactivates_nobody() {
    let company = Company::staffed();
    for damaged in [PEOPLE.replace("2021-06-07", "soon"), PEOPLE.replace("\nmina,", "\n,")] {
        assert_contains(company.import("people", damaged, "--skip-invalid"), "Deactivated: 0");
    }
}

#[test]
fn ids_that_a_spreadsheet_has_damaged_make_no_new_people() {
    let company = Company::empty();
    company.import("people", "Employee ID,Name\n00042,Gita Rudkin\n11804,Sam Tarn\n", "");
    let refusal = company.import_fails("people", "Employee ID,Name\n42,Gita Rudkin\n1.23E+11,Sam Tarn\n", "");
    assert_contains(&refusal, r#"nobody has the ID "42", but "00042" exists"#);
    assert_contains(&refusal, "a spreadsheet has shortened this ID");
    let same = "Employee ID,Name\n\"=\"\"00042\"\"\",Gita Rudkin\n11804.0,Sam Tarn\n";
    assert_contains(company.import("people", same, ""), "Nothing changed");
}

#[test]
fn a_missing_column_keeps_a_field_and_an_empty_cell_clears_it() {
    let company = Company::empty();
    company.import("people", "Employee ID,Name,Job Title,Department\n1,Ada Voss,Chef,Kitchen\n", "");
    company.import("people", "Employee ID,Name,Job Title\n1,Ada Voss,\n", "");
    assert_eq!([of_people(&company, "job_title"), of_people(&company, "department")], [[""], ["Kitchen"]]);
}

#[test]
fn a_last_day_in_the_past_makes_a_leaver_unless_they_were_hired_again() {
    let company = Company::empty();
    let file = "Employee ID,Name,Hire Date,Termination Date
        1,Ada Voss,2010-01-04,2020-06-30\n2,Bo Lind,2022-01-03,2020-06-30
        3,Cy Marsh,2010-01-04,0000-00-00\n4,Di Okafor,2010-01-04,2099-12-31";
    company.import("people", file, "");
    assert_eq!(of_people(&company, "standing"), ["left", "active", "active", "active"]);
}

#[test]
fn placeholders_are_empty_cells_and_a_status_may_carry_a_reason() {
    let company = Company::empty();
    let file = "Employee ID,Name,Email,Manager,Hire Date,Country,Status
        1,Ada Null,N/A,None,NULL,-,Active - Paid Leave\n2,Bo Lind,-,-,-,NA,Terminated (Voluntary)\n3,Cy \
        Marsh,,,,,Full-Time";
    assert!(!company.import("people", file, "").contains("Notes"));
    assert_eq!(of_people(&company, "COALESCE(email, manager_id, hire_date, country)"), ["", "NA", ""]);
    assert_eq!(of_people(&company, "standing"), ["active", "left", "active"]);
}

#[test]
fn a_shared_address_and_a_manager_whose_row_is_skipped_are_noted() {
    let file = "Employee ID,Name,Email,Manager ID\n1,Ada Voss,shop@example.com,3\n2,Bo Lind,Shop@example.com,\n3,,,\n";
    let report = Company::empty().import("people", file, "--skip-invalid");
    assert_contains(&report, r#""shop@example.com" is the address of 1, 2"#);
    assert_contains(&report, "Row 2, Manager ID: the row of 3 has a problem");
}

#[test]
fn a_name_column_that_is_not_the_persons_gives_way_and_countries_have_everyday_names() {
    let company = Company::empty();
    let file =
        "Employee ID,First Name,Last Name,Name,Country\n1,Ada,Voss,Engineering,UAE\n2,Robert,Lind,Bo Lind,U.S.\n";
    assert_contains(company.import("people", file, ""), "no email for sign-in: 2");
    assert_eq!(of_people(&company, "name || ' ' || country"), ["Ada Voss AE", "Bo Lind US"]);
}

#[test]
fn a_rehire_date_outranks_an_earlier_leaving() {
    let company = Company::empty();
    let file = "Employee ID,Name,Hire Date,Termination Date,Rehire Date
        1,Ada Voss,2020-01-06,2023-03-31,2025-02-03\n2,Bo Lind,2020-01-06,2026-03-31,2025-02-03\n";
    company.import("people", file, "");
    assert_eq!(of_people(&company, "standing"), ["active", "left"]);
}

#[test]
fn an_id_that_has_pay_does_not_pass_to_another_person_unasked() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    let file = |row: &str| format!("Employee ID,Name,Email,Status\nmina,{row}\n");
    let renamed = file("Mina Tarn,tarn@example.com,active");
    assert_contains(
        company.import_fails("people", &renamed, "--partial --accept"),
        "In the portal: Mina Aldane <Mina@",
    );
    company.import("people", renamed, "--partial --answer reused-id:mina=same");
    let newcomer = file("Nils Ohlen,nils@example.com,active");
    assert_contains(
        company.import_fails("people", &newcomer, "--partial"),
        "In the file: Nils Ohlen <nils@example.com>",
    );
    assert_contains(company.import_fails("people", file("Nils Ohlen,,inactive"), "--partial"), "new ID");
    company.import("people", file("Mina Tarn,tarn@example.com,inactive"), "--partial");
    assert_contains(company.import_fails("people", file("Mina Voss,voss@example.com,active"), "--partial"), "new ID");
    company.import("people", newcomer, "--partial --allow-renames");
    let trail = company.ok("audit --subject mina");
    let actions: Vec<_> = trail.lines().skip(1).map(|row| row.split(',').nth(3).unwrap()).collect();
    assert_eq!(actions.len(), 4, "{trail}");
    ["people.change_email", "people.deactivate", "people.reactivate"]
        .iter()
        .for_each(|it| assert!(actions.contains(it)));
}

#[test]
fn a_leaver_is_locked_out_although_another_of_their_cells_is_bad() {
    let company = Company::staffed();
    let file = "Employee ID,Name,Email,Status\ncleo,Cleo Marchetti,cleo(at)example.com,terminated\n";
    assert_contains(company.import("people", file, "--partial --skip-invalid"), "Deactivated: 1 (cleo");
    assert_contains(company.ok("audit --subject cleo"), "role.revoke,cleo finance");
}

#[test]
fn an_address_in_several_columns_becomes_one_line() {
    for (header, cells, address) in [
        (
            "Address Line 1,Address Line 2,City,State,Zip",
            "12 NE Main St,,Omaha,NE,68102",
            "12 NE Main St, Omaha, NE 68102",
        ),
        ("Straße,Hausnummer,PLZ,Ort", "Hauptstraße,5a,10115,Berlin", "Hauptstraße 5a, 10115 Berlin"),
        ("Address,Town,Postcode", "3 London Road,London,N1 1AA", "3 London Road, London N1 1AA"),
    ] {
        let company = Company::empty();
        company.import("people", format!("Employee ID,Name,{header}\n1,Ada Voss,{cells}\n"), "");
        assert_contains(&of_people(&company, "personal")[0], &format!("\"{address}\""));
    }
}

#[tokio::test]
async fn a_private_field_is_its_owners_alone_and_no_government_id_or_bank_number_is_kept() {
    let company = Company::staffed();
    let file = "Employee ID,Name,Notice,Tax ID,Ref\nmina,Mina Aldane,3 months,SECRET,DE89 3704 0044 0532 0130 00\n";
    for (column, meaning) in [("Ref", "private"), ("Ref", "job_title"), ("Tax ID", "private")] {
        company.write("hr.toml", format!("[columns]\n\"{column}\" = \"{meaning}\""));
        assert_contains(
            company.import_fails("people", file, "--partial --mapping hr.toml"),
            "which the portal does not keep",
        );
    }
    company.import("people", file, "--partial --answer column:Notice=private");
    let portal = company.serve().await;
    let shown = async |who, tool| portal.client(who).call(tool, json!({})).await;
    assert_eq!(
        shown("mina", "get_employee_info").await["private_fields"],
        json!([{ "label": "Notice", "value": "3 months" }])
    );
    for (who, tool) in [("hugo", "get_employee_info"), ("ines", "get_employee_info"), ("gita", "find_colleague")] {
        assert!(!shown(who, tool).await.to_string().contains("3 months"));
    }
    company.import("people", file, "--partial --answer column:Notice=ignore");
    assert_eq!(shown("mina", "get_employee_info").await.get("private_fields"), None);
}

#[test]
fn an_address_can_be_the_id_and_whoever_has_it_already_keeps_theirs() {
    let company = Company::empty();
    company.import("people", "Employee ID,Name,Email\n1,Ada Voss,ada@example.com\n", "");
    let file = "Name,Email\nAda Voss,ada@example.com\nBo Lind,bo@example.com\n";
    assert_contains(company.import_fails("people", file, ""), "Proposed: Email");
    company.import("people", file, "--accept");
    assert_eq!(of_people(&company, "id || ' ' || email"), ["1 ada@example.com", "bo@example.com bo@example.com"]);
    assert_contains(company.import("people", file, ""), "Nothing changed");
}

#[test]
fn a_role_does_not_pass_to_another_person_and_the_last_admin_does_not_lose_their_address_unasked() {
    let company = Company::staffed();
    let file = |cells: &str| format!("Employee ID,Name,Email\ngita,{cells}\n");
    assert_contains(
        company.import_fails("people", file("Omar Diaz,omar@example.com"), "--partial --accept"),
        "Is it the same person?",
    );
    assert_contains(company.import_fails("people", file("Gita Rudkin,"), "--partial --accept"), "without an admin");
}
