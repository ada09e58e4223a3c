//! Deletes records with all that belongs to them. Each takes an SQL condition on its main table.

use portal_model::{RequestId, RunId};

use crate::{
    db::{Transaction, Value},
    params,
    payroll::runs,
};

const PARTS_OF_A_REQUEST: [&str; 7] =
    ["receipts", "claim_lines", "claims", "trips", "letters", "profile_changes", "request_events"];

pub async fn payslips(tx: &Transaction, condition: &str, values: &[Value]) -> anyhow::Result<()> {
    let touched: Vec<RunId> =
        tx.all(&format!("SELECT DISTINCT run_id FROM payslips WHERE {condition}"), values).await?;
    let theirs = format!("(employee_id, payslip_id) IN (SELECT employee_id, id FROM payslips WHERE {condition})");
    documents(tx, &theirs, values).await?;
    tx.execute(&format!("DELETE FROM payslips WHERE {condition}"), values).await?;
    for run in touched {
        runs::recount(tx, run).await?;
    }
    Ok(())
}

pub async fn documents(tx: &Transaction, condition: &str, values: &[Value]) -> anyhow::Result<()> {
    let contents: Vec<String> = tx.all(&format!("SELECT content_id FROM documents WHERE {condition}"), values).await?;
    tx.execute(&format!("DELETE FROM documents WHERE {condition}"), values).await?;
    let sql =
        "DELETE FROM document_contents WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM documents WHERE content_id = $1)";
    tx.execute_each(sql, contents.into_iter().map(|id| params![id])).await.map(drop)
}

pub async fn requests(tx: &Transaction, condition: &str, values: &[Value]) -> anyhow::Result<()> {
    let ids: Vec<RequestId> = tx.all(&format!("SELECT id FROM requests WHERE {condition}"), values).await?;
    let rows: Vec<_> = ids.into_iter().map(|id| params![id]).collect();
    tx.execute_each("UPDATE claims SET trip_id = NULL WHERE trip_id = $1", &rows).await?;
    for table in PARTS_OF_A_REQUEST {
        tx.execute_each(&format!("DELETE FROM {table} WHERE request_id = $1"), &rows).await?;
    }
    tx.execute_each("DELETE FROM requests WHERE id = $1", &rows).await.map(drop)
}
