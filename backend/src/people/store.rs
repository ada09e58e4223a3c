use chrono::NaiveDate;
use portal_model::EmployeeId;

use super::{Employee, directory};
use crate::{
    db::{Blob, Json, Reader, Transaction},
    params, spelling,
};

macro_rules! select_employees {
    ($rest:literal) => {
        concat!(
            "SELECT id, name, email, job_title, department, manager_id, hire_date, standing, starts_on, leaves_on, \
             country, currency, location, cost_center, time_zone, language, personal, changes, source, as_of, \
             more_contacts, employer, payroll_number, private_fields, personal_email, imported_personal_email, region \
             FROM employees ",
            $rest
        )
    };
}

pub async fn find(db: &Reader, id: &EmployeeId) -> anyhow::Result<Option<Employee>> {
    db.optional(select_employees!("WHERE id = $1"), &params![id]).await
}

/// For an id that a credential or another record vouches for.
pub async fn get(db: &Reader, id: &EmployeeId) -> anyhow::Result<Employee> {
    db.one(select_employees!("WHERE id = $1"), &params![id]).await
}

/// For an id that an admin typed.
pub async fn get_with_access(db: &Reader, id: &EmployeeId) -> anyhow::Result<Employee> {
    match find(db, id).await? {
        Some(employee) if employee.standing.has_access() => Ok(employee),
        Some(_) => anyhow::bail!("the employee {id} is inactive"),
        None => {
            anyhow::bail!(
                "no employee has the ID \"{id}\". IDs come from `import people`, and keep their leading zeros"
            )
        }
    }
}

pub async fn all(db: &Reader) -> anyhow::Result<Vec<Employee>> {
    db.all(select_employees!("ORDER BY id"), &[]).await
}

pub async fn with_changes(db: &Reader) -> anyhow::Result<Vec<Employee>> {
    db.all(select_employees!("WHERE changes IS NOT NULL ORDER BY id"), &[]).await
}

/// Active ones, in alphabetical order.
pub async fn reporting_to(
    db: &Reader,
    manager: &EmployeeId,
    offset: usize,
    limit: usize,
) -> anyhow::Result<Vec<Employee>> {
    let sql = select_employees!(
        "WHERE manager_id = $1 AND standing = 'active' AND id <> $1 ORDER BY sort_name, id LIMIT $2 OFFSET $3"
    );
    db.all(sql, &params![manager, limit, offset]).await
}

pub async fn count_reports(db: &Reader, manager: &EmployeeId) -> anyhow::Result<usize> {
    db.one(
        "SELECT COUNT(*) FROM employees WHERE manager_id = $1 AND standing = 'active' AND id <> $1",
        &params![manager],
    )
    .await
}

/// Joiners are among them, and leavers are not.
pub async fn with_email(db: &Reader, email: &str) -> anyhow::Result<Vec<Employee>> {
    let holders: Vec<Employee> = db.all(select_employees!("WHERE email_key = $1"), &params![email_key(email)]).await?;
    Ok(holders.into_iter().filter(|holder| holder.standing.has_access()).collect())
}

pub async fn with_personal_email(db: &Reader, email: &str) -> anyhow::Result<Vec<Employee>> {
    db.all(select_employees!("WHERE personal_email_key = $1"), &params![email_key(email)]).await
}

/// When an import ended their access.
pub async fn left_on(db: &Reader, id: &EmployeeId) -> anyhow::Result<Option<NaiveDate>> {
    db.one("SELECT left_on FROM employees WHERE id = $1", &params![id]).await
}

/// ASCII alone is folded: Unicode's folding would let a look-alike address match someone else's.
pub fn email_key(email: &str) -> String {
    email.to_ascii_lowercase()
}

pub async fn name_of(db: &Reader, id: &EmployeeId) -> anyhow::Result<String> {
    db.one("SELECT name FROM employees WHERE id = $1", &params![id]).await
}

pub async fn count_active(db: &Reader) -> anyhow::Result<i64> {
    db.one("SELECT COUNT(*) FROM employees WHERE standing = 'active'", &[]).await
}

/// Writes each record, given with the one that it replaces. A change of standing, manager or address sets more off,
/// and so goes through `lifecycle`.
pub async fn save(tx: &Transaction, records: &[(Option<&Employee>, &Employee)]) -> anyhow::Result<()> {
    let sql =
        "INSERT INTO employees (id, name, email, email_key, job_title, department, manager_id, hire_date, standing,
            country, currency, location, cost_center, personal, changes, search_text, source, as_of, more_contacts,
            starts_on, leaves_on, time_zone, language, employer, payroll_number, private_fields,
            personal_email, personal_email_key, imported_personal_email, preferred_name, sort_name, left_on, region)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19,
            $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33)
        ON CONFLICT (id) DO UPDATE SET name = $2, email = $3, email_key = $4, job_title = $5, department = $6,
            manager_id = $7, hire_date = $8, standing = $9, country = $10, currency = $11, location = $12,
            cost_center = $13, personal = $14, changes = $15, search_text = $16, source = $17, as_of = $18,
            more_contacts = $19, starts_on = $20, leaves_on = $21, time_zone = $22, language = $23,
            employer = $24, payroll_number = $25, private_fields = $26, personal_email = $27,
            personal_email_key = $28, imported_personal_email = $29, preferred_name = $30, sort_name = $31,
            region = $33,
            left_on = CASE WHEN $32 IS NOT NULL THEN COALESCE(employees.left_on, $32) END";
    let texts: Vec<_> = records.iter().map(|(_, employee)| directory::search_text(employee)).collect();
    let rows = (0..records.len()).map(|at| {
        let it = records[at].1;
        params![
            it.id,
            it.name,
            it.email,
            it.email.as_deref().map(email_key),
            it.job_title,
            it.department,
            it.manager_id,
            it.hire_date,
            it.standing,
            it.country,
            it.currency,
            it.location,
            it.cost_center,
            Json(&it.personal),
            it.changes.as_ref().map(Json),
            texts[at],
            it.source,
            it.as_of,
            it.more_contacts.as_ref().map(Json),
            it.starts_on,
            it.leaves_on,
            it.time_zone,
            it.language,
            it.employer,
            it.payroll_number,
            it.private_fields.as_ref().map(Json),
            it.personal_email,
            it.personal_email.as_deref().map(email_key),
            it.imported_personal_email,
            it.details().preferred_name,
            Blob(spelling::words(&it.name).into()),
            Some(it.as_of).filter(|_| !it.standing.has_access()),
            it.region,
        ]
    });
    tx.execute_each(sql, rows).await?;
    directory::reindex(tx, records, &texts).await
}
