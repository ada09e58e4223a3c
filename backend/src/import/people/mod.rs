//! `import people`: adds, changes and deactivates employees, so that the portal matches the file.

mod addresses;
mod managers;
mod plan;
mod record;
mod reused_ids;

use std::collections::HashMap;

use chrono::{Days, NaiveDate};
use plan::Planned;
use portal_frontend::{Phrase, words as t};
use portal_model::Standing;

use super::{Import, Report, report::listed, table::Table};
use crate::{
    lifecycle::{self, Consequences},
    people::{Employee, store},
    portal::Operation,
};

/// More leavers than one in this many, in one import, is more likely a wrong file than a fact.
const UNUSUAL_SHARE: usize = 10;

/// Last days this near count towards that share. Later ones are more likely fixed terms.
const SOON: Days = Days::new(31);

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
        changes.guard_deactivations(&before, import.actor.today, report);
    }
    if !report.has_changes || report.is_refused() || import.options.dry_run {
        return Ok(());
    }
    let Consequences { signed_out, moved_requests } = save(&op, &table.source, &before, after).await?;
    report.summary.extend((!signed_out.is_empty()).then(|| t::signed_out_for_email(listed(signed_out.iter()))));
    report.summary.extend((moved_requests > 0).then(|| t::requests_moved(moved_requests)));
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

    fn summarise(&self, before: &ById, after: &[Planned], today: NaiveDate, report: &mut Report) {
        let groups =
            [(t::people_added(), &self.added), (t::people_changed(), &self.changed), (t::people_left(), &self.left)];
        for (heading, people) in groups {
            report.summary.push(match people.len() {
                0 => t::heading_none(heading),
                count => {
                    t::heading_count(heading, count, listed(people.iter().map(|it| format!("{} {}", it.id, it.name))))
                }
            });
            report.has_changes |= !people.is_empty();
        }
        let count = |(name, differs): &ChangeableField| {
            let count = self.changed.iter().filter(|new| differs(before[new.id.as_str()], new)).count();
            (count > 0).then(|| Phrase::joined([name(), Phrase::verbatim(count)], " "))
        };
        let fields: Vec<_> = CHANGEABLE_FIELDS.iter().filter_map(count).collect();
        report.summary.extend((!fields.is_empty()).then(|| t::fields_changed(Phrase::joined(fields, ", "))));
        let active = after.iter().filter(|it| it.employee.is_active()).count();
        report.summary.push(t::people_afterwards(after.len(), active));
        let starting =
            |it: &Employee| it.starts_on.filter(|_| matches!(it.standing, Standing::Joining | Standing::Returning));
        let leaving = |it: &Employee| it.leaves_on.filter(|last| it.standing.has_access() && *last >= today);
        for (heading, day_of) in
            [(t::starting_later(), &starting as &dyn Fn(&Employee) -> _), (t::leaving_later(), &leaving)]
        {
            let days: Vec<_> = after.iter().filter_map(|it| Some((day_of(&it.employee)?, &it.employee.id))).collect();
            let shown = listed(days.iter().map(|(day, id)| format!("{id} {day}")));
            report.summary.extend((!days.is_empty()).then(|| t::heading_count(heading, days.len(), shown)));
        }
        let unaddressed =
            after.iter().filter(|it| it.employee.standing.has_access() && it.employee.email.is_none()).count();
        report.summary.extend((unaddressed > 0).then(|| t::active_without_email(unaddressed)));
    }

    fn guard_deactivations(&self, before: &ById, today: NaiveDate, report: &mut Report) {
        let leaves_soon =
            |it: &Employee| it.leaves_on.is_some_and(|last| last < today + SOON && Some(last) >= it.starts_on);
        let is_newly_leaving =
            |new: &&&Employee| new.standing.has_access() && leaves_soon(new) && !leaves_soon(before[new.id.as_str()]);
        let leaving = self.left.len() + self.changed.iter().filter(is_newly_leaving).count();
        let active = before.values().filter(|it| it.standing.has_access()).count();
        if leaving * UNUSUAL_SHARE > active && (leaving > 1 || leaving == active) {
            report.stop(t::many_leavers(leaving, active));
        }
    }
}

/// Its name, and whether an old and a new record differ in it.
type ChangeableField = (fn() -> Phrase, fn(&Employee, &Employee) -> bool);

const CHANGEABLE_FIELDS: [ChangeableField; 16] = [
    (t::field_active_again, |old, new| !old.standing.has_access() && new.standing.has_access()),
    (t::field_cost_center, |old, new| old.cost_center != new.cost_center),
    (t::field_country, |old, new| old.country != new.country),
    (t::field_currency, |old, new| old.currency != new.currency),
    (t::field_department, |old, new| old.department != new.department),
    (t::field_email, |old, new| old.email != new.email),
    (t::field_first_day, |old, new| old.hire_date == new.hire_date && old.starts_on != new.starts_on),
    (t::field_hire_date, |old, new| old.hire_date != new.hire_date),
    (t::field_job_title, |old, new| old.job_title != new.job_title),
    (t::field_language, |old, new| old.language != new.language),
    (t::field_last_day, |old, new| old.leaves_on != new.leaves_on),
    (t::field_location, |old, new| old.location != new.location),
    (t::field_manager, |old, new| old.manager_id != new.manager_id),
    (t::field_name, |old, new| old.name != new.name),
    (t::field_personal, |old, new| old.personal != new.personal),
    (t::field_time_zone, |old, new| old.time_zone != new.time_zone),
];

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
