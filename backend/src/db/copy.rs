//! Copies a SQLite database into PostgreSQL.

use anyhow::ensure;

use super::{Database, Reader, Value, schema, value::Row};
use crate::params;

/// Receipts and documents are megabytes each, so a page is bounded by its bytes as well as its rows.
const PAGE_BYTES: usize = 16 << 20;
const PAGE_ROWS: usize = 2000;

/// Copies every row in one transaction, and gives their number. The source takes no writes meanwhile.
pub async fn copy_into(source: &Database, target: &Database) -> anyhow::Result<u64> {
    ensure!(!source.is_postgres(), "DATABASE_URL must name the SQLite database to copy from");
    ensure!(target.is_postgres(), "the database to copy to must be PostgreSQL");
    let (source, target) = (source.begin().await?, target.begin().await?);
    let mut copied = 0;
    for table in schema::tables(&source).await?.iter().filter(|table| *table != "portal_schema") {
        let has_rows = target.has_row(&format!("SELECT 1 FROM {table} LIMIT 1"), &[]).await?;
        ensure!(!has_rows, "the PostgreSQL database already holds {table}. Copy into an empty one");
        let mut last_row = 0;
        while let Some((columns, rows)) = page(&source, table, &mut last_row).await? {
            copied += target.insert_all(table, &columns.join(", "), rows).await?;
        }
    }
    target.commit().await?;
    Ok(copied)
}

async fn page(db: &Reader, table: &str, last_row: &mut i64) -> anyhow::Result<Option<(Vec<String>, Vec<Vec<Value>>)>> {
    let (mut columns, mut rows, mut bytes) = (Vec::new(), Vec::new(), 0);
    let sql = format!("SELECT rowid, * FROM {table} WHERE rowid > $1 ORDER BY rowid LIMIT 1");
    while rows.len() < PAGE_ROWS && bytes < PAGE_BYTES {
        let mut values = Vec::new();
        let mut keep = |row: Row| {
            columns = row.names[1..].to_vec();
            values = row.cells.iter().copied().map(Value::from).collect();
            Ok(())
        };
        db.query(&sql, &params![*last_row], &mut keep).await?;
        let Some(Value::Integer(row_id)) = values.first() else { break };
        *last_row = *row_id;
        bytes +=
            values.iter().map(|value| if let Value::Bytes(content) = value { content.len() } else { 0 }).sum::<usize>();
        rows.push(values.split_off(1));
    }
    Ok((!rows.is_empty()).then_some((columns, rows)))
}
