//! A ZIP of tables and stored files, written as it goes.

use std::io::Write;

use portal_model::Currency;
use serde::de::DeserializeOwned;
use serde_json::Value as Cell;
use zip::{
    CompressionMethod, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

use crate::{
    db::{Blob, Reader, Value},
    documents::FileType,
    params, spreadsheet,
};

pub struct Archive<'a, W: Write> {
    db: &'a Reader,
    zip: ZipWriter<StreamWriter<W>>,
}

impl<'a, W: Write> Archive<'a, W> {
    pub fn new(db: &'a Reader, out: W) -> Self {
        Self { db, zip: ZipWriter::new_stream(out) }
    }

    pub fn start(&mut self, name: &str) -> anyhow::Result<&mut ZipWriter<StreamWriter<W>>> {
        self.zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        Ok(&mut self.zip)
    }

    pub fn csv(&mut self, name: &str) -> anyhow::Result<&mut ZipWriter<StreamWriter<W>>> {
        let file = self.start(&format!("{name}.csv"))?;
        file.write_all(spreadsheet::BYTE_ORDER_MARK)?;
        Ok(file)
    }

    /// A column headed `Amount` holds minor units of the currency in the next one.
    pub async fn table<const N: usize>(
        &mut self,
        name: &str,
        header: [&str; N],
        sql: &str,
        values: &[Value],
    ) -> anyhow::Result<()>
    where
        [Cell; N]: DeserializeOwned,
    {
        let rows: Vec<[Cell; N]> = self.db.all(sql, values).await?;
        let mut csv = spreadsheet::Writer::new(self.csv(name)?, &header)?;
        for row in rows {
            let currency = |at: usize| Currency::typed(row.get(at + 1)?.as_str()?).filter(|_| header[at] == "Amount");
            let text = |at: usize| match (&row[at], row[at].as_i64().zip(currency(at))) {
                (_, Some((minor, currency))) => currency.minor(minor).major().to_string(),
                (Cell::Null, _) => String::new(),
                (Cell::String(text), _) => text.clone(),
                (other, _) => other.to_string(),
            };
            let texts: [String; N] = std::array::from_fn(text);
            csv.row(&texts.each_ref().map(String::as_str))?;
        }
        csv.finish()
    }

    /// `listing` gives each file's id in `table` and a name for it. One file is in memory at a time.
    pub async fn files(&mut self, folder: &str, table: &str, listing: &str, values: &[Value]) -> anyhow::Result<()> {
        let listed: Vec<(String, String)> = self.db.all(listing, values).await?;
        for (number, (id, name)) in (1..).zip(listed) {
            let sql = format!("SELECT content FROM {table} WHERE id = $1");
            let Some(Blob(content)) = self.db.optional(&sql, &params![id]).await? else { continue };
            let name = FileType::of(&content).unwrap_or(FileType::UNKNOWN).file_name(&format!("{name} {number}"));
            self.start(&format!("{folder}/{name}"))?.write_all(&content)?;
        }
        Ok(())
    }

    /// The requests that `chosen` selects by their id, with their lines, timelines and receipts.
    pub async fn requests(&mut self, chosen: &str, values: &[Value]) -> anyhow::Result<()> {
        let name_of = |id: &str| format!("(SELECT name FROM employees WHERE employees.id = {id})");
        let header = ["Request", "Kind", "Employee ID", "Name", "Title", "Status", "Amount", "Currency", "Batch"];
        let sql = format!(
            "SELECT id, kind, employee_id, {}, title, status, total, NULLIF(currency, 'XXX'), batch
            FROM requests LEFT JOIN claims ON request_id = id WHERE id IN ({chosen}) ORDER BY number",
            name_of("requests.employee_id")
        );
        self.table("requests", header, &sql, values).await?;
        let header = ["Request", "Line", "Date", "Category", "Description", "Amount", "Currency", "As Entered"];
        let sql = format!(
            "SELECT id, position, date, category, description, claim_lines.total, currency, entry
            FROM claim_lines JOIN requests ON id = request_id WHERE id IN ({chosen}) ORDER BY number, position"
        );
        self.table("claim-lines", header, &sql, values).await?;
        let header = ["Request", "Date", "Event", "Decided By", "Comment", "Details"];
        let sql = format!(
            "SELECT request_id, day, kind, {}, comment, facts FROM request_events
            WHERE request_id IN ({chosen}) ORDER BY request_id, position",
            name_of("decider_id")
        );
        self.table("approvals", header, &sql, values).await?;
        let listing = format!(
            "SELECT id, request_id || COALESCE(' line ' || line, '') || ' receipt' FROM receipts
            WHERE request_id IN ({chosen}) ORDER BY request_id, line, id"
        );
        self.files("receipts", "receipts", &listing, values).await
    }

    pub fn finish(self) -> anyhow::Result<()> {
        Ok(self.zip.finish()?.flush()?)
    }
}
