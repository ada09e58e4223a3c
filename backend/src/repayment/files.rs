//! A batch's files for whoever pays it: the bank, or payroll. Both leave out what a payslip paid before the batch was paid.

use std::io::Write;

use chrono::NaiveDate;
use portal_model::{BatchNumber, Currency, EmployeeId, RequestId};
use serde::Deserialize;

use super::batches::CLAIMS_AT_ONCE;
use crate::{db::Reader, params, spreadsheet};

#[derive(Deserialize)]
struct Payment {
    request_id: RequestId,
    employee_id: EmployeeId,
    name: String,
    payroll_number: Option<String>,
    cost_center: Option<String>,
    title: String,
    total: i64,
    currency: Currency,
    approved_on: NaiveDate,
}

async fn each_payment(
    db: &Reader,
    batch: BatchNumber,
    mut write: impl FnMut(Payment) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let sql = "SELECT request_id, employee_id, name, payroll_number, cost_center, title, total, requests.currency,
            (SELECT day FROM request_events WHERE request_events.request_id = requests.id AND decider_id IS NOT NULL
                ORDER BY position DESC LIMIT 1) AS approved_on
        FROM claims JOIN requests ON requests.id = request_id JOIN employees ON employees.id = employee_id
        WHERE batch = $1 AND request_id > $2 AND is_out_of_batch = 0 ORDER BY request_id LIMIT $3";
    let mut last = RequestId::default();
    loop {
        let payments: Vec<Payment> = db.all(sql, &params![batch, last, CLAIMS_AT_ONCE]).await?;
        let Some(last_payment) = payments.last() else { return Ok(()) };
        last.clone_from(&last_payment.request_id);
        payments.into_iter().try_for_each(&mut write)?;
    }
}

pub async fn write_reimbursements(db: &Reader, batches: &[BatchNumber], out: impl Write) -> anyhow::Result<()> {
    let header = ["Batch", "Claim", "Employee ID", "Name", "Cost Center", "Title", "Amount", "Currency", "Approved On"];
    let mut csv = spreadsheet::Writer::new(out, &header)?;
    for &batch in batches {
        let write = |it: Payment| {
            csv.row(&[
                &batch.to_string(),
                &it.request_id,
                &it.employee_id,
                &it.name,
                it.cost_center.as_deref().unwrap_or_default(),
                &it.title,
                &it.currency.amount(it.total).to_string(),
                it.currency.code(),
                &it.approved_on.to_string(),
            ])
        };
        each_payment(db, batch, write).await?;
    }
    csv.finish()
}

/// Each description names its claim, so that the payslip which repeats it marks that claim as paid.
pub async fn write_for_payroll(db: &Reader, batch: BatchNumber, out: impl Write) -> anyhow::Result<()> {
    let mut csv =
        spreadsheet::Writer::new(out, &["Employee ID", "Payroll Number", "Name", "Description", "Amount", "Currency"])?;
    let write = |it: Payment| {
        let (description, amount) = (format!("Expenses {}", it.request_id), it.currency.amount(it.total).to_string());
        csv.row(&[
            &it.employee_id,
            it.payroll_number.as_deref().unwrap_or_default(),
            &it.name,
            &description,
            &amount,
            it.currency.code(),
        ])
    };
    each_payment(db, batch, write).await?;
    csv.finish()
}
