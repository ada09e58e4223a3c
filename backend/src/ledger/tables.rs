//! The journal as CSV: plain, for Xero and for QuickBooks Online.

use mcp_app_kit::Result;
use portal_frontend::{category, words as t};
use portal_model::{Accounts, BatchNumber};

use super::{
    File,
    accounts::Lookup,
    journal::{JournalEntry, Posting},
};
use crate::spreadsheet::{self, Writer};

/// Xero takes 300 lines, and the header may count as one.
const MOST_ROWS_FOR_XERO: usize = 299;

/// An account that is not set goes by its name.
pub fn plain(batch: BatchNumber, entries: &[JournalEntry], accounts: &Accounts) -> Result<Vec<u8>> {
    let header = [
        "Batch",
        "Claim",
        "Line",
        "Date",
        "Employee ID",
        "Name",
        "Account",
        "Debit",
        "Credit",
        "Currency",
        "Category",
        "Description",
        "Cost Center",
        "Attendees",
        "Net",
        "VAT",
        "VAT Rate",
    ];
    let mut content = spreadsheet::new_download();
    let mut csv = Writer::new(&mut content, &header)?;
    let batch = batch.to_string();
    for entry in entries {
        let mut row = |line: &str, date: String, account: &str, amount, rest: [&str; 7]| {
            let [debit, credit] = entry.debit_and_credit(amount);
            let start = [
                &batch,
                entry.claim.as_str(),
                line,
                &date,
                &entry.employee_id,
                &entry.name,
                account,
                &debit,
                &credit,
                entry.currency.code(),
            ];
            csv.row(&[&start[..], &rest].concat())
        };
        for it in &entry.postings {
            let account =
                accounts.by_category.get(&it.category).cloned().unwrap_or_else(|| category(&it.category).to_string());
            let (line, net, vat) = (it.line.to_string(), entry.amount(it.gross - it.vat), entry.amount(it.vat));
            let rate = it.rate.map(|rate| rate.to_string()).unwrap_or_default();
            row(
                &line,
                it.date.to_string(),
                &account,
                it.gross - it.vat,
                [&it.category, &it.description, &it.cost_center, &it.attendees, &net, &vat, &rate],
            )?;
            if it.vat != 0 {
                let account = accounts.input_vat.as_deref().unwrap_or("Input VAT");
                row(&line, it.date.to_string(), account, it.vat, ["", &it.description, "", "", "", "", &rate])?;
            }
        }
        let account = accounts.payable.as_deref().unwrap_or("Owed to employees");
        row("", entry.date.to_string(), account, -entry.owed(), ["", &entry.title, "", "", "", "", ""])?;
    }
    csv.finish()?;
    Ok(content)
}

/// For a ledger whose file has no column for these.
fn described(Posting { description, cost_center, attendees, .. }: &Posting) -> String {
    let parts = [description, cost_center, attendees].into_iter().filter(|part| !part.is_empty());
    parts.map(String::as_str).collect::<Vec<_>>().join(" | ")
}

/// Amounts include their tax, which Xero works out from the rate's name.
pub fn xero(entries: &[JournalEntry], accounts: &Accounts) -> Result<Vec<File>> {
    let mut lookup = Lookup::new(accounts);
    let no_tax = lookup.required(accounts.no_tax.as_ref(), t::no_tax_name);
    let mut parts = vec![Vec::new()];
    for entry in entries {
        let row = |description, account: &str, tax: &str, amount| {
            let narration = format!("{} {}: {}", entry.claim, entry.name, entry.title);
            [
                narration,
                entry.date.format("%-d %b %Y").to_string(),
                description,
                account.into(),
                tax.into(),
                entry.amount(amount),
            ]
        };
        let posted = |it: &Posting| {
            row(described(it), lookup.expense(&it.category), lookup.tax_code(it.rate).unwrap_or(no_tax), it.gross)
        };
        let mut rows: Vec<_> = entry.postings.iter().map(posted).collect();
        rows.extend((entry.owed() != 0).then(|| row(entry.name.clone(), lookup.payable(), no_tax, -entry.owed())));
        match parts.last_mut() {
            Some(part) if part.len() + rows.len() <= MOST_ROWS_FOR_XERO => part.extend(rows),
            _ => parts.push(rows),
        }
    }
    lookup.finish()?;
    let file = |(number, rows): (usize, &Vec<[String; 6]>)| {
        let mut content = Vec::new();
        let mut csv =
            Writer::new(&mut content, &["*Narration", "*Date", "Description", "*AccountCode", "*TaxRate", "*Amount"])?;
        rows.iter().try_for_each(|row| csv.row(&row.each_ref().map(String::as_str)))?;
        csv.finish()?;
        Ok(File { part: if parts.len() > 1 { number.to_string() } else { String::new() }, content })
    };
    (1..).zip(&parts).map(file).collect()
}

pub fn quickbooks(entries: &[JournalEntry], accounts: &Accounts) -> Result<Vec<u8>> {
    let mut lookup = Lookup::new(accounts);
    let mut content = Vec::new();
    let header = ["Journal No.", "Journal Date", "Account Name", "Description", "Debits", "Credits", "Name"];
    let mut csv = Writer::new(&mut content, &header)?;
    for entry in entries {
        let mut row = |account: &str, description: &str, amount, name: &str| {
            let [debit, credit] = entry.debit_and_credit(amount);
            if amount == 0 {
                Ok(())
            } else {
                csv.row(&[&entry.claim, &entry.date.to_string(), account, description, &debit, &credit, name])
            }
        };
        for it in &entry.postings {
            row(lookup.expense(&it.category), &described(it), it.gross - it.vat, "")?;
            if it.vat != 0 {
                row(lookup.required(accounts.input_vat.as_ref(), t::account_input_vat), &described(it), it.vat, "")?;
            }
        }
        row(lookup.payable(), &entry.title, -entry.owed(), &entry.name)?;
    }
    csv.finish()?;
    lookup.finish().map(|()| content)
}
