//! `import leave`: balances as the HR system reports them. The portal accrues nothing.

pub mod bookings;
mod figures;
pub mod links;

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chrono::Months;
use portal_frontend::{pages::Question, words as t};
use portal_model::{About, EmployeeId};
use rust_decimal::Decimal;

use super::{
    Job, Report,
    answers::{NO, YES},
    cells::{self, Dates, Numbers, RowReader},
    file::Row,
    payees::Payees,
    report::quoted,
    roster::{PersonColumns, Roster},
    sources,
    table::{Column, Entry, IGNORE, Table},
};
use crate::{
    db::Reader,
    payroll::runs,
    people::leave::{self, Balance},
    spelling::{self, number, unit_in},
};

/// Few people have more days than this left, and many have more hours.
const MOST_LIKELY_DAYS: u32 = 45;
pub(super) const MOST_TYPES_ASKED: usize = 40;
const OF_ITS_TYPE: &str = "balance_of_type";
pub(super) const WORDS_FOR_TYPE: [&str; 7] = ["type", "leave", "policy", "plan", "tipo", "typ", "art"];
const WORDS_FOR_OTHER_FIGURES: [&str; 12] = [
    "used",
    "taken",
    "accrued",
    "booked",
    "scheduled",
    "entitlement",
    "carried",
    "opening",
    "expired",
    "total",
    "year",
    "id",
];
pub(super) const WORDS_FOR_BALANCE: [&str; 9] =
    ["balance", "remaining", "available", "left", "rest", "saldo", "solde", "restant", "disponible"];

pub async fn import(job: &Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    let db = &job.import.portal.db;
    let roster = Roster::new(&job.everyone);
    table.need_people(&roster, report);
    find_columns(table, report);
    let table = &*table;
    let Some((rows, payees)) = rows_and_people(db, table, &roster, report).await? else { return Ok(()) };
    let deducts_bookings = bookings::of_this_source(db, table, report).await?;
    let balances = read(job, table, &rows, &payees, deducts_bookings, report);
    let known = leave::types(db).await?;
    let marks = holiday_marks(&known, &balances, report);
    let types = known.into_iter().map(|(name, _)| name).chain(balances.iter().map(|(_, it)| it.leave_type.clone()));
    let links = links::of_stored_absences(db, &Vec::from_iter(types.collect::<BTreeSet<_>>()), report).await?;
    let source = sources::all(db).await?.into_iter().find(|source| source.name == job.source).map(|source| source.id);
    let mut changes = leave::changes(db, &balances, source).await?;
    // A row that was left out may be of the type that seems to be gone.
    changes.removed.retain(|_| report.problem_count() == 0);
    report.summary.push(t::balances_imported(balances.len(), changes.saved));
    report.summary.extend((changes.saved < balances.len()).then(t::other_balances));
    report.summary.extend((!changes.removed.is_empty()).then(|| t::balances_removed(changes.removed.len())));
    report.has_changes = changes.saved > 0 || !changes.removed.is_empty() || !marks.is_empty() || !links.is_empty();
    let Some(op) = job.begin(report).await? else { return Ok(()) };
    runs::confirm_names(&op, &payees.newly_confirmed).await?;
    let source = job.remember(&op, table, report).await?;
    leave::save(&op, balances, changes, source).await?;
    links::settle_stored_absences(&op, links).await?;
    for (leave_type, is_holiday) in marks {
        leave::mark_holiday(&op, &leave_type, is_holiday).await?;
    }
    job.commit(op, table, report).await
}

/// Offers to say of each new type whether it is holiday. Unless somebody does, no manager sees it.
fn holiday_marks(
    known: &[(String, Option<bool>)],
    balances: &[(EmployeeId, Balance)],
    report: &mut Report,
) -> Vec<(String, bool)> {
    let names: BTreeSet<_> = balances.iter().map(|(_, it)| it.leave_type.as_str()).collect();
    let known: HashSet<_> = known.iter().map(|(name, _)| spelling::key(name)).collect();
    let mark = |name: &str| {
        let topic = About::Holiday.of(name);
        (!known.contains(&spelling::key(name)) || report.answer_to(topic.clone()).is_some()).then_some(())?;
        let question = Question::new(topic, t::ask_holiday(quoted(name)))
            .choices([(YES, t::managers_see_it()), (NO, t::only_owner_sees_it())]);
        Some((name.to_owned(), report.offer(question)? == YES))
    };
    names.into_iter().take(MOST_TYPES_ASKED).filter_map(mark).collect()
}

/// A file has a row for each person and type, or else a column for each type.
fn find_columns(table: &mut Table, report: &mut Report) {
    let lacks_type =
        table.field("leave_type").is_none() && table.first_headed(&table.holding_words(), &WORDS_FOR_TYPE).is_none();
    let has_types_as_headings = lacks_type && table.sections().next().is_some();
    if lacks_type && !has_types_as_headings && has_one_row_each(table) {
        for column in table.field("balance").map_or_else(|| table.holding_numbers(), |only| vec![only]) {
            let is_small =
                |value: &&str| number::loosely(value).is_none_or(|value| value.abs() < Decimal::ONE_THOUSAND);
            let is_left = table.values(column).iter().all(is_small) && !is_other_figure(table, column);
            table.suggest(column, if is_left { OF_ITS_TYPE } else { IGNORE }, t::each_person_has_one_row(), report);
        }
    }
    if table.field(OF_ITS_TYPE).is_some() {
        return;
    }
    if !has_types_as_headings {
        let fewest_words = |it: &Table| it.holding_words().into_iter().min_by_key(|at| it.distinct_values(*at));
        table.need(
            "leave_type",
            |it| it.first_headed(&it.holding_words(), &WORDS_FOR_TYPE).or(fewest_words(it)),
            report,
        );
    }
    let likely_balance = |it: &Table| {
        let last_first: Vec<_> =
            it.holding_numbers().into_iter().rev().filter(|at| !is_other_figure(it, *at)).collect();
        it.first_headed(&last_first, &WORDS_FOR_BALANCE).or(last_first.first().copied())
    };
    table.need("balance", likely_balance, report);
}

fn is_other_figure(table: &Table, column: usize) -> bool {
    table.first_headed(&[column], &WORDS_FOR_OTHER_FIGURES).is_some()
}

fn has_one_row_each(table: &Table) -> bool {
    let people = PersonColumns::of(table);
    let listed: HashSet<_> = table.first_rows().map(|row| people.cells(row)).collect();
    listed.len() == table.first_rows().count()
}

/// The rows and whose they are. `None` if the file cannot be read any further.
pub(super) async fn rows_and_people<'a>(
    db: &Reader,
    table: &'a Table,
    roster: &Roster<'a>,
    report: &mut Report,
) -> anyhow::Result<Option<(Vec<(Row<'a>, Row<'a>)>, Payees<'a>)>> {
    if table.rows().next().is_none() {
        report.stop(t::no_rows());
    }
    if report.is_stopped() {
        return Ok(None);
    }
    let rows = with_their_person(table);
    let payees =
        Payees::find(table, rows.iter().map(|(_, person)| *person), roster, &runs::confirmed_names(db).await?, report);
    Ok((!report.is_stopped()).then_some((rows, payees)))
}

/// Each row, and the row that names its person.
fn with_their_person(table: &Table) -> Vec<(Row<'_>, Row<'_>)> {
    let people = PersonColumns::of(table);
    let mut above = None;
    let person_of = |row| {
        let person = above.filter(|_| table.is_journal() && people.names_nobody(row)).unwrap_or(row);
        above = Some(person);
        (row, person)
    };
    table.rows().map(person_of).collect()
}

fn read<'a>(
    job: &Job,
    table: &'a Table,
    rows: &[(Row<'a>, Row<'a>)],
    payees: &Payees<'a>,
    deducts_bookings: Option<bool>,
    report: &mut Report,
) -> Vec<(EmployeeId, Balance)> {
    let today = job.import.actor.today;
    let [leave_type, balance, unit, as_of] = ["leave_type", "balance", "unit", "as_of"].map(|field| table.field(field));
    let above = table
        .entries()
        .find_map(|(entry, row)| table.fact(row).filter(|(field, _)| entry == Entry::Fact && *field == "as_of"));
    let date_text = |row| as_of.map_or(above.map_or("", |(_, date)| date), |column| cells::cell(row, Some(column)));
    let date_texts = rows.iter().map(|(row, _)| (row.number, date_text(*row)));
    let countries: Vec<_> = payees.employees().filter_map(|it| it.country.as_deref()).collect();
    let [dates] = Dates::settle([("As Of", &mut date_texts.clone())], table, today, &countries, report);
    let columns: Vec<_> = balance.into_iter().chain(table.all(OF_ITS_TYPE)).collect();
    let numbers = Numbers::settle(&columns, true, table, table.rows(), report);
    // With a column for each type, nothing says which of them another figure belongs to.
    let mut figures = (columns.len() == 1).then(|| figures::Figures::new(job, table, date_texts, &countries, report));
    // A type called "Sick Days" may be counted in hours, so only a bracket states its unit.
    let unit_of_type = |row| unit_in(cells::cell(row, leave_type).rsplit_once('(')?.1);
    let lacks_unit = unit.is_none() && rows.iter().any(|(row, _)| unit_of_type(*row).is_none());
    let units: Vec<_> = columns.iter().map(|column| lacks_unit.then(|| unit_of(table, *column, report))).collect();
    if rows.iter().any(|(row, _)| date_text(*row).is_empty()) {
        report.notes.push(t::balances_dated_today());
    }
    let headings: Vec<_> = table.sections().collect();
    let heading_above = |row: Row| {
        headings[..headings.partition_point(|(number, _)| *number < row.number)].last().map_or("", |(_, text)| text)
    };
    // `None` where two rows disagree, so that neither is imported.
    let mut balances = BTreeMap::<_, Option<Balance>>::new();
    for &(row, person) in rows {
        let mut reader = RowReader::new(table, row, report);
        let employee = payees.named_in(person, &mut reader);
        let as_of_day = reader.optional(as_of, |_| dates.read(date_text(row))).unwrap_or(today);
        // No import could replace such a balance until that day.
        if as_of_day > today + Months::new(12) {
            reader.fault(as_of, t::too_far_ahead(as_of_day.to_string()));
        }
        for (&column, column_unit) in columns.iter().zip(&units) {
            let (kind, amount) = match Some(column) == balance {
                true => (
                    reader.required(leave_type, |text| {
                        cells::text(if leave_type.is_some() { text } else { heading_above(row) })
                    }),
                    reader.required(balance, |_| numbers.read(row, column)),
                ),
                false => (
                    Some(table.header(Some(column)).into()),
                    reader.optional(Some(column), |_| numbers.read(row, column)),
                ),
            };
            let unit = match unit {
                Some(_) => reader.required(unit, cells::text).map(|unit| spelling::unit(&unit)),
                None => unit_of_type(row).map(String::from).or(column_unit.clone()),
            };
            let unit = unit.unwrap_or_default();
            let (true, Some(employee), Some(kind), Some(amount)) = (reader.is_sound, employee, kind, amount) else {
                continue;
            };
            let new = Balance {
                leave_type: kind,
                balance: amount.normalize().to_string(),
                unit,
                source: table.grid.file_name.clone(),
                as_of: as_of_day,
                figures: figures.as_mut().map(|it| it.read(row)).unwrap_or_default(),
                deducts_bookings,
            };
            let first =
                balances.entry((employee.id.clone(), spelling::key(&new.leave_type))).or_insert(Some(new.clone()));
            first.take_if(|it| (&it.balance, &it.unit, it.as_of) != (&new.balance, &new.unit, new.as_of));
            if first.is_none() {
                reader.fault(leave_type, t::two_balances(employee.id.to_string(), quoted(&new.leave_type)));
            }
        }
    }
    report.notes.extend(figures.and_then(|it| it.note()));
    balances.into_iter().filter_map(|((employee, _), balance)| Some((employee, balance?))).collect()
}

/// From a header such as `Balance (Hours)`, or else by asking.
pub(super) fn unit_of(table: &Table, balance: usize, report: &mut Report) -> String {
    let Column { header, group, .. } = &table.columns()[balance];
    let ask = || {
        let balances: Vec<_> = table.values(balance).into_iter().filter_map(number::loosely).collect();
        let large = balances.iter().filter(|balance| **balance > Decimal::from(MOST_LIKELY_DAYS)).count();
        let largest = balances.iter().max().copied().unwrap_or_default().normalize();
        let question = Question::new(About::Unit, t::ask_unit())
            .evidence([t::largest_balance(portal_frontend::spelling::number(largest))])
            .choices([("days", t::in_days()), ("hours", t::in_hours())]);
        report.ask(question.proposing(Some(if large * 5 > balances.len() { "hours" } else { "days" })))
    };
    unit_in(header).or(unit_in(group)).map(String::from).or(table.mapping.unit.clone()).or_else(ask).unwrap_or_default()
}
