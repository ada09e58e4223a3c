//! Leave balances, as the HR system reports them.

use std::collections::HashMap;

use chrono::NaiveDate;
use portal_model::{EmployeeId, LeaveFigures, SourceId};
use serde::Deserialize;

use crate::{
    db::{Json, Reader, Transaction},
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
    pub figures: LeaveFigures,
    /// Whether it is what is left after future bookings, if anyone has said.
    pub deducts_bookings: Option<bool>,
}

macro_rules! select_balances {
    ($rest:literal) => {
        concat!(
            "SELECT leave_type, balance, unit, source, as_of, figures, deducts_bookings FROM leave_balances
            WHERE employee_id = $1 ",
            $rest,
            " ORDER BY leave_type"
        )
    };
}

/// Those that a manager may see.
pub async fn of_holiday(db: &Reader, id: &EmployeeId) -> anyhow::Result<Vec<Balance>> {
    db.all(select_balances!("AND type_key IN (SELECT type_key FROM leave_types WHERE is_holiday = 1)"), &params![id])
        .await
}

/// The name of each type that anyone has a balance of, and whether it is holiday, if anyone has said.
pub async fn types(db: &Reader) -> anyhow::Result<Vec<(String, Option<bool>)>> {
    let sql = "SELECT name, is_holiday FROM (SELECT type_key, MIN(leave_type) AS name FROM leave_balances GROUP BY type_key) AS held
        LEFT JOIN leave_types ON leave_types.type_key = held.type_key ORDER BY held.type_key";
    db.all(sql, &[]).await
}

pub async fn mark_holiday(tx: &Transaction, leave_type: &str, is_holiday: bool) -> anyhow::Result<()> {
    let sql = "INSERT INTO leave_types (type_key, is_holiday) VALUES ($1, $2) ON CONFLICT (type_key) DO UPDATE SET is_holiday = $2";
    tx.execute(sql, &params![spelling::key(leave_type), is_holiday]).await.map(drop)
}

pub async fn of(db: &Reader, id: &EmployeeId) -> anyhow::Result<Vec<Balance>> {
    db.all(select_balances!(""), &params![id]).await
}

#[derive(Deserialize)]
struct Stored {
    employee_id: EmployeeId,
    type_key: String,
    balance: String,
    unit: String,
    source: String,
    as_of: NaiveDate,
    source_id: Option<SourceId>,
    figures: LeaveFigures,
}

/// What a file does to the stored balances.
pub struct Changes {
    pub saved: usize,
    /// Each with the key of a type that the person no longer has.
    pub removed: Vec<(EmployeeId, String)>,
}

/// `balances` are in order of person. A source that is new has no id yet.
pub async fn changes(
    db: &Reader,
    balances: &[(EmployeeId, Balance)],
    source: Option<SourceId>,
) -> anyhow::Result<Changes> {
    let sql = "SELECT employee_id, type_key, balance, unit, source, as_of, source_id, figures FROM leave_balances";
    let mut stored = HashMap::<_, Vec<Stored>>::new();
    db.all::<Stored>(sql, &[])
        .await?
        .into_iter()
        .for_each(|it| stored.entry(it.employee_id.clone()).or_default().push(it));
    let mut changes = Changes { saved: 0, removed: Vec::new() };
    for of_one in balances.chunk_by(|one, next| one.0 == next.0) {
        let new: HashMap<_, _> = of_one.iter().map(|(_, it)| (spelling::key(&it.leave_type), it)).collect();
        let old = stored.remove(&of_one[0].0).unwrap_or_default();
        let (restated, absent): (Vec<_>, Vec<_>) = old.iter().partition(|it| new.contains_key(&it.type_key));
        let stands = |old: &&&Stored| {
            let new = new[&old.type_key];
            old.as_of > new.as_of
                || (&old.balance, &old.unit, old.as_of, &old.figures)
                    == (&new.balance, &new.unit, new.as_of, &new.figures)
        };
        changes.saved += new.len() - restated.iter().filter(stands).count();
        let as_of = of_one.iter().map(|(_, it)| it.as_of).max().unwrap_or_default();
        let is_gone = |old: &&Stored| {
            // A balance from before there were sources belongs with those that came in the same file.
            let is_of_source =
                old.source_id.map_or(restated.iter().any(|it| it.source == old.source), |id| Some(id) == source);
            is_of_source && (old.as_of < as_of || (old.as_of == as_of && !restated.is_empty()))
        };
        changes
            .removed
            .extend(absent.into_iter().filter(is_gone).map(|it| (it.employee_id.clone(), it.type_key.clone())));
    }
    Ok(changes)
}

/// A balance older than the stored one is passed over.
pub async fn save(
    tx: &Transaction,
    balances: Vec<(EmployeeId, Balance)>,
    changes: Changes,
    source: SourceId,
) -> anyhow::Result<()> {
    let sql = "DELETE FROM leave_balances WHERE employee_id = $1 AND type_key = $2";
    tx.execute_each(sql, changes.removed.into_iter().map(|(id, key)| params![id, key])).await?;
    let sql = "INSERT INTO leave_balances AS stored
            (employee_id, leave_type, balance, unit, source, as_of, type_key, source_id, figures, deducts_bookings)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (employee_id, type_key)
        DO UPDATE SET leave_type = $2, balance = $3, unit = $4, source = $5, as_of = $6, source_id = $8, figures = $9,
            deducts_bookings = $10
        WHERE stored.as_of < $6 OR (stored.as_of = $6 AND (stored.balance <> $3 OR stored.unit <> $4 OR stored.figures <> $9
            OR COALESCE(stored.deducts_bookings, 2) <> $10))";
    let row = |(id, it): (EmployeeId, Balance)| {
        params![
            id,
            it.leave_type,
            it.balance,
            it.unit,
            it.source,
            it.as_of,
            spelling::key(&it.leave_type),
            source,
            Json(&it.figures),
            it.deducts_bookings
        ]
    };
    tx.execute_each(sql, balances.into_iter().map(row)).await.map(drop)
}
