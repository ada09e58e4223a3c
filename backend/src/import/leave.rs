//! `import leave`: balances as the HR system reports them. The portal accrues nothing.

use std::collections::BTreeMap;

use chrono::Months;
use portal_frontend::words as t;
use portal_model::EmployeeId;

use super::{
    Import, Report,
    cells::{self, Dates, Numbers, RowReader},
    entries::{self, Entry},
    report::quoted,
    roster::{PersonColumns, Roster},
    table::Table,
};
use crate::{
    people::{
        leave::{self, Balance},
        store,
    },
    spelling,
};

pub async fn import(import: &Import<'_>, table: Table, report: &mut Report) -> anyhow::Result<()> {
    table.require(&["employee_id", "email"], "Employee ID", report);
    table.require(&["leave_type"], "Leave Type", report);
    table.require(&["balance"], "Balance", report);
    if report.is_stopped() {
        return Ok(());
    }
    let balances = read(import, &table, &store::all(&import.portal.db).await?, report);
    let tx = import.begin().await?;
    let count = balances.len();
    let changed = leave::save(&tx, balances).await?;
    report.summary.push(t::balances_imported(count, changed));
    if (changed as usize) < count {
        report.summary.push(t::other_balances());
    }
    report.has_changes = changed > 0;
    import.finish(tx, "leave.import", &table.source, report).await
}

fn read(
    import: &Import,
    table: &Table,
    everyone: &[crate::people::Employee],
    report: &mut Report,
) -> Vec<(EmployeeId, Balance)> {
    let rows = table.rows().collect::<Vec<_>>();
    let roster = Roster::new(everyone);
    let person = PersonColumns::of(table);
    let today = import.actor.today;
    let [leave_type, balance, unit, as_of] = ["leave_type", "balance", "unit", "as_of"].map(|field| table.field(field));
    if rows.is_empty() {
        report.stop(t::no_rows());
    }
    let above = table.entries().find_map(|(entry, row)| {
        entries::fact(table, row).filter(|(field, _)| entry == Entry::Fact && *field == "as_of")
    });
    let date_text = |row| as_of.map_or(above.map_or("", |(_, date)| date), |column| cells::cell(row, Some(column)));
    let mut date_texts = rows.iter().map(|row| (row.number, date_text(*row)));
    let [dates] = Dates::settle([("As Of", &mut date_texts)], table, today, report);
    let numbers = Numbers::settle(balance.as_slice(), table, table.rows(), report);
    let header_unit = unit_in(table.header(balance));
    if unit.is_none() && header_unit.is_none() {
        report.notes.push(t::no_unit_column());
    }
    if rows.iter().any(|row| date_text(*row).is_empty()) {
        report.notes.push(t::balances_dated_today());
    }
    // `None` where two rows disagree, so that neither is imported.
    let mut balances = BTreeMap::<_, Option<Balance>>::new();
    for row in rows {
        let mut reader = RowReader::new(table, row, report);
        let employee = match person.id {
            Some(_) => reader.required(person.id, |_| roster.by_id_in(row, &person).map(Some)),
            None => reader.required(person.email, |email| roster.by_email(email).map(Some)),
        };
        let kind = reader.required(leave_type, cells::text);
        let amount = reader.required(balance, |_| numbers.read(row, balance.unwrap_or_default()));
        let unit = match unit {
            Some(_) => reader.required(unit, cells::text).unwrap_or_default().to_lowercase(),
            None => header_unit.unwrap_or("days").into(),
        };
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
            source: table.source.clone(),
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

/// The unit in a header such as `Balance (Hours)`.
fn unit_in(header: &str) -> Option<&'static str> {
    spelling::words(header).split(' ').find_map(|word| match word {
        "hours" | "hrs" | "stunden" => Some("hours"),
        "days" | "tage" => Some("days"),
        _ => None,
    })
}
