//! `import people`: adds, changes and deactivates employees, so that the portal matches the file.

mod access;
mod addresses;
mod managers;
mod plan;
mod record;

use std::collections::{BTreeMap, HashMap};

use plan::Planned;

use super::{
    Import, Report,
    report::{counted, listed},
    table::Table,
};
use crate::{
    approvals,
    db::Transaction,
    people::{Employee, store},
};

/// More leavers than one in this many, in one import, is more likely a wrong file than a fact.
const UNUSUAL_SHARE: usize = 10;

/// Saving builds each record's search words, which take more memory than the record does.
const RECORDS_AT_ONCE: usize = 10_000;

type ById<'a> = HashMap<&'a str, &'a Employee>;

pub async fn import(import: &Import<'_>, table: Table, report: &mut Report) -> anyhow::Result<()> {
    table.require(&["employee_id"], "Employee ID", report);
    table.require(&["name", "last_name"], "Name", report);
    if report.is_stopped() {
        return Ok(());
    }
    let tx = import.begin().await?;
    let stored = store::all(&tx).await?;
    let before: ById = stored.iter().map(|it| (it.id.as_str(), it)).collect();
    let mut after = plan::everyone(import, &table, &stored, &before, report);
    if !import.options.allow_renames {
        access::refuse_reused_ids(&tx, &table, &before, &after, report).await?;
    }
    addresses::keep_those_that_open_pay(import, &tx, &before, &mut after, report).await?;

    let changes = Changes::between(&before, &after);
    changes.summarise(&before, &after, report);
    if !import.options.allow_deactivations {
        changes.guard_deactivations(stored.iter().filter(|it| it.is_active).count(), report);
    }
    if !report.has_changes || report.is_refused() || import.options.dry_run {
        return Ok(());
    }
    access::follow(import, &tx, &before, &changes, report).await?;
    save(import, &tx, &table.source, &before, after).await?;
    let moved = approvals::reroute_all(&tx, &import.portal.settings, import.actor).await?;
    report.summary.extend((moved > 0).then(|| format!("Requests moved to another approver: {moved}")));
    import.finish(tx, "people.import", &table.source, report).await
}

#[derive(Default)]
struct Changes<'a> {
    added: Vec<&'a Employee>,
    changed: Vec<&'a Employee>,
    left: Vec<&'a Employee>,
}

impl<'a> Changes<'a> {
    fn between(before: &ById, after: &'a [Planned]) -> Self {
        let mut changes = Self::default();
        for Planned { employee: new, .. } in after {
            match before.get(new.id.as_str()) {
                None => changes.added.push(new),
                Some(old) if old.is_active && !new.is_active => changes.left.push(new),
                Some(old) if *old != new => changes.changed.push(new),
                Some(_) => {}
            }
        }
        changes
    }

    fn summarise(&self, before: &ById, after: &[Planned], report: &mut Report) {
        for (verb, people) in [("Added", &self.added), ("Changed", &self.changed), ("Deactivated", &self.left)] {
            let names = listed(people.iter().map(|it| format!("{} {}", it.id, it.name)));
            report.summary.push(match people.len() {
                0 => format!("{verb}: 0"),
                count => format!("{verb}: {count} ({names})"),
            });
            report.has_changes |= !people.is_empty();
        }
        let mut counts = BTreeMap::<_, usize>::new();
        for field in self.changed.iter().flat_map(|new| changed_fields(before[new.id.as_str()], new)) {
            *counts.entry(field).or_default() += 1;
        }
        let fields: Vec<_> = counts.into_iter().map(|(field, count)| format!("{field} {count}")).collect();
        report.summary.extend((!fields.is_empty()).then(|| format!("What changed: {}", fields.join(", "))));
        let active = after.iter().filter(|it| it.employee.is_active).count();
        let everyone = counted(after.len(), "person", "people");
        report.summary.push(format!("In the portal afterwards: {everyone}, {active} active"));
        let unaddressed = after.iter().filter(|it| it.employee.is_active && it.employee.email.is_none()).count();
        report.summary.extend((unaddressed > 0).then(|| format!("Active, with no email for sign-in: {unaddressed}")));
    }

    fn guard_deactivations(&self, active: usize, report: &mut Report) {
        let leaving = self.left.len();
        if leaving * UNUSUAL_SHARE > active && (leaving > 1 || leaving == active) {
            report.stop(format!(
                "This would deactivate {leaving} of {active} active people. If the file is only part of the staff, \
                 give --partial. If they really have left, give --allow-deactivations."
            ));
        }
    }
}

fn changed_fields(old: &Employee, new: &Employee) -> impl Iterator<Item = &'static str> + use<> {
    let fields = [
        ("name", old.name != new.name),
        ("email", old.email != new.email),
        ("job title", old.job_title != new.job_title),
        ("department", old.department != new.department),
        ("manager", old.manager_id != new.manager_id),
        ("hire date", old.hire_date != new.hire_date),
        ("active again", old.is_active != new.is_active),
        ("country", old.country != new.country),
        ("currency", old.currency != new.currency),
        ("location", old.location != new.location),
        ("cost center", old.cost_center != new.cost_center),
        ("personal details", old.personal != new.personal),
    ];
    fields.into_iter().filter_map(|(field, differs)| differs.then_some(field))
}

/// Those whom the file lists or changes are marked as coming from it, today.
async fn save(
    import: &Import<'_>,
    tx: &Transaction,
    source: &str,
    before: &ById<'_>,
    mut after: Vec<Planned<'_>>,
) -> anyhow::Result<()> {
    let mut records = Vec::new();
    for Planned { employee, row } in &mut after {
        let old = before.get(employee.id.as_str()).copied();
        if row.is_some() || old != Some(&*employee) {
            (employee.source, employee.as_of) = (source.into(), import.actor.today());
        }
        if old != Some(&*employee) {
            records.push((old, &*employee));
        }
    }
    for some in records.chunks(RECORDS_AT_ONCE) {
        store::save(tx, some).await?;
    }
    Ok(())
}
