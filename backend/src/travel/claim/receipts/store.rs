use portal_model::{ReceiptId, RequestId};
use serde::Deserialize;

use crate::{
    db::{Blob, Reader, Transaction, Value},
    params,
    requests::Record,
    spelling,
};

#[derive(Deserialize)]
pub struct Receipt {
    pub id: ReceiptId,
    pub name: String,
    pub digest: String,
    /// Counted from 1.
    pub line: Option<usize>,
}

pub async fn of(db: &Reader, claim: &RequestId) -> anyhow::Result<Vec<Receipt>> {
    db.all("SELECT id, name, digest, line FROM receipts WHERE request_id = $1 ORDER BY name, id", &params![claim]).await
}

/// Its claim, name and content.
pub async fn file(db: &Reader, id: &ReceiptId) -> anyhow::Result<Option<(RequestId, String, Blob)>> {
    db.optional("SELECT request_id, name, content FROM receipts WHERE id = $1", &params![id]).await
}

pub async fn add(tx: &Transaction, claim: &RequestId, receipt: &Receipt, content: Vec<u8>) -> anyhow::Result<()> {
    let mut values = Vec::from(params![receipt.id, claim, receipt.name, receipt.digest, receipt.line]);
    values.push(Value::Bytes(content));
    let sql = "INSERT INTO receipts (id, request_id, name, digest, line, content) VALUES ($1, $2, $3, $4, $5, $6)";
    tx.execute(sql, &values).await.map(drop)
}

pub fn id_of(claim: &RequestId, digest: &str) -> ReceiptId {
    ReceiptId::new(&spelling::digest(format!("{claim} {digest}"))[..16])
}

pub async fn copy_all(tx: &Transaction, from: &RequestId, to: &RequestId) -> anyhow::Result<()> {
    let sql = "INSERT INTO receipts (id, request_id, name, digest, line, content)
        SELECT $1, $2, name, digest, line, content FROM receipts WHERE id = $3";
    let rows: Vec<_> = of(tx, from).await?.iter().map(|it| params![id_of(to, &it.digest), to, it.id]).collect();
    tx.execute_each(sql, rows).await.map(drop)
}

pub async fn set_line(tx: &Transaction, id: &ReceiptId, line: Option<usize>) -> anyhow::Result<()> {
    tx.execute("UPDATE receipts SET line = $2 WHERE id = $1", &params![id, line]).await.map(drop)
}

/// False if the claim has no such receipt.
pub async fn remove(tx: &Transaction, claim: &RequestId, id: &ReceiptId) -> anyhow::Result<bool> {
    Ok(tx.execute("DELETE FROM receipts WHERE id = $1 AND request_id = $2", &params![id, claim]).await? > 0)
}

pub async fn remove_all(tx: &Transaction, claim: &RequestId) -> anyhow::Result<()> {
    tx.execute("DELETE FROM receipts WHERE request_id = $1", &params![claim]).await.map(drop)
}

/// A few of the claimant's other live claims that hold one of the same files.
pub async fn claims_sharing_one(db: &Reader, claim: &Record) -> anyhow::Result<Vec<RequestId>> {
    let sql = "SELECT DISTINCT other.request_id FROM receipts AS own
        JOIN receipts AS other ON other.digest = own.digest
        JOIN requests ON requests.id = other.request_id
        WHERE own.request_id = $1 AND other.request_id <> $1 AND employee_id = $2
        AND status NOT IN ('rejected', 'withdrawn')
        ORDER BY other.request_id LIMIT 3";
    db.all(sql, &params![claim.id, claim.employee_id]).await
}
