//! Who reports to whom. A person is named by their name and their place among namesakes, since IDs are private.

use portal_frontend::views::{Chart, Colleague};
use portal_model::EmployeeId;

use super::directory;
use crate::{
    db::{Blob, Reader},
    params, spelling,
};

const REPORTS_NAMED: usize = 6;
const MOST_LEVELS: usize = 15;

/// Each with their manager and their first reports.
pub async fn cards(db: &Reader, people: &[EmployeeId]) -> anyhow::Result<Vec<Colleague>> {
    let sql = "SELECT name, preferred_name, job_title, department, location, email,
            (SELECT name FROM employees WHERE id = person.manager_id AND id <> person.id AND standing = 'active') AS manager,
            (SELECT COUNT(*) FROM employees WHERE manager_id = person.id AND id <> person.id AND standing = 'active') AS report_count,
            (SELECT COUNT(*) FROM employees WHERE standing = 'active' AND sort_name = person.sort_name AND id < person.id) AS namesake
        FROM employees AS person WHERE id = $1";
    let mut cards = Vec::new();
    for id in people {
        let mut card: Colleague = db.one(sql, &params![id]).await?;
        if card.report_count > 0 {
            card.reports =
                directory::reports_of(db, id, id, REPORTS_NAMED).await?.into_iter().map(|it| it.name).collect();
        }
        cards.push(card);
    }
    Ok(cards)
}

/// `handle` is a whole name, and for a later namesake `#` and their number.
pub async fn find(db: &Reader, handle: &str) -> anyhow::Result<Option<EmployeeId>> {
    let numbered = handle.rsplit_once('#').and_then(|(name, number)| Some((name, number.parse::<u32>().ok()?)));
    let (name, namesake) = numbered.unwrap_or((handle, 0));
    let sql = "SELECT id FROM employees WHERE standing = 'active' AND sort_name = $1 ORDER BY id LIMIT 1 OFFSET $2";
    db.optional(sql, &params![Blob(spelling::words(name).into()), namesake]).await
}

pub async fn reports(
    db: &Reader,
    manager: &EmployeeId,
    offset: usize,
    limit: usize,
) -> anyhow::Result<Vec<EmployeeId>> {
    let sql = "SELECT id FROM employees WHERE manager_id = $1 AND id <> $1 AND standing = 'active'
        ORDER BY sort_name, id LIMIT $2 OFFSET $3";
    db.all(sql, &params![manager, limit, offset]).await
}

pub async fn around(db: &Reader, person: &EmployeeId) -> anyhow::Result<Chart> {
    let sql =
        "SELECT id FROM employees WHERE id = (SELECT manager_id FROM employees WHERE id = $1) AND standing = 'active'";
    let mut line = vec![person.clone()];
    while line.len() <= MOST_LEVELS
        && let Some(manager) = db.optional(sql, &params![line[0]]).await?.filter(|it| !line.contains(it))
    {
        line.insert(0, manager);
    }
    Ok(Chart { line: cards(db, &line).await? })
}
