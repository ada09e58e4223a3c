//! What a file does to its source's absences. One that has left the file was cancelled, unless it is outside the
//! days that the file covers.

use std::collections::{HashMap, HashSet};

use chrono::NaiveDate;
use portal_frontend::{pages::Question, words as t};
use portal_model::About;

use super::rows::Listed;
use crate::{
    import::{Report, answers::KEEP},
    time_off::absences::Absence,
};

const REMOVE: &str = "remove";
/// Fewer than this are ordinary cancellations, whatever their share.
const MANY: usize = 10;

/// Those to save, and those to remove.
pub fn changes<'a>(
    listed: &'a [Listed],
    stored: &'a [Absence],
    today: NaiveDate,
    report: &mut Report,
) -> (Vec<&'a Absence>, Vec<&'a Absence>) {
    let all = || listed.iter().map(|it| &it.absence);
    let standing: Vec<_> = listed.iter().filter(|it| !it.is_cancelled).map(|it| &it.absence).collect();
    let (kept, unchanged): (HashSet<_>, HashSet<_>) =
        (standing.iter().map(|it| it.key()).collect(), stored.iter().collect());
    let mut by_person = HashMap::<_, Vec<_>>::new();
    all().for_each(|it| by_person.entry(&it.employee_id).or_default().push(it));
    let is_restated = |old: &&Absence| {
        let overlaps = |new: &&Absence| {
            new.leave_type == old.leave_type && new.first_day <= old.last_day && new.last_day >= old.first_day
        };
        by_person.get(&old.employee_id).is_some_and(|theirs| theirs.iter().any(overlaps))
    };
    let (mut removed, unlisted): (Vec<_>, Vec<_>) =
        stored.iter().filter(|old| !kept.contains(&old.key())).partition(is_restated);

    // A report may choose absences by their first day or by any day, so only what both ways cover counts.
    let earliest = |day: fn(&Absence) -> NaiveDate| all().map(day).fold(today, NaiveDate::min);
    let (first_start, first_end) = (earliest(|it| it.first_day), earliest(|it| it.last_day));
    let end_of_history =
        all().map(|it| it.last_day).max().filter(|last| *last < today).and(all().map(|it| it.first_day).max());
    let is_covered = |old: &&Absence| {
        old.first_day >= first_start
            && old.last_day >= first_end
            && end_of_history.is_none_or(|end| old.first_day <= end)
    };
    let missing: Vec<_> = unlisted.into_iter().filter(is_covered).collect();
    // A row that was left out may be the absence that seems to be gone.
    if !missing.is_empty() && report.problem_count() == 0 {
        let question = Question::new(About::MissingAbsences, t::ask_missing_absences(missing.len()))
            .choices([(REMOVE, t::they_were_cancelled()), (KEEP, t::absences_are_partial())]);
        let is_many = missing.len() >= MANY && missing.len() * 4 > stored.iter().filter(is_covered).count();
        let answer = if is_many { report.ask(question) } else { report.offer(question.proposing(Some(REMOVE))) };
        removed.extend(missing.into_iter().filter(|_| answer.as_deref() == Some(REMOVE)));
    }
    (standing.into_iter().filter(|it| !unchanged.contains(it)).collect(), removed)
}
