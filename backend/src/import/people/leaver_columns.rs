//! Asks about each column that may say who has left. Dropped unasked, one could keep a leaver signed in.

use portal_config::mapping::PRESETS;
use portal_frontend::words as t;

use super::status::{self, Statuses};
use crate::{
    import::{
        Report,
        file::Row,
        report::{listed, quoted},
        table::{IGNORE, Table},
    },
    spelling::{self, date, number},
};

const FIELDS: [&str; 3] = ["status", "has_left", "end_date"];
/// A column with more different words is a status only if its header says so.
const FEW_WORDS: usize = 8;

pub fn ask(table: &mut Table, report: &mut Report) {
    for column in table.unassigned() {
        let values: Vec<_> = status::distinct_values(table, column).into_iter().collect();
        let Some(proposal) = proposal(table, column, &values) else { continue };
        let question = table.question_about(column, t::ask_leaver_column(quoted(&table.columns()[column].name)));
        let evidence = t::column_holds(listed(values.iter().take(FEW_WORDS).map(|value| quoted(value))));
        table.settle_column(column, question.evidence([evidence]).proposing(Some(proposal)), report);
        // An answer displaces a preset's column of the same meaning, and here both count.
        for other in table.columns()[column]
            .target
            .filter(|it| FIELDS.contains(it))
            .into_iter()
            .flat_map(|field| table.all(field))
        {
            let other = &table.columns()[other];
            report.learnt.columns.insert(other.name.clone(), other.target.unwrap_or(IGNORE).into());
        }
    }
}

/// `None` if the column needs no question.
fn proposal(table: &Table, at: usize, values: &[&str]) -> Option<&'static str> {
    let column = &table.columns()[at];
    let words = &PRESETS.statuses;
    let header = spelling::words(&spelling::split_at_capitals(&format!("{} {}", column.group, column.header)));
    let is_other_matter = words.other_matters.iter().any(|word| spelling::has_phrase(&header, word));
    let names_leaving = !is_other_matter && (status::has_stem(&header, &words.left_stems) || header.contains("termin"));
    let names_status = names_leaving || (!is_other_matter && status::has_stem(&header, &words.header_stems));
    let mostly = |test: &dyn Fn(&str) -> bool| values.iter().filter(|value| test(value)).count() * 2 > values.len();
    let is_amount = |value: &str| value.len() > 2 && value.len() != 8 && number::loosely(value).is_some();
    if values.is_empty() || column.is_refused || mostly(&is_amount) {
        return None;
    }
    let known = Statuses::known(table);
    let is_staying = |row: &Row| !known.shows_a_leaver(*row);
    let adds_a_leaver = |says_left: &dyn Fn(&str) -> bool| {
        table.rows().filter(|row| says_left(row.cell(at))).any(|row| is_staying(&row))
    };
    let is_partly_filled = table.rows().any(|row| spelling::is_placeholder(row.cell(at)));
    let is_only_sign = FIELDS.iter().all(|field| table.field(field).is_none());

    if mostly(&date::is_date) {
        let is_suspect = names_status || (is_partly_filled && !is_other_matter);
        let is_likely = names_leaving && !header.contains("contract");
        return (is_suspect && adds_a_leaver(&date::is_date)).then_some(if is_likely { "end_date" } else { IGNORE });
    }
    if values.iter().all(|value| status::truth(value).is_some()) {
        let is_all_marks = values.iter().all(|value| status::truth(value) == Some(true));
        let says_left = |value: &str| {
            status::truth(value).or((is_all_marks && !names_leaving).then_some(false)) == Some(names_leaving)
        };
        return (names_status && (is_only_sign || adds_a_leaver(&says_left))).then_some(if names_leaving {
            "has_left"
        } else {
            "status"
        });
    }
    let are_statuses =
        values.len() <= FEW_WORDS && values.iter().all(|value| value.len() > 1 && status::likely(value).is_some());
    let says_left = |value: &str| {
        let is_leaving_word = value.len() > 1 && status::known_word(value) == Some(false);
        is_leaving_word || ((names_status || are_statuses) && status::likely(value) == Some(false))
    };
    let is_reason = names_leaving && is_partly_filled;
    match () {
        () if is_reason && adds_a_leaver(&|value| !spelling::is_placeholder(value)) && values.len() <= FEW_WORDS => {
            Some("has_left")
        }
        () if adds_a_leaver(&says_left) && is_other_matter => (!header.contains("marital")).then_some(IGNORE),
        () if adds_a_leaver(&says_left) => {
            Some(if mostly(&|value| status::likely(value).is_some()) || names_status && values.len() <= FEW_WORDS {
                "status"
            } else {
                IGNORE
            })
        }
        // Words such as "Full-time" say nothing of leaving, and the first leaver among them will be asked about.
        () if !names_status || !is_only_sign || values.iter().all(|value| status::needs_no_question(value)) => None,
        () => Some(if !names_leaving && values.len() <= FEW_WORDS { "status" } else { IGNORE }),
    }
}
