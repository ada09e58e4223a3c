//! A batch as files for the books: balanced journals, line by line, and the receipts behind them.

pub mod accounts;
mod datev;
mod journal;
mod receipts;
mod tables;

use std::io::{Cursor, Write};

use mcp_app_kit::{Error, Result};
use portal_frontend::words as t;
use portal_model::{BatchNumber, LedgerFormat};
pub use receipts::{receipts_size, write_receipts};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    db::Reader,
    repayment::{batches, files},
    spreadsheet,
};

pub struct File {
    /// Tells it from the others, where a ledger needs a batch in several.
    pub part: String,
    pub content: Vec<u8>,
}

/// At least one, for any format but the receipts. A batch gives the same files each time, while the accounts stay the same.
pub async fn files(db: &Reader, number: BatchNumber, format: LedgerFormat) -> Result<Vec<File>> {
    let batch = batches::get(db, number).await?;
    let whole = |content| vec![File { part: String::new(), content }];
    if format == LedgerFormat::Payroll {
        let mut content = spreadsheet::new_download();
        files::write_for_payroll(db, number, &mut content).await?;
        return Ok(whole(content));
    }
    if format != LedgerFormat::Csv && batch.totals.len() > 1 {
        return Err(Error::conflict(t::batch_has_several_currencies()));
    }
    let accounts = accounts::of(db, &batch.employer).await?;
    let entries = journal::of(db, number).await?;
    match format {
        LedgerFormat::Datev => datev::files(&batch, &entries, &accounts),
        LedgerFormat::Xero => tables::xero(&entries, &accounts),
        LedgerFormat::Quickbooks => tables::quickbooks(&entries, &accounts).map(whole),
        _ => tables::plain(number, &entries, &accounts).map(whole),
    }
}

/// DATEV reads only files whose names start with `EXTF_`.
pub fn file_name(number: BatchNumber, format: LedgerFormat, part: &str) -> String {
    let start = if format == LedgerFormat::Datev { "EXTF".into() } else { format.to_string() };
    format!("{start}_batch_{number}{}{part}", if part.is_empty() { "" } else { "_" })
}

pub fn zipped(number: BatchNumber, format: LedgerFormat, files: &[File]) -> anyhow::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for File { part, content } in files {
        archive.start_file(file_name(number, format, part) + ".csv", SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
