use chrono::NaiveDate;

use super::localities::Locality;
use crate::{
    db::{Json, Reader, Transaction},
    params,
};

/// A state's places on `date`, or `None` if no table covers that date.
pub async fn localities(
    db: &Reader,
    scheme: &str,
    state: &str,
    date: NaiveDate,
) -> anyhow::Result<Option<Vec<Locality>>> {
    let sql = "SELECT destination, locality FROM localities
        WHERE scheme = $1 AND state = $2 AND valid_from <= $3 AND valid_to >= $3 ORDER BY destination";
    let listed: Vec<(String, Locality)> = db.all(sql, &params![scheme, state, date]).await?;
    let any = "SELECT 1 FROM localities WHERE scheme = $1 AND valid_from <= $2 AND valid_to >= $2 LIMIT 1";
    let is_covered = !listed.is_empty() || db.has_row(any, &params![scheme, date]).await?;
    Ok(is_covered.then(|| listed.into_iter().map(|(_, locality)| locality).collect()))
}

/// Whether `table` is the one stored for the year that ends on `valid.1`.
pub async fn has_localities(
    db: &Reader,
    scheme: &str,
    valid: (NaiveDate, NaiveDate),
    table: &[(String, Locality)],
) -> anyhow::Result<bool> {
    let sql = "SELECT state, locality FROM localities WHERE scheme = $1 AND valid_to = $2";
    let stored: Vec<(String, Locality)> = db.all(sql, &params![scheme, valid.1]).await?;
    Ok(stored.len() == table.len() && stored.iter().all(|row| table.contains(row)))
}

/// Replaces the table that ends on `valid.1`.
pub async fn replace_localities(
    tx: &Transaction,
    scheme: &str,
    valid: (NaiveDate, NaiveDate),
    table: &[(String, Locality)],
) -> anyhow::Result<()> {
    tx.execute("DELETE FROM localities WHERE scheme = $1 AND valid_to = $2", &params![scheme, valid.1]).await?;
    let rows: Vec<_> =
        table.iter().map(|(state, it)| params![scheme, valid.0, valid.1, state, it.name, Json(it)]).collect();
    let sql = "INSERT INTO localities (scheme, valid_from, valid_to, state, destination, locality)
        VALUES ($1, $2, $3, $4, $5, $6)";
    tx.execute_each(sql, rows).await.map(drop)
}
