//! Asks about people whom a file lists as staff, although they have left by their last day or by an earlier import.

use portal_frontend::{Phrase, pages::Question, spelling::date, words as t};
use portal_model::{About, Standing};

use super::{ById, plan::Planned, record::Records};
use crate::{
    import::{
        Report,
        answers::{ACTIVE, EACH, LEFT},
        report::listed,
        table::Table,
    },
    people::Employee,
};

const MOST_OFFERED: usize = 50;

pub fn settle(people: &mut [Planned], before: &ById, table: &Table, records: &Records, report: &mut Report) {
    let (mut contradicted, mut kept_out) = (Vec::new(), Vec::new());
    for Planned { employee, row } in people {
        let Some(row) = row.filter(|_| employee.standing == Standing::Left) else { continue };
        let stored = before.get(employee.id.as_str()).copied();
        let last_day = employee.leaves_on.map(|day| day.to_string());
        match records.statuses.of(row) {
            Some(true)
                if last_day.is_some()
                    && table.mapping.earlier_last_days.get(employee.id.as_str()) == last_day.as_ref() =>
            {
                bring_back(employee, stored, records, report);
            }
            Some(true) if employee.leaves_on != stored.and_then(|it| it.leaves_on) => {
                contradicted.push((employee, stored))
            }
            // A file that lags behind must not let a leaver back in.
            Some(true) => kept_out.push((employee, stored)),
            None if !records.statuses.has_last_day(row) => kept_out.push((employee, stored)),
            _ => {}
        }
    }
    let choices = || [(LEFT, t::they_have_left()), (ACTIVE, t::they_work_here())];
    let dated = |it: &Employee| {
        Phrase::joined(
            [Phrase::verbatim(format!("{} {}", it.id, it.name))].into_iter().chain(it.leaves_on.map(date)),
            ", ",
        )
    };
    let for_all = (!contradicted.is_empty()).then(|| {
        let question = Question::new(About::PastLastDay, t::ask_past_last_days())
            .evidence(contradicted.iter().map(|(it, _)| dated(it)));
        report.ask(
            question
                .choices(choices())
                .choices((contradicted.len() > 1).then(|| (EACH, t::ask_about_each())))
                .proposing(Some(LEFT)),
        )
    });
    for (employee, stored) in contradicted {
        let question = Question::new(About::PastLastDay.of(&employee.id), t::ask_past_last_day(dated(employee)))
            .choices(choices());
        let answer = match for_all.clone().flatten() {
            Some(answer) if answer != EACH && report.answer_to(question.topic.clone()).is_none() => Some(answer),
            _ => report.ask(question.proposing(Some(LEFT))),
        };
        if answer.as_deref() == Some(ACTIVE) {
            bring_back(employee, stored, records, report);
        }
    }
    let mut still_out = Vec::new();
    for (at, (employee, stored)) in kept_out.into_iter().enumerate() {
        let topic = About::Returners.of(&employee.id);
        let question = Question::new(topic.clone(), t::ask_returner(format!("{} {}", employee.id, employee.name)));
        let question = question.choices([(LEFT, t::stays_inactive()), (ACTIVE, t::is_back())]).proposing(Some(LEFT));
        let answer = if at < MOST_OFFERED {
            report.offer(question)
        } else {
            report.answer_to(topic).or(report.answer_to(About::Returners)).map(String::from)
        };
        match answer.as_deref() {
            Some(ACTIVE) => bring_back(employee, stored, records, report),
            _ => still_out.push(employee.id.clone()),
        }
    }
    report.notes.extend((!still_out.is_empty()).then(|| t::listed_leavers(listed(still_out.into_iter()))));
}

/// Their last day ended an earlier employment, and later files may go on giving it.
fn bring_back(employee: &mut Employee, stored: Option<&Employee>, records: &Records, report: &mut Report) {
    let today = records.today_of(employee);
    if let Some(last_day) = employee.leaves_on.take_if(|last| *last < today) {
        report.learnt.earlier_last_days.insert(employee.id.to_string(), last_day.to_string());
    }
    employee.standing = match stored.map(|it| it.standing).unwrap_or_default() {
        Standing::Left => Standing::Returning,
        standing => standing,
    };
    employee.standing = employee.standing_on(today);
}
