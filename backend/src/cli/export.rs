//! The `export` commands. Data goes to a new file or to standard output, and remarks to standard error.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Context;
use chrono::NaiveDate;
use portal_model::{Actor, BatchNumber, LedgerFormat};

use super::arguments::{Export, Output};
use crate::{
    Portal, db, ledger, privacy, profile,
    repayment::{
        batches::{self, Ready},
        files,
    },
    spreadsheet::BYTE_ORDER_MARK,
};

pub async fn execute(portal: &Portal, actor: &Actor, command: Export) -> anyhow::Result<()> {
    match command {
        Export::Reimbursements { batch, cut_off, output } => {
            reimbursements(portal, actor, batch, cut_off, output).await
        }
        Export::Accounting { batch, format, output } => accounting(portal, actor, batch, format, output).await,
        Export::ProfileChanges(output) => profile::export_changes(portal, actor, output.open_csv()?).await,
        Export::Audit { from, to, out } => {
            anyhow::ensure!(from <= to, "--from must not be after --to");
            portal.read_log.record(actor, "audit.export", &format!("{from} {to}")).await?;
            privacy::auditor::write(&portal.db, from, to, create(&out)?).await
        }
    }
}

/// An existing file is never overwritten: it may be a batch that has not been paid yet.
pub fn create(path: &Path) -> anyhow::Result<Box<dyn Write + Send>> {
    Ok(Box::new(BufWriter::new(db::create_private(path).with_context(|| format!("cannot create {}", path.display()))?)))
}

impl Output {
    pub fn open(&self) -> anyhow::Result<Box<dyn Write + Send>> {
        self.out.as_deref().map_or_else(|| Ok(Box::new(std::io::stdout()) as _), create)
    }

    /// A file is for a spreadsheet, and standard output for a program, which would take the mark for text.
    pub fn open_csv(&self) -> anyhow::Result<Box<dyn Write + Send>> {
        let mut out = self.open()?;
        out.write_all(if self.out.is_some() { BYTE_ORDER_MARK } else { &[] })?;
        Ok(out)
    }
}

/// Batches are committed before they are written, so a failed write can be repeated and no claim goes out twice.
async fn reimbursements(
    portal: &Portal,
    actor: &Actor,
    earlier: Option<BatchNumber>,
    cut_off: Option<NaiveDate>,
    output: Output,
) -> anyhow::Result<()> {
    if let Some(number) = earlier {
        batches::get(&portal.db, number).await?;
    }
    let out = output.open_csv()?;
    let op = portal.begin(actor).await?;
    let numbers = match earlier {
        Some(number) => vec![number],
        None => batches::create(&op, Ready::load(&op, cut_off).await?).await?,
    };
    for number in &numbers {
        op.audit("batch.export", &number.to_string()).await?;
    }
    op.commit().await?;
    let again = || {
        let options: Vec<_> = numbers.iter().map(|number| format!("--batch {number}")).collect();
        format!("the batch is saved, but was not written whole. Write it again with {}", options.join(", then "))
    };
    files::write_reimbursements(&portal.db, &numbers, out).await.with_context(again)?;
    for number in &numbers {
        eprintln!("Wrote batch {number}. Once it is paid: employee-portal batch paid {number}");
    }
    if numbers.is_empty() {
        eprintln!("No approved claim is waiting, so no batch was made.");
    }
    Ok(())
}

async fn accounting(
    portal: &Portal,
    actor: &Actor,
    number: BatchNumber,
    format: LedgerFormat,
    output: Output,
) -> anyhow::Result<()> {
    batches::get(&portal.db, number).await?;
    let files =
        if format == LedgerFormat::Receipts { Vec::new() } else { ledger::files(&portal.db, number, format).await? };
    let op = portal.begin(actor).await?;
    op.audit("batch.export", &format!("{number} {format}")).await?;
    op.commit().await?;
    match (&files[..], &output.out) {
        ([], _) => ledger::write_receipts(&portal.db, number, output.open()?).await,
        ([only], None) => write(output.open()?, only.content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&only.content)),
        ([only], Some(_)) => write(output.open()?, &only.content),
        (several, None) => anyhow::bail!("this ledger needs the batch in {} files. Give --out FILE", several.len()),
        (several, Some(path)) => several.iter().try_for_each(|file| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let path = path.with_file_name(format!("{stem}_{}.csv", file.part));
            write(create(&path)?, &file.content).inspect(|()| eprintln!("Wrote {}", path.display()))
        }),
    }
}

fn write(mut out: impl Write, content: &[u8]) -> anyhow::Result<()> {
    out.write_all(content)?;
    Ok(out.flush()?)
}
