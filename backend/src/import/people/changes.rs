//! What a people import changes, in words for whoever checks it.

use chrono::NaiveDate;
use portal_frontend::{
    Phrase,
    pages::{ListedPerson, Listing},
    spelling::date,
    words as t,
};
use portal_model::Standing;

use super::{ById, plan::Planned};
use crate::{import::Report, people::Employee};

pub fn summarise(before: &ById, after: &[Planned], today: NaiveDate, report: &mut Report) {
    let (mut added, mut changed, mut left) = (Vec::new(), Vec::new(), Vec::new());
    let mut fields = [0_usize; CHANGEABLE_FIELDS.len()];
    let named = |it: &Employee| ListedPerson { id: it.id.clone(), name: it.name.clone(), remark: None };
    for Planned { employee: new, .. } in after {
        match before.get(new.id.as_str()) {
            None if new.standing == Standing::Left => {
                added.push(ListedPerson { remark: Some(t::inactive()), ..named(new) })
            }
            None => added.push(named(new)),
            Some(old) if old.standing.has_access() && !new.standing.has_access() => left.push(named(new)),
            Some(old) if *old != new => {
                changed.push(named(new));
                fields
                    .iter_mut()
                    .zip(CHANGEABLE_FIELDS)
                    .for_each(|(count, (_, differs))| *count += usize::from(differs(old, new)));
            }
            Some(_) => {}
        }
    }
    report.has_changes = [&added, &changed, &left].iter().any(|people| !people.is_empty());
    let on_days = |day_of: &dyn Fn(&Employee) -> Option<NaiveDate>| {
        let dated = after
            .iter()
            .filter_map(|it| Some(ListedPerson { remark: Some(date(day_of(&it.employee)?)), ..named(&it.employee) }));
        dated.collect::<Vec<_>>()
    };
    let starting =
        on_days(&|it| it.starts_on.filter(|_| matches!(it.standing, Standing::Joining | Standing::Returning)));
    let leaving = on_days(&|it| it.leaves_on.filter(|last| it.standing.has_access() && *last >= today));
    let now = [(t::people_added(), added), (t::people_changed(), changed), (t::people_left(), left)];
    let later = [(t::starting_later(), starting), (t::leaving_later(), leaving)]
        .into_iter()
        .filter(|(_, people)| !people.is_empty());
    report.listings = now.into_iter().chain(later).map(|(heading, entries)| Listing { heading, entries }).collect();

    let counted = CHANGEABLE_FIELDS.iter().zip(fields).filter(|(_, count)| *count > 0);
    let counted: Vec<_> =
        counted.map(|((name, _), count)| Phrase::joined([name(), Phrase::verbatim(count)], " ")).collect();
    report.summary.extend((!counted.is_empty()).then(|| t::fields_changed(Phrase::joined(counted, ", "))));
    report.summary.push(t::people_afterwards(after.len(), after.iter().filter(|it| it.employee.is_active()).count()));
    let unaddressed =
        after.iter().filter(|it| it.employee.standing.has_access() && it.employee.email.is_none()).count();
    report.summary.extend((unaddressed > 0).then(|| t::active_without_email(unaddressed)));
}

/// Its name, and whether an old and a new record differ in it.
type ChangeableField = (fn() -> Phrase, fn(&Employee, &Employee) -> bool);

const CHANGEABLE_FIELDS: [ChangeableField; 21] = [
    (t::field_active_again, |old, new| !old.standing.has_access() && new.standing.has_access()),
    (t::field_cost_center, |old, new| old.cost_center != new.cost_center),
    (t::field_country, |old, new| old.country != new.country),
    (t::field_currency, |old, new| old.currency != new.currency),
    (t::field_department, |old, new| old.department != new.department),
    (t::field_email, |old, new| old.email != new.email),
    (t::field_employer, |old, new| old.employer != new.employer),
    (t::field_first_day, |old, new| old.hire_date == new.hire_date && old.starts_on != new.starts_on),
    (t::field_hire_date, |old, new| old.hire_date != new.hire_date),
    (t::field_job_title, |old, new| old.job_title != new.job_title),
    (t::field_language, |old, new| old.language != new.language),
    (t::field_last_day, |old, new| old.leaves_on != new.leaves_on),
    (t::field_location, |old, new| old.location != new.location),
    (t::field_manager, |old, new| old.manager_id != new.manager_id),
    (t::field_name, |old, new| old.name != new.name),
    (t::field_payroll_number, |old, new| old.payroll_number != new.payroll_number),
    (t::field_private, |old, new| old.private_fields != new.private_fields),
    (t::field_personal, |old, new| old.personal != new.personal),
    (t::field_personal_email, |old, new| old.imported_personal_email != new.imported_personal_email),
    (t::field_region, |old, new| old.region != new.region),
    (t::field_time_zone, |old, new| old.time_zone != new.time_zone),
];
