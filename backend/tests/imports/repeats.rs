//! A repeated import changes nothing, whatever the order and the separator of its rows.

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

use super::stored::{of_people, rows};
use crate::support::{Company, assert_contains};

const KINDS: [&str; 6] = ["earning", "tax", "deduction", "reimbursement", "non-cash", "employer"];

#[derive(Clone, Debug)]
struct Person {
    name: String,
    manager: prop::sample::Index,
    is_active: bool,
    leave: i16,
    /// Month, kind and cents.
    lines: Vec<(u8, usize, u32)>,
}

fn person() -> impl Strategy<Value = Person> {
    let lines = vec((1..4_u8, 0..KINDS.len(), 1..1_000_000_u32), 1..6);
    ("[A-ZÉŁ][a-zü]{2,6} [A-Z王][a-z']{2,6}", any::<prop::sample::Index>(), any::<bool>(), any::<i16>(), lines)
        .prop_map(|(name, manager, is_active, leave, lines)| Person { name, manager, is_active, leave, lines })
}

/// Each import's kind, flags, header and rows.
fn files(people: &[Person]) -> [(&'static str, &'static str, &'static str, Vec<String>); 3] {
    let mut staff = Vec::new();
    let mut pay = Vec::new();
    let mut leave = Vec::new();
    for (id, person) in people.iter().enumerate() {
        let manager = if id == 0 { String::new() } else { format!("0{}", person.manager.index(id)) };
        staff.push(format!("0{id},{},{manager},{}", person.name, person.is_active));
        leave.push(format!("0{id},Vacation,{}.5,2026-12-31", person.leave));
        pay.extend(person.lines.iter().enumerate().map(|(at, (month, kind, cents))| {
            format!("0{id},2026-0{month}-28,{},Line {at},{}.{:02},EUR", KINDS[*kind], cents / 100, cents % 100)
        }));
    }
    [
        ("people", "", "Employee ID,Name,Manager ID,Status", staff),
        ("pay", "--release", "Employee ID,Pay Date,Kind,Description,Amount,Currency", pay),
        ("leave", "--accept", "Employee ID,Leave Type,Balance,As Of", leave),
    ]
}

fn everything(company: &Company) -> [Vec<String>; 4] {
    [
        of_people(company, "name || COALESCE(manager_id, '') || standing || source || as_of"),
        rows(company, "SELECT CAST(run_id AS TEXT) || id || lines FROM payslips ORDER BY 1"),
        rows(company, "SELECT employee_id || balance || as_of FROM leave_balances ORDER BY 1"),
        vec![company.ok("run list"), company.ok("audit")],
    ]
}

#[test]
fn a_repeated_import_changes_nothing() {
    let config = Config { cases: 8, max_shrink_iters: 16, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&vec(person(), 1..9), |people| {
        let company = Company::empty();
        let files = files(&people);
        for (kind, flags, header, rows) in &files {
            assert_contains(company.import(kind, format!("{header}\n{}", rows.join("\n")), flags), "Imported.");
        }
        let before = everything(&company);
        for (kind, flags, header, mut rows) in files {
            rows.reverse();
            let respelt = format!("{header}\r\n{}", rows.join("\r\n")).replace(',', ";").replace('.', ",");
            assert_contains(company.import(kind, respelt, flags), "Nothing changed");
        }
        prop_assert_eq!(everything(&company), before);
        Ok(())
    });
    outcome.unwrap();
}
