//! Finds the columns of a people file that no header names, and that say who someone is.

use portal_frontend::words as t;

use crate::import::{Report, table::Table};

const NOT_AT_WORK: [&str; 9] =
    ["personal", "private", "home", "privat", "secondary", "other", "manager", "supervisor", "emergency"];
const WORDS_FOR_ID: [&str; 9] = ["id", "no", "nr", "number", "code", "nummer", "codigo", "numero", "key"];
const WORDS_FOR_NAME: [&str; 7] = ["name", "nom", "nombre", "nome", "naam", "nama", "employee"];

pub fn find(table: &mut Table, report: &mut Report) {
    let is_personal = |table: &Table, at: &usize| table.distinct_values(*at) * 10 >= table.first_rows().count() * 9;
    if table.field("email").is_none() {
        let mut addresses = table.holding(|value| value.contains('@') && !value.contains(' ')).into_iter();
        if let Some(column) = addresses.find(|at| table.first_headed(&[*at], &NOT_AT_WORK).is_none()) {
            table.suggest(column, "email", t::holds_addresses(), report);
        }
    }
    if table.field("last_name").is_none() {
        let likely = |table: &Table| {
            let mut names = table.holding_words();
            names.sort_by_key(|at| std::cmp::Reverse(table.distinct_values(*at)));
            table.first_headed(&names, &WORDS_FOR_NAME).or(names.first().copied().filter(|at| is_personal(table, at)))
        };
        table.need("name", likely, report);
    }
    let likely = |table: &Table| {
        let mut codes = table.holding(|value| {
            !value.contains([' ', '@', '.', ',', '/']) && value.contains(|letter: char| letter.is_ascii_digit())
        });
        codes.retain(|at| is_personal(table, at) && table.columns()[*at].is_named);
        table
            .first_headed(&codes, &WORDS_FOR_ID)
            .or(codes.first().copied().filter(|at| *at == 0))
            .or(table.field("email"))
    };
    table.need("employee_id", likely, report);
    table.classify_rows();
}
