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
const SEVERAL: usize = 3;
const MANY: usize = 10;

/// A request that was refused or is undecided may overlap an approved absence without changing it.
fn restates(Listed { absence: new, is_cancelled }: &Listed, old: &Absence) -> bool {
    let may_move_it = !is_cancelled && (new.is_approved || !old.is_approved);
    let has_same_days = (new.first_day, new.last_day) == (old.first_day, old.last_day);
    let overlaps = new.first_day <= old.last_day && new.last_day >= old.first_day;
    new.leave_type == old.leave_type && (has_same_days || (may_move_it && overlaps))
}

/// Whether the file is more likely a narrower report than news of so many cancellations.
fn seems_partial(listed: &[Listed], missing: &[&Absence], covered: usize) -> bool {
    let all = || listed.iter().map(|it| &it.absence);
    let types: HashSet<_> = all().map(|it| &it.leave_type).collect();
    let (first, last) = (all().map(|it| it.first_day).min(), all().map(|it| it.last_day).max());
    let is_beyond =
        |it: &&&Absence| !types.contains(&it.leave_type) || Some(it.last_day) < first || Some(it.first_day) > last;
    missing.len() * 2 > covered
        || (missing.len() >= MANY && missing.len() * 4 > covered)
        || missing.iter().filter(is_beyond).count() >= SEVERAL
}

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
    listed.iter().for_each(|it| by_person.entry(&it.absence.employee_id).or_default().push(it));
    let is_restated = |old: &&Absence| {
        by_person.get(&old.employee_id).is_some_and(|theirs| theirs.iter().any(|new| restates(new, old)))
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
        let answer = match seems_partial(listed, &missing, stored.iter().filter(is_covered).count()) {
            true => report.ask(question),
            false => report.offer(question.proposing(Some(REMOVE))),
        };
        removed.extend(missing.into_iter().filter(|_| answer.as_deref() == Some(REMOVE)));
    }
    (standing.into_iter().filter(|it| !unchanged.contains(it)).collect(), removed)
}
