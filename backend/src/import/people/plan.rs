//! Works out everyone's record after the import, from the file's rows and the stored records.

use std::collections::{BTreeMap, HashMap, HashSet};

use portal_model::Standing;

use super::{ById, managers, record::Records};
use crate::{
    import::{
        Import, Report,
        cells::{self, RowReader, cell},
        report::{listed, quoted},
        roster::Roster,
        sheet::Row,
        table::{IGNORE, Table},
    },
    people::{Employee, store::email_key},
};

pub struct Planned<'a> {
    pub employee: Employee,
    /// `None` for someone whom no sound row lists.
    pub row: Option<Row<'a>>,
}

/// The rows of one ID, each with its record if it is sound, and whether it says that the person has left.
type Claims<'a> = Vec<(Row<'a>, Option<Employee>, bool)>;

/// In order of ID.
pub fn everyone<'a>(
    import: &Import,
    table: &'a Table,
    before: &[Employee],
    by_stored_id: &ById,
    report: &mut Report,
) -> Vec<Planned<'a>> {
    let rows = rows_of_people(table);
    if rows.is_empty() {
        report.stop("The file has no rows under its header.");
    }
    let records = Records::new(import, table, &rows, report);
    let by_id = read_by_id(table, &rows, &records, before, report);

    // A row without a readable ID may be anybody's, so then nobody counts as missing.
    let keeps_missing = import.options.partial || by_id.values().map(Vec::len).sum::<usize>() < rows.len();
    let mut people = Vec::new();
    for unlisted in before.iter().filter(|it| !by_id.contains_key(it.id.as_str())) {
        people.push(Planned { employee: left_unless(keeps_missing, unlisted), row: None });
    }
    if !import.options.partial && people.iter().any(|it| it.employee.standing != Standing::Left) {
        report.notes.push("A row has no readable ID, so people missing from the file stay active.".into());
    }
    let mut left_out = HashSet::new();
    for (id, claims) in by_id {
        // A fault in another cell must not keep a leaver signed in.
        let stays = claims.iter().any(|(.., has_left)| !has_left);
        let unchanged =
            || by_stored_id.get(id.as_str()).map(|it| Planned { employee: left_unless(stays, it), row: None });
        match agreed(&id, claims, table, report).or_else(unchanged) {
            Some(planned) => people.push(planned),
            None => _ = left_out.insert(id),
        }
    }
    people.sort_by(|one, other| one.employee.id.cmp(&other.employee.id));
    note_shared_addresses(&people, report);
    note_listed_leavers(&people, &records, report);
    managers::resolve(&mut people, &left_out, table, report);
    people
}

fn left_unless(stays: bool, stored: &Employee) -> Employee {
    Employee { standing: if stays { stored.standing } else { Standing::Left }, ..stored.clone() }
}

/// Sign-in finds a person by their address, and refuses one that several people have.
fn note_shared_addresses(people: &[Planned], report: &mut Report) {
    let active = people.iter().map(|it| &it.employee).filter(|it| it.standing.has_access());
    let mut holders: Vec<_> = active.filter_map(|it| Some((email_key(it.email.as_deref()?), &it.id))).collect();
    holders.sort_unstable();
    for shared in holders.chunk_by(|one, other| one.0 == other.0).filter(|shared| shared.len() > 1) {
        let (address, ids) = (quoted(&shared[0].0), listed(shared.iter().map(|(_, id)| id)));
        report.notes.push(format!("{address} is the address of {ids}, so it cannot tell them apart at sign-in."));
    }
}

/// A file that lags behind must not let a leaver back in, so whoever meant to has to be told why nothing happened.
fn note_listed_leavers(people: &[Planned], records: &Records, report: &mut Report) {
    let is_kept_out = |it: &&Planned| it.row.is_some_and(|row| records.is_overruled_by_last_day(row, &it.employee));
    let ids: Vec<_> = people.iter().filter(is_kept_out).map(|it| &it.employee.id).collect();
    if !ids.is_empty() {
        report.notes.push(format!(
            "Listed as staff, but past their last day, and so inactive: {}. To bring someone back, give a later \
             Rehire Date, or a Termination Date that is empty or later.",
            listed(ids.into_iter())
        ));
    }
}

/// Leaves out ADP's rows for second positions, and Frappe's child rows, which fill no imported column.
fn rows_of_people(table: &Table) -> Vec<Row<'_>> {
    let (id, primary) = (table.field("employee_id"), table.field("primary_position"));
    let is_second = |row: Row| ["no", "n", "false"].iter().any(|no| cell(row, primary).eq_ignore_ascii_case(no));
    let is_imported =
        |column: usize| table.columns.get(column).is_none_or(|it| it.target.as_ref().is_some_and(|it| it != IGNORE));
    let rows = || table.rows().filter(|row| row.filled().any(|(column, _)| is_imported(column)));
    let with_primary: HashSet<_> =
        rows().filter(|row| primary.is_some() && !is_second(*row)).map(|row| cell(row, id)).collect();
    rows().filter(|row| !(is_second(*row) && with_primary.contains(cell(*row, id)))).collect()
}

fn read_by_id<'a>(
    table: &'a Table,
    rows: &[Row<'a>],
    records: &Records,
    before: &[Employee],
    report: &mut Report,
) -> BTreeMap<String, Claims<'a>> {
    let (roster, id_column) = (Roster::new(before), table.field("employee_id"));
    let identify =
        |text: &'a str| cells::id(text).and_then(|id| Ok((!id.is_empty()).then_some((id, roster.with_id(id)?))));
    let (mut by_id, mut spellings) = (BTreeMap::<_, Claims>::new(), HashMap::new());
    for &row in rows {
        let mut reader = RowReader::new(table, row, report);
        let Some((id, known)) = reader.required(id_column, identify) else { continue };
        // IDs that differ only in case are one ID.
        let id: &str = spellings.entry(id.to_lowercase()).or_insert(known.map_or(id, |known| known.id.as_str()));
        let is_aligned = reader.is_sound;
        let employee = records.read(&mut reader, id, known);
        let has_left = is_aligned && employee.standing == Standing::Left;
        by_id.entry(id.to_owned()).or_default().push((row, reader.is_sound.then_some(employee), has_left));
    }
    by_id
}

/// The record that all of an ID's rows give. A row that is merely repeated is no problem.
fn agreed<'a>(id: &str, mut claims: Claims<'a>, table: &Table, report: &mut Report) -> Option<Planned<'a>> {
    let managers = |row: Row<'a>| ["manager_id", "manager"].map(|field| cell(row, table.field(field)));
    if claims.windows(2).any(|pair| pair[0].1 != pair[1].1 || managers(pair[0].0) != managers(pair[1].0)) {
        let numbers = listed(claims.iter().map(|(row, ..)| row.number));
        let fault = format!("{} is shared by rows {numbers}, which differ.", quoted(id));
        report.problem(claims[0].0.number, table.header(table.field("employee_id")), fault);
        return None;
    }
    let (row, employee, _) = claims.swap_remove(0);
    Some(Planned { employee: employee?, row: Some(row) })
}
