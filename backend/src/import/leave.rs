//! `import leave`: balances as the HR system reports them. The portal accrues nothing.

use std::collections::BTreeMap;

use chrono::Months;
use portal_frontend::{pages::Question, words as t};
use portal_model::{About, EmployeeId};
use rust_decimal::Decimal;

use super::{
    Job, Report,
    cells::{self, Dates, Numbers, RowReader},
    file::Row,
    payees::Payees,
    report::quoted,
    roster::{PersonColumns, Roster},
    table::{Entry, Table},
};
use crate::{
    payroll::runs,
    people::leave::{self, Balance},
    spelling::{self, number},
};

/// Few people have more days than this left, and many have more hours.
const MOST_LIKELY_DAYS: u32 = 45;
const WORDS_FOR_BALANCE: [&str; 9] =
    ["balance", "remaining", "available", "left", "rest", "saldo", "solde", "restant", "disponible"];

pub async fn import(job: &Job<'_>, table: &mut Table, report: &mut Report) -> anyhow::Result<()> {
    let db = &job.import.portal.db;
    let roster = Roster::new(&job.everyone);
    table.need_people(&roster, report);
    table.need(
        "leave_type",
        |it| {
            it.holding_words().into_iter().min_by_key(|at| {
                (it.first_headed(&[*at], &["type", "leave", "policy"]).is_none(), it.distinct_values(*at))
            })
        },
        report,
    );
    table.need(
        "balance",
        |it| it.first_headed(&it.holding_numbers(), &WORDS_FOR_BALANCE).or(it.holding_numbers().pop()),
        report,
    );
    let table = &*table;
    if table.rows().next().is_none() {
        report.stop(t::no_rows());
    }
    if report.is_stopped() {
        return Ok(());
    }
    let rows = with_their_person(table);
    let payees =
        Payees::find(table, rows.iter().map(|(_, person)| *person), &roster, &runs::confirmed_names(db).await?, report);
    if report.is_stopped() {
        return Ok(());
    }
    let balances = read(job, table, &rows, &payees, report);
    let changed = leave::count_changed(db, &balances).await?;
    report.summary.push(t::balances_imported(balances.len(), changed));
    report.summary.extend((changed < balances.len()).then(t::other_balances));
    report.has_changes = changed > 0;
    let Some(op) = job.begin(report).await? else { return Ok(()) };
    runs::confirm_names(&op, &payees.newly_confirmed).await?;
    job.remember(&op, table, report).await?;
    leave::save(&op, balances).await?;
    job.commit(op, table, report).await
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
    report: &mut Report,
) -> Vec<(EmployeeId, Balance)> {
    let today = job.import.actor.today;
    let [leave_type, balance, unit, as_of] = ["leave_type", "balance", "unit", "as_of"].map(|field| table.field(field));
    let above = table
        .entries()
        .find_map(|(entry, row)| table.fact(row).filter(|(field, _)| entry == Entry::Fact && *field == "as_of"));
    let date_text = |row| as_of.map_or(above.map_or("", |(_, date)| date), |column| cells::cell(row, Some(column)));
    let mut date_texts = rows.iter().map(|(row, _)| (row.number, date_text(*row)));
    let countries: Vec<_> = payees.employees().filter_map(|it| it.country.as_deref()).collect();
    let [dates] = Dates::settle([("As Of", &mut date_texts)], table, today, &countries, report);
    let numbers = Numbers::settle(balance.as_slice(), true, table, table.rows(), report);
    let common_unit = unit.is_none().then(|| unit_of_all(table, balance.unwrap_or_default(), report));
    if rows.iter().any(|(row, _)| date_text(*row).is_empty()) {
        report.notes.push(t::balances_dated_today());
    }
    // `None` where two rows disagree, so that neither is imported.
    let mut balances = BTreeMap::<_, Option<Balance>>::new();
    for &(row, person) in rows {
        let mut reader = RowReader::new(table, row, report);
        let employee = payees
            .get(payees.index_of(person))
            .as_ref()
            .inspect_err(|(column, fault)| reader.fault(*column, fault))
            .ok();
        let kind = reader.required(leave_type, cells::text);
        let amount = reader.required(balance, |_| numbers.read(row, balance.unwrap_or_default()));
        let unit = common_unit
            .clone()
            .unwrap_or_else(|| reader.required(unit, cells::text).unwrap_or_default().to_lowercase());
        let day = reader.optional(as_of, |_| dates.read(date_text(row))).unwrap_or(today);
        // No import could replace such a balance until that day.
        if day > today + Months::new(12) {
            reader.fault(as_of, t::too_far_ahead(day.to_string()));
        }
        let (true, Some(employee), Some(kind), Some(amount)) = (reader.is_sound, employee, kind, amount) else {
            continue;
        };
        let new = Balance {
            leave_type: kind,
            balance: amount.normalize().to_string(),
            unit,
            source: table.grid.file_name.clone(),
            as_of: day,
        };
        let first = balances.entry((employee.id.clone(), spelling::key(&new.leave_type))).or_insert(Some(new.clone()));
        first.take_if(|it| (&it.balance, &it.unit, it.as_of) != (&new.balance, &new.unit, new.as_of));
        if first.is_none() {
            reader.fault(leave_type, t::two_balances(employee.id.to_string(), quoted(&new.leave_type)));
        }
    }
    balances.into_iter().filter_map(|((employee, _), balance)| Some((employee, balance?))).collect()
}

/// From a header such as `Balance (Hours)`, or else by asking.
fn unit_of_all(table: &Table, balance: usize, report: &mut Report) -> String {
    let in_header = spelling::words(table.header(Some(balance))).split(' ').find_map(|word| match word {
        "hours" | "hrs" | "stunden" => Some("hours".to_owned()),
        "days" | "tage" => Some("days".to_owned()),
        _ => None,
    });
    let ask = || {
        let largest = table.values(balance).into_iter().filter_map(number::loosely).max().unwrap_or_default();
        let question = Question::new(About::Unit, t::ask_unit())
            .evidence([t::largest_balance(portal_frontend::spelling::number(largest.normalize()))])
            .choices([("days", t::in_days()), ("hours", t::in_hours())]);
        report.ask(question.proposing(Some(if largest > Decimal::from(MOST_LIKELY_DAYS) { "hours" } else { "days" })))
    };
    in_header.or(table.mapping.unit.clone()).or_else(ask).unwrap_or_default()
}
