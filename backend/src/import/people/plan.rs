//! Works out everyone's record after the import, from the file's rows and the stored records.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::NaiveDate;
use portal_frontend::{Phrase, pages::Question, words as t};
use portal_model::{About, Standing};

use super::{ById, managers, record::Records, returns};
use crate::{
    import::{
        Job, Report,
        answers::{ACTIVE, LEFT},
        cells::{self, RowReader, cell},
        file::Row,
        report::{listed, quoted},
        roster::Roster,
        table::{IGNORE, Table},
    },
    people::{Employee, store::email_key},
    spelling::is_placeholder,
};

pub struct Planned<'a> {
    pub employee: Employee,
    /// `None` for someone whom no sound row lists.
    pub row: Option<Row<'a>>,
}

/// One of the rows that have an ID.
struct Listing<'a> {
    row: Row<'a>,
    /// `None` if the row has a problem.
    record: Option<Employee>,
    /// These two hold even then, because a fault in another cell must not keep a leaver signed in.
    has_left: bool,
    last_day: Option<NaiveDate>,
}

/// In order of ID.
pub fn everyone<'a>(job: &Job, table: &'a Table, by_stored_id: &ById, report: &mut Report) -> Vec<Planned<'a>> {
    let rows = rows_of_people(table);
    if rows.is_empty() {
        report.stop(t::no_rows());
    }
    let records = Records::new(job, table, &rows, report);
    let roster = Roster::new(&job.everyone);
    let by_id = read_by_id(table, &rows, &records, &roster, report);
    let is_cut_short = check_sections(table, &roster, report);

    let unlisted: Vec<_> = job.everyone.iter().filter(|it| !by_id.contains_key(it.id.as_str())).collect();
    // A row without a readable ID may be anybody's, so then nobody counts as missing.
    let has_unknown_row = is_cut_short || by_id.values().map(Vec::len).sum::<usize>() < rows.len();
    let keeps_missing = do_missing_stay(&unlisted, has_unknown_row, report);
    let mut people: Vec<_> =
        unlisted.iter().map(|it| Planned { employee: left_unless(keeps_missing, it), row: None }).collect();
    let mut left_out = HashSet::new();
    for (id, listings) in by_id {
        let stays = listings.iter().any(|listing| !listing.has_left);
        let last_day =
            listings.iter().map(|listing| listing.last_day).reduce(|one, other| one.zip(other).and(one.max(other)));
        let kept = |stored: &Employee| Employee {
            leaves_on: last_day.flatten().or(stored.leaves_on),
            ..left_unless(stays, stored)
        };
        let unchanged = || by_stored_id.get(id.as_str()).map(|it| Planned { employee: kept(it), row: None });
        match agreed(&id, listings, table, report).or_else(unchanged) {
            Some(planned) => people.push(planned),
            None => _ = left_out.insert(id),
        }
    }
    people.sort_by(|one, other| one.employee.id.cmp(&other.employee.id));
    returns::settle(&mut people, by_stored_id, table, &records, report);
    note_shared_addresses(&people, report);
    note_unknown_zones(&people, table, report);
    managers::resolve(&mut people, &left_out, table, report);
    people
}

fn do_missing_stay(unlisted: &[&Employee], has_unknown_row: bool, report: &mut Report) -> bool {
    let missing: Vec<_> = unlisted.iter().filter(|it| it.standing != Standing::Left).map(|it| &it.name).collect();
    if missing.is_empty() || report.answer_to(About::Missing) != Some(ACTIVE) && has_unknown_row {
        report.notes.extend((!missing.is_empty()).then(t::row_without_id));
        return true;
    }
    let question = Question::new(About::Missing, t::ask_missing(missing.len())).evidence([listed(missing.into_iter())]);
    let question =
        question.choices([(LEFT, t::they_have_left()), (ACTIVE, t::file_is_partial())]).proposing(Some(LEFT));
    report.offer(question).as_deref() == Some(ACTIVE)
}

/// Notes the headings that are passed over. Gives whether one of them is really a person's row that was cut short.
fn check_sections(table: &Table, roster: &Roster, report: &mut Report) -> bool {
    let (cut, headings): (Vec<_>, Vec<_>) =
        table.sections().partition(|(_, text)| roster.by_id(text).is_ok() || !roster.named(text).is_empty());
    cut.iter().for_each(|(row, text)| report.problem(*row, "", t::row_has_only(quoted(text))));
    report.notes.extend(
        (!headings.is_empty()).then(|| t::headings_passed_over(listed(headings.iter().map(|(_, text)| quoted(text))))),
    );
    !cut.is_empty()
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
        let address = quoted(&shared[0].0);
        let ids = listed(shared.iter().map(|(_, id)| id));
        report.notes.push(t::shared_address(&address, &ids));
    }
}

fn note_unknown_zones(people: &[Planned], table: &Table, report: &mut Report) {
    let rows = people.iter().filter(|it| it.employee.time_zone.is_none()).filter_map(|it| it.row);
    let unknown: BTreeSet<_> =
        rows.map(|row| cell(row, table.field("time_zone"))).filter(|text| !is_placeholder(text)).collect();
    if !unknown.is_empty() {
        let zones = listed(unknown.into_iter().map(quoted));
        report.notes.push(t::unknown_zones(&zones));
    }
}

/// Leaves out ADP's rows for second positions, and Frappe's child rows, which fill no imported column.
fn rows_of_people(table: &Table) -> Vec<Row<'_>> {
    let id = table.field("employee_id");
    let primary = table.field("primary_position");
    let is_second = |row: Row| ["no", "n", "false"].iter().any(|no| cell(row, primary).eq_ignore_ascii_case(no));
    let is_imported = |column: usize| {
        Some(column) == id || table.columns().get(column).is_none_or(|it| it.target.is_some_and(|it| it != IGNORE))
    };
    let rows = || table.rows().filter(|row| row.filled().any(|(column, _)| is_imported(column)));
    let with_primary: HashSet<_> =
        rows().filter(|row| primary.is_some() && !is_second(*row)).map(|row| cell(row, id)).collect();
    rows().filter(|row| !(is_second(*row) && with_primary.contains(cell(*row, id)))).collect()
}

fn read_by_id<'a>(
    table: &'a Table,
    rows: &[Row<'a>],
    records: &Records,
    roster: &Roster,
    report: &mut Report,
) -> BTreeMap<String, Vec<Listing<'a>>> {
    let id_column = table.field("employee_id");
    // Where the address stands in for the ID, whoever has it already keeps the ID that they have.
    let holder = |id| {
        Ok::<_, Phrase>(
            roster.with_id(id)?.or_else(|| roster.by_email(id).ok().filter(|_| id_column == table.field("email"))),
        )
    };
    let identify = |text: &'a str| cells::id(text).and_then(|id| Ok((!id.is_empty()).then_some((id, holder(id)?))));
    let mut by_id = BTreeMap::<_, Vec<Listing>>::new();
    let mut spellings = HashMap::new();
    for &row in rows {
        let mut reader = RowReader::new(table, row, report);
        let Some((id, known)) = reader.required(id_column, identify) else { continue };
        // IDs that differ only in case are one ID.
        let id: &str = spellings.entry(id.to_lowercase()).or_insert(known.map_or(id, |known| known.id.as_str()));
        let is_aligned = reader.is_sound;
        let employee = records.read(&mut reader, id, known);
        let has_left = is_aligned && employee.standing == Standing::Left;
        let last_day = employee.leaves_on.filter(|last| is_aligned && Some(*last) >= employee.starts_on);
        let listing = Listing { row, record: reader.is_sound.then_some(employee), has_left, last_day };
        by_id.entry(id.to_owned()).or_default().push(listing);
    }
    by_id
}

/// The record that all of an ID's rows give. A row that is merely repeated is no problem.
fn agreed<'a>(id: &str, mut listings: Vec<Listing<'a>>, table: &Table, report: &mut Report) -> Option<Planned<'a>> {
    // Some systems give each of a rehire's employments a row.
    let start = |listing: &Listing| listing.record.as_ref()?.starts_on;
    let latest = listings.iter().filter_map(start).max();
    listings.retain(|listing| !(listing.has_left && start(listing).is_some_and(|own| Some(own) < latest)));
    let managers = |row: Row<'a>| ["manager_id", "manager"].map(|field| cell(row, table.field(field)));
    if listings
        .windows(2)
        .any(|pair| pair[0].record != pair[1].record || managers(pair[0].row) != managers(pair[1].row))
    {
        let numbers = listed(listings.iter().map(|listing| listing.row.number));
        let fault = t::id_shared(quoted(id), &numbers);
        report.problem(listings[0].row.number, table.header(table.field("employee_id")), fault);
        return None;
    }
    let Listing { row, record, .. } = listings.swap_remove(0);
    Some(Planned { employee: record?, row: Some(row) })
}
