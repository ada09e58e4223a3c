//! Reads each row as an absence, and adds up the rows that are about the same days.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{Datelike, NaiveDate};
use portal_config::mapping::PRESETS;
use portal_frontend::{
    Phrase,
    pages::{Question, status_words},
    words as t,
};
use portal_model::About;
use rust_decimal::Decimal;

use crate::{
    import::{
        Report,
        answers::answer_for,
        cells::{self, Dates, Numbers, RowReader},
        file::Row,
        leave::{MOST_TYPES_ASKED, links, unit_of},
        payees::Payees,
        report::quoted,
        table::Table,
    },
    spelling::{self, date::YEARS},
    time_off::absences::Absence,
};

const STATUSES: [&str; 3] = ["approved", "requested", "cancelled"];
const LONGEST_DAYS: i64 = 5 * 366;
const LARGEST_AMOUNT: i64 = 50_000;

pub struct Listed {
    pub absence: Absence,
    pub is_cancelled: bool,
}

/// Asks once about each of a column's first distinct values.
fn settle_each<'a>(
    table: &'a Table,
    field: &str,
    mut settle: impl FnMut(&str) -> Option<String>,
) -> HashMap<&'a str, String> {
    let mut seen = HashSet::new();
    let values = table
        .rows()
        .map(|row| cells::cell(row, table.field(field)))
        .filter(|value| !value.is_empty() && seen.insert(*value));
    values.take(MOST_TYPES_ASKED * 5).filter_map(|value| Some((value, settle(value)?))).collect()
}

fn status_of(word: &str, table: &Table, report: &mut Report) -> Option<String> {
    let question = Question::new(About::Status.of(word), t::ask_absence_status(quoted(word)));
    let is_usual =
        |status: &&str| PRESETS.absence_statuses[*status].iter().any(|it| spelling::key(it) == spelling::key(word));
    let known = answer_for(&table.mapping.statuses, word).or(STATUSES.into_iter().find(is_usual));
    match known.filter(|_| report.answer_to(question.topic.clone()).is_none()) {
        Some(status) => Some(status.into()),
        None => report.ask(question.choices(STATUSES.map(|it| (it, status_words(it))))),
    }
}

pub fn read<'a>(
    table: &'a Table,
    rows: &[(Row<'a>, Row<'a>)],
    payees: &Payees<'a>,
    balances: &[String],
    today: NaiveDate,
    report: &mut Report,
) -> Vec<Listed> {
    let [leave_type, first, last, length, unit, approval] =
        ["leave_type", "first_day", "last_day", "length", "unit", "approval"].map(|field| table.field(field));
    let countries: Vec<_> = payees.employees().filter_map(|it| it.country.as_deref()).collect();
    let own_rows: Vec<_> = rows.iter().map(|(row, _)| *row).collect();
    let [first_days, last_days] =
        Dates::of_fields(["first_day", "last_day"], table, &own_rows, today, &countries, report);
    let numbers = Numbers::settle(length.as_slice(), true, table, table.rows(), report);
    let usual_unit = length.filter(|_| unit.is_none()).map(|column| unit_of(table, column, report));
    let statuses = settle_each(table, "approval", |word| status_of(word, table, report));
    let balance_keys =
        settle_each(table, "leave_type", |name| links::balance_of(name, balances, &table.mapping.balances, report));
    let mut alike = BTreeMap::<_, Vec<Listed>>::new();
    for &(row, person) in rows {
        let mut reader = RowReader::new(table, row, report);
        let employee = payees.named_in(person, &mut reader);
        let name = reader.required(leave_type, cells::text);
        let first_day = reader.required(first, |text| plausible(first_days.read(text)?));
        let last_day = reader.optional(last, |text| plausible(last_days.read(text)?));
        let amount =
            reader.optional(length, |_| match length.map_or(Ok(None), |column| numbers.read(row, column))? {
                Some(amount) if amount.abs() > LARGEST_AMOUNT.into() => Err(t::not_a_length(amount.to_string())),
                amount => Ok(amount.map(|it| it.normalize())),
            });
        let unit = reader.optional(unit, cells::text).map(|it| spelling::unit(&it)).or(usual_unit.clone());
        let status = approval.map_or(Some(STATUSES[0]), |_| {
            reader.required(approval, |word| {
                Ok(statuses.get(word).map(String::as_str).or((!word.is_empty()).then_some(STATUSES[2])))
            })
        });
        let (true, Some(employee), Some(name), Some(first_day), Some(status)) =
            (reader.is_sound, employee, name, first_day, status)
        else {
            continue;
        };
        // An absence that has no end yet lasts at least until today.
        let is_one_day = last.is_none() || amount.is_some_and(|it| !it.is_zero() && it <= whole_day(unit.as_deref()));
        let last_day = last_day.unwrap_or(if is_one_day { first_day } else { first_day.max(today) });
        if !(0..LONGEST_DAYS).contains(&(last_day - first_day).num_days()) {
            reader.fault(last, if last_day < first_day { t::absence_ends_early() } else { t::absence_too_long() });
            continue;
        }
        let absence = Absence {
            employee_id: employee.id.clone(),
            first_day,
            last_day,
            is_approved: status == STATUSES[0],
            balance_key: balance_keys.get(name.as_str()).cloned().unwrap_or_else(|| spelling::key(&name)),
            leave_type: name,
            unit: unit.filter(|_| amount.is_some()),
            amount,
        };
        let is_cancelled = status == STATUSES[2];
        alike.entry((absence.key(), is_cancelled)).or_default().push(Listed { absence, is_cancelled });
    }
    with_corrections(alike.into_values().filter_map(add_up).collect(), report)
}

fn whole_day(unit: Option<&str>) -> Decimal {
    Decimal::from(if unit == Some("hours") { 12 } else { 1 })
}

/// Takes each negative row off the absence that contains its days. `listed` is in order of person and first day.
fn with_corrections(mut listed: Vec<Listed>, report: &mut Report) -> Vec<Listed> {
    let is_correction = |it: &Listed| it.absence.amount.is_some_and(|amount| amount < Decimal::ZERO);
    let mut unplaced = 0;
    for theirs in listed.chunk_by_mut(|one, next| one.absence.employee_id == next.absence.employee_id) {
        let corrections: Vec<_> = theirs.iter().filter(|it| is_correction(it)).map(|it| it.absence.clone()).collect();
        for less in corrections {
            let contains_it = |Listed { absence: it, is_cancelled }: &&mut Listed| {
                (&it.leave_type, &it.unit, it.is_approved) == (&less.leave_type, &less.unit, less.is_approved)
                    && (it.first_day <= less.first_day && less.last_day <= it.last_day && !is_cancelled)
            };
            match theirs.iter_mut().find(contains_it) {
                Some(Listed { absence, is_cancelled }) => {
                    absence.amount = absence.amount.zip(less.amount).map(|(amount, less)| (amount + less).normalize());
                    *is_cancelled = absence.amount <= Some(Decimal::ZERO);
                }
                None => unplaced += 1,
            }
        }
    }
    report.notes.extend((unplaced > 0).then(|| t::corrections_unplaced(unplaced)));
    listed
}

fn plausible(day: Option<NaiveDate>) -> Result<Option<NaiveDate>, Phrase> {
    day.filter(|day| !YEARS.contains(&day.year())).map_or(Ok(day), |day| Err(t::not_a_date(day.to_string())))
}

/// Negative rows correct others, and two halves make a day. Any other repeat is the same absence listed again.
fn add_up(mut rows: Vec<Listed>) -> Option<Listed> {
    let amounts: Vec<_> = rows.iter().filter_map(|it| it.absence.amount).collect();
    let (sum, mut first) = (amounts.iter().sum::<Decimal>().normalize(), rows.drain(..).next()?);
    let has_correction = amounts.iter().any(Decimal::is_sign_negative);
    let are_parts =
        first.absence.first_day == first.absence.last_day && sum <= whole_day(first.absence.unit.as_deref());
    if !amounts.is_empty() && (has_correction || are_parts) {
        first.absence.amount = Some(sum);
        first.is_cancelled |= has_correction && sum <= Decimal::ZERO;
    }
    Some(first)
}
