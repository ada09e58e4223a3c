//! Leave balances, as the HR system reports them.

use chrono::NaiveDate;
use portal_model::EmployeeId;
use serde::Deserialize;

use crate::{
    db::{Reader, Transaction},
    params, spelling,
};

#[derive(Clone, Deserialize)]
pub struct Balance {
    pub leave_type: String,
    pub balance: String,
    pub unit: String,
    /// The name of the file that it came from.
    pub source: String,
    pub as_of: NaiveDate,
}

pub async fn of(db: &Reader, id: &EmployeeId) -> anyhow::Result<Vec<Balance>> {
    let sql = "SELECT leave_type, balance, unit, source, as_of FROM leave_balances WHERE employee_id = $1
        ORDER BY leave_type";
    db.all(sql, &params![id]).await
}

/// Gives the number of balances that were new or different. One older than the stored one is passed over.
pub async fn save(tx: &Transaction, balances: Vec<(EmployeeId, Balance)>) -> anyhow::Result<u64> {
    let sql = "INSERT INTO leave_balances AS stored (employee_id, leave_type, balance, unit, source, as_of, type_key)
        VALUES ($1, $2, $3, $4, $5, $6, $7)
        ON CONFLICT (employee_id, type_key)
        DO UPDATE SET leave_type = $2, balance = $3, unit = $4, source = $5, as_of = $6
        WHERE stored.as_of < $6 OR (stored.as_of = $6 AND (stored.balance <> $3 OR stored.unit <> $4))";
    let row = |(id, it): (EmployeeId, Balance)| {
        params![id, it.leave_type, it.balance, it.unit, it.source, it.as_of, spelling::key(&it.leave_type)]
    };
    tx.execute_each(sql, balances.into_iter().map(row)).await
}
