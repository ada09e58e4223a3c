//! Leave balances, as the HR system reports them.

use std::collections::HashMap;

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

/// A balance older than the stored one is passed over.
pub async fn save(tx: &Transaction, balances: Vec<(EmployeeId, Balance)>) -> anyhow::Result<()> {
    let sql = "INSERT INTO leave_balances AS stored (employee_id, leave_type, balance, unit, source, as_of, type_key)
        VALUES ($1, $2, $3, $4, $5, $6, $7)
        ON CONFLICT (employee_id, type_key)
        DO UPDATE SET leave_type = $2, balance = $3, unit = $4, source = $5, as_of = $6
        WHERE stored.as_of < $6 OR (stored.as_of = $6 AND (stored.balance <> $3 OR stored.unit <> $4))";
    let row = |(id, it): (EmployeeId, Balance)| {
        params![id, it.leave_type, it.balance, it.unit, it.source, it.as_of, spelling::key(&it.leave_type)]
    };
    tx.execute_each(sql, balances.into_iter().map(row)).await.map(drop)
}

/// How many of `balances` [`save`] would store.
pub async fn count_changed(db: &Reader, balances: &[(EmployeeId, Balance)]) -> anyhow::Result<usize> {
    let stored: Vec<(EmployeeId, String, String, String, NaiveDate)> =
        db.all("SELECT employee_id, type_key, balance, unit, as_of FROM leave_balances", &[]).await?;
    let stored: HashMap<_, _> =
        stored.iter().map(|(id, key, balance, unit, day)| ((id, key.clone()), (balance, unit, *day))).collect();
    let is_changed = |(id, new): &&(EmployeeId, Balance)| {
        let old = stored.get(&(id, spelling::key(&new.leave_type)));
        old.is_none_or(|old| old.2 <= new.as_of && *old != (&new.balance, &new.unit, new.as_of))
    };
    Ok(balances.iter().filter(is_changed).count())
}
