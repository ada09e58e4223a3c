//! Changes that would hand one person's pay to another, or lock many people out. None is made on a proposal.

use chrono::{Days, NaiveDate};
use portal_frontend::{pages::Question, words as t};
use portal_model::{About, Role, Who};

use super::{ById, plan::Planned};
use crate::{
    db::Reader,
    import::{
        Job, Report,
        answers::{SAME, SKIP, YES},
        report::listed,
        roster::{name_key, shares_a_word},
        table::Table,
    },
    lifecycle::has_another_address,
    payroll,
    people::{Employee, roles},
    requests,
};

/// More leavers than one in this many, in one import, is more likely a wrong file than a fact.
const UNUSUAL_SHARE: usize = 10;
/// So many may leave the smallest company at once, if the file itself says that they have.
const USUAL_STATED_LEAVERS: usize = 2;
/// Last days this near count as leaving. Later ones are more likely fixed terms.
const SOON: Days = Days::new(31);

/// Whoever is given somebody's ID would see their pay and requests, and hold their roles.
pub async fn ask_about_reused_ids(
    db: &Reader,
    table: &Table,
    before: &ById<'_>,
    after: &mut [Planned<'_>],
    report: &mut Report,
) -> anyhow::Result<()> {
    for planned in after {
        let new = &planned.employee;
        let Some(&old) = before
            .get(new.id.as_str())
            .filter(|old| old.name != new.name && name_key(&old.name) != name_key(&new.name))
        else {
            continue;
        };
        let seems_another = match table.field("email").and(old.email.as_ref()) {
            Some(_) => has_another_address(old, new),
            None => has_another_address(old, new) || !old.standing.has_access() || !shares_a_word(old, &new.name),
        };
        let has_anything = async || {
            anyhow::Ok(
                has_secrets(db, old).await?
                    || requests::store::has_requests(db, &old.id).await?
                    || !roles::of(db, &old.id).await?.is_empty(),
            )
        };
        if !seems_another || !has_anything().await? {
            continue;
        }
        let named = |it: &Employee| {
            format!("{} {}", it.name, it.email.as_ref().map(|email| format!("<{email}>")).unwrap_or_default())
                .trim()
                .to_owned()
        };
        let question = Question::new(About::ReusedId.of(&new.id), t::ask_reused_id(new.id.as_str()))
            .evidence([t::in_the_portal(named(old)), t::in_the_file(named(new))])
            .choices([(SAME, t::is_same_person()), (SKIP, t::is_another_person())]);
        if report.ask(question).as_deref() == Some(SKIP) {
            *planned = Planned { employee: old.clone(), row: None };
        }
    }
    Ok(())
}

/// An address decides whose account opens a record, and a payroll number whose pay a row is. For people who have pay,
/// only someone who handles everyone's pay anyway may change them. A personal address decides who gets a leaver's
/// documents. Nobody would notice a wrong one, so it is kept even before there is pay. With nobody there to
/// look, no address or number is replaced at all.
pub async fn keep_what_leads_to_pay(
    job: &Job<'_>,
    table: &Table,
    before: &ById<'_>,
    after: &mut [Planned<'_>],
    report: &mut Report,
) -> anyhow::Result<()> {
    let (db, nobody) = (&job.import.portal.db, Employee::default());
    let (mut addresses, mut numbers, mut personal) = (Vec::new(), Vec::new(), Vec::new());
    for Planned { employee: new, .. } in after {
        let stored = before.get(new.id.as_str()).copied();
        let old = stored.unwrap_or(&nobody);
        if new.personal_email != old.personal_email {
            personal.push(new.id.clone());
            // Until they leave, they can set it themselves.
            report.holds_back |= new.leaves_on.is_some() || !new.standing.has_access();
            (new.personal_email, new.imported_personal_email) =
                (old.personal_email.clone(), old.imported_personal_email.clone());
        }
        // Clearing one counts too, because that frees it for another record.
        let changed = [has_another_address(old, new), old.payroll_number != new.payroll_number];
        let replaces_one = (changed[0] && old.email.is_some()) || (changed[1] && old.payroll_number.is_some());
        let is_guarded = changed.contains(&true)
            && ((replaces_one && job.import.actor.who == Who::Schedule)
                || table.erased.had_number_of(new)
                || (stored.is_some() && has_secrets(db, old).await?));
        if is_guarded {
            addresses.extend(changed[0].then(|| new.id.clone()));
            numbers.extend(changed[1].then(|| new.id.clone()));
            (new.email, new.payroll_number) = (old.email.clone(), old.payroll_number.clone());
            report.holds_back = true;
        }
    }
    report.summary.extend((!addresses.is_empty()).then(|| t::email_not_changed(listed(addresses.into_iter()))));
    report.summary.extend((!numbers.is_empty()).then(|| t::payroll_number_not_changed(listed(numbers.into_iter()))));
    report.summary.extend((!personal.is_empty()).then(|| t::personal_email_not_changed(listed(personal.into_iter()))));
    Ok(())
}

/// Whether their sign-in opens anything that an admin may not see.
async fn has_secrets(db: &Reader, person: &Employee) -> anyhow::Result<bool> {
    Ok(person.private_fields.is_some()
        || payroll::runs::has_pay(db, &person.id).await?
        || roles::of(db, &person.id).await?.contains(&Role::Payroll))
}

pub async fn ask_about_leavers(
    db: &Reader,
    before: &ById<'_>,
    after: &[Planned<'_>],
    today: NaiveDate,
    report: &mut Report,
) -> anyhow::Result<()> {
    let leaves_soon =
        |it: &Employee| it.leaves_on.is_some_and(|last| last < today + SOON && Some(last) >= it.starts_on);
    let is_leaving = |Planned { employee: new, .. }: &&Planned| {
        let old = before.get(new.id.as_str()).filter(|old| old.standing.has_access());
        old.is_some_and(|old| !new.standing.has_access() || (leaves_soon(new) && !leaves_soon(old)))
    };
    let leaving: Vec<_> = after.iter().filter(is_leaving).collect();
    let missing = leaving.iter().filter(|it| it.row.is_none()).count();
    let active = before.values().filter(|it| it.standing.has_access()).count();
    if leaving.len() * UNUSUAL_SHARE > active
        && (leaving.len() > USUAL_STATED_LEAVERS || missing > 1 || leaving.len() == active)
    {
        let question = Question::new(About::ManyLeavers, t::ask_many_leavers(leaving.len(), active))
            .evidence((missing > 0).then(|| t::some_are_missing(missing)));
        report.ask(question.choices([(YES, t::they_really_have_left())]));
    }

    let admins = roles::holders_of(db, Role::Admin).await?;
    let everyone = || after.iter().map(|it| &it.employee);
    // Sign-in finds a person by their address, and refuses one that several people have.
    let loses_address = |new: &Employee| {
        let is_shared =
            || everyone().filter(|it| it.standing.has_access() && !has_another_address(it, new)).count() > 1;
        before[new.id.as_str()].email.is_some() && (new.email.is_none() || is_shared())
    };
    let is_going = |it: &&Employee| !it.standing.has_access() || leaves_soon(it) || loses_address(it);
    let going: Vec<_> = everyone().filter(|it| admins.contains(&it.id)).filter(is_going).collect();
    let is_news = |it: &&Employee| loses_address(it) || leaving.iter().any(|planned| planned.employee.id == it.id);
    if going.len() == admins.len() && going.iter().any(is_news) {
        let question = Question::new(About::LastAdmin, t::ask_last_admin(listed(going.iter().map(|it| &it.name))));
        report.ask(question.evidence([t::last_admin_consequence()]).choices([(YES, t::go_ahead())]));
    }
    Ok(())
}
