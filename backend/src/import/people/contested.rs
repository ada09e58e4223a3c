//! Asks about details that someone changed in the portal, and for which the file now has yet another value.

use portal_frontend::{Phrase, Worded, pages::Question, spelling::date, words as t};
use portal_model::{About, Detail, DetailValue, RequestId};

use super::{ById, plan::Planned};
use crate::import::Report;

const KEEP: &str = "keep";
const REPLACE: &str = "replace";

pub struct Contest {
    pub request: RequestId,
    pub field: Detail,
    pub was_replaced: bool,
}

/// Keeping is proposed, because it loses nothing: the change stays in the export for the HR system.
pub fn ask(before: &ById, after: &mut [Planned], report: &mut Report) -> Vec<Contest> {
    let spelt =
        |value: &DetailValue| Some(value.spelt()).filter(|it| !it.is_empty()).map_or_else(t::none, Phrase::verbatim);
    let mut contests = Vec::new();
    for Planned { employee, .. } in after {
        let Some(old) = before.get(employee.id.as_str()) else { continue };
        for (field, approved) in employee.contested_since(&old.personal) {
            let topic = About::Detail.of(format!("{} {field}", employee.id));
            let question = Question::new(topic, t::ask_contested(field.words(), &employee.name))
                .evidence([
                    t::approved_here(date(approved.approved_on), spelt(&approved.value)),
                    t::in_the_file(spelt(&employee.personal.get(field))),
                ])
                .choices([(KEEP, t::keep_approved()), (REPLACE, t::take_the_files())]);
            let was_replaced = report.ask(question.proposing(Some(KEEP))).as_deref() == Some(REPLACE);
            if was_replaced {
                employee.give_way(field);
            }
            contests.push(Contest { request: approved.request, field, was_replaced });
        }
    }
    contests
}
