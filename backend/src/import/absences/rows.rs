//! Reads each row as an absence, and adds up the rows that are about the same days.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{Datelike, NaiveDate};
use portal_config::mapping::{Names, PRESETS};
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
        answers::NO,
        cells::{self, Dates, Numbers, RowReader},
        file::Row,
        leave::{MOST_TYPES_ASKED, unit_in, unit_of},
        payees::Payees,
        report::quoted,
        table::Table,
    },
    spelling::{self, date::YEARS},
    time_off::absences::Absence,
};

const STATUSES: [&str; 3] = ["approved", "requested", "cancelled"];
const WORDS_FOR_HOLIDAY: [&str; 6] = ["holiday", "vacation", "annual", "pto", "paidtimeoff", "urlaub"];
const WORDS_FOR_SICKNESS: [&str; 2] = ["sick", "krank"];
const LONGEST_DAYS: i64 = 5 * 366;
const LARGEST_AMOUNT: i64 = 50_000;

pub struct Listed {
    pub absence: Absence,
    pub is_cancelled: bool,
}

fn remembered<'a>(answers: &'a Names, name: &str) -> Option<&'a str> {
    answers.iter().find(|(own, _)| spelling::key(own) == spelling::key(name)).map(|(_, answer)| answer.as_str())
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
    let known = remembered(&table.mapping.statuses, word).or(STATUSES.into_iter().find(is_usual));
    match known.filter(|_| report.answer_to(question.topic.clone()).is_none()) {
        Some(status) => Some(status.into()),
        None => report.ask(question.choices(STATUSES.map(|it| (it, status_words(it))))),
    }
}

/// The key of the type of balance that a type of absence draws on. Only the same name proves it.
fn balance_of(name: &str, balances: &[(String, Option<bool>)], table: &Table, report: &mut Report) -> Option<String> {
    let (key, topic) = (spelling::key(name), About::Balance.of(name));
    let is_proved = balances.is_empty() || balances.iter().any(|(own, _)| spelling::key(own) == key);
    let known = remembered(&table.mapping.balances, name).or(is_proved.then_some(name));
    let answer = known.filter(|_| report.answer_to(topic.clone()).is_none()).map(String::from).or_else(|| {
        let has = |words: &[&str], name: &str| words.iter().any(|word| spelling::key(name).contains(word));
        let is_alike = |other: &&String| {
            [&WORDS_FOR_HOLIDAY[..], &WORDS_FOR_SICKNESS].iter().any(|words| has(words, name) && has(words, other))
        };
        let names = || balances.iter().map(|(name, _)| name).take(MOST_TYPES_ASKED);
        let question = Question::new(topic, t::ask_balance(quoted(name)))
            .choices(names().map(|it| (it.as_str(), Phrase::verbatim(it))).chain([(NO, t::draws_on_no_balance())]));
        report.ask(question.proposing(Some(names().find(is_alike).map_or(NO, String::as_str))))
    })?;
    Some(if answer == NO { String::new() } else { spelling::key(&answer) })
}

pub fn read<'a>(
    table: &'a Table,
    rows: &[(Row<'a>, Row<'a>)],
    payees: &Payees<'a>,
    balances: &[(String, Option<bool>)],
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
    let balance_keys = settle_each(table, "leave_type", |name| balance_of(name, balances, table, report));
    let mut alike = BTreeMap::<_, Vec<Listed>>::new();
    for &(row, person) in rows {
        let mut reader = RowReader::new(table, row, report);
        let employee = payees
            .get(payees.index_of(person))
            .as_ref()
            .inspect_err(|(column, fault)| reader.fault(*column, fault))
            .ok();
        let name = reader.required(leave_type, cells::text);
        let first_day = reader.required(first, |text| plausible(first_days.read(text)?));
        // An absence that has no end yet lasts at least until today.
        let last_day = reader.optional(last, |text| {
            Ok(plausible(last_days.read(text)?)?.or(last.and(first_day).max(last.and(Some(today)))))
        });
        let amount =
            reader.optional(length, |_| match length.map_or(Ok(None), |column| numbers.read(row, column))? {
                Some(amount) if amount.abs() > LARGEST_AMOUNT.into() => Err(t::not_a_length(amount.to_string())),
                amount => Ok(amount.map(|it| it.normalize())),
            });
        let unit = reader
            .optional(unit, cells::text)
            .map(|it| unit_in(&it).map_or(it.to_lowercase(), String::from))
            .or(usual_unit.clone());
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
        let last_day = last_day.unwrap_or(first_day);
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
    alike.into_values().filter_map(add_up).collect()
}

fn plausible(day: Option<NaiveDate>) -> Result<Option<NaiveDate>, Phrase> {
    day.filter(|day| !YEARS.contains(&day.year())).map_or(Ok(day), |day| Err(t::not_a_date(day.to_string())))
}

/// Negative rows correct others, and two halves make a day. Any other repeat is the same absence listed again.
fn add_up(mut rows: Vec<Listed>) -> Option<Listed> {
    let amounts: Vec<_> = rows.iter().filter_map(|it| it.absence.amount).collect();
    let (sum, mut first) = (amounts.iter().sum::<Decimal>().normalize(), rows.drain(..).next()?);
    let has_correction = amounts.iter().any(Decimal::is_sign_negative);
    let whole_day = Decimal::from(if first.absence.unit.as_deref() == Some("hours") { 12 } else { 1 });
    let are_parts = first.absence.first_day == first.absence.last_day && sum <= whole_day;
    if !amounts.is_empty() && (has_correction || are_parts) {
        first.absence.amount = Some(sum);
        first.is_cancelled |= has_correction && sum <= Decimal::ZERO;
    }
    Some(first)
}
