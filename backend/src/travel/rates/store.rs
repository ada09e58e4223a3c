use chrono::NaiveDate;

use super::localities::Locality;
use crate::{
    db::{Json, Reader, Transaction},
    params,
};

/// One state's or one country's places, in the table that holds on some day.
pub struct Listed {
    pub places: Vec<Locality>,
    pub valid_from: NaiveDate,
}

/// From the latest table that covers `date`, if one does.
pub async fn localities(db: &Reader, scheme: &str, state: &str, date: NaiveDate) -> anyhow::Result<Option<Listed>> {
    let sql = "SELECT valid_from FROM localities WHERE scheme = $1 AND valid_from <= $2 AND valid_to >= $2
        ORDER BY valid_from DESC LIMIT 1";
    let Some(valid_from) = db.optional::<NaiveDate>(sql, &params![scheme, date]).await? else { return Ok(None) };
    let sql = "SELECT destination, locality FROM localities WHERE scheme = $1 AND valid_from = $2 AND state = $3
        ORDER BY destination";
    let listed: Vec<(String, Locality)> = db.all(sql, &params![scheme, valid_from, state]).await?;
    Ok(Some(Listed { places: listed.into_iter().map(|(_, locality)| locality).collect(), valid_from }))
}

/// Each table's scheme, first day and last day, the latest first.
pub async fn tables(db: &Reader) -> anyhow::Result<Vec<(String, NaiveDate, NaiveDate)>> {
    db.all("SELECT DISTINCT scheme, valid_from, valid_to FROM localities ORDER BY valid_from DESC, scheme", &[]).await
}

/// Whether `table` is the one stored from `valid.0` on.
pub async fn has_localities(
    db: &Reader,
    scheme: &str,
    valid: (NaiveDate, NaiveDate),
    table: &[(String, Locality)],
) -> anyhow::Result<bool> {
    let sql = "SELECT state, locality FROM localities WHERE scheme = $1 AND valid_from = $2";
    let stored: Vec<(String, Locality)> = db.all(sql, &params![scheme, valid.0]).await?;
    Ok(stored.len() == table.len() && stored.iter().all(|row| table.contains(row)))
}

/// Replaces the table that starts on `valid.0`.
pub async fn replace_localities(
    tx: &Transaction,
    scheme: &str,
    valid: (NaiveDate, NaiveDate),
    table: &[(String, Locality)],
) -> anyhow::Result<()> {
    tx.execute("DELETE FROM localities WHERE scheme = $1 AND valid_from = $2", &params![scheme, valid.0]).await?;
    let rows: Vec<_> =
        table.iter().map(|(state, it)| params![scheme, valid.0, valid.1, state, it.name, Json(it)]).collect();
    let sql = "INSERT INTO localities (scheme, valid_from, valid_to, state, destination, locality)
        VALUES ($1, $2, $3, $4, $5, $6)";
    tx.execute_each(sql, rows).await.map(drop)
}
