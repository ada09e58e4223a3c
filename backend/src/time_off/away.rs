//! When colleagues are away. No statement here reads a type or an amount, so no result can depend on one.

use chrono::NaiveDate;
use portal_frontend::views::{Away, Period};
use portal_model::EmployeeId;

use crate::{db::Reader, holidays::is_weekend, params, people::Employee};

/// Approved absences that last until `from` or later. Those that touch, or that only a weekend parts, are one period,
/// since where one ends and the next starts would hint at their types.
pub async fn periods(db: &Reader, employee: &EmployeeId, from: NaiveDate) -> anyhow::Result<Vec<Period>> {
    let sql = "SELECT first_day, last_day FROM absences WHERE employee_id = $1 AND last_day >= $2 AND is_approved = 1
        ORDER BY first_day";
    let mut periods: Vec<Period> = Vec::new();
    for (first, to) in db.all::<(NaiveDate, NaiveDate)>(sql, &params![employee, from]).await? {
        let goes_on = |last: &&mut Period| last.to.iter_days().skip(1).take_while(|day| *day < first).all(is_weekend);
        match periods.last_mut().filter(goes_on) {
            Some(last) => last.to = last.to.max(to),
            None => periods.push(Period { from: first.max(from), to }),
        }
    }
    Ok(periods)
}

/// Those of a person's manager, peers and reports who are away between two days, in alphabetical order.
pub async fn in_team(
    db: &Reader,
    me: &Employee,
    days: Period,
    offset: usize,
    limit: usize,
) -> anyhow::Result<Vec<Away>> {
    let sql = "SELECT id, name FROM (
            SELECT id, name, sort_name FROM employees WHERE manager_id = $1 AND standing = 'active'
            UNION SELECT id, name, sort_name FROM employees WHERE manager_id = $2 AND standing = 'active'
            UNION SELECT id, name, sort_name FROM employees WHERE id = $2 AND standing = 'active') AS team
        WHERE id <> $1 AND EXISTS (SELECT 1 FROM absences
            WHERE employee_id = team.id AND last_day >= $3 AND first_day <= $4 AND is_approved = 1)
        ORDER BY sort_name, id LIMIT $5 OFFSET $6";
    let people: Vec<(EmployeeId, String)> =
        db.all(sql, &params![me.id, me.manager_id, days.from, days.to, limit, offset]).await?;
    let mut away = Vec::new();
    for (id, name) in people {
        let mut periods = periods(db, &id, days.from).await?;
        periods.retain(|it| it.from <= days.to);
        away.push(Away { name, periods });
    }
    Ok(away)
}
