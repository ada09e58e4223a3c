//! The second pass of `import people`: links each person to their manager, once everyone is known.

use std::collections::{HashMap, HashSet};

use portal_frontend::{Phrase, words as t};

use super::plan::Planned;
use crate::{
    import::{
        Report,
        cells::cell,
        file::Row,
        report::{MOST_PROBLEMS, listed},
        roster::Roster,
        table::Table,
    },
    people::Employee,
    spelling::is_placeholder,
};

/// `left_out` holds the IDs of newcomers whose rows have a problem.
pub fn resolve(people: &mut [Planned], left_out: &HashSet<String>, table: &Table, report: &mut Report) {
    let by_id = table.field("manager_id");
    let by_anything = table.field("manager");
    if by_id.or(by_anything).is_none() {
        return;
    }
    let roster = Roster::new(people.iter().map(|it| &it.employee));
    let mut notes = Vec::new();
    let mut doubtful = 0_usize;
    let mut link = |employee: &Employee, row: Row| {
        let (column, found) = match (cell(row, by_id), cell(row, by_anything)) {
            (id, text) if is_placeholder(id) && is_placeholder(text) => return None,
            (id, text) if is_placeholder(id) => (by_anything, find(&roster, text)),
            (id, _) if left_out.contains(id) => (by_id, Err(t::manager_row_faulty(id))),
            (id, _) => (by_id, roster.by_id(id)),
        };
        let mut note = |text: Phrase| {
            doubtful += 1;
            if notes.len() < MOST_PROBLEMS {
                notes.push((row.number, t::at_cell(row.number, table.header(column), text)));
            }
        };
        match found {
            Ok(manager) if manager.id == employee.id => note(t::own_manager()),
            Ok(manager) => {
                if employee.standing.has_access() && !manager.standing.has_access() {
                    note(t::manager_inactive(&manager.name, manager.id.to_string()));
                }
                return Some(manager.id.clone());
            }
            Err(fault) => note(t::left_unset(&fault)),
        }
        None
    };
    let links: Vec<_> = people
        .iter()
        .map(|Planned { employee, row }| row.map_or_else(|| employee.manager_id.clone(), |row| link(employee, row)))
        .collect();
    notes.sort_by_key(|(row, _)| *row);
    report.summary.extend((doubtful > 0).then(|| t::managers_to_check(doubtful)));
    report.notes.extend(notes.into_iter().map(|(_, note)| note));
    people.iter_mut().zip(links).for_each(|(it, manager)| it.employee.manager_id = manager);
    refuse_cycles(people, table.header(by_id.or(by_anything)), report);
}

fn refuse_cycles(people: &mut [Planned], header: &str, report: &mut Report) {
    for cycle in cycles(people) {
        let row = cycle.iter().filter_map(|at| Some(people[*at].row?.number)).min().unwrap_or(0);
        let names =
            listed(cycle.iter().map(|at| format!("{} ({})", people[*at].employee.name, people[*at].employee.id)));
        report.problem(row, header, t::manager_cycle(&names));
        // With --skip-invalid they arrive without those links.
        for at in cycle {
            let Planned { employee, row } = &mut people[at];
            employee.manager_id.take_if(|_| row.is_some());
        }
    }
}

/// By ID, by address, by `Name (ID)`, or by name.
fn find<'a>(roster: &Roster<'a>, text: &str) -> Result<&'a Employee, Phrase> {
    match text.strip_suffix(')').and_then(|text| text.rsplit_once('(')) {
        _ if text.contains('@') && !text.contains(' ') => roster.by_id(text).or_else(|_| roster.by_email(text)),
        Some((_, id)) if id.contains(|letter: char| letter.is_ascii_digit()) => roster.by_id(id.trim()),
        Some((name, id)) => roster.by_name(text).or_else(|_| roster.by_id(id)).or_else(|_| roster.by_name(name)),
        None if text.contains(|letter: char| letter.is_ascii_digit()) => roster.by_id(text),
        None => roster.by_id(text).or_else(|_| roster.by_name(text)),
    }
}

/// Each walk marks what it passes, so the whole search is linear.
fn cycles(people: &[Planned]) -> Vec<Vec<usize>> {
    let position: HashMap<_, _> = people.iter().enumerate().map(|(at, it)| (it.employee.id.as_str(), at)).collect();
    let above = |at: usize| position.get(people[at].employee.manager_id.as_deref()?).copied();
    let mut walked_from = vec![None; people.len()];
    let mut cycles = Vec::new();
    for start in 0..people.len() {
        let mut next = Some(start);
        while let Some(at) = next.filter(|at| walked_from[*at].is_none()) {
            walked_from[at] = Some(start);
            next = above(at);
        }
        if let Some(first) = next.filter(|at| walked_from[*at] == Some(start)) {
            cycles.push(std::iter::successors(Some(first), |at| above(*at).filter(|next| *next != first)).collect());
        }
    }
    cycles
}
