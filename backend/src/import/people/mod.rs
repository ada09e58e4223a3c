//! `import people`: adds, changes and deactivates employees, so that the portal matches the file.

mod addresses;
mod managers;
mod plan;
mod record;
mod reused_ids;

use std::collections::{BTreeMap, HashMap};

use plan::Planned;
use portal_model::Standing;

use super::{
    Import, Report,
    report::{counted, listed},
    table::Table,
};
use crate::{
    lifecycle::{self, Consequences},
    people::{Employee, store},
    portal::Operation,
};

/// More leavers than one in this many, in one import, is more likely a wrong file than a fact.
const UNUSUAL_SHARE: usize = 10;

type ById<'a> = HashMap<&'a str, &'a Employee>;

pub async fn import(import: &Import<'_>, table: Table, report: &mut Report) -> anyhow::Result<()> {
    table.require(&["employee_id"], "Employee ID", report);
    table.require(&["name", "last_name"], "Name", report);
    if report.is_stopped() {
        return Ok(());
    }
    let op = import.begin().await?;
    let stored = store::all(&op).await?;
    let before: ById = stored.iter().map(|it| (it.id.as_str(), it)).collect();
    let mut after = plan::everyone(import, &table, &stored, &before, report);
    if !import.options.allow_renames {
        reused_ids::refuse_reused_ids(&op, &table, &before, &after, report).await?;
    }
    addresses::keep_those_that_open_pay(import, &op, &before, &mut after, report).await?;

    let changes = Changes::between(&before, &after);
    changes.summarise(&before, &after, import.actor.today, report);
    if !import.options.allow_deactivations {
        changes.guard_deactivations(stored.iter().filter(|it| it.standing.has_access()).count(), report);
    }
    if !report.has_changes || report.is_refused() || import.options.dry_run {
        return Ok(());
    }
    let Consequences { signed_out, moved_requests } = save(&op, &table.source, &before, after).await?;
    report.summary.extend((!signed_out.is_empty()).then(|| {
        format!(
            "Signed out, because their email changed: {}. If it is another account's, \
             run `employee-portal reset-sign-in ID`.",
            listed(signed_out.iter())
        )
    }));
    report
        .summary
        .extend((moved_requests > 0).then(|| format!("Requests moved to another approver: {moved_requests}")));
    import.finish(op, "people.import", &table.source, report).await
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
                Some(old) if old.standing.has_access() && !new.standing.has_access() => changes.left.push(new),
                Some(old) if *old != new => changes.changed.push(new),
                Some(_) => {}
            }
        }
        changes
    }

    fn summarise(&self, before: &ById, after: &[Planned], today: chrono::NaiveDate, report: &mut Report) {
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
        let active = after.iter().filter(|it| it.employee.is_active()).count();
        let everyone = counted(after.len(), "person", "people");
        report.summary.push(format!("In the portal afterwards: {everyone}, {active} active"));
        let starting =
            |it: &Employee| it.starts_on.filter(|_| matches!(it.standing, Standing::Joining | Standing::Returning));
        let leaving = |it: &Employee| it.leaves_on.filter(|last| it.standing.has_access() && *last >= today);
        for (heading, day_of) in [("Starting later", &starting as &dyn Fn(&Employee) -> _), ("Leaving later", &leaving)]
        {
            let days: Vec<_> = after.iter().filter_map(|it| Some((day_of(&it.employee)?, &it.employee.id))).collect();
            let shown = listed(days.iter().map(|(day, id)| format!("{id} {day}")));
            report.summary.extend((!days.is_empty()).then(|| format!("{heading}: {} ({shown})", days.len())));
        }
        let unaddressed =
            after.iter().filter(|it| it.employee.standing.has_access() && it.employee.email.is_none()).count();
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
        ("active again", !old.standing.has_access() && new.standing.has_access()),
        ("first day", old.hire_date == new.hire_date && old.starts_on != new.starts_on),
        ("last day", old.leaves_on != new.leaves_on),
        ("time zone", old.time_zone != new.time_zone),
        ("language", old.language != new.language),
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
    op: &Operation<'_>,
    source: &str,
    before: &ById<'_>,
    mut after: Vec<Planned<'_>>,
) -> anyhow::Result<Consequences> {
    let mut records = Vec::new();
    for Planned { employee, row } in &mut after {
        let old = before.get(employee.id.as_str()).copied();
        if row.is_some() || old != Some(&*employee) {
            employee.source = source.into();
            employee.as_of = op.actor.today;
        }
        if old != Some(&*employee) {
            records.push((old, &*employee));
        }
    }
    lifecycle::apply(op, &records).await
}
