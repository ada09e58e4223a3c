//! Documents as providers deliver them: under any name, in a ZIP, or all in one PDF.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::stored::rows;
use crate::support::{Company, PAY_HEADER, assert_contains, pdf};

const STAFF: &str =
    "Employee ID,Name,Payroll Number\nE101,Mina Aldane,00071\nE102,Jörg Müller,00072\nE103,Ada Voss,00073
    E104,Ada Voss,00074\n";

fn company() -> Company {
    let company = Company::empty();
    company.import("people", STAFF, "");
    let pay = |date: &str, rise: usize| {
        (1..=4).map(|at| format!("E10{at},{date},earning,Salary,{}.55,USD\n", 1111 * at + rise)).collect::<String>()
    };
    company.pay(&(pay("2026-11-25", 0) + &pay("2026-12-23", 1)));
    company
}

fn payslip(who: &str, net: &str) -> String {
    format!("Example Ltd\nPayslip\n{who}\nPeriod 11/25/2026 to 12/22/2026\nPay date: 12/23/2026\nNet pay ${net}")
}

fn documents(company: &Company) -> Vec<String> {
    let date = "(SELECT MAX(pay_date) FROM payslips WHERE id = payslip_id)";
    rows(
        company,
        &format!(
            "SELECT employee_id || ' ' || title || ' ' || COALESCE({date}, CAST(year AS TEXT)) FROM documents ORDER BY 1"
        ),
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn a_combined_pdf_gives_each_their_own_pages_and_nothing_of_anyone_elses() {
    let company = company();
    let pages = [
        payslip("Mina Aldane\nEmployee No. 71", "1,112.55"),
        payslip("MUELLER, JOERG\nEmployee No. 72", "2,223.55"),
        payslip("Ada Voss\nEmployee ID: E104", "4,445.55"),
        payslip("Mina Aldane\nEmployee No. 71\nContinued", "1,112.55"),
    ];
    company.write("run_4471.pdf", pdf::of_pages(&pages));
    company.ok("import documents run_4471.pdf");
    let stored = tokio::task::block_in_place(|| documents(&company));
    assert_eq!(stored, ["E101 Payslip 2026-12-23", "E102 Payslip 2026-12-23", "E104 Payslip 2026-12-23"]);
    assert_contains(company.ok("import documents run_4471.pdf"), "Nothing changed");

    let portal = company.serve().await;
    let mina = portal.client("E101");
    let file = portal.download(&mina, "payslip", &mina.call("get_payslip", json!({})).await["id"]).await;
    assert_eq!(pdf::pages_of(&file), [pages[0].as_str(), &pages[3]]);
    let everything = pdf::everything_in(&file);
    assert_contains(&everything, "1,112.55");
    for foreign in ["MUELLER", "2,223.55", "Voss", "4,445.55", "Outlines"] {
        assert!(!everything.contains(foreign), "{foreign}");
    }
}

#[test]
fn a_page_that_names_nobody_or_several_people_is_refused() {
    let company = company();
    let pages = [
        (payslip("Mina Aldane E101", "1,112.55"), ""),
        (payslip("Totals", "11,116.20"), "it names nobody"),
        (payslip("Mina Aldane\nJoerg Mueller", "1"), "it names several people"),
        (payslip("Ada Voss", "3,334.55"), "it names several people: Ada Voss (E103), Ada Voss (E104)"),
        (
            payslip("Joerg Mueller Employee No 72\nA. Stranger Employee No 99", "1"),
            "it has the employee numbers of several",
        ),
        (payslip("Joerg Mueller Employee No 73", "1"), "it names several people"),
        (payslip("Joerg Mueller E102", "9.99").replace("12/23/2026", "01/22/2027"), "E102 has no such payslip"),
    ];
    company.write("all.pdf", pdf::of_pages(&pages.each_ref().map(|(text, _)| text)));
    let refusal = company.fails("import documents all.pdf --accept");
    for (at, (_, fault)) in pages.iter().enumerate().skip(1) {
        assert_contains(&refusal, &format!("all.pdf, page {}: {fault}", at + 1));
    }
    company.ok("import documents all.pdf --skip-invalid");
    assert_eq!(documents(&company), ["E101 Payslip 2026-12-23"]);
}

#[test]
fn a_file_that_is_named_for_one_person_and_holds_another_is_refused() {
    let company = company();
    company.write(
        "E101_2026-12-23.pdf",
        pdf::of_pages(&[payslip("Mina Aldane", "1"), payslip("Joerg Mueller E102", "2")]),
    );
    assert_contains(
        company.fails("import documents E101_2026-12-23.pdf --accept"),
        "page 2: the file is named for Mina Aldane",
    );
}

#[test]
fn a_zip_is_read_by_any_names_and_a_name_alone_is_asked_about_once() {
    let company = company();
    let scan = |name: &str| format!("%PDF-1.7 {name}").into_bytes();
    let contract = pdf::of_pages(&["Employment contract\nMina Aldane", "Terms", "Signed, Joerg Mueller"]);
    let files = [
        ("Payslip-Aldane-Mina-Dec2026.pdf", scan("a")),
        ("November 2026/Payslip_JörgMüller.pdf", scan("b")),
        ("20261223_00073_stub.pdf", scan("c")),
        ("2026 W-2 Ada Voss (E104).pdf", scan("d")),
        ("Contract - Mina Aldane.pdf", contract),
        ("8f3a.pdf", pdf::of_pages(&["Form W-2 Wage and Tax Statement 2026\nJoerg Mueller"])),
        ("__MACOSX/._a.pdf", vec![0]),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&content).unwrap();
    }
    company.write("papers.zip", zip.finish().unwrap().into_inner());
    let questions = company.fails("import documents papers.zip");
    for asked in
        ["has the name of Mina Aldane", "has the number of Ada Voss (E103)", "files like \"Contract\"", "Which year"]
    {
        assert_contains(&questions, asked);
    }
    company.ok("import documents papers.zip --accept --answer names=yes");
    let expected = [
        "E101 Payslip 2026-12-23",
        "E102 Payslip 2026-11-25",
        "E102 W-2 2026",
        "E103 Payslip 2026-12-23",
        "E104 W-2 2026",
    ];
    let stored = documents(&company);
    assert!(stored[0].starts_with("E101 Contract 20"), "{stored:?}");
    assert_eq!(stored[1..], expected);
    company.write("Mina-Aldane-2026-11-25.pdf", scan("e"));
    company.ok("import documents Mina-Aldane-2026-11-25.pdf");
}

#[tokio::test]
async fn a_payslip_of_a_draft_is_never_shown_as_another_paper() {
    let company = company();
    company.import("pay", format!("{PAY_HEADER}E101,2027-01-25,earning,Salary,7777.77,USD\n"), "");
    company.write("files/Letter E101 Mina Aldane.pdf", pdf::of_pages(&["Mina Aldane\n01/25/2027\nPaid 7,777.77"]));
    assert_contains(company.fails("import documents files --accept"), "What are the files like \"Letter\"?");
    company.ok("import documents files --answer document=payslip");
    let portal = company.serve().await;
    let listed = portal.client("E101").call("get_documents", json!({})).await;
    assert_eq!(listed["documents"].as_array().unwrap().len(), 2, "the two released payslips");
}

#[test]
fn a_file_that_names_nobody_needs_an_owner_and_a_second_paper_of_one_name_replaces_nothing() {
    let company = company();
    for content in ["%PDF-1.7 first", "%PDF-1.7 second"] {
        company.write("Agreement.pdf", content);
        assert_contains(
            company.fails("import documents Agreement.pdf --accept"),
            "Who gets the whole of Agreement.pdf?",
        );
        company.ok("import documents Agreement.pdf --accept --answer owner=E102");
    }
    assert_eq!(documents(&company).len(), 2);
}

#[test]
fn nothing_goes_to_a_manager_a_signer_or_an_earlier_payslip_without_a_word() {
    let november = "Payslip\nMina Aldane E101\nPay date: 11/25/2026\nNet pay 1,111.55".to_owned();
    let december = payslip("Mina Aldane E101", "1,112.55");
    let stub = |who: &str| format!("Employee No Name\n{who}\n");
    let cases = [
        ("all.pdf", vec![payslip("Newton Hire\nEmployee ID: 555\nManager: Mina Aldane", "9.99")], "not their net pay"),
        ("all.pdf", vec![payslip("Newton Hire\nEmployee ID: 555\nManager: Mina Aldane E101", "9.99")], "not their net"),
        ("all.pdf", vec![payslip("Newton Hire\nEmployee ID: E101", "9.99")], "not their net pay"),
        ("all.pdf", vec![payslip(&(stub("E101 Mina Aldane") + &stub("555 Newton Hire")), "1,112.55")], "of several"),
        ("all.pdf", vec![payslip("Mina Aldane E101 1,112.55\nJoerg Mueller", "2,223.55")], "several people"),
        ("all.pdf", vec![december.clone(), "Page 2 of 2".into()], "page 1: the page after it is refused"),
        ("E101_2026-11-25.pdf", vec![december.clone()], "of another payslip"),
        ("E101_2026-11-25.pdf", vec![november, december.clone()], "of another payslip"),
        ("E101_2026-12-23.pdf", vec![december, payslip("Newton Hire\nEmployee ID: 555", "9.99")], "Who gets"),
        ("Contract Newton Hire.pdf", vec!["Contract\nSigned: Mina Aldane".into()], "Who gets"),
        (
            "Mina Aldane contract.pdf",
            vec!["Contract\nMina Aldane".into(), "Contract\nJoerg Mueller".into()],
            "Who gets",
        ),
        ("forms 2026.pdf", vec!["W-2 2026\nNewton Hire\nContact Mina Aldane".into()], "has the name of Mina Aldane"),
        ("all.pdf", vec!["Tax Reference 12/AB\nMina Aldane E101\n01/29/2027\nNet pay 5.00".into()], "What are the"),
        ("Mina Aldane Dec.pdf", vec!["Contract: Full time\nMina Aldane\n1,112.55".into()], "What are the files"),
        ("E101_2026_12_Lohnsteuer.pdf", vec!["Mina Aldane".into()], "What are the files"),
    ];
    let company = company();
    company.write("first/Mina Aldane W-2 2026.pdf", "%PDF-1.7");
    company.ok("import documents first --accept");
    assert_eq!(documents(&company), ["E101 W-2 2026"], "her name is now remembered");
    for (at, (name, pages, said)) in cases.iter().enumerate() {
        company.write(&format!("case-{}/{name}", char::from(b'a' + at as u8)), pdf::of_pages(pages));
        assert_contains(
            company.fails(&format!("import documents case-{} --accept", char::from(b'a' + at as u8))),
            said,
        );
    }
}

#[test]
fn a_month_or_a_counter_in_a_path_is_nobodys_id() {
    let company = company();
    company.import("people", "Employee ID,Name\n12,Tom Berg\n1,Gita Rudkin\n", "--partial");
    for name in ["2026/12/2026-12-23 Mina Aldane.pdf", "1_2026-12-23_Mueller_Joerg.pdf", "Mina Aldane P60 2025-26.pdf"]
    {
        company.write(&format!("files/{name}"), format!("%PDF-1.7 {name}"));
    }
    company.ok("import documents files --accept");
    assert_eq!(documents(&company), ["E101 P60 2025", "E101 Payslip 2026-12-23", "E102 Payslip 2026-12-23"]);
}

#[test]
fn a_managers_name_a_second_page_and_a_years_payslips_in_one_file_are_ordinary() {
    let company = company();
    let pages = [payslip("Joerg Mueller E102\nManager: Mina Aldane", "2,223.55"), "Joerg Mueller E102\nPage 2".into()];
    company.write("files/all.pdf", pdf::of_pages(&pages));
    let november = "Payslip\nMina Aldane E101\nPay date: 11/25/2026\nNet pay 1,111.55".to_owned();
    company
        .write("files/Mina Aldane payslips.pdf", pdf::of_pages(&[november, payslip("Mina Aldane E101", "1,112.55")]));
    company.ok("import documents files");
    assert_eq!(documents(&company), ["E101 Payslip 2026-11-25", "E101 Payslip 2026-12-23", "E102 Payslip 2026-12-23"]);
}
