//! A batch's receipts as a ZIP, each named for its claim and its line.

use std::io::Write;

use portal_model::{BatchNumber, ReceiptId, RequestId};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    db::{Blob, Reader},
    documents::FileType,
    params,
    travel::claim::receipts::store,
};

const OF_BATCH: &str = "FROM claims JOIN receipts ON receipts.request_id = claims.request_id WHERE batch = $1";

pub async fn receipts_size(db: &Reader, batch: BatchNumber) -> anyhow::Result<usize> {
    db.one(&format!("SELECT CAST(COALESCE(SUM(LENGTH(content)), 0) AS BIGINT) {OF_BATCH}"), &params![batch]).await
}

/// It holds one receipt in memory at a time.
pub async fn write_receipts(db: &Reader, batch: BatchNumber, out: impl Write) -> anyhow::Result<()> {
    let sql = format!("SELECT id, claims.request_id, line {OF_BATCH} ORDER BY 2, name, id");
    let receipts: Vec<(ReceiptId, RequestId, Option<usize>)> = db.all(&sql, &params![batch]).await?;
    let mut archive = ZipWriter::new_stream(out);
    for of_one_claim in receipts.chunk_by(|one, next| one.1 == next.1) {
        for (number, (id, claim, line)) in (1..).zip(of_one_claim) {
            let Some((_, name, Blob(content))) = store::file(db, id).await? else { continue };
            let line = line.map(|line| format!("line {line}")).unwrap_or_default();
            let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
            let name = FileType::of(&content).unwrap_or(FileType::PDF).file_name(&format!("{line} {stem}"));
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            archive.start_file(format!("{claim}_{number}_{name}"), options)?;
            archive.write_all(&content)?;
        }
    }
    Ok(archive.finish()?.flush()?)
}
