use super::stored::rows;
use crate::support::{Company, PAY_HEADER, assert_contains};

const PDF: &str = "%PDF-1.7 a document";

fn documents(company: &Company) -> Vec<String> {
    rows(company, "SELECT employee_id || ' ' || CAST(year AS TEXT) || ' ' || title FROM documents ORDER BY 1")
}

#[test]
fn a_file_is_placed_by_its_name_or_its_folder() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    company.import("people", "Employee ID,Name\n2027,Ada Voss\n", "--partial");
    for name in ["2027/mina_2027-01-29.pdf", "dov/2026_27_P60.pdf", ".DS_Store"] {
        company.write(&format!("files/{name}"), PDF);
    }
    company.ok("import documents files --dry-run");
    assert_eq!(documents(&company), [""; 0]);
    company.ok("import documents files");
    assert_eq!(documents(&company), ["dov 2026 P60", "mina 2027 Payslip"]);
    assert_contains(company.ok("import documents files"), "Nothing changed");
    company.write("files/dov/2026_27_P60.pdf", "%PDF-1.7 corrected");
    assert_contains(company.ok("import documents files"), "new or changed: 1");
}

#[test]
fn a_file_whose_owner_or_payslip_is_in_doubt_stops_the_import() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    company.import("pay", format!("{PAY_HEADER}mina,2027-01-29,earning,Bonus,50,USD\n"), "--off-cycle");
    let cases = [
        ("hugo/mina_2026_W-2.pdf", PDF, "its name or folder fits more than one employee"),
        ("ines_2027-01-29.pdf", PDF, "ines has no such payslip"),
        ("mina_2027-01-29.pdf", PDF, "mina has several payslips"),
        ("dov_2026_P60.pdf", "<html>", "it is not a PDF or an image"),
        ("dov_2027 January payslip.pdf", PDF, "dov has no such payslip"),
    ];
    cases.iter().for_each(|(name, content, _)| _ = company.write(&format!("files/{name}"), content));
    company.write("files/mina_2027_01_29_Pay_Advice_run2 (1).pdf", PDF);
    let refusal = company.fails("import documents files");
    cases.iter().for_each(|(name, _, problem)| assert_contains(&refusal, &format!("{name}: {problem}")));
    assert_eq!(documents(&company), [""; 0]);
    company.ok("import documents files --skip-invalid");
    assert_eq!(documents(&company), ["mina 2027 Payslip"]);
}

#[test]
fn a_file_that_may_be_a_payslip_is_not_taken_for_a_tax_form() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    for (name, question) in [
        ("mina_2027_Payslip_W2.pdf", "Which pay date"),
        ("mina_2027_January.pdf", "What are the files"),
        ("mina_2027-01-29_W-2.pdf", "What are the files"),
    ] {
        company.write(name, PDF);
        assert_contains(company.fails(&format!("import documents {name} --accept")), question);
    }
}

#[test]
fn a_correction_keeps_only_the_documents_of_payslips_that_it_leaves_alone() {
    let company = Company::staffed();
    let pay =
        |mina: u32| format!("ines,2027-01-29,earning,Salary,100,USD\nmina,2027-01-29,earning,Salary,{mina},USD\n");
    company.pay(&pay(200));
    company.write("files/ines_2027-01-29.pdf", PDF);
    company.write("files/mina_2027-01-29.pdf", PDF);
    company.ok("import documents files");
    company.import("pay", PAY_HEADER.to_owned() + &pay(250), "--release --accept");
    let sql = "SELECT payslips.employee_id FROM payslips JOIN documents ON payslip_id = payslips.id WHERE run_id = 2";
    assert_eq!(rows::<String>(&company, sql), ["ines"]);
}

#[test]
fn a_document_filed_under_the_wrong_person_can_be_removed() {
    let company = Company::staffed();
    company.pay("mina,2027-01-29,earning,Salary,100,USD\n");
    for name in ["mina_2026_W-2.pdf", "mina_2027-01-29.pdf"] {
        company.write(&format!("files/{name}"), PDF);
    }
    company.ok("import documents files");
    let listed = company.ok("document list mina");
    assert_contains(&listed, "Payslip 2027-01-29");
    let form = listed.lines().find(|line| line.ends_with("W-2")).unwrap().split(' ').next().unwrap();
    company.ok(&format!("document remove {form}"));
    assert_eq!(documents(&company), ["mina 2027 Payslip"]);
    assert_contains(company.ok("audit --subject mina"), "documents.remove");
    assert_contains(company.fails(&format!("document remove {form}")), "no such document");
}
