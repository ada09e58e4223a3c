//! Finds the columns of a people file that no header names: who someone is, and whether they have left.

use portal_config::mapping::PRESETS;
use portal_frontend::words as t;

use super::status::{self, Statuses};
use crate::{
    import::{
        Report,
        report::{listed, quoted},
        table::{IGNORE, Table},
    },
    spelling::{self, date},
};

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
            let mut names =
                table.holding(|value| !value.contains(|letter: char| letter.is_ascii_digit() || letter == '@'));
            names.retain(|at| is_personal(table, at));
            table.first_headed(&names, &WORDS_FOR_NAME).or(names.first().copied())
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
    for column in table.unassigned() {
        ask_if_it_may_show_leavers(table, column, report);
    }
}

/// A column that is dropped unasked could keep a leaver signed in.
fn ask_if_it_may_show_leavers(table: &mut Table, column: usize, report: &mut Report) {
    let header = spelling::words(&spelling::split_at_capitals(table.header(Some(column))));
    let words = &PRESETS.statuses;
    let values = status::distinct_values(table, column);
    if values.is_empty() || words.other_matters.iter().any(|word| spelling::has_phrase(&header, word)) {
        return;
    }
    let names_leaving = status::has_stem(&header, &words.left_stems) || header.contains("termin");
    let names_status = names_leaving || status::has_stem(&header, &words.header_stems);
    let mostly = |test: &dyn Fn(&str) -> bool| values.iter().filter(|value| test(value)).count() * 2 > values.len();
    let has_status = table.field("status").or(table.field("has_left")).is_some();
    let says_left = |value: &str| value.len() > 1 && status::known_word(value) == Some(false);
    let known = Statuses::known(table);
    let names_other_leavers = table.rows().any(|row| says_left(row.cell(column)) && known.of(row) != Some(false));
    let proposal = match () {
        () if names_other_leavers && mostly(&|value| status::likely(value).is_some()) => "status",
        () if names_other_leavers => IGNORE,
        () if !names_status => return,
        () if mostly(&date::is_date) && table.field("end_date").is_some() => return,
        () if mostly(&date::is_date) && (header.contains("contract") || header.contains("status")) => IGNORE,
        () if mostly(&date::is_date) => "end_date",
        () if mostly(&|value| status::truth(value).is_some()) && names_leaving => "has_left",
        // Words such as "Full-time" say nothing of leaving, and the first leaver among them will be asked about.
        () if values.iter().all(|value| status::truth(value).is_none() && status::known_word(value) == Some(true)) => {
            return;
        }
        () if has_status && !mostly(&|value| status::likely(value) == Some(false)) => return,
        () if mostly(&|value| status::likely(value).is_some()) || (!names_leaving && values.len() <= 6) => "status",
        () => IGNORE,
    };
    let question = table.question_about(column, t::ask_leaver_column(quoted(&table.columns()[column].name)));
    let evidence = t::column_holds(listed(values.iter().take(6).map(|value| quoted(value))));
    table.settle_column(column, question.evidence([evidence]).proposing(Some(proposal)), report);
}
