use super::stored::{lines, of_people, released, rows};
use crate::support::{Company, PEOPLE, assert_contains};

/// The mapping file in a preview's output.
fn offered_mapping(preview: &str) -> &str {
    let (_, rest) = preview.split_once("--mapping:\n\n").unwrap();
    rest.split_once("# End of the mapping").unwrap().0
}

#[test]
fn a_preview_shows_columns_and_changes_and_writes_nothing() {
    let company = Company::staffed();
    let before = (company.ok("audit"), of_people(&company, "name"));
    let file = PEOPLE.replace("Mina Aldane", "Mina Tarn").replace("pavel,Pavel Ringwood,pavel", "zoe,Zoe Hart,zoe");
    let preview = company.import("people", file, "--dry-run");
    let parts = [
        "Employee ID  ->  employee_id",
        "Added: 1 (zoe Zoe Hart)",
        "Changed: 1 (mina Mina Tarn)",
        "Deactivated: 1 (pavel Pavel Ringwood)",
        "What changed: name 1",
        "This was a preview",
    ];
    parts.into_iter().for_each(|part| assert_contains(&preview, part));
    assert_eq!((company.ok("audit"), of_people(&company, "name")), before);
}

#[test]
fn a_preview_of_pay_gives_control_totals_and_writes_nothing() {
    let company = Company::staffed();
    let file = "Employee ID,Pay Date,Salary,Tax,Net Pay\nmina,2027-01-29,4000,906,3094\nines,2027-01-29,1000,100,900\n";
    let preview = company.import("pay", file, "--dry-run --release");
    assert_contains(&preview, "2 payslips, net $3,994.00");
    assert_contains(&preview, "gross $5,000.00, taxes $1,006.00");
    assert_eq!(rows::<i64>(&company, "SELECT id FROM pay_runs"), [0; 0]);
}

#[test]
fn the_offered_mapping_is_edited_once_and_reused() {
    let company = Company::empty();
    let header = "Code agent;Nom complet;Embauche\n";
    let preview =
        company.import_fails("people", format!("{header}7;Ada Voss;03/04/2021\n"), "--dry-run --date-order dmy");
    assert_contains(&preview, "Which column is “Employee ID”?");
    let edited = offered_mapping(&preview).replace(r#"Embauche = """#, r#"Embauche = "hire_date""#);
    company.write("hr.toml", edited);
    company.import("people", format!("{header}7;Ada Voss;03/04/2021\n"), "--mapping hr.toml");
    company.import("people", "EMBAUCHE,Code Agent,Nom Complet\n05/06/2022,8,Bo Lind\n", "--mapping hr.toml --partial");
    assert_eq!(of_people(&company, "name || ' ' || hire_date"), ["Ada Voss 2021-04-03", "Bo Lind 2022-06-05"]);
}

#[test]
fn the_offered_mapping_as_it_stands_gives_the_same_reading() {
    let company = super::pay::company_of_the_journal();
    let preview = company.import("pay", super::pay::JOURNAL, "--dry-run --confirm-names");
    company.write("pay.toml", offered_mapping(&preview));
    company.import("pay", super::pay::JOURNAL, "--confirm-names");
    assert_contains(company.import("pay", super::pay::JOURNAL, "--mapping pay.toml"), "Nothing changed");
}

#[test]
fn a_mistake_in_a_mapping_is_named() {
    let company = Company::empty();
    for (mapping, fault) in [("[columns]\nName = \"nmae\"", r#"the meaning "nmae""#), ("date_ordre = 1", "date_ordre")]
    {
        company.write("hr.toml", mapping);
        assert_contains(company.import_fails("people", PEOPLE, "--mapping hr.toml"), fault);
    }
}

#[test]
fn a_mapping_answers_a_question_in_advance() {
    let company = Company::staffed();
    let file = "Employee ID,Pay Date,Salary,Tax,Xq7,Net Pay\nmina,2027-01-29,4000.00,906.00,25.00,3094.00\n";
    assert_contains(company.import_fails("pay", file, ""), r#"What is the column "Xq7"?"#);
    assert_eq!(rows::<i64>(&company, "SELECT id FROM pay_runs"), [0; 0]);
    company.write("pay.toml", "[columns]\nXq7 = \"employer\"");
    company.import("pay", file, "--mapping pay.toml --release");
    assert_eq!(lines(&company, "mina"), ["earning Salary 400000", "tax Tax 90600", "employer Xq7 2500"]);
}

/// The headers are those that each vendor's documents or public users show. The people are invented.
#[test]
fn vendors_people_exports_need_no_mapping_and_their_other_columns_are_dropped() {
    let exports = [
        "File Number,Associate ID,Payroll Name,Tax ID (SSN),Primary Position,Hire Date,Reports To Associate ID
        1,A1,\"Voss, Ada\",SECRET,Yes,04/03/2021,A2\n9,A1,\"Voss, Ada\",SECRET,No,01/01/2022,\n2,A2,\"Lind, \
        Bo\",SECRET,Yes,,",
        "Employee #,\"Last name, First name\",Hire Date,Reporting to,Ethnicity
        A1,\"Voss, Ada\",2021-04-03,Bo Lind,SECRET\nA2,\"Lind, Bo\",0000-00-00,,SECRET",
        "Personalnummer;Vorname;Nachname;Eintrittsdatum;Vorgesetzter;IBAN
        A1;Ada;Voss;03.04.2021;Bo Lind;SECRET\nA2;Bo;Lind;;;SECRET",
        "First Name [Required],Last Name [Required],Email Address [Required],Password [Required],Employee ID,Hire \
         Date,Manager Email
        Ada,Voss,ada@example.com,SECRET,A1,2021-04-03,bo@example.com\nBo,Lind,bo@example.com,SECRET,A2,,",
        "WorkerID,WorkerStatus,FirstName,LastName,FullName,GenderPronoun,ManagerID,HireDate
        A1,Active,Ada,Voss,Ada Voss,SECRET,A2,2021-04-03\nA2,Active,Bo,Lind,Bo Lind,SECRET,,",
    ];
    for export in exports {
        let company = Company::empty();
        let output = company.import("people", export, "--dry-run") + &company.import("people", export, "");
        let people = of_people(&company, "id || ' ' || name || ' ' || hire_date || ' ' || manager_id");
        assert_eq!(people, ["A1 Ada Voss 2021-04-03 A2", ""], "{export}");
        assert!(!(output + &of_people(&company, "personal").concat()).contains("SECRET"), "{export}");
    }
}

#[test]
fn an_unknown_wage_type_is_asked_about_once_and_gets_a_blank_in_the_offered_mapping() {
    let company = Company::staffed();
    let file = "Employee ID,Pay Date,Wage \
        Type,Amount\nmina,2027-01-29,W10,3000\nines,2027-01-29,W10,2000\nmina,2027-01-29,T20,500\n";
    let preview = company.import_fails("pay", file, "--dry-run");
    assert_contains(&preview, "2 questions are open");
    let half_edited = offered_mapping(&preview).replace(r#"W10 = """#, r#"W10 = "earning""#);
    company.write("pay.toml", &half_edited);
    assert_contains(company.import_fails("pay", file, "--mapping pay.toml"), r#"What is the line "T20"?"#);
    company.write("pay.toml", half_edited.replace(r#"T20 = """#, r#"T20 = "tax""#));
    company.import("pay", file, "--mapping pay.toml --release");
    assert_eq!(released(&company), ["ines 2027-01-29 USD 200000", "mina 2027-01-29 USD 250000"]);
}
