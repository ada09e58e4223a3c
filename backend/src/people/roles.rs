//! Who holds each role. A leaver holds none.

use portal_model::{EmployeeId, Role};

use crate::{
    db::{Reader, Transaction},
    params,
};

/// Employee ID, name and role.
pub async fn list(db: &Reader) -> anyhow::Result<Vec<(EmployeeId, String, Role)>> {
    let sql = "SELECT employee_id, (SELECT name FROM employees WHERE id = employee_id), role FROM roles
        ORDER BY role, employee_id";
    db.all(sql, &[]).await
}

pub async fn holders_of(db: &Reader, role: Role) -> anyhow::Result<Vec<EmployeeId>> {
    db.all("SELECT employee_id FROM roles WHERE role = $1", &params![role]).await
}

pub async fn of(db: &Reader, id: &EmployeeId) -> anyhow::Result<Vec<Role>> {
    db.all("SELECT role FROM roles WHERE employee_id = $1", &params![id]).await
}

/// False if nothing changed.
pub async fn set(tx: &Transaction, id: &EmployeeId, role: Role, is_granted: bool) -> anyhow::Result<bool> {
    let sql = match is_granted {
        true => "INSERT INTO roles (employee_id, role) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        false => "DELETE FROM roles WHERE employee_id = $1 AND role = $2",
    };
    Ok(tx.execute(sql, &params![id, role]).await? > 0)
}
