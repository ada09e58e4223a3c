//! A batch's files, as downloads.

use mcp_app_kit::{Error, Result};
use poem::Response;
use portal_frontend::words as t;
use portal_model::{BatchNumber, LedgerFormat};

use crate::{
    db::Reader,
    documents::FileType,
    ledger,
    repayment::{batches, files},
    spreadsheet,
};

/// A download is built in memory. The command has no such limit.
const MOST_MEGABYTES_OF_RECEIPTS: usize = 48;

pub async fn download(db: &Reader, number: BatchNumber, format: Option<LedgerFormat>) -> Result<Response> {
    batches::get(db, number).await?;
    match format {
        None => {
            let mut csv = spreadsheet::new_download();
            files::write_reimbursements(db, &[number], &mut csv).await?;
            FileType::CSV.download(&format!("reimbursements {number}"), csv)
        }
        Some(LedgerFormat::Receipts) => {
            if ledger::receipts_size(db, number).await? > MOST_MEGABYTES_OF_RECEIPTS << 20 {
                return Err(Error::conflict(t::too_many_receipts_to_download(MOST_MEGABYTES_OF_RECEIPTS, number.0)));
            }
            let mut archive = Vec::new();
            ledger::write_receipts(db, number, &mut archive).await?;
            FileType::ZIP.download(&format!("receipts {number}"), archive)
        }
        Some(format) => {
            let (name, files) = (ledger::file_name(number, format, ""), ledger::files(db, number, format).await?);
            match <[_; 1]>::try_from(files) {
                Ok([only]) => FileType::CSV.download_as(&format!("{name}.csv"), only.content),
                Err(several) => {
                    FileType::ZIP.download_as(&format!("{name}.zip"), ledger::zipped(number, format, &several)?)
                }
            }
        }
    }
}
