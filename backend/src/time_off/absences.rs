//! Stored absences, with their types. Only their owner is shown one; `away` has what colleagues see.

use chrono::NaiveDate;
use portal_model::{EmployeeId, SourceId};
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{
    db::{Reader, Transaction},
    params,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Absence {
    pub employee_id: EmployeeId,
    pub first_day: NaiveDate,
    pub last_day: NaiveDate,
    pub leave_type: String,
    pub is_approved: bool,
    /// The type of balance that it draws on.
    pub balance_key: String,
    pub amount: Option<Decimal>,
    pub unit: Option<String>,
}

impl Absence {
    /// A source has one absence for each.
    pub fn key(&self) -> (EmployeeId, NaiveDate, NaiveDate, String, bool) {
        (self.employee_id.clone(), self.first_day, self.last_day, self.leave_type.clone(), self.is_approved)
    }
}

pub async fn any(db: &Reader) -> anyhow::Result<bool> {
    db.has_row("SELECT 1 FROM absences LIMIT 1", &[]).await
}

/// Those that last until `from` or later, earliest first. One that two sources have counts once.
pub(super) async fn of(db: &Reader, employee: &EmployeeId, from: NaiveDate) -> anyhow::Result<Vec<Absence>> {
    let sql = "SELECT * FROM absences WHERE employee_id = $1 AND last_day >= $2 ORDER BY first_day, last_day, leave_type, is_approved";
    let mut absences: Vec<Absence> = db.all(sql, &params![employee, from]).await?;
    absences.dedup_by_key(|it| it.key());
    Ok(absences)
}

/// A source that is new has no id yet.
pub async fn of_source(db: &Reader, source: Option<SourceId>) -> anyhow::Result<Vec<Absence>> {
    db.all("SELECT * FROM absences WHERE source_id = $1", &params![source]).await
}

pub async fn change(
    tx: &Transaction,
    source: SourceId,
    saved: &[&Absence],
    removed: &[&Absence],
) -> anyhow::Result<()> {
    let sql = "DELETE FROM absences WHERE source_id = $1 AND employee_id = $2 AND first_day = $3 AND last_day = $4
        AND leave_type = $5 AND is_approved = $6";
    let keys = (0..removed.len()).map(|at| {
        let it = removed[at];
        params![source, it.employee_id, it.first_day, it.last_day, it.leave_type, it.is_approved]
    });
    tx.execute_each(sql, keys).await?;
    let sql = "INSERT INTO absences (source_id, employee_id, first_day, last_day, leave_type, is_approved, balance_key, amount, unit)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (employee_id, last_day, first_day, leave_type, is_approved, source_id)
        DO UPDATE SET balance_key = $7, amount = $8, unit = $9";
    let rows = (0..saved.len()).map(|at| {
        let it = saved[at];
        params![
            source,
            it.employee_id,
            it.first_day,
            it.last_day,
            it.leave_type,
            it.is_approved,
            it.balance_key,
            it.amount,
            it.unit
        ]
    });
    tx.execute_each(sql, rows).await.map(drop)
}
