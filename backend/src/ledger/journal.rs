//! A batch as postings, from which each ledger's file is written. It holds every claim of the batch, whoever pays it.

use chrono::NaiveDate;
use portal_frontend::category;
use portal_model::{BatchNumber, Currency, EmployeeId, Entry, RequestId, Vat};
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::{db::Reader, params, repayment::batches::CLAIMS_AT_ONCE};

/// One claim. What is owed for it is the sum of its postings, so it balances.
pub struct JournalEntry {
    pub claim: RequestId,
    pub title: String,
    pub employee_id: EmployeeId,
    pub name: String,
    pub currency: Currency,
    /// That of its latest line.
    pub date: NaiveDate,
    pub postings: Vec<Posting>,
}

/// The part of one line that has one rate of VAT, or none.
#[derive(Clone)]
pub struct Posting {
    pub line: usize,
    pub date: NaiveDate,
    pub category: String,
    pub description: String,
    pub cost_center: String,
    pub attendees: String,
    pub gross: i64,
    pub vat: i64,
    pub rate: Option<Decimal>,
}

impl JournalEntry {
    pub fn owed(&self) -> i64 {
        self.postings.iter().map(|it| it.gross).sum()
    }

    pub fn amount(&self, minor: i64) -> String {
        self.currency.amount(minor).to_string()
    }

    /// One of the two is empty.
    pub fn debit_and_credit(&self, minor: i64) -> [String; 2] {
        let size = self.amount(minor.abs());
        if minor < 0 { [String::new(), size] } else { [size, String::new()] }
    }
}

#[derive(Deserialize)]
struct Row {
    claim: RequestId,
    title: String,
    employee_id: EmployeeId,
    name: String,
    currency: Currency,
    position: usize,
    date: NaiveDate,
    description: Option<String>,
    place: Option<String>,
    cost_center: String,
    total: i64,
    vat: Vec<Vat>,
    entry: Entry,
}

impl Row {
    fn postings(&self) -> Vec<Posting> {
        let what = self.description.clone().unwrap_or_else(|| category(&self.entry.category).to_string());
        let untaxed = Posting {
            line: self.position,
            date: self.date,
            category: self.entry.category.clone(),
            description: self.place.as_ref().map_or(what.clone(), |place| format!("{what}, {place}")),
            cost_center: self.cost_center.clone(),
            attendees: self.entry.attendees.as_deref().unwrap_or_default().join(", "),
            gross: self.total - self.vat.iter().map(|part| part.gross).sum::<i64>(),
            vat: 0,
            rate: None,
        };
        let taxed = self.vat.iter().map(|&Vat { rate, gross, vat }| Posting {
            gross,
            vat,
            rate: Some(rate),
            ..untaxed.clone()
        });
        taxed.chain([untaxed.clone()]).filter(|it| it.gross != 0).collect()
    }
}

pub async fn of(db: &Reader, batch: BatchNumber) -> anyhow::Result<Vec<JournalEntry>> {
    let sql = "SELECT requests.id AS claim, title, person.id AS employee_id, name, requests.currency AS currency, position,
            date, description, place, COALESCE(line.cost_center, person.cost_center, '') AS cost_center,
            line.total AS total, vat, entry
        FROM claims JOIN requests ON requests.id = claims.request_id JOIN employees AS person ON person.id = requests.employee_id
        JOIN claim_lines AS line ON line.request_id = requests.id
        WHERE claims.request_id IN (SELECT request_id FROM claims WHERE batch = $1 AND request_id > $2 ORDER BY request_id LIMIT $3)
        ORDER BY requests.id, position";
    let (mut entries, mut last) = (Vec::new(), RequestId::default());
    loop {
        let rows: Vec<Row> = db.all(sql, &params![batch, last, CLAIMS_AT_ONCE]).await?;
        let Some(last_row) = rows.last() else { return Ok(entries) };
        last.clone_from(&last_row.claim);
        let entry = |lines: &[Row]| JournalEntry {
            claim: lines[0].claim.clone(),
            title: lines[0].title.clone(),
            employee_id: lines[0].employee_id.clone(),
            name: lines[0].name.clone(),
            currency: lines[0].currency,
            date: lines.iter().map(|it| it.date).max().unwrap_or_default(),
            postings: lines.iter().flat_map(Row::postings).collect(),
        };
        entries
            .extend(rows.chunk_by(|one, next| one.claim == next.claim).map(entry).filter(|it| !it.postings.is_empty()));
    }
}
