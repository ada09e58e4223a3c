//! The examples in `docs/imports.md` work as they are printed.

use super::stored::released;
use crate::support::Company;

fn examples(language: &str) -> Vec<&'static str> {
    let blocks = include_str!("../../../docs/imports.md").split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn each_example_imports() {
    let company = Company::empty();
    let files = examples("csv");
    let [people, wide, long, leave, absences] = files[..] else {
        panic!("the manual has {} example files", files.len())
    };
    company.import("people", people, "");
    company.import("pay", long, "--release");
    company.import("pay", wide, "--release");
    company.import("leave", leave, "");
    company.import("absences", absences, "--accept");

    company.write("pay.toml", examples("toml").concat());
    let french = "Matricule;Date;Rubrique;Base;Montant
        00107;03/04/2027;Salaire de base;151,67;100,00\n00107;03/04/2027;CSG;98,25;9,00\n00107;03/04/2027;Net à \
        payer;;91,00";
    company.import("pay", french, "--mapping pay.toml --currency EUR --release");
    assert_eq!(
        released(&company),
        ["00107 2027-01-29 USD 309400", "00107 2027-02-26 USD 309000", "00107 2027-04-03 EUR 9100"]
    );
}
