//! Everyone on record, leavers too, with what stands between each and signing in.

use portal_frontend::pages::{Account, Among};
use portal_model::EmployeeId;

use crate::{db::Reader, params, spelling};

/// Sign-in finds a person by their address, and refuses one that several people have.
const IS_LOCKED_OUT: &str = "(standing IN ('joining', 'active') AND (email_key IS NULL OR EXISTS (SELECT 1 FROM employees AS other
    WHERE other.email_key = employees.email_key AND other.id <> employees.id AND other.standing IN ('joining', 'active'))))";

pub async fn count_locked_out(db: &Reader) -> anyhow::Result<usize> {
    db.one(&format!("SELECT COUNT(*) FROM employees WHERE {IS_LOCKED_OUT}"), &[]).await
}

fn select(rest: &str) -> String {
    format!(
        "SELECT id, name, email, job_title, standing, leaves_on, CAST(CASE WHEN {IS_LOCKED_OUT} THEN 1 ELSE 0 END AS BIGINT) AS is_locked_out,
            (SELECT COUNT(*) FROM identities WHERE employee_id = employees.id) AS has_signed_in
        FROM employees WHERE id NOT IN (SELECT stand_in FROM erased) AND {rest}"
    )
}

pub async fn find(db: &Reader, id: &EmployeeId) -> anyhow::Result<Option<Account>> {
    let Some(account) = db.optional(&select("id = $1"), &params![id]).await? else { return Ok(None) };
    Ok(Some(Account { roles: super::roles::of(db, id).await?, ..account }))
}

/// `query` is a part of a name or an address, or a whole ID.
pub async fn list(db: &Reader, among: Among, query: &str, offset: usize, limit: usize) -> anyhow::Result<Vec<Account>> {
    let condition = match among {
        Among::Everyone => "1 = 1",
        Among::LockedOut => IS_LOCKED_OUT,
        Among::WithRoles => "id IN (SELECT employee_id FROM roles)",
        Among::Leavers => "standing = 'left'",
    };
    let words = spelling::words(query);
    let is_found = |(id, name, email): &(EmployeeId, String, Option<String>)| {
        let known = || spelling::words(&format!("{name} {}", email.as_deref().unwrap_or_default()));
        query.is_empty() || id.eq_ignore_ascii_case(query) || (!words.is_empty() && known().contains(&words))
    };
    let sql = format!(
        "SELECT id, name, email FROM employees WHERE id NOT IN (SELECT stand_in FROM erased) AND {condition} ORDER BY sort_name, id"
    );
    let found: Vec<_> = db.all(&sql, &[]).await?.into_iter().filter(is_found).skip(offset).take(limit).collect();
    let mut accounts = Vec::new();
    for (id, ..) in found {
        accounts.extend(find(db, &id).await?);
    }
    Ok(accounts)
}
